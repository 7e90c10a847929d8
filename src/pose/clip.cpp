#include <lope/pose/blend.hpp>
#include <lope/pose/clip.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lope {

struct PackedKeys {
    std::size_t joint_count = 0;
    std::vector<float> times;
    std::vector<JointTransform> poses;

    std::span<const JointTransform> pose(std::size_t key) const {
        return std::span(poses).subspan(key * joint_count, joint_count);
    }
};

namespace {

/// Empty if there is none.
std::string key_fault(std::span<const RawKey> keys, std::size_t index) {
    const RawKey& key = keys[index];
    if (index == 0 && key.time != 0) return fmt::format("the first key's time is {}, not 0", key.time);
    if (index > 0 && !(key.time >= keys[index - 1].time && std::isfinite(key.time))) {
        return fmt::format("its time, {}, does not follow {}", key.time, keys[index - 1].time);
    }
    if (key.pose.empty()) return "has no joints";
    if (key.pose.size() != keys[0].pose.size()) {
        return fmt::format("has {} joints, but the first has {}", key.pose.size(), keys[0].pose.size());
    }
    for (std::size_t i = 0; i < key.pose.size(); ++i) {
        const JointTransform& joint = key.pose[i];
        const float size = dot(joint.rotation, joint.rotation);
        if (!is_finite(joint.position) || !is_finite(joint.scale) || !std::isfinite(size)) {
            return fmt::format("joint {} is not finite", i);
        }
        if (size < 1e-12F) return fmt::format("the rotation of joint {} is zero", i);
    }
    return {};
}

float time_in_clip(const ClipTiming& timing, float time) {
    if (!std::isfinite(time) || timing.duration == 0) return 0;
    // The very end of a loop stays the end, so that a state can hold its last pose.
    if (!timing.loop || time == timing.duration) return std::clamp(time, 0.0F, timing.duration);
    const float wrapped = std::fmod(time, timing.duration);
    return wrapped < 0 ? wrapped + timing.duration : wrapped;
}

}  // namespace

Result<Clip> Clip::create(const RawClip& raw, const Skeleton& skeleton, const PackSettings& /*settings*/) {
    const std::string place = fmt::format("clip \"{}\"", raw.name);
    if (raw.keys.empty()) return Error{"", place, "has no keys"};
    if (!(raw.speed >= 0 && std::isfinite(raw.speed))) {
        return Error{"", place, "its speed is below zero or not finite"};
    }
    if (raw.keys[0].pose.size() != skeleton.size()) return Error{"", place, "is not for this skeleton"};
    auto keys = std::make_shared<PackedKeys>();
    keys->joint_count = raw.keys[0].pose.size();
    for (std::size_t i = 0; i < raw.keys.size(); ++i) {
        std::string fault = key_fault(raw.keys, i);
        if (!fault.empty()) return Error{"", fmt::format("{}, key {}", place, i), std::move(fault)};
    }
    keys->times.reserve(raw.keys.size());
    keys->poses.reserve(raw.keys.size() * keys->joint_count);
    for (const RawKey& key : raw.keys) {
        keys->times.push_back(key.time);
        for (const JointTransform& joint : key.pose) {
            keys->poses.push_back({normalized(joint.rotation), joint.position, joint.scale});
        }
    }
    Clip clip;
    clip.name_ = raw.name;
    clip.timing_ = {raw.keys.back().time, raw.loop, raw.speed, raw.tracks};
    clip.keys_ = std::move(keys);
    return clip;
}

Result<Clip> Clip::create_keyless(std::string name, ClipTiming timing) {
    if (!(timing.duration >= 0 && std::isfinite(timing.duration))) {
        return Error{"", fmt::format("clip \"{}\"", name), "its duration is below zero or not finite"};
    }
    Clip clip;
    clip.name_ = std::move(name);
    clip.timing_ = std::move(timing);
    return clip;
}

Clip Clip::without_keys() const {
    Clip clip = *this;
    clip.keys_.reset();
    return clip;
}

std::size_t Clip::joint_count() const {
    return keys_ ? keys_->joint_count : 0;
}

std::size_t Clip::key_bytes() const {
    return keys_ ? std::span(keys_->poses).size_bytes() + std::span(keys_->times).size_bytes() : 0;
}

void Clip::sample(float time, std::span<JointTransform> pose) const {
    assert(pose.size() >= joint_count());
    if (!keys_) return;
    const std::vector<float>& times = keys_->times;
    time = time_in_clip(timing_, time);
    const auto next =
        static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
    const std::span<const JointTransform> before = keys_->pose(next - 1);
    if (next == times.size()) {
        std::copy(before.begin(), before.end(), pose.begin());
        return;
    }
    const float fraction = (time - times[next - 1]) / (times[next] - times[next - 1]);
    blend(before, keys_->pose(next), fraction, pose.first(joint_count()));
}

}  // namespace lope
