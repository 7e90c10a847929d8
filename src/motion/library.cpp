#include <lope/motion/behaviours/feed.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/graph.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/move.hpp>

#include <cassert>

namespace lope {

Registry motion_library() {
    static constexpr const TypeInfo* types[] = {
        &motion_state_type<MoveState>,
        &motion_state_type<JumpState>,
        &motion_state_type<FallState>,

        &motion_condition_type<ParameterCondition>,
        &motion_condition_type<CompletedCondition>,
        &motion_condition_type<GroundedCondition>,
        &motion_condition_type<AirTimeCondition>,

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
