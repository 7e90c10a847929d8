#include <lope/pose/clip.hpp>

#include "pose/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

std::string clip_place(std::string_view name) {
    return fmt::format("clip \"{}\"", name);
}

float time_in_clip(const ClipTiming& timing, float time) {
    // The very end of a loop stays the end, so that a state can hold its last pose.
    if (time >= 0 && time <= timing.duration) return time;
    if (!std::isfinite(time) || timing.duration == 0) return 0;
    if (!timing.loop) return std::clamp(time, 0.0F, timing.duration);
    const float wrapped = std::fmod(time, timing.duration);
    return wrapped < 0 ? wrapped + timing.duration : wrapped;
}

}  // namespace

std::string raw_key_fault(std::span<const RawKey> keys, std::size_t index, const Skeleton& skeleton) {
    const RawKey& key = keys[index];
    if (index == 0 && key.time != 0) return fmt::format("the first key's time is {}, not 0", key.time);
    if (index > 0 && !(key.time >= keys[index - 1].time)) {
        return fmt::format("its time, {}, does not follow {}", key.time, keys[index - 1].time);
    }
    if (key.time > largest_key_value) return fmt::format("its time, {}, is over 1e9", key.time);
    if (key.pose.empty()) return "has no joints";
    if (key.pose.size() != skeleton.size()) {
        return fmt::format("has {} joints, but the skeleton has {}", key.pose.size(), skeleton.size());
    }
    for (std::size_t i = 0; i < key.pose.size(); ++i) {
        if (const char* fault = transform_fault(key.pose[i]))
            return fmt::format("joint \"{}\" {}", skeleton.joints()[i].name, fault);
    }
    return {};
}

Result<Clip> Clip::create(const RawClip& raw, const Skeleton& skeleton, const PackSettings& settings) {
    const std::string place = clip_place(raw.name);
    if (raw.keys.empty()) return Error{"", place, "has no keys"};
    if (!(settings.tolerance >= 0 && std::isfinite(settings.tolerance))) {
        return Error{"", place, "its tolerance is below zero or not finite"};
    }
    for (std::size_t i = 0; i < raw.keys.size(); ++i) {
        std::string fault = raw_key_fault(raw.keys, i, skeleton);
        if (!fault.empty()) return Error{"", fmt::format("{}, key {}", place, i), std::move(fault)};
    }
    Result<Clip> clip = create_keyless(raw.name, {raw.keys.back().time, raw.loop, raw.speed, raw.tracks});
    if (clip) PackedKeys::give(pack_keys(raw.keys, skeleton, settings.tolerance), *clip);
    return clip;
}

Result<Clip> Clip::create_keyless(std::string name, ClipTiming timing) {
    if (!(timing.duration >= 0 && timing.duration <= largest_key_value)) {
        return Error{"", clip_place(name), fmt::format("its duration, {}, is not 0 to 1e9", timing.duration)};
    }
    if (!(timing.speed >= 0 && std::isfinite(timing.speed))) {
        return Error{"", clip_place(name), "its speed is below zero or not finite"};
    }
    if (Errors errors = check_tracks(timing.tracks, timing.duration); !errors.empty()) {
        return located(std::move(errors), "", clip_place(name));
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
    return keys_ ? keys_->bytes() : 0;
}

void Clip::sample(float time, std::span<JointTransform> pose) const {
    assert(pose.size() >= joint_count());
    if (keys_) sample_keys(*keys_, time_in_clip(timing_, time), pose.data());
}

}  // namespace lope
