#include <lope/pose/blend.hpp>
#include <lope/pose/skinning.hpp>

#include "core/hash.hpp"
#include "figures.hpp"
#include "support/test.hpp"

#ifdef LOPE_HAS_HIGHWAY
#include <hwy/targets.h>
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace lope::test {
namespace {

JointTransform blended(const JointTransform& from, const JointTransform& to, float weight) {
    JointTransform joint;
    blend({&from, 1}, {&to, 1}, weight, {&joint, 1});
    return joint;
}

Eigen::Matrix4d in_doubles(const JointMatrix& matrix) {
    return Eigen::Map<const Eigen::Matrix4f>(matrix.values.data()).cast<double>();
}

/// Of every operation's results, on skeletons that end at every lane.
std::uint64_t hash_of_all_operations(std::uint8_t padding) {
    std::uint64_t hash = 0;
    const auto note = [&](Pose& pose) {
        for (const std::uint32_t bits : bits_of(pose)) hash = mix(hash, bits);
        for (JointTransform& joint : pose) {
            for (const std::size_t at : {28U, 44U})
                std::memset(reinterpret_cast<char*>(&joint) + at, padding, 4);
        }
    };
    for (std::uint32_t joints = 1; joints <= 18; ++joints) {
        Dice dice(joints);
        const Skeleton skeleton = dice.skeleton(joints);
        const Clip clip =
            must(Clip::create(dice.clip(skeleton, 4), skeleton, {joints % 2 == 0 ? 1e-3F : 4e-5F}));
        std::vector<float> mask(joints);
        for (float& share : mask) share = dice.between(0, 1);
        Pose pose = pose_at(clip, 0.6F * clip.timing().duration);
        Pose other = dice.pose(joints);
        note(pose);
        note(other);
        for (const std::span<const float> shares : {std::span<const float>(), std::span<const float>(mask)}) {
            blend(pose, other, 0.3F, pose, shares);
            note(pose);
            add_difference(pose, other, 0.6F, pose, shares);
            note(pose);
        }
        PoseMean mean(pose);
        mean.add(pose, 2);
        mean.add(other, 5);
        mean.finish();
        note(pose);
        std::vector<JointMatrix> matrices(joints);
        local_to_matrices(skeleton, pose, matrices);
        for (const float value : matrices.back().values)
            hash = mix(hash, std::bit_cast<std::uint32_t>(value));
        local_to_model(skeleton, pose, pose);
        note(pose);
    }
    return hash;
}

}  // namespace

TEST_CASE("A skeleton refuses what is no tree of named joints") {
    CHECK(contains(refusal(Skeleton::create({})), "1 to 1024, not 0"));
    CHECK(contains(refusal(Skeleton::create({{"a"}, {"a", 0}})), "another joint has this name"));
    CHECK(contains(refusal(Skeleton::create({{"a", 1}, {"b"}})), "not an earlier joint"));
    CHECK(
        contains(refusal(Skeleton::create({{"a", -1, {.position = {std::nanf(""), 0, 0}}}})), "not finite"));
}

TEST_CASE("A joint is scaled, turned and moved by each of its ancestors") {
    const Skeleton skeleton = must(Skeleton::create({{"a"}, {"b", 0}, {"c", 1}}));
    std::vector<JointTransform> pose = {{turn_about_z(90), {1, 0, 0}, {2, 2, 2}},
                                        {turn_about_z(90), {1, 0, 0}},
                                        {turn_about_z(0), {1, 0, 0}}};
    local_to_model(skeleton, pose, pose);
    CHECK(distance(pose[1].position, {1, 2, 0}) < 1e-5F);
    CHECK(distance(pose[2].position, {-1, 2, 0}) < 1e-5F);
    CHECK(angle_between(pose[2].rotation, turn_about_z(180)) < 1e-3F);
}

TEST_CASE("Model space is the product of the ancestors' matrices, in any tree") {
    for (const std::uint32_t joints : {1U, 2U, 3U, 4U, 7U, 16U, 65U}) {
        Dice dice(joints);
        const Skeleton skeleton = dice.skeleton(joints);
        Pose local = dice.pose(joints);
        for (JointTransform& joint : local) joint.scale.setConstant(joint.scale.x());
        const auto due = true_matrices(skeleton, local);
        Pose model(joints);
        local_to_model(skeleton, local, model);
        for (std::size_t i = 0; i < joints; ++i)
            CHECK(in_doubles(to_matrix(model[i])).isApprox(due[i].matrix(), 1e-5));
        local_to_model(skeleton, local, local);
        CHECK(bits_of(local) == bits_of(model));
    }
}

TEST_CASE("Matrices keep the shear of a joint that turns under an uneven scale") {
    const Skeleton skeleton = must(Skeleton::create({{"a"}, {"b", 0}, {"c", 1}}));
    const Pose local = {{.scale = {3, 1, 1}}, {turn_about_z(45)}, {.position = {std::sqrt(2.0F), 0, 0}}};
    std::vector<JointMatrix> model(3);
    local_to_matrices(skeleton, local, model);
    CHECK(distance(transform_point(model[2], Vector3f::Zero()), {3, 1, 0}) < 1e-5F);
    CHECK(distance(transform_point(model[1], {1, 1, 0}), {0, std::sqrt(2.0F), 0}) < 1e-5F);
}

TEST_CASE("Skinning matrices take a point from the bind pose to the posed joint") {
    Dice dice(2);
    const Skeleton skeleton = dice.skeleton(9);
    const Pose local = dice.pose(9);
    const auto posed = true_matrices(skeleton, local);
    const auto bound = true_matrices(skeleton, dice.pose(9));
    std::vector<JointMatrix> model(9);
    std::vector<JointMatrix> inverse_binds(9);
    local_to_matrices(skeleton, local, model);
    for (std::size_t i = 0; i < 9; ++i)
        Eigen::Map<Eigen::Matrix4f>(inverse_binds[i].values.data()) =
            bound[i].inverse().matrix().cast<float>();

    const std::vector<std::uint16_t> joints = {7, 2};
    std::vector<JointMatrix> some(2);
    skinning_matrices(model, std::vector{inverse_binds[7], inverse_binds[2]}, some, joints);
    skinning_matrices(model, inverse_binds, model);
    for (std::size_t i = 0; i < 9; ++i)
        CHECK((in_doubles(model[i]) * bound[i].matrix()).isApprox(posed[i].matrix(), 1e-5));
    CHECK(some[0].values == model[7].values);
    CHECK(some[1].values == model[2].values);
}

TEST_CASE("Blends go the short way round") {
    CHECK(angle_between(blended({turn_about_z(170)}, {turn_about_z(-170)}, 0.5F).rotation,
                        turn_about_z(180)) < 1e-3F);
    const Quaternionf negated(-turn_about_z(50).coeffs());
    CHECK(angle_between(blended({turn_about_z(50)}, {negated}, 0.5F).rotation, turn_about_z(50)) < 1e-3F);
}

TEST_CASE("Positions and scales blend in a straight line") {
    const JointTransform joint =
        blended({turn_about_z(0), {4, 0, 0}, {1, 1, 1}}, {turn_about_z(0), {0, 8, 0}, {5, 1, 1}}, 0.25F);
    CHECK(joint.position == Vector3f(3, 2, 0));
    CHECK(joint.scale == Vector3f(2, 1, 1));
}

TEST_CASE("A blend of any length weighs each joint by its mask, and writes no further") {
    for (std::uint32_t joints = 0; joints <= 18; ++joints) {
        Dice dice(joints);
        const Pose from = dice.pose(joints + 1);
        Pose to = dice.pose(joints + 1);
        std::vector<float> mask(joints % 2 == 0 ? joints : 0);
        for (float& share : mask) share = std::max(0.0F, dice.between(-0.3F, 1));
        Pose due = to;
        for (std::size_t i = 0; i < joints; ++i)
            due[i] = true_blend(from[i], to[i], mask.empty() ? 0.8 : 0.8 * mask[i]);
        blend(from, to, 0.8F, std::span(to).first(joints), mask);
        CHECK(pose_gap(to, due) < 1e-6);
    }
}

TEST_CASE("A mean of many poses depends on neither their order, their signs nor the weights' sum") {
    const Pose a = {{turn_about_z(170), {6, 0, 0.3F}}};
    const Pose b = {{Quaternionf(-turn_about_z(180).coeffs()), {0, 6, 0.3F}, {3, 1, 1}}};
    const Pose c = {{turn_about_z(-170), {0, 0, 0.3F}}};
    std::vector<std::pair<const Pose*, float>> parts = {{&a, 5}, {&b, 10}, {&c, 5}, {&a, 0}};
    std::rotate(parts.begin(), parts.begin() + GENERATE(0, 1, 2, 3), parts.end());
    Pose out(1);
    PoseMean mean(out);
    for (const auto& [pose, weight] : parts) mean.add(*pose, weight);
    REQUIRE(mean.finish());
    CHECK(pose_gap(out, Pose{{turn_about_z(180), {1.5F, 3, 0.3F}, {2, 1, 1}}}) < 1e-6);
    CHECK(out[0].position.z() == 0.3F);
}

TEST_CASE("A mean of nothing leaves the buffer alone") {
    Pose out = {{turn_about_z(20)}};
    PoseMean mean(out);
    for (const float weight : {0.0F, -1.0F, std::nanf("")}) mean.add(Pose(1), weight);
    CHECK_FALSE(mean.finish());
    CHECK(bits_of(out) == bits_of(Pose{{turn_about_z(20)}}));
}

TEST_CASE("A difference added to its reference gives the pose back") {
    Dice dice(4);
    const Pose pose = dice.pose(11);
    const Pose reference = dice.pose(11);
    Pose additive(11);
    Pose out(11);
    difference(pose, reference, additive);
    add_difference(reference, additive, 1, out);
    CHECK(pose_gap(out, pose) < 1e-6);
    add_difference(reference, additive, 0, out);
    CHECK(pose_gap(out, reference) < 1e-6);
}

TEST_CASE("A difference of any length is the turn, the offset and the ratio from its reference") {
    for (std::uint32_t joints = 1; joints <= 18; ++joints) {
        Dice dice(joints);
        const Pose pose = dice.pose(joints);
        Pose reference = dice.pose(joints);
        reference.back().scale.y() = 0;
        Pose due(joints + 1);
        for (std::size_t i = 0; i < joints; ++i) {
            due[i] = {reference[i].rotation.conjugate() * pose[i].rotation,
                      pose[i].position - reference[i].position};
            for (int axis = 0; axis < 3; ++axis) {
                if (reference[i].scale[axis] != 0)
                    due[i].scale[axis] = pose[i].scale[axis] / reference[i].scale[axis];
            }
        }
        Pose out(joints + 1);
        difference(pose, reference, std::span(out).first(joints));
        CHECK(pose_gap(out, due) < 1e-6);
    }
}

TEST_CASE("Half a difference turns half as far, in the joint's own space, where the mask allows") {
    const Quaternionf lean = axis_angle(Vector3f::UnitX(), 1);
    Pose additive(2, {Quaternionf(-turn_about_z(70).coeffs()), {5, 0, 0}, {6, 4, 2}});
    difference(additive, Pose(2, {turn_about_z(10), {1, 0, 0}, {2, 0, 2}}), additive);
    Pose base(2, {lean, {0, 1, 0}, {5, 5, 5}});
    const Pose due = {{lean * turn_about_z(30), {2, 1, 0}, {10, 5, 5}}, base[1]};
    add_difference(base, additive, 0.5F, base, std::vector{1.0F, 0.0F});
    CHECK(pose_gap(base, due) < 1e-6);
}

TEST_CASE("Mixing and skinning allocate nothing") {
    Dice dice(5);
    const Skeleton skeleton = dice.skeleton(10);
    Pose a = dice.pose(10);
    Pose b = dice.pose(10);
    std::vector<JointMatrix> matrices(10);
    const std::size_t before = allocation_count();
    blend(a, b, 0.5F, a);
    difference(a, b, b);
    add_difference(a, b, 0.5F, a);
    PoseMean mean(a);
    mean.add(a, 1);
    mean.add(b, 1);
    mean.finish();
    local_to_matrices(skeleton, a, matrices);
    skinning_matrices(matrices, matrices, matrices);
    local_to_model(skeleton, a, a);
    const std::size_t after = allocation_count();
    CHECK(after == before);
}

TEST_CASE("Poses have the same bits at every vector width, and without Highway") {
    // From a build without Highway. The other cases show that the numbers are right; this one, that they are
    // the same everywhere. A deliberate change to the arithmetic changes it.
    constexpr std::uint64_t everywhere = 0x4C0748C1BABA19D3;
    CHECK(hash_of_all_operations(0) == everywhere);
    CHECK(hash_of_all_operations(0xFF) == everywhere);
#ifdef LOPE_HAS_HIGHWAY
    const std::int64_t supported = hwy::SupportedTargets();
    for (std::int64_t left = supported; left != 0; left &= left - 1) {
        hwy::SetSupportedTargetsForTest(left & -left);
        INFO(hwy::TargetName(left & -left));
        CHECK(hash_of_all_operations(0xFF) == everywhere);
    }
    hwy::SetSupportedTargetsForTest(supported);
#endif
}

}  // namespace lope::test
