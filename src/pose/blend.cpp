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
    return {from.data(), to.data(), out.data(), out.size(), weight, mask.empty() ? nullptr : mask.data()};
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
    normalize_rotations(out_);
    return true;
}

void difference(std::span<const JointTransform> pose, std::span<const JointTransform> reference,
                std::span<JointTransform> out) {
    assert(pose.size() >= out.size() && reference.size() >= out.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
        const JointTransform& from = reference[i];
        Vector3f ratio = Vector3f::Ones();
        for (int axis = 0; axis < 3; ++axis) {
            // Most scales are not animated, and need no division.
            if (from.scale[axis] != pose[i].scale[axis] && from.scale[axis] != 0)
                ratio[axis] = pose[i].scale[axis] / from.scale[axis];
        }
        out[i] = {compose(inverse(from.rotation), pose[i].rotation), pose[i].position - from.position, ratio};
    }
}

void add_difference(std::span<const JointTransform> base, std::span<const JointTransform> additive,
                    float weight, std::span<JointTransform> out, std::span<const float> mask) {
    add_poses(pose_mix(base, additive, weight, out, mask));
}

}  // namespace lope
