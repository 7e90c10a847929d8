#include "mannequin/take.hpp"

#include <algorithm>
#include <span>

namespace lope::examples {
namespace {

float time_of_key(const Take& take, std::size_t key) {
    if (key == 0) return 0;
    return take.duration * (static_cast<float>(key) / static_cast<float>(take.postures.size() - 1));
}

void add_foot_tracks(const Take& take, std::size_t side, ClipTracks& tracks) {
    const std::string name = side == 0 ? "left" : "right";
    const std::size_t last = take.postures.size() - 1;
    const auto planted = [&](std::size_t key) { return take.postures[key].feet[side].planted; };
    const auto before = [&](std::size_t key) { return key > 0 ? key - 1 : (take.loop ? last - 1 : 0); };
    const auto after = [&](std::size_t key) { return key < last ? key + 1 : (take.loop ? 1 : last); };
    // One half at the first and the last key that are planted, so that a lock never catches a moving foot.
    const auto contact = [&](std::size_t key) {
        if (!planted(key)) return 0.0F;
        return planted(before(key)) && planted(after(key)) ? 1.0F : 0.5F;
    };
    ClipCurve curve{name + "_contact"};
    for (std::size_t key = 0; key <= last; ++key) {
        const float time = time_of_key(take, key);
        if (key == 0 || contact(key) != contact(before(key)) || contact(key) != contact(after(key))) {
            curve.keys.push_back({time, contact(key)});
        }
        if (key == last || !planted(key) || planted(before(key))) continue;
        tracks.events.push_back({name + "_step", time});
        if (take.loop) tracks.markers.push_back({name + "_down", time});
    }
    tracks.curves.push_back(std::move(curve));
}

float spline(float time, std::span<const CurveKey> list) {
    if (time <= list.front().time) return list.front().value;
    if (time >= list.back().time) return list.back().value;
    const auto rise = [&](std::size_t i) {
        return (list[i + 1].value - list[i].value) / (list[i + 1].time - list[i].time);
    };
    // The harmonic mean of the two sides is never steep enough to overshoot either.
    const auto slope = [&](std::size_t i) {
        if (i == 0 || i + 1 == list.size() || rise(i - 1) * rise(i) <= 0) return 0.0F;
        return 2 * rise(i - 1) * rise(i) / (rise(i - 1) + rise(i));
    };
    std::size_t i = 0;
    while (list[i + 1].time < time) ++i;
    const float span = list[i + 1].time - list[i].time;
    const float t = (time - list[i].time) / span;
    return list[i].value + (list[i + 1].value - list[i].value) * ease(t) +
           (slope(i) * (1 - t) - slope(i + 1) * t) * (span * t * (1 - t));
}

}  // namespace

Take record_once(std::string name, float duration, std::size_t count,
                 const std::function<Posture(float)>& motion) {
    Take take{std::move(name), duration};
    take.postures.reserve(count + 1);
    for (std::size_t i = 0; i <= count; ++i) {
        take.postures.push_back(motion(i == 0 ? 0 : static_cast<float>(i) / static_cast<float>(count)));
    }
    return take;
}

Take record_loop(std::string name, float duration, std::size_t count,
                 const std::function<Posture(float)>& motion) {
    Take take = record_once(std::move(name), duration, count, motion);
    take.loop = true;
    take.postures.back() = take.postures.front();
    return take;
}

Clip make_clip(const Take& take, const Skeleton& skeleton) {
    RawClip raw{.name = take.name, .loop = take.loop, .speed = take.speed, .tracks = take.tracks};
    for (std::size_t key = 0; key < take.postures.size(); ++key) {
        raw.keys.push_back({time_of_key(take, key), solve_pose(skeleton, take.postures[key])});
    }
    for (std::size_t side = 0; side < 2 && !take.overlay; ++side) add_foot_tracks(take, side, raw.tracks);
    std::ranges::stable_sort(raw.tracks.events, {}, &ClipEvent::time);
    std::ranges::stable_sort(raw.tracks.markers, {}, &ClipMarker::time);
    return *Clip::create(raw, skeleton, {.tolerance = 0.0005F});
}

float ease(float t) {
    t = std::clamp(t, 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

float through(float time, std::initializer_list<CurveKey> keys) {
    return spline(time, {keys.begin(), keys.size()});
}

float through(float time, const std::vector<CurveKey>& keys) {
    return spline(time, keys);
}

Vector3f along(float time, std::initializer_list<PathKey> keys) {
    Vector3f point;
    std::vector<CurveKey> list;
    for (int axis = 0; axis < 3; ++axis) {
        list.clear();
        for (const PathKey& key : keys) list.push_back({key.time, key.value[axis]});
        point[axis] = spline(time, list);
    }
    return point;
}

}  // namespace lope::examples
