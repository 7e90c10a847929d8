#include <lope/motion/behaviours/body.hpp>
#include <lope/motion/behaviours/feed.hpp>
#include <lope/motion/behaviours/parameters.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/conditions/body.hpp>
#include <lope/motion/conditions/casts.hpp>
#include <lope/motion/conditions/host.hpp>
#include <lope/motion/conditions/places.hpp>
#include <lope/motion/graph.hpp>
#include <lope/motion/root_motion.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/climb.hpp>
#include <lope/motion/states/dash.hpp>
#include <lope/motion/states/guided.hpp>
#include <lope/motion/states/move.hpp>
#include <lope/motion/states/slide.hpp>
#include <lope/motion/states/swim.hpp>
#include <lope/motion/states/wall.hpp>

#include <cassert>

namespace lope {

Registry motion_library() {
    static constexpr const TypeInfo* types[] = {
        &motion_state_type<RootMotionState>,
        &motion_behaviour_type<RootMotionBehaviour>,
        &motion_condition_type<HostCondition>,

        &motion_state_type<MoveState>,
        &motion_state_type<JumpState>,
        &motion_state_type<FallState>,
        &motion_state_type<ImpulseState>,
        &motion_state_type<BoostPadState>,
        &motion_state_type<JetpackState>,
        &motion_state_type<DashState>,
        &motion_state_type<DodgeState>,
        &motion_state_type<SlideState>,
        &motion_state_type<SkiState>,
        &motion_state_type<SteepSlideState>,
        &motion_state_type<WallRunState>,
        &motion_state_type<WallPushOffState>,
        &motion_state_type<MantleState>,
        &motion_state_type<LadderState>,
        &motion_state_type<WadeState>,
        &motion_state_type<SurfaceSwimState>,
        &motion_state_type<DiveState>,
        &motion_state_type<FlyState>,
        &motion_state_type<GrappleState>,
        &motion_state_type<MoveToState>,
        &motion_state_type<KeepVelocityState>,
        &motion_state_type<NullState>,

        &motion_condition_type<ParameterCondition>,
        &motion_condition_type<CompletedCondition>,
        &motion_condition_type<GroundedCondition>,
        &motion_condition_type<AirTimeCondition>,
        &motion_condition_type<ElapsedCondition>,
        &motion_condition_type<GroundSlopeCondition>,
        &motion_condition_type<CollisionCondition>,
        &motion_condition_type<VelocityCondition>,
        &motion_condition_type<StickCondition>,
        &motion_condition_type<StickDirectionCondition>,
        &motion_condition_type<LookPitchCondition>,
        &motion_condition_type<HeadroomCondition>,
        &motion_condition_type<CastCondition>,
        &motion_condition_type<WaterDepthCondition>,
        &motion_condition_type<InsideVolumeCondition>,
        &motion_condition_type<LedgeCondition>,

        &motion_behaviour_type<SetBehaviour>,
        &motion_behaviour_type<ModifyBehaviour>,
        &motion_behaviour_type<ClampBehaviour>,
        &motion_behaviour_type<ResetBehaviour>,
        &motion_behaviour_type<BlockBehaviour>,
        &motion_behaviour_type<RaiseBehaviour>,
        &motion_behaviour_type<ResourceBehaviour>,
        &motion_behaviour_type<SetHeightBehaviour>,
        &motion_behaviour_type<AddForceBehaviour>,
        &motion_behaviour_type<ChangeVelocityBehaviour>,
        &motion_behaviour_type<ConstrainLookBehaviour>,
        &motion_behaviour_type<LandingBehaviour>,
        &motion_behaviour_type<FootstepsBehaviour>,
        &motion_behaviour_type<FeedBehaviour>,
    };
    Registry registry;
    for (const TypeInfo* type : types) {
        [[maybe_unused]] const Status added = registry.add(*type);
        assert(added);
    }
    return registry;
}

}  // namespace lope
