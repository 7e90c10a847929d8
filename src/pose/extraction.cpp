#include <lope/pose/extraction.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

Quaternionf turn_of(float yaw) {
    return axis_angle(Vector3f::UnitY(), yaw);
}

/// Empty if there is none.
std::string extraction_fault(const RawClip& clip, const Skeleton& skeleton, const RootExtraction& settings,
                             std::span<const JointTransform> reference) {
    if (settings.joint >= skeleton.size()) {
        return fmt::format("joint {} is beyond the skeleton's {}", settings.joint, skeleton.size());
    }
    if (!(settings.smoothing >= 0)) return "the smoothing is below zero, or not a number";
    if (!reference.empty() && reference.size() != skeleton.size()) {
        return "the reference is not a pose of the skeleton";
    }
    if (clip.keys.empty()) return "has no keys";
    if (!clip.tracks.root.empty()) return "already has root motion";
    for (std::size_t i = 0; i < clip.keys.size(); ++i) {
        const float time = clip.keys[i].time;
        if (clip.keys[i].pose.size() != skeleton.size()) {
            return fmt::format("key {} is not a pose of the skeleton", i);
        }
        if (!std::isfinite(time) || (i == 0 ? time != 0 : time < clip.keys[i - 1].time)) {
            return fmt::format("times must rise from 0, but key {} is at {}", i, time);
        }
    }
    return {};
}

/// Where the character must stand at each key's time to have the joint as the reference has it. At a jump,
/// the second key counts.
std::vector<RootKey> follow_joint(const RawClip& clip, const Skeleton& skeleton,
                                  const RootExtraction& settings, std::span<const JointTransform> reference) {
    std::vector<JointTransform> model(skeleton.size());
    const auto joint_in = [&](std::span<const JointTransform> local) {
        local_to_model(skeleton, local, model);
        return model[settings.joint];
    };
    const JointTransform home = joint_in(reference);
    const Vector3f own_left = rotate(inverse(home.rotation), Vector3f::UnitX());
    // A joint on the floor carries the floor with it. Hips may start crouched, so only their rise counts.
    Vector3f offset = home.position;
    if (std::abs(offset.y()) > 0.01F) offset.y() = joint_in(clip.keys[0].pose).position.y();

    std::vector<RootKey> path;
    float yaw = 0;
    for (const RawKey& key : clip.keys) {
        const JointTransform joint = joint_in(key.pose);
        // The sideways axis stays level through a bow or a forward roll. Near upright it has no heading.
        const Vector3f left = rotate(normalized(joint.rotation), own_left);
        if (settings.yaw && std::abs(left.y()) < 0.95F) {
            yaw += wrap_angle(lope::atan2(-left.z(), left.x()) - yaw);
        }
        if (!path.empty() && path.back().time == key.time) path.pop_back();
        path.push_back({key.time, {joint.position - rotate(turn_of(yaw), offset), yaw}});
    }
    return path;
}

/// Up to one length beyond either end. A loop goes round again. Any other path is mirrored through its end,
/// so that smoothing keeps the place and the velocity there.
RootMotion place_beyond_path(std::span<const RootKey> path, bool loop, float time) {
    const float duration = path.back().time;
    if (time >= 0 && time <= duration) return sample(path, time);
    const RootKey& near_end = time < 0 ? path.front() : path.back();
    const RootKey& far_end = time < 0 ? path.back() : path.front();
    if (!loop) {
        const RootMotion inside = sample(path, 2 * near_end.time - time);
        return {near_end.motion.translation * 2 - inside.translation, 2 * near_end.motion.yaw - inside.yaw};
    }
    const RootMotion inside = sample(path, time - near_end.time + far_end.time);
    const float turn = near_end.motion.yaw - far_end.motion.yaw;
    return {
        near_end.motion.translation + rotate(turn_of(turn), inside.translation - far_end.motion.translation),
        inside.yaw + turn};
}

/// Averages with a raised cosine.
std::vector<RootKey> smooth_path(const std::vector<RootKey>& path, bool loop, float width) {
    constexpr int taps = 32;
    const float reach = std::min(width / 2, path.back().time);
    std::vector<RootKey> smooth = path;
    for (RootKey& key : smooth) {
        // Summing differences keeps the precision far from the origin.
        RootMotion sum;
        for (int tap = 1 - taps; tap < taps; ++tap) {
            const float share = static_cast<float>(tap) / taps;
            const float weight = (1 + lope::cos(pi * share)) / (2 * taps);
            const RootMotion place = place_beyond_path(path, loop, key.time + reach * share);
            sum.translation += (place.translation - key.motion.translation) * weight;
            sum.yaw += (place.yaw - key.motion.yaw) * weight;
        }
        key.motion.translation += sum.translation;
        key.motion.yaw += sum.yaw;
    }
    return smooth;
}

/// Turns a path to start facing +Z, keeps the chosen axes of it, and puts the keys in its space.
void take_path_from_keys(std::vector<RootKey>& path, const Skeleton& skeleton, const RootExtraction& settings,
                         std::vector<RawKey>& keys) {
    const float first_yaw = path[0].motion.yaw;
    const Vector3f chosen(settings.x ? 1.0F : 0.0F, settings.y ? 1.0F : 0.0F, settings.z ? 1.0F : 0.0F);
    const Transform square{.rotation = turn_of(-first_yaw)};
    auto key = keys.begin();
    for (RootKey& place : path) {
        RootMotion& motion = place.motion;
        motion = {rotate(square.rotation, motion.translation).cwiseProduct(chosen), motion.yaw - first_yaw};
        const Transform move = compose(inverse(Transform{motion.translation, turn_of(motion.yaw)}), square);
        for (; key != keys.end() && key->time == place.time; ++key) {
            for (std::size_t i = 0; i < skeleton.size(); ++i) {
                if (skeleton.joints()[i].parent != Joint::no_parent) continue;
                key->pose[i].position = transform_point(move, key->pose[i].position);
                key->pose[i].rotation = compose(move.rotation, key->pose[i].rotation);
            }
        }
    }
}

}  // namespace

Status extract_root_motion(RawClip& clip, const Skeleton& skeleton, const RootExtraction& settings,
                           std::span<const JointTransform> reference) {
    const std::string place = fmt::format("clip \"{}\"", clip.name);
    if (std::string fault = extraction_fault(clip, skeleton, settings, reference); !fault.empty()) {
        return Error{"", place, std::move(fault)};
    }
    std::vector<RootKey> path =
        follow_joint(clip, skeleton, settings, reference.empty() ? clip.keys[0].pose : reference);
    if (settings.smoothing > 0 && path.size() > 1) path = smooth_path(path, clip.loop, settings.smoothing);
    for (const RootKey& key : path) {
        if (!is_finite(key.motion.translation) || !std::isfinite(key.motion.yaw)) {
            return Error{"", place, fmt::format("the joint's place at {} s is not finite", key.time)};
        }
    }
    take_path_from_keys(path, skeleton, settings, clip.keys);

    const Vector3f start = path[0].motion.translation;
    float distance = 0;
    bool moves = false;
    for (std::size_t i = 0; i < path.size(); ++i) {
        RootMotion& motion = path[i].motion;
        motion.translation -= start;
        moves = moves || length(motion.translation) > 1e-5F || std::abs(motion.yaw) > 1e-5F;
        if (i == 0) continue;
        distance += length(flatten(motion.translation - path[i - 1].motion.translation, Vector3f::UnitY()));
    }
    if (!moves) return success;
    clip.speed = distance / path.back().time;
    clip.tracks.root = std::move(path);
    return success;
}

}  // namespace lope
