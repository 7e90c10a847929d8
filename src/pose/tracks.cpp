#include <lope/core/fields.hpp>
#include <lope/pose/tracks.hpp>

#include "core/sin_cos.hpp"
#include "pose/packed_keys.hpp"
#include "pose/root_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace lope {
namespace {

/// The keys on either side of a time, and how far it is from the first to the second.
template <typename T>
struct KeysAround {
    const T& before;
    const T& after;
    float fraction = 0;
};

template <typename T>
inline KeysAround<T> keys_around(std::span<const T> keys, float time) {
    const auto next =
        std::upper_bound(keys.begin(), keys.end(), time, [](float t, const T& key) { return t < key.time; });
    if (next == keys.begin()) return {keys.front(), keys.front()};
    if (next == keys.end()) return {keys.back(), keys.back()};
    const T& before = *(next - 1);
    return {before, *next, (time - before.time) / (next->time - before.time)};
}

inline Vector3f turned_by_yaw(const Vector3f& vector, float yaw) {
    if (yaw == 0) return vector;
    const auto [sine, cosine] = sin_cos(yaw);
    return {vector.x() * cosine + vector.z() * sine, vector.y(), vector.z() * cosine - vector.x() * sine};
}

inline RootMotion root_at(std::span<const RootKey> root, float time) {
    const auto [before, after, fraction] = keys_around(root, time);
    const RootMotion& a = before.motion;
    const RootMotion& b = after.motion;
    return {a.translation + (b.translation - a.translation) * fraction, a.yaw + (b.yaw - a.yaw) * fraction};
}

/// Larger values would not stay finite when they are blended, or summed over many cycles.
const char* track_value_fault(std::initializer_list<float> values) {
    for (const float value : values) {
        if (!std::isfinite(value)) return "is not finite";
        if (std::abs(value) > largest_key_value) return "is over 1e9";
    }
    return nullptr;
}

/// Reports the first faulty item of a list. `own_fault` gives what else is wrong with one, or null.
template <typename T, typename Fault>
void check_track(const std::vector<T>& items, const std::string& place, float duration, Errors& errors,
                 const Fault& own_fault) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        const float time = items[i].time;
        std::string cause;
        // Tools round a clip's length and its last key's time in different ways.
        if (!(time >= 0 && time <= duration * 1.00001F)) {
            cause = fmt::format("its time, {}, is outside the clip's {} s", time, duration);
        } else if (i > 0 && time < items[i - 1].time) {
            cause = fmt::format("its time, {}, is before {}", time, items[i - 1].time);
        } else if (const char* fault = own_fault(items[i])) {
            cause = fault;
        } else {
            continue;
        }
        errors.push_back({"", fmt::format("{}[{}]", place, i), std::move(cause)});
        return;
    }
}

}  // namespace

const FieldTable& RootMotion::fields() {
    static constexpr Field list[] = {LOPE_FIELD(RootMotion, translation, .unit = "m"),
                                     LOPE_FIELD(RootMotion, yaw, .unit = "rad")};
    static constexpr auto table = make_table<RootMotion>(list);
    return table;
}

Errors check_tracks(const ClipTracks& tracks, float duration) {
    Errors errors;
    check_track(tracks.events, "events", duration, errors, [&](const ClipEvent& event) -> const char* {
        if (event.name.empty()) return "has no name";
        if (!(event.duration >= 0 && event.duration <= duration * 1.00001F)) {
            return "its duration is below zero or longer than the clip";
        }
        return std::isfinite(event.value) ? nullptr : "its value is not finite";
    });
    check_track(tracks.markers, "markers", duration, errors,
                [](const ClipMarker& marker) { return marker.name.empty() ? "has no name" : nullptr; });
    std::set<std::string_view> names;
    for (const ClipCurve& curve : tracks.curves) {
        const std::string place = "curves." + curve.name;
        if (curve.name.empty()) errors.push_back({"", "curves", "one has no name"});
        if (curve.keys.empty()) errors.push_back({"", place, "has no keys"});
        if (!names.insert(curve.name).second) errors.push_back({"", place, "is declared twice"});
        check_track(curve.keys, place, duration, errors,
                    [](const CurveKey& key) { return track_value_fault({key.value}); });
    }
    check_track(tracks.root, "root", duration, errors, [](const RootKey& key) {
        const Vector3f& place = key.motion.translation;
        return track_value_fault({place.x(), place.y(), place.z(), key.motion.yaw});
    });
    return errors;
}

float sample(const ClipCurve& curve, float time) {
    if (curve.keys.empty()) return 0;
    const auto [before, after, fraction] = keys_around<CurveKey>(curve.keys, time);
    return before.value + (after.value - before.value) * fraction;
}

RootMotion sample(std::span<const RootKey> root, float time) {
    return root.empty() ? RootMotion() : root_at(root, time);
}

RootMotion root_motion_between(std::span<const RootKey> root, float from, float to) {
    return compose(inverse(root_at(root, from)), root_at(root, to));
}

RootMotion compose(const RootMotion& first, const RootMotion& second) {
    return {first.translation + turned_by_yaw(second.translation, first.yaw), first.yaw + second.yaw};
}

RootMotion inverse(const RootMotion& motion) {
    return {-turned_by_yaw(motion.translation, -motion.yaw), -motion.yaw};
}

}  // namespace lope
