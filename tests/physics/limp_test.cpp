#include "physics/doll.hpp"
#include "support/test.hpp"

#include <random>

using namespace lope;
using namespace lope::test;

namespace {

float energy_of(const Doll& doll) {
    float energy = 0;
    for (std::size_t i = 0; i < doll.rig.bodies().size(); ++i) {
        const RigBody& body = doll.rig.bodies()[i];
        const BodyState state = doll.bodies->body(i);
        const Vector3f spin = rotate(inverse(state.pose.rotation), state.angular_velocity);
        energy += body.mass * (gravity * state.pose.position.y() + length_squared(state.velocity) / 2) +
                  dot(spin, Vector3f(spin.cwiseProduct(body.inertia))) / 2;
    }
    return energy;
}

float limit_overshoot(const Doll& doll) {
    return doll.most([&](std::size_t i) {
        const Quaternionf joint = doll.joint_rotation(i);
        return i == 0 ? 0 : angle_between(joint, clamp_to_limits(doll.rig.bodies()[i].limits, joint));
    });
}

float widest_joint_gap(const Doll& doll) {
    return doll.most([&](std::size_t i) {
        const RigBody& body = doll.rig.bodies()[i];
        return distance(transform_point(doll.bodies->body(i).pose, body.frame.position),
                        transform_point(doll.bodies->body(body.parent).pose, body.parent_frame.position));
    });
}

/// Limp and at rest, with its lowest point that high over a floor.
void hold_over_floor(Doll& doll, const Quaternionf& tilt, float height) {
    doll.scene->add_floor();
    doll.input.strength = 0;
    PlacedPose placed{doll.pose, {{0, 0, 0}, tilt}};
    doll.ragdoll.start(placed, placed, doll.seconds);
    placed.place.position.y() = height - doll.lowest_point();
    doll.ragdoll.start(placed, placed, doll.seconds);
    doll.input.place = placed.place;
}

void check_drop(unsigned seed) {
    std::mt19937 random(seed);
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Doll doll;
    hold_over_floor(doll, normalized(Quaternionf{any(), any(), any(), any()}), 1);
    float least = energy_of(doll);
    float gain = 0;
    float overshoot = 0;
    doll.run(5, [&] {
        const float energy = energy_of(doll);
        least = std::min(least, energy);
        gain = std::max(gain, energy - least);
        overshoot = std::max(overshoot, limit_overshoot(doll));
    });
    const float speed = doll.most([&](std::size_t i) { return length(doll.bodies->body(i).velocity); });
    CAPTURE(seed);
    CHECK(gain < 7);
    CHECK(overshoot / degree < 5);
    CHECK(speed < 0.05F);
    CHECK(doll.lowest_point() == within(0, 0.025));
    CHECK(doll.events.empty());
}

}  // namespace

TEST_CASE("dropped limp from 1 m, the mannequin gains no energy, keeps its limits and comes to rest") {
    check_drop(GENERATE(range(0U, 20U)));
}

TEST_CASE("more limp drops, to measure how often one misses", "[.drops]") {
    check_drop(GENERATE(range(20U, 200U)));
}

TEST_CASE("a limp mannequin that falls 15 m stays on top of a floor of triangles") {
    Doll doll;
    hold_over_floor(doll, axis_angle(Vector3f::UnitX(), GENERATE(0.0F, 1.0F, 1.6F, 3.0F)), 15);
    doll.run(5);
    CHECK(doll.lowest_point() == within(0, 0.025));
    CHECK(doll.events.empty());
}

TEST_CASE("a blow to a forearm moves the whole body by its momentum, and opens no joint") {
    const float rate = GENERATE(30.0F, 60.0F, 120.0F);
    const float strength = GENERATE(0.0F, 1.0F);
    const Vector3f direction = GENERATE(Vector3f(0, 0, 1), Vector3f(1, 0, 0), Vector3f(0, 0.6F, -0.8F));
    Doll doll(humanoid_rig(), rate);
    doll.scene->set_gravity({0, 0, 0});
    doll.input.strength = strength;
    doll.tick();
    doll.ragdoll.add_impulse(doll.index("left_forearm"), direction * 30);
    doll.run(3 / rate);
    CAPTURE(rate, strength, direction);
    CHECK(distance(doll.momentum() / 70, direction * 0.429F) < 0.008F);
    CHECK(widest_joint_gap(doll) < 0.02F);
    CHECK(doll.events.empty());
}

TEST_CASE("a ragdoll that is torn apart is put back in its pose, reports it, and goes on") {
    Doll doll;
    doll.scene->add_floor();
    doll.input.kinematic = body_set(0);
    doll.run(0.2F);
    const BodyState hand = doll.body("left_hand");
    BodyState torn = hand;
    torn.pose.position.y() += 30;
    doll.bodies->place(doll.index("left_hand"), torn);
    CHECK_FALSE(doll.ragdoll.sense());
    doll.run(0.5F);
    CHECK(doll.events.empty());
    CHECK(distance(doll.body("left_hand").pose.position, hand.pose.position) < 0.01F);
}
