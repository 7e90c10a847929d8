#include "plain_pose.hpp"

#include <algorithm>

namespace lope::bench {
namespace {

/// Keys are stored with matching signs, so only a blend of two clips has to look for the short way.
template <bool ShortWay>
void plain_blend(const PlainTransform* from, const PlainTransform* to, float weight,
                 std::span<PlainTransform> out) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        const PlainTransform& a = from[i];
        const PlainTransform& b = to[i];
        const float take = ShortWay && a.rotation.dot(b.rotation) < 0 ? -weight : weight;
        const Eigen::Vector4f mixed = a.rotation.coeffs() * (1 - weight) + b.rotation.coeffs() * take;
        const Eigen::Vector3f position = a.position + (b.position - a.position) * weight;
        // Faster than normalized(), which looks for zero.
        out[i].rotation.coeffs() = mixed / mixed.norm();
        out[i].position = position;
    }
}

void plain_sample(const PlainClip& clip, float time, std::span<PlainTransform> out) {
    const float place = time * clip.rate;
    const int key = std::min(static_cast<int>(place), clip.key_count - 2);
    const PlainTransform* before = &clip.keys[static_cast<std::size_t>(key) * out.size()];
    plain_blend<false>(before, before + out.size(), place - static_cast<float>(key), out);
}

}  // namespace

void plain_pose(std::span<const PlainClip> clips, std::span<const int> parents, const PoseJob& job,
                std::span<PlainTransform> a, std::span<PlainTransform> b, std::span<PlainTransform> model) {
    plain_sample(clips[job.clips[0]], job.times[0], a);
    plain_sample(clips[job.clips[1]], job.times[1], b);
    plain_blend<true>(a.data(), b.data(), job.weight, a);
    for (std::size_t i = 0; i < model.size(); ++i) {
        if (parents[i] < 0) {
            model[i] = a[i];
            continue;
        }
        const PlainTransform& outer = model[static_cast<std::size_t>(parents[i])];
        model[i].rotation = outer.rotation * a[i].rotation;
        model[i].position = outer.position + outer.rotation * a[i].position;
    }
}

}  // namespace lope::bench
