#include "physics/doll.hpp"
#include "support/test.hpp"

using namespace lope;
using namespace lope::test;

namespace {

constexpr float rod_mass = 1.5F;
constexpr float rod_length = 0.3F;
constexpr DriveSettings rod_drive{.stiffness = 50, .damping = 3, .max_torque = 100};

/// Thin rods end to end along +X, from a base at the origin. The joints' axes are the world's.
Rig rod_rig(std::initializer_list<DriveSettings> drives) {
    constexpr float radius = 0.005F;
    std::vector<Joint> joints{{"0"}};
    RigDescription definition{{{.name = "0", .joint = "0"}}};
    float start = 0;
    for (const DriveSettings& drive : drives) {
        const std::string name = std::to_string(joints.size());
        joints.push_back(
            {name, static_cast<int>(joints.size()) - 1, {.position = {start > 0 ? rod_length : 0, 0, 0}}});
        definition.bodies.push_back({.name = name,
                                     .joint = name,
                                     .from = {start + radius, 0, 0},
                                     .to = {start + rod_length - radius, 0, 0},
                                     .radius = radius,
                                     .mass = rod_mass,
                                     .limits = {JointType::ball, -pi / 2, pi / 2, 130 * degree, 130 * degree},
                                     .drive = drive});
        start += rod_length;
    }
    std::vector<JointTransform> reference;
    for (const Joint& joint : joints) reference.push_back(joint.rest);
    return must(Rig::create(must(Skeleton::create(joints)), reference, definition));
}

struct Rod : Doll {
    explicit Rod(std::initializer_list<DriveSettings> drives, float rate = 60) : Doll(rod_rig(drives), rate) {
        input.kinematic = body_set(0);
    }

    /// In degrees below level.
    float sag(std::size_t rod = 1) const {
        return -std::asin(rotate(joint_rotation(rod), Vector3f::UnitX()).y()) / degree;
    }
};

}  // namespace

TEST_CASE("a level rod sags by its weight's torque over the stiffness, at any rate") {
    Rod rod({rod_drive}, GENERATE(30.0F, 60.0F, 120.0F, 240.0F));
    rod.run(2);
    CHECK(rod.sag() == within(2.53, 0.05));
}

TEST_CASE("a weakened rod is softer by the square of its strength") {
    Rod rod({rod_drive}, GENERATE(60.0F, 240.0F));
    rod.ragdoll.set_strength(rod.rig.part("1"), std::sqrt(0.1F));
    rod.run(4);
    // The root of 5 a = 2.207 cos a.
    CHECK(rod.sag() == within(23.24, 0.2));
}

TEST_CASE("gravity compensation takes its share of the sag out of a chain") {
    const float share = GENERATE(0.5F, 1.0F);
    const DriveSettings drive{
        .stiffness = 100, .damping = 8, .max_torque = 100, .gravity_compensation = share};
    Rod rod({drive, drive}, GENERATE(30.0F, 240.0F));
    rod.run(3);
    const float torque = rod_mass * gravity * rod_length / 2;
    CHECK(rod.sag(1) == within((1 - share) * 4 * torque / 100 / degree, 0.05));
    CHECK(rod.sag(2) == within((1 - share) * torque / 100 / degree, 0.05));
}

TEST_CASE("a drive swings at its frequency with all that it carries") {
    Rod rod({{.frequency = 1, .damping_ratio = 0}, {.frequency = 40}}, 240);
    rod.scene->set_gravity({0, 0, 0});
    rod.tick();
    rod.pose[1].rotation = axis_angle(Vector3f::UnitZ(), -10 * degree);
    rod.run(0.25F);
    CHECK(rod.sag() == within(10, 0.5));
    rod.run(0.25F);
    CHECK(rod.sag() == within(20, 0.7));
}

TEST_CASE("a ball joint follows its target through 90 degrees of pitch") {
    Rod rod({rod_drive});
    rod.scene->set_gravity({0, 0, 0});
    const Vector3f axis = GENERATE(Vector3f(0, 1, 0), Vector3f(0, 0, 1), Vector3f(0, 0.6F, -0.8F));
    rod.pose[1].rotation = axis_angle(axis, 80 * degree);
    rod.run(0.5F);
    float worst = 0;
    for (int i = 0; i <= 40; ++i) {
        rod.pose[1].rotation = axis_angle(axis, (80 + static_cast<float>(i) / 2) * degree);
        rod.tick();
        worst = std::max(worst, angle_between(rod.joint_rotation(1), rod.pose[1].rotation));
    }
    // Without the target's velocity it would trail by 30 degrees a second times 3 / 50, or 1.8.
    CHECK(worst < 0.3F * degree);
}

TEST_CASE("a limp arm hangs while the rest of the body keeps its pose") {
    Doll doll;
    doll.input.kinematic = body_set(0);
    for (const char* side : {"left_upper_arm", "right_upper_arm"}) {
        JointTransform& joint = doll.pose[doll.rig.bodies()[doll.index(side)].joint];
        joint.rotation = compose(axis_angle(Vector3f::UnitX(), -1.3F), joint.rotation);
    }
    doll.tick();
    const Vector3f right = doll.body("right_hand").pose.position;
    REQUIRE(right.y() > 1.15F);
    doll.ragdoll.set_strength(doll.rig.part("left_arm"), 0);
    doll.run(3);
    CHECK(doll.body("left_hand").pose.position.y() < 1.0F);
    CHECK(distance(doll.body("right_hand").pose.position, right) < 0.01F);
}
