#include "matching/motion.hpp"

#include <lope/matching/description.hpp>
#include <lope/pose/blend.hpp>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// `count` times over, by doubling, since a loop may be very short.
RootMotion repeated(RootMotion move, std::uint32_t count) {
    RootMotion sum;
    for (; count > 0; count /= 2) {
        if (count % 2 == 1) sum = compose(sum, move);
        move = compose(move, move);
    }
    return sum;
}

}  // namespace

RootMotion root_beyond(std::span<const RootKey> root, bool loop, float duration, float time) {
    if (!(duration > 0) || (time >= 0 && time <= duration)) return sample(root, time);
    if (loop) {
        const float laps = std::floor(time / duration);
        const RootMotion lap = compose(sample(root, duration), inverse(sample(root, 0)));
        const auto count = static_cast<std::uint32_t>(std::min(std::abs(laps), 1e9F));
        return compose(repeated(laps < 0 ? inverse(lap) : lap, count), sample(root, time - laps * duration));
    }
    const float step = std::min(0.1F, duration);
    const float end = time < 0 ? 0 : duration;
    const float inside = time < 0 ? step : duration - step;
    RootMotion place = sample(root, end);
    const Vector3f travel = place.translation - sample(root, inside).translation;
    place.translation += travel * (std::abs(time - end) / step);
    return place;
}

void model_pose_at(const RawClip& clip, const Skeleton& skeleton, float time,
                   std::span<JointTransform> model) {
    const float duration = clip.keys.back().time;
    if (clip.loop && duration > 0 && (time < 0 || time > duration))
        time -= std::floor(time / duration) * duration;
    const auto next = std::ranges::upper_bound(clip.keys, time, {}, &RawKey::time);
    if (next == clip.keys.begin() || next == clip.keys.end()) {
        local_to_model(skeleton, (next == clip.keys.end() ? clip.keys.back() : *next).pose, model);
        return;
    }
    const RawKey& before = *(next - 1);
    blend(before.pose, next->pose, (time - before.time) / (next->time - before.time), model);
    local_to_model(skeleton, model, model);
}

Vector3f carried(const RootMotion& root, const Vector3f& point) {
    return compose(root, {point, 0}).translation;
}

RawClip unpack(const Clip& clip) {
    const ClipTiming& timing = clip.timing();
    RawClip raw{clip.name(), {}, timing.loop, timing.speed, timing.tracks};
    if (clip.joint_count() == 0 || timing.duration > 3600) return raw;
    const auto steps = static_cast<std::size_t>(std::ceil(timing.duration * 120));
    for (std::size_t i = 0; i <= steps; ++i) {
        const float time = i == steps ? timing.duration
                                      : timing.duration * static_cast<float>(i) / static_cast<float>(steps);
        raw.keys.push_back({time, std::vector<JointTransform>(clip.joint_count())});
        clip.sample(time, raw.keys.back().pose);
    }
    return raw;
}

}  // namespace lope
