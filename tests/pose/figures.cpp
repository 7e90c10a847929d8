#include "figures.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace lope::test {
namespace {

std::array<float, 10> numbers_of(const JointTransform& joint) {
    const float* q = joint.rotation.coeffs().data();
    const float* p = joint.position.data();
    const float* s = joint.scale.data();
    return {q[0], q[1], q[2], q[3], p[0], p[1], p[2], s[0], s[1], s[2]};
}

}  // namespace

float Dice::between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8U) / 16777216.0F;
}

Vector3f Dice::vector(float low, float high) {
    return {between(low, high), between(low, high), between(low, high)};
}

Quaternionf Dice::rotation() {
    return normalized(Quaternionf{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)});
}

Pose Dice::pose(std::size_t joints) {
    Pose made(joints);
    for (JointTransform& joint : made) joint = {rotation(), vector(-1, 1), vector(0.7F, 1.3F)};
    return made;
}

Skeleton Dice::skeleton(std::size_t joints, float bone) {
    std::vector<Joint> made;
    for (std::size_t i = 0; i < joints; ++i) {
        const bool branch = engine_() % 4 == 0;
        const int parent = static_cast<int>(branch ? engine_() % (i + 1) : i) - 1;
        made.push_back({"joint " + std::to_string(i), parent, {rotation(), vector(-bone, bone)}});
    }
    return *Skeleton::create(made);
}

RawClip Dice::clip(const Skeleton& skeleton, std::size_t keys) {
    RawClip raw{.name = "random"};
    float time = 0;
    for (std::size_t key = 0; key < keys; ++key) {
        if (key > 0 && key != keys / 2) time += between(0.1F, 2) / static_cast<float>(keys);
        Pose& made = raw.keys.emplace_back(RawKey{time, {}}).pose;
        for (const Joint& joint : skeleton.joints()) {
            const std::size_t i = made.size();
            JointTransform& local = made.emplace_back(joint.rest);
            if (i % 7 != 3) local.rotation = rotation();
            if (i % 5 == 0) local.position *= between(0.5F, 1.5F);
            if (i % 9 == 2) local.scale = vector(0.8F, 1.2F);
        }
    }
    return raw;
}

Quaternionf turn_about_z(float degrees) {
    return axis_angle(Vector3f::UnitZ(), degrees * degree);
}

Pose pose_at(const Clip& clip, float time) {
    Pose pose(clip.joint_count());
    clip.sample(time, pose);
    return pose;
}

std::vector<std::uint32_t> bits_of(std::span<const JointTransform> pose) {
    std::vector<std::uint32_t> bits;
    for (const JointTransform& joint : pose) {
        for (const float number : numbers_of(joint)) bits.push_back(std::bit_cast<std::uint32_t>(number));
    }
    return bits;
}

JointTransform true_blend(const JointTransform& from, const JointTransform& to, double weight) {
    const std::array<float, 10> a = numbers_of(from);
    const std::array<float, 10> b = numbers_of(to);
    const double turn = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -weight : weight;
    std::array<double, 10> mixed{};
    for (std::size_t i = 0; i < 10; ++i) mixed[i] = a[i] * (1 - weight) + b[i] * (i < 4 ? turn : weight);
    const double size = std::hypot(std::hypot(mixed[0], mixed[1]), mixed[2], mixed[3]);
    const auto at = [&](std::size_t i) { return static_cast<float>(i < 4 ? mixed[i] / size : mixed[i]); };
    return {{at(3), at(0), at(1), at(2)}, {at(4), at(5), at(6)}, {at(7), at(8), at(9)}};
}

Pose true_pose(const RawClip& clip, float time) {
    std::size_t key = 0;
    while (key + 1 < clip.keys.size() && clip.keys[key + 1].time <= time) ++key;
    Pose pose = clip.keys[key].pose;
    if (key + 1 == clip.keys.size()) return pose;
    const double start = clip.keys[key].time;
    const RawKey& next = clip.keys[key + 1];
    for (std::size_t i = 0; i < pose.size(); ++i)
        pose[i] = true_blend(pose[i], next.pose[i], (time - start) / (next.time - start));
    return pose;
}

std::vector<Eigen::Affine3d> true_matrices(const Skeleton& skeleton, std::span<const JointTransform> local) {
    std::vector<Eigen::Affine3d> model(local.size());
    for (std::size_t i = 0; i < local.size(); ++i) {
        model[i].fromPositionOrientationScale(local[i].position.cast<double>(),
                                              local[i].rotation.cast<double>(),
                                              local[i].scale.cast<double>());
        const int parent = skeleton.joints()[i].parent;
        if (parent != Joint::no_parent) model[i] = model[static_cast<std::size_t>(parent)] * model[i];
    }
    return model;
}

double pose_gap(std::span<const JointTransform> a, std::span<const JointTransform> b) {
    if (a.size() != b.size()) return HUGE_VAL;
    double gap = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::array<float, 10> x = numbers_of(a[i]);
        const std::array<float, 10> y = numbers_of(b[i]);
        const double sign = dot(a[i].rotation, b[i].rotation) < 0 ? -1 : 1;
        for (std::size_t n = 0; n < 10; ++n) {
            const double off = std::abs(x[n] - y[n] * (n < 4 ? sign : 1));
            gap = std::max(gap, std::isnan(off) ? HUGE_VAL : off);
        }
    }
    return gap;
}

}  // namespace lope::test
