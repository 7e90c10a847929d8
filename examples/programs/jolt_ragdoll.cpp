// A ragdoll in a Jolt world that the host already has. It stands on its own legs, and then goes limp.

#include <lope/jolt/ragdoll.hpp>
#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "mannequin/mannequin.hpp"

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>

namespace {

/// The host's own: nothing here knows of Lope.
struct Game {
    Game() {
        layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        physics.Init(256, 0, 256, 256, layers, broad_filter, pair_filter);
        physics.GetBodyInterface().CreateAndAddBody(
            {new JPH::BoxShape({10, 1, 10}), {0, -1, 0}, JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
            JPH::EActivation::DontActivate);
    }

    JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
    JPH::ObjectLayerPairFilter pair_filter;
    JPH::TempAllocatorMalloc allocator;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem physics;
};

int fail(const lope::Errors& errors) {
    std::puts(lope::to_string(errors).c_str());
    return 1;
}

}  // namespace

int main() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
    Game game;

    const lope::Model model = lope::examples::make_mannequin();
    const auto rig = lope::make_humanoid_rig(model.skeleton, model.reference_pose, {.mass = 70});
    if (!rig) return fail(rig.errors());
    lope::JoltWorld world(game.physics);
    const auto bodies = lope::JoltRagdoll::create(world, *rig, {.layer = 0});
    if (!bodies) return fail(bodies.errors());
    lope::StateBlock state(rig->layout());
    lope::Ragdoll ragdoll(*rig, state, **bodies);
    ragdoll.attach<lope::BalanceModule>();

    constexpr float seconds = 1.0F / 60;
    std::vector<lope::JointTransform> pose(model.skeleton.size());
    const auto play = [&](float strength) {
        for (int tick = 0; tick < 180; ++tick) {
            model.find_clip("idle")->sample(static_cast<float>(tick) * seconds, pose);
            ragdoll.drive({.pose = pose, .strength = strength}, seconds);
            game.physics.Update(seconds, 1, &game.allocator, &game.jobs);
            ragdoll.sense();
            ragdoll.read_pose({}, pose);  // Now the physical pose, to draw.
        }
        return ragdoll.bodies().body(0).pose.position.y();
    };
    const float standing = play(1);
    ragdoll.detach<lope::BalanceModule>();
    const float lying = play(0);
    std::printf("The pelvis is %.2f m up when it stands, and %.2f m when it is limp.\n", standing, lying);
    return standing > 0.85F && lying > 0 && lying < 0.45F ? 0 : 1;
}
