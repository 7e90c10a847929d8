#include "animation/timeline.hpp"

#include "pose/root_keys.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lope {
namespace {

std::vector<EventEdge> event_edges(const ClipTiming& timing, bool loop) {
    const auto phase_of = [&](float time) { return timing.duration > 0 ? time / timing.duration : 0.0F; };
    // Playback that does not loop lands exactly on the end, so that needs no margin.
    const auto early = [&](float phase) {
        return !loop && phase >= 1 - phase_margin ? 1.0F
                                                  : std::clamp(phase - phase_margin, 0.0F, 1 - phase_margin);
    };
    std::vector<EventEdge> edges;
    for (const ClipEvent& event : timing.tracks.events) {
        const float start = phase_of(event.time);
        if (event.duration <= 0) {
            edges.push_back({early(start), EventEdge::Kind::instant, event.name, event.value});
            continue;
        }
        const float begin = std::min(early(start), 1 - 2 * phase_margin);
        const float finish = phase_of(event.time + event.duration);
        const bool wraps = loop && finish > 1 + phase_margin;
        const float until =
            wraps ? std::min(early(finish - 1), begin) : std::max(early(finish), begin + 1e-6F);
        edges.push_back({begin, EventEdge::Kind::begin, event.name, event.value, until});
        edges.push_back({until, EventEdge::Kind::end, event.name, event.value});
    }
    std::ranges::stable_sort(edges, {},
                             [](const EventEdge& edge) { return std::tuple(edge.phase, edge.kind); });
    return edges;
}

std::vector<PhaseMarker> phase_markers(const ClipTiming& timing) {
    std::vector<PhaseMarker> markers;
    for (const ClipMarker& marker : timing.tracks.markers) {
        const float phase = marker.time / timing.duration;
        markers.push_back({marker.name, phase < 1 ? phase : 0.0F});
    }
    std::ranges::stable_sort(markers, {}, &PhaseMarker::phase);
    // A loop's end is its start, and is often marked as both.
    const auto coincide = [](const PhaseMarker& a, const PhaseMarker& b) { return a.phase == b.phase; };
    markers.erase(std::unique(markers.begin(), markers.end(), coincide), markers.end());
    return markers;
}

RootMotion repeated(RootMotion cycle, double count) {
    if (count < 0) cycle = inverse(cycle);
    RootMotion total;
    for (auto left = static_cast<std::uint32_t>(std::abs(count)); left > 0; left /= 2) {
        if (left % 2 == 1) total = compose(total, cycle);
        if (left > 1) cycle = compose(cycle, cycle);
    }
    return total;
}

}  // namespace

Timeline::Timeline(Clip new_clip, Wrap new_wrap, float rate)
    : wrap(new_wrap), keys(PackedKeys::of(new_clip)), clip(std::move(new_clip)) {
    if (keys) only_pose = keys->only_pose();
    const ClipTiming& timing = clip.timing();
    const double ways = wrap == Wrap::ping_pong ? 2 : 1;
    period = ways * timing.duration / rate;
    stride = ways * timing.speed * timing.duration;
    if (const std::vector<RootKey>& root = timing.tracks.root; !root.empty()) {
        const Vector3f travel = root.back().motion.translation - root.front().motion.translation;
        const double distance = length(Vector2f(travel.x(), travel.z()));
        if (stride == 0) stride = ways * distance;
        if (distance > 0) {
            heading_x = travel.x() / distance;
            heading_z = travel.z() / distance;
        }
    }
    edges = event_edges(timing, wrap == Wrap::loop);
    if (wrap == Wrap::loop && timing.duration > 0) markers = phase_markers(timing);
    for (const ClipCurve& curve : timing.tracks.curves) curves.emplace_back(curve.name);
}

double Timeline::knotted_place(double state_place) const {
    const double whole = std::floor(state_place);
    const double steps = (state_place - whole) * static_cast<double>(knots.size() - 1);
    const std::size_t index = std::min(static_cast<std::size_t>(steps), knots.size() - 2);
    const double within =
        knots[index] + (knots[index + 1] - knots[index]) * (steps - static_cast<double>(index));
    // Rounded, so that the end of one tick and the start of the next are on the same side of every event.
    return whole * laps + static_cast<float>(within);
}

RootMotion Timeline::root_motion(Pass pass) const {
    const ClipTiming& timing = clip.timing();
    const std::vector<RootKey>& root = timing.tracks.root;
    if (root.empty() || pass.from == pass.to) return {};
    const double cycles = wrap == Wrap::loop ? std::floor(pass.to) - std::floor(pass.from) : 0.0;
    if (cycles == 0) return root_motion_between(root, time(pass.from), time(pass.to));
    const RootMotion cycle = compose(sample(root, timing.duration), inverse(sample(root, 0)));
    const RootMotion motion = compose(inverse(sample(root, time(pass.from))), repeated(cycle, cycles));
    return compose(motion, sample(root, time(pass.to)));
}

Stretch stretch_at(std::span<const PhaseMarker> markers, double place, bool backwards) {
    const double whole = std::floor(place);
    const auto is_behind = [&](double at) { return backwards ? at < place : at <= place; };
    std::size_t next = 0;
    while (next < markers.size() && is_behind(whole + markers[next].phase)) ++next;
    const std::size_t last = markers.size() - 1;
    if (next == 0) return {last, whole - 1 + markers[last].phase, whole + markers[0].phase};
    if (next > last) return {last, whole + markers[last].phase, whole + 1 + markers[0].phase};
    return {next - 1, whole + markers[next - 1].phase, whole + markers[next].phase};
}

}  // namespace lope
