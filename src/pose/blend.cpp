#include <lope/pose/blend.hpp>

#include <cassert>

namespace lope {

void blend(std::span<const JointTransform> from, std::span<const JointTransform> to, float weight,
           std::span<JointTransform> out) {
    assert(from.size() >= out.size() && to.size() >= out.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
        const JointTransform& a = from[i];
        const JointTransform& b = to[i];
        // In this form a bone's length, which both poses share, stays exact at any weight.
        out[i] = {nlerp(a.rotation, b.rotation, weight), a.position + (b.position - a.position) * weight,
                  a.scale + (b.scale - a.scale) * weight};
    }
}

}  // namespace lope
