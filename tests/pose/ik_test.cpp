#include <lope/pose/ik.hpp>

#include "support/test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace lope::test {
namespace {

struct Linkage {
    Skeleton skeleton;
    std::vector<JointTransform> pose;

    /// Each joint is the child of the one before.
    explicit Linkage(const std::vector<JointTransform>& rest) : pose(rest) {
        std::vector<Joint> joints;
        joints.reserve(rest.size());
        for (const JointTransform& joint : rest) {
            joints.push_back({std::to_string(joints.size()), static_cast<int>(joints.size()) - 1, joint});
        }
        skeleton = must(Skeleton::create(joints));
    }

    JointTransform model(std::size_t joint) const {
        std::vector<JointTransform> all(pose.size());
        local_to_model(skeleton, pose, all);
        return all[joint];
    }
    Vector3f at(std::size_t joint) const { return model(joint).position; }
    bool same(const Linkage& other) const {
        return std::ranges::equal(pose, other.pose, [](const JointTransform& a, const JointTransform& b) {
            return a.rotation.coeffs() == b.rotation.coeffs() && a.position == b.position;
        });
    }
};

/// It hangs straight down from the origin: a thigh of 0.3 m and a shin of 0.4 m.
Linkage hanging_leg() {
    return Linkage({{}, {.position = {0, -0.3F, 0}}, {.position = {0, -0.4F, 0}}});
}

const TwoBoneChain hinged_leg{0, 1, 2, Vector3f::UnitX()};

float bend_of(const Linkage& leg) {
    const Vector3f thigh = leg.at(1) - leg.at(0);
    const Vector3f shin = leg.at(2) - leg.at(1);
    return std::atan2(cross(thigh, shin).x(), dot(thigh, shin));
}

/// A back, a neck and a head, 0.3 m apart.
Linkage upright_spine() {
    return Linkage({{}, {.position = {0, 0.3F, 0}}, {.position = {0, 0.3F, 0}}});
}

float yaw_of(const Linkage& spine, std::size_t joint) {
    const Vector3f forward = rotate(spine.model(joint).rotation, Vector3f::UnitZ());
    return std::atan2(forward.x(), forward.z()) / degree;
}

Vector3f level_with_head(float degrees) {
    return {5 * std::sin(degrees * degree), 0.6F, 5 * std::cos(degrees * degree)};
}

}  // namespace

TEST_CASE("Two bones make the 3-4-5 triangle, with the knee towards the pole") {
    const Vector3f pole = GENERATE(Vector3f(0, 0, 1), Vector3f(1, 0, 0), Vector3f(0, 7, -1));
    const Vector3f hinge = GENERATE(Vector3f(1, 0, 0), Vector3f(0, 0, 0));
    Linkage leg = hanging_leg();
    REQUIRE(
        solve_two_bone(leg.skeleton, {0, 1, 2, hinge}, {.position = {0, -0.5F, 0}, .pole = pole}, leg.pose));
    CHECK(distance(leg.at(2), {0, -0.5F, 0}) < 1e-5F);
    const Vector3f out = normalized(flatten(pole, Vector3f::UnitY()));
    CHECK(distance(leg.at(1), Vector3f(0, -0.18F, 0) + 0.24F * out) < 1e-5F);
}

TEST_CASE("Two bones reach under a turned and scaled parent, past a twist joint, with a skew hinge") {
    const Quaternionf turned = axis_angle(normalized(Vector3f(1, 2, 3)), 1);
    const Quaternionf wanted = axis_angle(Vector3f::UnitZ(), 2);
    const Linkage rest({{turned, {1, 2, 3}, {0.01F, 0.01F, 0.01F}},
                        {turned, {10, 0, 0}},
                        {axis_angle(Vector3f::UnitY(), 0.4F), {0, -15, 0}},
                        {axis_angle(Vector3f::UnitX(), 0.3F), {2, -15, 0}},
                        {turned, {3, -40, 0}}});
    for (int i = 0; i < 40; ++i) {
        const auto n = static_cast<float>(i);
        const Vector3f way = normalized(Vector3f(std::sin(n), std::cos(2 * n), std::sin(3 * n + 1)));
        const Vector3f target = rest.at(1) + way * (0.3F + 0.009F * n);
        Linkage arm = rest;
        REQUIRE(solve_two_bone(arm.skeleton, {1, 3, 4, {1, 0.2F, 0}}, {target, wanted}, arm.pose));
        CHECK(distance(arm.at(4), target) < 1e-5F);
        CHECK(angle_between(arm.model(4).rotation, wanted) < 1e-3F);
        CHECK(joint_to_model(arm.skeleton, arm.pose, 4).position.isApprox(arm.at(4), 1e-6F));
    }
}

TEST_CASE("A hinged knee that starts bent backwards ends bent forwards") {
    Linkage leg = hanging_leg();
    leg.pose[1].rotation = axis_angle(Vector3f::UnitX(), -10 * degree);
    REQUIRE(solve_two_bone(leg.skeleton, hinged_leg, {{0, -0.5F, 0}}, leg.pose));
    CHECK(bend_of(leg) == within(pi / 2, 1e-4));
    CHECK(leg.at(1).z() == within(0.24, 1e-5));
}

TEST_CASE("A knee that is posed bent backwards does not pop as the weight rises") {
    float last = -10 * degree;
    for (int step = 0; step <= 100; ++step) {
        Linkage leg = hanging_leg();
        leg.pose[1].rotation = axis_angle(Vector3f::UnitX(), -10 * degree);
        const TwoBoneGoal goal{.position = leg.at(2), .weight = static_cast<float>(step) / 100};
        REQUIRE(solve_two_bone(leg.skeleton, hinged_leg, goal, leg.pose));
        CHECK(std::abs(bend_of(leg) - last) < 0.5F * degree);
        CHECK(distance(leg.at(2), goal.position) < 0.003F);
        last = bend_of(leg);
    }
    CHECK(last == within(10 * degree, 1e-3));
}

TEST_CASE("A soft reach straightens the knee with no pop") {
    // The most that the knee turns as the target goes out by a millimetre.
    const auto sharpest = [](float softness) {
        float most = 0;
        float last = 0;
        for (int mm = 650; mm < 800; ++mm) {
            Linkage leg = hanging_leg();
            leg.pose[1].rotation = axis_angle(Vector3f::UnitX(), 1);
            const float reach = static_cast<float>(mm) / 1000;
            solve_two_bone(leg.skeleton, hinged_leg, {.position = {0, -reach, 0}, .softness = softness},
                           leg.pose);
            if (mm > 650) most = std::max(most, std::abs(bend_of(leg) - last));
            last = bend_of(leg);
        }
        CHECK(last < 6.2F * degree);
        return most / degree;
    };
    // By the law of cosines, the last millimetre of a hard reach is 6.2 degrees.
    CHECK(sharpest(0) == within(6.2, 0.15));
    CHECK(sharpest(0.05F) < 0.6F);
}

TEST_CASE("Softness leaves alone a limb that is already straight and at its goal") {
    Linkage leg = hanging_leg();
    leg.pose[1].rotation = axis_angle(Vector3f::UnitX(), 5 * degree);
    const Vector3f ankle = leg.at(2);
    REQUIRE(solve_two_bone(leg.skeleton, hinged_leg, {.position = ankle, .softness = 0.1F}, leg.pose));
    CHECK(distance(leg.at(2), ankle) < 1e-6F);
    CHECK(bend_of(leg) == within(5 * degree, 1e-4));
}

TEST_CASE("A two-bone weight takes the end part of the way") {
    TwoBoneGoal goal{{0, -0.3F, 0.2F}, axis_angle(Vector3f::UnitY(), 1)};
    Linkage leg = hanging_leg();
    goal.weight = 0;
    REQUIRE(solve_two_bone(leg.skeleton, hinged_leg, goal, leg.pose));
    CHECK(leg.same(hanging_leg()));
    goal.weight = 0.25F;
    REQUIRE(solve_two_bone(leg.skeleton, hinged_leg, goal, leg.pose));
    CHECK(distance(leg.at(2), {0, -0.6F, 0.05F}) < 1e-5F);
    CHECK(angle_between(leg.model(2).rotation, axis_angle(Vector3f::UnitY(), 0.25F)) < 1e-3F);
}

TEST_CASE("Two bones come as near as they can to a goal that they cannot reach") {
    const auto [target, pole, reach] =
        GENERATE(table<Vector3f, Vector3f, float>({{{0, 0, 0}, {0, 0, 1}, 0.1F},
                                                   {{0, -0.05F, 0}, {0, 0, 0}, 0.1F},
                                                   {{0, 9, 0}, {0, 1, 0}, 0.7F},
                                                   {{1e15F, 0, 0}, {0, -1, 0}, 0.7F}}));
    Linkage leg = hanging_leg();
    REQUIRE(solve_two_bone(leg.skeleton, {0, 1, 2}, {.position = target, .pole = pole}, leg.pose));
    CHECK(length(leg.at(2)) == within(reach, 1e-5));
    CHECK(dot(leg.at(2), normalized(target)) == within(target.isZero() ? 0 : reach, 1e-5));
}

TEST_CASE("IK refuses bad chains and bad numbers, and changes nothing") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const TwoBoneGoal goal{{0, -0.5F, 0}};
    Linkage leg = hanging_leg();
    for (const TwoBoneChain& chain : {TwoBoneChain{0, 1, 3}, {2, 1, 0}, {0, 0, 2}, {0, 1, 2, {nan, 0, 0}}}) {
        CHECK_FALSE(solve_two_bone(leg.skeleton, chain, goal, leg.pose));
    }
    CHECK_FALSE(solve_two_bone(leg.skeleton, hinged_leg, {{nan, 0, 0}}, leg.pose));
    CHECK_FALSE(solve_two_bone(leg.skeleton, hinged_leg, {.weight = nan}, leg.pose));
    CHECK_FALSE(solve_two_bone(leg.skeleton, hinged_leg, goal, std::span(leg.pose).first(2)));
    const LookLink links[] = {{2}};
    CHECK_FALSE(solve_look_at(leg.skeleton, {links, 1}, {{1, 0, 0}}, leg.pose));
    CHECK_FALSE(solve_look_at(leg.skeleton, {links, 7}, {{1, 0, 0}}, leg.pose));
    CHECK_FALSE(solve_look_at(leg.skeleton, {links, 2}, {{1, nan, 0}}, leg.pose));
    CHECK_FALSE(solve_look_at(leg.skeleton, {links, 2, {0, 0, 0}, {0, 0, 0}}, {{1, 0, 0}}, leg.pose));
    CHECK(solve_look_at(leg.skeleton, {links, 2}, {leg.at(2)}, leg.pose));
    CHECK(leg.same(hanging_leg()));
}

TEST_CASE("A look puts the target on the line of sight, and keeps the head level") {
    const Vector3f target =
        GENERATE(Vector3f(1, 0.2F, 1), Vector3f(-0.5F, 1.4F, 0.3F), Vector3f(30, 5, -10), Vector3f(0, 0, 1));
    const LookLink links[] = {{0, 0.3F}, {1, 0.5F}, {2, 1}};
    const Vector3f eye(0, 0.1F, 0.08F);
    Linkage spine = upright_spine();
    REQUIRE(solve_look_at(spine.skeleton, {links, 2, eye}, {target}, spine.pose));
    const JointTransform head = spine.model(2);
    const Vector3f sight = normalized(target - head.position - rotate(head.rotation, eye));
    CHECK(distance(rotate(head.rotation, Vector3f::UnitZ()), sight) < 1e-4F);
    CHECK(rotate(head.rotation, Vector3f::UnitX()).y() == within(0, 0.02));
}

TEST_CASE("A look is shared by weight, stops at its limits and fades out behind") {
    const LookLink links[] = {
        {0, 0.25F, 20 * degree, 0}, {1, 0.5F, 30 * degree, 0}, {2, 1, 40 * degree, 0.5F}};
    const auto look = [&](const LookGoal& goal) {
        Linkage spine = upright_spine();
        REQUIRE(solve_look_at(spine.skeleton, {links, 2}, goal, spine.pose));
        return spine;
    };
    const Linkage shared = look({level_with_head(64)});
    CHECK(yaw_of(shared, 0) == within(16, 0.01));
    CHECK(yaw_of(shared, 1) == within(40, 0.01));
    CHECK(yaw_of(shared, 2) == within(64, 0.01));
    CHECK(yaw_of(look({level_with_head(64), 0.5F}), 2) == within(32, 0.01));
    CHECK(yaw_of(look({level_with_head(-120)}), 2) == within(-90, 0.01));
    CHECK(rotate(look({{0, 9, 1}}).model(2).rotation, Vector3f::UnitZ()).y() == within(std::sin(0.5), 1e-4));
    for (const float behind : {179.9F, -179.9F})
        CHECK(yaw_of(look({level_with_head(behind)}), 2) == within(0, 0.5));
}

}  // namespace lope::test
