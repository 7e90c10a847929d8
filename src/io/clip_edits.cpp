#include "io/clip_edits.hpp"

#include <lope/pose/blend.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

namespace lope {
namespace {

/// Shifting times can round several to one, and a clip allows only two.
void append_key(std::vector<RawKey>& keys, RawKey key) {
    if (keys.size() >= 2 && keys[keys.size() - 2].time == key.time) keys.pop_back();
    keys.push_back(std::move(key));
}

std::vector<RootKey> root_started_at(const std::vector<RootKey>& root, float time, float duration) {
    const RootMotion start = sample(root, time);
    std::vector<RootKey> keys(1);
    const auto add = [&](float at, const RootMotion& motion, bool next_cycle) {
        keys.push_back(
            {at, compose(inverse(start), next_cycle ? compose(root.back().motion, motion) : motion)});
    };
    for (const bool next_cycle : {false, true}) {
        for (const RootKey& key : root) {
            const float at = next_cycle ? key.time + (duration - time) : key.time - time;
            const bool inside = next_cycle ? key.time < time : key.time > time;
            if (inside && at > keys.back().time && at < duration) add(at, key.motion, next_cycle);
        }
    }
    add(duration, start, true);
    return keys;
}

}  // namespace

std::vector<JointTransform> raw_pose_at(const RawClip& clip, float time) {
    const auto next = std::partition_point(clip.keys.begin() + 1, clip.keys.end(),
                                           [&](const RawKey& key) { return key.time <= time; });
    const RawKey& last = next[-1];
    std::vector<JointTransform> pose = last.pose;
    if (next != clip.keys.end() && time > last.time) {
        blend(pose, next->pose, (time - last.time) / (next->time - last.time), pose);
    }
    return pose;
}

float snapped_to_key(const RawClip& clip, float time) {
    const auto next =
        std::ranges::lower_bound(clip.keys.begin(), clip.keys.end() - 1, time, {}, &RawKey::time);
    const float before = next == clip.keys.begin() ? next->time : next[-1].time;
    const float nearest = std::abs(before - time) <= std::abs(next->time - time) ? before : next->time;
    return std::abs(nearest - time) <= 0.001F ? nearest : time;
}

std::span<const RawKey> keys_after(const RawClip& clip, float from, float to) {
    const auto first = std::ranges::upper_bound(clip.keys, from, {}, &RawKey::time);
    return {first, std::ranges::upper_bound(first, clip.keys.end(), to, {}, &RawKey::time)};
}

std::vector<RawKey> keys_between(const RawClip& clip, float from, float to) {
    std::vector<RawKey> keys{{0, raw_pose_at(clip, from)}};
    for (const RawKey& key : keys_after(clip, from, to)) append_key(keys, {key.time - from, key.pose});
    if (keys.back().time < to - from) keys.push_back({to - from, raw_pose_at(clip, to)});
    return keys;
}

void start_loop_at(RawClip& clip, float time) {
    const float duration = clip.keys.back().time;
    if (!(time > 0 && time < duration)) return;
    std::vector<RawKey> keys = keys_between(clip, time, duration);
    for (RawKey& key : keys_between(clip, 0, time)) {
        if (key.time == 0) continue;
        const float at = key.time == time ? duration : std::min(key.time + (duration - time), duration);
        append_key(keys, {at, std::move(key.pose)});
    }
    clip.keys = std::move(keys);
    if (clip.tracks.root.size() > 1) clip.tracks.root = root_started_at(clip.tracks.root, time, duration);
}

Status fit_keys(std::vector<RawKey>& keys, const Skeleton& from, const Skeleton& to) {
    std::vector<std::optional<std::size_t>> sources;
    std::vector<std::string_view> missing;
    std::unordered_map<std::string_view, std::optional<std::size_t>> known;
    for (const Joint& joint : from.joints()) known.emplace(joint.name, known.size());
    for (const Joint& joint : to.joints()) {
        const std::optional<std::size_t> source = sources.emplace_back(known[joint.name]);
        if (joint.parent == Joint::no_parent) {
            if (!source) return Error{.cause = fmt::format("it has no joint \"{}\"", joint.name)};
        } else if (!source) {
            missing.emplace_back(joint.name);
        } else if (const auto parent = sources[static_cast<std::size_t>(joint.parent)];
                   !parent || from.joints()[*source].parent != static_cast<int>(*parent)) {
            return Error{.cause = fmt::format("\"{}\" has another parent", joint.name)};
        }
    }
    std::vector<JointTransform> model(from.size());
    for (RawKey& key : keys) {
        // A root here may hang from something there, such as the armature of a file with no skin.
        local_to_model(from, key.pose, model);
        std::vector<JointTransform> pose;
        for (const Joint& joint : to.joints()) {
            const std::optional<std::size_t> source = sources[pose.size()];
            const std::vector<JointTransform>& space = joint.parent == Joint::no_parent ? model : key.pose;
            pose.push_back(source ? space[*source] : joint.rest);
        }
        key.pose = std::move(pose);
    }
    Status status = success;
    if (!missing.empty()) {
        status.warn(
            {.cause = fmt::format(R"(it lacks {} of the model's joints, such as "{}"; they stay at rest)",
                                  missing.size(), missing[0])});
    }
    return status;
}

}  // namespace lope
