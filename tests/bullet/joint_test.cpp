#include "bullet/scene.hpp"
#include "support/test.hpp"

using namespace lope;
using namespace lope::test;

namespace {

constexpr float rod_mass = 1.5F;
constexpr float rod_length = 0.3F;

/// A thin rod along +X, jointed at the origin to a heavy base. The joint's axes are the world's.
Rig rod_rig(float stiffness, float damping, float max_torque, const JointLimits& limits) {
    constexpr float radius = 0.005F;
    const float inertia = rod_mass * rod_length * rod_length / 3;
    const float rate = std::sqrt(stiffness / inertia);
    const Skeleton skeleton = must(Skeleton::create({{"base"}, {"rod", 0}}));
    RigDefinition definition;
    definition.bodies = {
        {.name = "base", .joint = "base", .radius = 0.5F, .mass = 1000, .drive = {100, 1, 1e6F}},
        {.name = "rod",
         .joint = "rod",
         .from = {radius, 0, 0},
         .to = {rod_length - radius, 0, 0},
         .radius = radius,
         .mass = rod_mass,
         .limits = limits,
         .drive = {rate / (2 * pi), damping / (2 * inertia * rate), max_torque}}};
    return must(Rig::create(skeleton, std::vector<JointTransform>(2), definition));
}

const JointLimits wide_ball{JointType::ball, -pi / 2, pi / 2, 130 * degree, 130 * degree};

void aim_rod(Puppet& rod, const Quaternionf& target, float duration) {
    const JointTransform pose[] = {{}, {target}};
    for (int i = 0; i < rod.ticks_in(duration); ++i) rod.tick({.pose = pose});
}

/// In degrees below level.
float rod_sag(const Puppet& rod) {
    return -std::asin(rotate(rod.joint_rotation(1), Vector3f::UnitX()).y()) / degree;
}

}  // namespace

TEST_CASE("a level rod sags by its weight's torque over the stiffness, at any rate") {
    Puppet rod(rod_rig(50, 3, 100, wide_ball), GENERATE(30.0F, 60.0F, 120.0F, 240.0F));
    aim_rod(rod, Quaternionf::Identity(), 2);
    CHECK(rod_sag(rod) == within(2.53, 0.05));
}

TEST_CASE("a spring too soft for Bullet's solver still holds what its stiffness says") {
    Puppet rod(rod_rig(5, 0.3F, 100, wide_ball), GENERATE(60.0F, 240.0F));
    aim_rod(rod, Quaternionf::Identity(), 4);
    // The root of 5 a = 2.207 cos a.
    CHECK(rod_sag(rod) == within(23.24, 0.2));
}

TEST_CASE("a drive gives way to a load over its torque limit") {
    const float weight_torque = rod_mass * gravity * rod_length / 2;
    Puppet rod(rod_rig(500, 30, 0.9F * weight_torque, wide_ball), GENERATE(60.0F, 120.0F));
    float lowest = 0;
    for (int i = 0; i < rod.ticks_in(2); ++i) {
        aim_rod(rod, Quaternionf::Identity(), rod.seconds);
        lowest = std::max(lowest, rod_sag(rod));
    }
    // It turns back where the drive's work equals the weight's: 0.9 a = sin a.
    CHECK(lowest == within(45.1, 1));
}

TEST_CASE("a ball joint follows its target through 90 degrees of pitch") {
    Puppet rod(rod_rig(50, 3, 100, wide_ball));
    rod.scene.world.setGravity({0, 0, 0});
    const Vector3f axis = GENERATE(Vector3f(0, 1, 0), Vector3f(0, 0, 1), Vector3f(0, 0.6F, -0.8F));
    aim_rod(rod, axis_angle(axis, 80 * degree), 0.5F);
    float worst = 0;
    for (int i = 0; i <= 40; ++i) {
        const Quaternionf target = axis_angle(axis, (80 + static_cast<float>(i) / 2) * degree);
        aim_rod(rod, target, rod.seconds);
        worst = std::max(worst, angle_between(rod.joint_rotation(1), target));
    }
    // Without the target's velocity it would trail by 30 degrees a second times 3 / 50, or 1.8.
    CHECK(worst < 0.3F * degree);
}

TEST_CASE("a limp rod stops at the edge of an elliptical cone") {
    Puppet rod(rod_rig(50, 3, 0, {JointType::ball, -0.1F, 0.1F, 20 * degree, 50 * degree}));
    const bool sideways = GENERATE(false, true);
    rod.scene.world.setGravity(sideways ? btVector3(0, 0, gravity) : btVector3(0, -gravity, 0));
    float widest = 0;
    for (int i = 0; i < 60; ++i) {
        aim_rod(rod, Quaternionf::Identity(), rod.seconds);
        widest = std::max(widest, angle_between(rod.joint_rotation(1), Quaternionf::Identity()));
    }
    CHECK(widest / degree == within(sideways ? 20 : 50, 0.5));
}

TEST_CASE("a hinge bears a load across its axis with no help from its drive") {
    Puppet rod(rod_rig(50, 3, 0, {JointType::hinge}));
    aim_rod(rod, Quaternionf::Identity(), 1);
    CHECK(rod_sag(rod) == within(0, 0.05));
}

TEST_CASE("a ragdoll waits until it is placed, and leaves the host's world as it found it") {
    BulletScene scene;
    {
        const BulletRagdoll rod(scene.world, rod_rig(50, 3, 100, wide_ball));
        for (int i = 0; i < 10; ++i) scene.world.stepSimulation(0.1F, 0);
        CHECK(rod.body(1).pose.position == Vector3f::Zero());
        CHECK(scene.world.getNumCollisionObjects() == 2);
    }
    CHECK(scene.world.getNumCollisionObjects() == 0);
    CHECK(scene.world.getNumConstraints() == 0);
}
