#include <lope/pose/blend.hpp>

#include "pose/kernels.hpp"

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

PoseMix pose_mix(std::span<const JointTransform> from, std::span<const JointTransform> to, float weight,
                 std::span<JointTransform> out, std::span<const float> mask) {
    assert(from.size() >= out.size() && to.size() >= out.size());
    assert(mask.empty() || mask.size() >= out.size());
    return {from.data(),
            to.data(),
            out.data(),
            weight,
            nullptr,
            out.size(),
            mask.empty() ? nullptr : mask.data()};
}

}  // namespace

void blend(std::span<const JointTransform> from, std::span<const JointTransform> to, float weight,
           std::span<JointTransform> out, std::span<const float> mask) {
    blend_poses(pose_mix(from, to, weight, out, mask));
}

void PoseMean::add(std::span<const JointTransform> pose, float weight) {
    assert(pose.size() >= out_.size());
    if (!(weight > 0)) return;
    const bool first = total_ == 0;
    total_ += weight;
    // A running mean, unlike a sum, keeps a value that all the poses share exact.
    if (!first) return accumulate_poses(pose_mix(out_, pose, weight / total_, out_, {}));
    if (pose.data() != out_.data()) std::copy_n(pose.begin(), out_.size(), out_.begin());
}

bool PoseMean::finish() {
    if (total_ == 0) return false;
    normalize_rotations({.out = out_.data(), .count = out_.size()});
    return true;
}

void difference(std::span<const JointTransform> pose, std::span<const JointTransform> reference,
                std::span<JointTransform> out) {
    subtract_poses(pose_mix(reference, pose, 1, out, {}));
}

void add_difference(std::span<const JointTransform> base, std::span<const JointTransform> additive,
                    float weight, std::span<JointTransform> out, std::span<const float> mask) {
    add_poses(pose_mix(base, additive, weight, out, mask));
}

}  // namespace lope
