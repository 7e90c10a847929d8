#include "io/track_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

constexpr std::size_t most_clip_curves = 1024;
constexpr std::size_t most_clip_markers = 1024;

void read_timed_name(const JsonNode& item, float duration, std::string& name, float& time) {
    if (item.required("name").read(name) && name.empty()) item["name"].fail("is empty");
    read_seconds(item.required("time"), 0, duration, time);
}

template <typename T>
void sort_by_time(std::vector<T>& list) {
    std::stable_sort(list.begin(), list.end(), [](const T& a, const T& b) { return a.time < b.time; });
}

std::vector<ClipEvent> read_clip_events(const JsonNode& node, float duration) {
    std::vector<ClipEvent> events;
    for (const JsonNode& item : node.items()) {
        ClipEvent& event = events.emplace_back();
        read_timed_name(item, duration, event.name, event.time);
        read_seconds(item["duration"], 0, duration, event.duration);
        item["value"].read(event.value);
    }
    sort_by_time(events);
    return events;
}

std::vector<ClipMarker> read_clip_markers(const JsonNode& node, float duration) {
    std::vector<ClipMarker> markers;
    for (const JsonNode& item : node.items(most_clip_markers)) {
        ClipMarker& marker = markers.emplace_back();
        read_timed_name(item, duration, marker.name, marker.time);
    }
    sort_by_time(markers);
    return markers;
}

/// The time of the last of `keys`, which must follow the one before.
template <typename Key>
void read_rising_time(const JsonNode& node, float duration, std::vector<Key>& keys) {
    if (!read_seconds(node, 0, duration, keys.back().time) || keys.size() == 1) return;
    const float before = keys[keys.size() - 2].time;
    if (keys.back().time <= before) node.fail(fmt::format("must be later than {}", before));
}

std::vector<ClipCurve> read_clip_curves(const JsonNode& node, float duration) {
    std::vector<ClipCurve> curves;
    for (const auto& [name, list] : node.members(most_clip_curves)) {
        ClipCurve& curve = curves.emplace_back(ClipCurve{name, {}});
        if (list.is_empty_array()) list.fail("has no keys");
        for (const JsonNode& item : list.items()) {
            const std::vector<JsonNode> pair = read_pair(item, "numbers: a time and a value");
            if (pair.empty()) continue;
            pair[1].read(curve.keys.emplace_back().value);
            read_rising_time(pair[0], duration, curve.keys);
        }
    }
    return curves;
}

std::vector<RootKey> read_root_keys(const JsonNode& node, float duration) {
    // The track starts from nothing at time zero, so a file need not say so.
    std::vector<RootKey> keys(1);
    for (const JsonNode& item : node.items()) {
        RootMotion motion;
        item["translation"].read(motion.translation);
        if (item["yaw_degrees"].read(motion.yaw)) motion.yaw *= degree;
        const JsonNode time = item.required("time");
        const bool still = motion.yaw == 0 && motion.translation == Vector3f::Zero();
        if (float at = 1; keys.size() == 1 && still && time.is_number() && time.read(at) && at == 0) continue;
        keys.push_back({0, motion});
        read_rising_time(time, duration, keys);
    }
    if (keys.size() == 1) return {};
    if (keys.back().time < duration) keys.push_back({duration, keys.back().motion});
    return keys;
}

}  // namespace

bool read_seconds(const JsonNode& node, float least, float most, float& out) {
    constexpr float slack = 0.001F;
    float value = 0;
    if (!node.read(value)) return false;
    if (value < least - slack || value > most + slack) {
        node.fail(fmt::format("expected seconds from {:g} to {:g}, found {:g}", least, most, value));
        return false;
    }
    out = std::clamp(value, least, most);
    return true;
}

std::vector<JsonNode> read_pair(const JsonNode& node, std::string_view what) {
    std::vector<JsonNode> items = node.items();
    if (items.size() == 2) return items;
    const bool may_be_split =
        (items.size() == 3 || items.size() == 4) && std::ranges::all_of(items, &JsonNode::is_number);
    if (node.is_array())
        node.fail(
            fmt::format("expected two {}{}", what, may_be_split ? "; does one have a decimal comma?" : ""));
    return {};
}

void read_tracks(const JsonNode& clip, float duration, ClipTracks& tracks) {
    if (clip["events"].exists()) tracks.events = read_clip_events(clip["events"], duration);
    if (clip["markers"].exists()) tracks.markers = read_clip_markers(clip["markers"], duration);
    if (clip["curves"].exists()) tracks.curves = read_clip_curves(clip["curves"], duration);
    if (clip["root"].exists()) tracks.root = read_root_keys(clip["root"], duration);
}

}  // namespace lope
