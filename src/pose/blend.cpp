#include <lope/pose/blend.hpp>

#include <cassert>

namespace lope {

void blend(std::span<const JointTransform> from, std::span<const JointTransform> to, float whole,
           std::span<JointTransform> out, std::span<const float> mask) {
    assert(from.size() >= out.size() && to.size() >= out.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
        const float weight = mask.empty() ? whole : whole * mask[i];
        const JointTransform& a = from[i];
        const JointTransform& b = to[i];
        // In this form a bone's length, which both poses share, stays exact at any weight.
        out[i] = {nlerp(a.rotation, b.rotation, weight), a.position + (b.position - a.position) * weight,
                  a.scale + (b.scale - a.scale) * weight};
    }
}

void PoseMean::add(std::span<const JointTransform> pose, float weight) {
    if (!(weight > 0)) return;
    const bool first = total_ == 0;
    total_ += weight;
    const float share = weight / total_;
    for (std::size_t i = 0; i < out_.size(); ++i) {
        const JointTransform a = first ? pose[i] : out_[i];
        const JointTransform& b = pose[i];
        const float take = dot(a.rotation, b.rotation) < 0 ? -share : share;
        out_[i] = {Quaternionf(a.rotation.coeffs() * (1 - share) + b.rotation.coeffs() * take),
                   a.position + (b.position - a.position) * share, a.scale + (b.scale - a.scale) * share};
    }
}

bool PoseMean::finish() {
    if (total_ == 0) return false;
    for (JointTransform& joint : out_) joint.rotation = normalized(joint.rotation);
    return true;
}

void difference(std::span<const JointTransform> pose, std::span<const JointTransform> reference,
                std::span<JointTransform> out) {
    assert(pose.size() >= out.size() && reference.size() >= out.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
        const JointTransform& from = reference[i];
        Vector3f ratio = Vector3f::Ones();
        for (int axis = 0; axis < 3; ++axis) {
            if (from.scale[axis] != 0) ratio[axis] = pose[i].scale[axis] / from.scale[axis];
        }
        out[i] = {compose(inverse(from.rotation), pose[i].rotation), pose[i].position - from.position, ratio};
    }
}

void add_difference(std::span<const JointTransform> base, std::span<const JointTransform> additive,
                    float weight, std::span<JointTransform> out, std::span<const float> mask) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        JointTransform part;
        blend({&part, 1}, additive.subspan(i, 1), mask.empty() ? weight : weight * mask[i], {&part, 1});
        out[i] = {compose(base[i].rotation, part.rotation), base[i].position + part.position,
                  base[i].scale.cwiseProduct(part.scale)};
    }
}

}  // namespace lope
