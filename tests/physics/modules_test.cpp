#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/pins.hpp>
#include <lope/ragdoll/reach.hpp>

#include "physics/doll.hpp"
#include "ragdoll/whole_body.hpp"
#include "support/test.hpp"

using namespace lope;
using namespace lope::test;

namespace {

float facing_of(const Doll& doll) {
    const Vector3f forward = rotate(doll.ragdoll.followed_place().rotation, Vector3f::UnitZ());
    return std::atan2(forward.x(), forward.z());
}

/// A doll with its pelvis held and its left hand closed, which has just touched a small box.
struct Grabber : Doll {
    static constexpr ColliderId box_id = 7;

    explicit Grabber(float mass, float break_force = 3000) {
        input.kinematic = body_set(0);
        run(0.2F);
        hand = ragdoll.attach<GripModule>()->hands.data();
        hand->closed = true;
        hand->break_force = break_force;
        const RigBody& shape = rig.bodies()[index("left_hand")];
        const Vector3f beside = body("left_hand").pose.position + Vector3f(0, 0, shape.radius + 0.045F);
        scene->add_box(
            {.id = box_id, .pose = {beside}, .half_size = Vector3f::Constant(0.05F), .mass = mass});
        run(0.05F);
    }

    GripHand* hand = nullptr;
};

}  // namespace

TEST_CASE(
    "balance keeps a ragdoll on its feet through a shove and a turn, and without it the ragdoll falls") {
    const auto mode = GENERATE(BalanceMode::upright, BalanceMode::stabiliser, BalanceMode::frozen);
    const float rate = GENERATE(30.0F, 60.0F, 240.0F);
    CAPTURE(mode, rate);
    Doll doll(humanoid_rig(), rate);
    doll.scene->add_floor();
    const BalanceModule& balance = *doll.ragdoll.attach(BalanceModule{.mode = mode});
    doll.run(0.5F);
    doll.ragdoll.add_impulse(doll.index("chest"), {0, 0, 40});
    doll.run(1);
    doll.input.place.rotation = axis_angle(Vector3f::UnitY(), 1);
    doll.run(1.5F);
    CHECK(balance.sensed.tilt < 5 * degree);
    CHECK(balance.sensed.centre_of_mass.y() > 0.85F);
    CHECK(facing_of(doll) == within(1, 0.15));
    if (rate != 60) return;
    doll.ragdoll.detach<BalanceModule>();
    doll.ragdoll.add_impulse(doll.index("chest"), {0, 0, 40});
    doll.run(2);
    CHECK(doll.body("head").pose.position.y() < 0.5F);
}

TEST_CASE("a manual torque gives the whole body its angular momentum, and no velocity") {
    Doll doll;
    doll.scene->set_gravity({0, 0, 0});
    doll.ragdoll.attach(BalanceModule{.mode = BalanceMode::manual, .torque = {6, 0.5F, 0}});
    doll.run(0.5F);
    std::vector<BodyState> states;
    for (std::size_t i = 0; i < doll.rig.bodies().size(); ++i) states.push_back(doll.bodies->body(i));
    const WholeBody whole(doll.rig, states);
    CHECK(distance(whole.momentum_of(whole.angular_velocity()), {3, 0.25F, 0}) < 0.1F);
    CHECK(length(doll.momentum()) < 0.05F);
}

TEST_CASE("the feet sense the ground, and where the weight is over them") {
    Doll doll;
    doll.scene->add_floor();
    doll.input.place.position = {2, 0.5F, 1};
    const BalanceSenses& sensed = doll.ragdoll.attach<BalanceModule>()->sensed;
    doll.run(0.2F);
    CHECK(sensed.grounded == 0);
    CHECK(sensed.air_time == within(0.2, 1e-3));
    CHECK(sensed.velocity.y() == within(-0.2 * gravity, 0.03));
    doll.run(1.5F);
    CHECK(sensed.grounded == doll.rig.part("feet"));
    CHECK(sensed.air_time == 0);
    CHECK(sensed.ground == floor_id);
    CHECK(distance(sensed.ground_normal, Vector3f::UnitY()) < 0.02F);
    const Vector3f feet = (doll.body("left_foot").pose.position + doll.body("right_foot").pose.position) / 2;
    CHECK(distance(sensed.support, {feet.x(), 0, feet.z()}) < 0.1F);
    // The nearest edge is the line through the heels.
    const RigBody& foot = doll.rig.bodies()[doll.index("left_foot")];
    CHECK(sensed.margin ==
          within(sensed.centre_of_mass.z() - (feet.z() - foot.half_length - foot.radius), 0.01));

    doll.input.place.rotation = axis_angle(Vector3f::UnitX(), -20 * degree);
    doll.run(0.7F);
    CHECK(sensed.tilt > 15 * degree);
    CHECK(sensed.margin < -0.05F);
}

TEST_CASE("a pinned ragdoll gives way where a box strikes it, and recovers") {
    const auto worst_stray = [](bool weakens) {
        Doll doll;
        doll.ragdoll.attach<PinModule>();
        if (weakens) doll.ragdoll.attach<HitModule>();
        doll.run(0.3F);
        const Vector3f head = doll.body("head").pose.position;
        doll.scene->add_box({3, {head + Vector3f(0, 0, 0.3F)}, Vector3f::Constant(0.1F), 4, {0, 0, -5}});
        float worst = 0;
        doll.run(0.6F, [&] { worst = std::max(worst, distance(doll.body("head").pose.position, head)); });
        doll.scene->remove_box(3);
        doll.run(1.5F);
        CHECK(distance(doll.body("head").pose.position, head) < 0.005F);
        if (weakens) {
            REQUIRE(doll.count(events::ragdoll_struck) > 0);
            CHECK(doll.events[0].subject == 3);
            CHECK(doll.events[0].value == static_cast<float>(doll.index("head")));
            CHECK(doll.events[0].vector.z() < -3);
        }
        return worst;
    };
    CHECK(worst_stray(true) > 1.25F * worst_stray(false));
}

TEST_CASE("a hand reaches and the head looks from where the body is, not from where the animation is") {
    Doll doll;
    doll.scene->add_floor();
    doll.ragdoll.attach<BalanceModule>();
    doll.tick();
    doll.input.place.position = {5, 0, 5};
    const Vector3f target =
        GENERATE(Vector3f(0.3F, 1.3F, 0.4F), Vector3f(0.5F, 1.75F, 0.1F), Vector3f(0.05F, 1.15F, 0.35F));
    const Quaternionf ahead = doll.body("head").pose.rotation;
    const Vector3f rest = doll.body("left_hand").pose.position;
    ReachGoal& arm = doll.ragdoll.attach<ReachModule>()->limbs[0];
    arm.target = target;
    arm.weight = 1;
    const Vector3f sight(-2, 2.2F, 2);
    doll.ragdoll.attach(LookModule{.target = sight});
    doll.run(1.5F);
    CHECK(distance(doll.body("left_hand").pose.position, target) < 0.02F);
    const Transform head = doll.body("head").pose;
    const Vector3f gaze = rotate(compose(head.rotation, inverse(ahead)), Vector3f::UnitZ());
    CHECK(distance(gaze, normalized(sight - head.position)) < 3 * degree);
    arm.weight = 0;
    doll.ragdoll.detach<LookModule>();
    doll.run(1);
    CHECK(distance(doll.body("left_hand").pose.position, rest) < 0.06F);
}

TEST_CASE("a hand holds what it touches, feels its weight, and lets go on command") {
    Grabber doll(3);
    REQUIRE(doll.hand->holding);
    CHECK(doll.hand->collider == Grabber::box_id);
    doll.run(1);
    CHECK(distance(doll.scene->box(Grabber::box_id).pose.position, doll.body("left_hand").pose.position) <
          0.12F);
    CHECK(distance(doll.hand->force, {0, -3 * gravity, 0}) < 1.5F);
    SECTION("by opening") {
        doll.hand->closed = false;
    }
    SECTION("by detaching") {
        doll.ragdoll.detach<GripModule>();
    }
    doll.run(1);
    CHECK(doll.scene->box(Grabber::box_id).pose.position.y() < -1);
    CHECK(doll.count(events::grip_taken) == 1);
    CHECK(doll.count(events::grip_released) == (doll.ragdoll.find<GripModule>() != nullptr ? 1 : 0));
}

TEST_CASE("a grip breaks under more than its force, and not under less") {
    const float limit = GENERATE(25.0F, 60.0F);
    Grabber doll(3, limit);
    doll.run(1);
    CHECK(doll.count(events::grip_taken) == 1);
    CHECK(doll.hand->holding == (limit > 3 * gravity));
    CHECK(doll.count(events::grip_broken) == (limit > 3 * gravity ? 0 : 1));
}

TEST_CASE("a grip ends when what it holds is removed, or the ragdoll is teleported") {
    Grabber doll(3);
    SECTION("removed") {
        doll.scene->remove_box(Grabber::box_id);
    }
    SECTION("teleported") {
        doll.input.place.position.x() = 10;
        doll.ragdoll.teleport({}, doll.input.place);
    }
    doll.run(0.2F);
    CHECK_FALSE(doll.hand->holding);
    CHECK(doll.count(events::grip_released) == 1);
    CHECK(doll.count(events::ragdoll_reset) == 0);
}

TEST_CASE("a ragdoll hangs by one hand from something static, with its whole weight") {
    Grabber doll(0, 10000);
    REQUIRE(doll.hand->holding);
    const Vector3f held = doll.body("left_hand").pose.position;
    doll.input.kinematic = 0;
    doll.input.strength = 0.3F;
    doll.run(4);
    Vector3f force = Vector3f::Zero();
    doll.run(2, [&] { force += doll.hand->force * (doll.seconds / 2); });
    CHECK(distance(doll.body("left_hand").pose.position, held) < 0.02F);
    CHECK(force.y() == within(70 * gravity, 35));
    CHECK(doll.count(events::ragdoll_reset) == 0);
}
