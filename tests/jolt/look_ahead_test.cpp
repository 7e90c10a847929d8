#include <lope/jolt/ragdoll.hpp>
#include <lope/jolt/stage.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "jolt/convert.hpp"
#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <Jolt/Physics/PhysicsSystem.h>

namespace lope::test {
namespace {

/// A host's listener, for which what stands still is not there.
class Trapdoor final : public JPH::ContactListener {
public:
    JPH::ValidateResult OnContactValidate(const JPH::Body& one, const JPH::Body& other,
                                          JPH::RVec3Arg /*offset*/,
                                          const JPH::CollideShapeResult& /*contact*/) override {
        return one.IsStatic() || other.IsStatic() ? JPH::ValidateResult::RejectAllContactsForThisBodyPair
                                                  : JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }
};

/// The first body, after a limp mannequin has fallen for 2 s from 1 m above a floor whose top is at y = -1.
BodyState after_drop(bool look_ahead, JPH::ContactListener* listener) {
    static const Model model = examples::make_mannequin();
    const Rig rig = must(make_humanoid_rig(model.skeleton, model.reference_pose));
    JoltStage stage;
    stage.world().physics().SetContactListener(listener);
    must(stage.add(BoxGeometry{{20, 1, 20}}, {.id = 1, .pose = {{0, -1.5F, 0}}}, false));
    const std::unique_ptr<JoltRagdoll> bodies =
        must(JoltRagdoll::create(stage.world(), rig, {.layer = 0, .look_ahead = look_ahead}));
    StateBlock state(rig.layout());
    std::vector<JointTransform> pose = model.reference_pose;
    for (int tick = 0; tick < 120; ++tick) {
        Ragdoll(rig, state, *bodies).drive({.pose = pose, .strength = 0}, 1.0F / 60);
        stage.end_tick({}, 1.0F / 60);
    }
    return bodies->body(0);
}

}  // namespace

TEST_CASE("without look_ahead, a ragdoll falls freely through a floor whose contacts the host rejects") {
    Trapdoor trapdoor;
    CHECK(distance(after_drop(false, &trapdoor).velocity, {0, -9.81F * 2, 0}) < 0.1F);
    // With it, the floor brakes the limbs all the same.
    CHECK(after_drop(true, &trapdoor).velocity.y() > -9.81F * 2 + 2);
}

TEST_CASE("without look_ahead, a ragdoll still lands on a floor") {
    const BodyState hips = after_drop(false, nullptr);
    CHECK(hips.pose.position.y() > -1);
    // Even if it stood, its hips would be less than 1 m up.
    CHECK(hips.pose.position.y() < 0);
    CHECK(std::abs(hips.velocity.y()) < 1);
}

}  // namespace lope::test
