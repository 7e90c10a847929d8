#include "animation/layer_run.hpp"

#include <algorithm>
#include <cmath>

// Events. Clips that play in step would each report the same footfall, so only one of them has the voice. It
// passes to another only while the two agree on which events have happened, so none is doubled or lost.
namespace lope {
namespace {

/// Two clips' events of one name that are further apart than this, in phase, are different events.
constexpr float same_event_gap = 0.25F;

/// A clip, and how far through it playback is.
struct Playhead {
    std::span<const EventEdge> edges;
    float at = 0;
    bool loops = false;

    /// Above zero if the edge is still to come.
    float ahead(const EventEdge& edge) const {
        const float gap = edge.phase - at;
        return loops ? gap - std::floor(gap + 0.5F) : gap;
    }
};

/// Whether each of one's edges is on the same side of the playhead as the nearest like it in the other.
bool is_echoed(const Playhead& one, const Playhead& other) {
    for (const EventEdge& edge : one.edges) {
        const float ahead = one.ahead(edge);
        float nearest = same_event_gap;
        bool agrees = true;
        for (const EventEdge& twin : other.edges) {
            const float gap = std::abs(other.ahead(twin) - ahead);
            if (twin.name != edge.name || twin.kind != edge.kind || gap >= nearest) continue;
            nearest = gap;
            agrees = (ahead > 0) == (other.ahead(twin) > 0);
        }
        if (!agrees) return false;
    }
    return true;
}

/// Calls `visit` for each range that is open in one clip, and has none of its name to match it in the
/// other.
template <typename Visit>
void for_each_unmatched(const Playhead& one, const Playhead& other, const Visit& visit) {
    for (std::size_t i = 0; i < one.edges.size(); ++i) {
        const EventEdge& edge = one.edges[i];
        if (!edge.is_open_at(one.at)) continue;
        const auto count = [&](std::span<const EventEdge> edges, float at) {
            return std::ranges::count_if(
                edges, [&](const EventEdge& each) { return each.name == edge.name && each.is_open_at(at); });
        };
        if (count(one.edges.first(i), one.at) >= count(other.edges, other.at)) visit(edge);
    }
}

/// Calls `visit` with the type of event for each edge between two fractions of a clip, which may lie
/// outside it.
template <typename Visit>
void for_each_crossed(std::span<const EventEdge> edges, double from, double to, const Visit& visit) {
    using Kind = EventEdge::Kind;
    if (to > from) {
        for (const EventEdge& edge : edges) {
            if (edge.phase <= from || edge.phase > to) continue;
            const Key range = edge.kind == Kind::begin ? events::clip_range_begin : events::clip_range_end;
            visit(edge.kind == Kind::instant ? events::clip_event : range, edge);
        }
        return;
    }
    for (std::size_t i = edges.size(); i-- > 0;) {
        const EventEdge& edge = edges[i];
        // An instant fires on arrival. A range holds its beginning, so that is crossed on leaving it.
        if (edge.kind == Kind::instant) {
            if (edge.phase >= to && edge.phase < from) visit(events::clip_event, edge);
        } else if (edge.phase > to && edge.phase <= from) {
            visit(edge.kind == Kind::begin ? events::clip_range_end : events::clip_range_begin, edge);
        }
    }
}

std::uint8_t heaviest(const BlendMix& mix, std::uint8_t holder) {
    BlendShare best = {Fade::silent, 0};
    for (const BlendShare& share : mix) {
        if (share.weight > best.weight || (share.weight == best.weight && share.point == holder))
            best = share;
    }
    return best.point;
}

void push_event(const AnimationContext& context, Key type, Key name, float value, float weight,
                std::uint32_t layer) {
    if (!context.events) return;
    context.events->push({.type = type,
                          .tick = context.tick,
                          .character = context.character,
                          .subject = name.hash,
                          .value = value,
                          .vector = {weight, static_cast<float>(layer), 0}});
}

}  // namespace

void SourceTick::raise(Key name, float value, Key type) const {
    if (!muted) push_event(context, type, name, value, weight, layer);
}

void LayerRun::raise(Key type, Key name, float value, const Fade& fade) const {
    push_event(context_, type, name, value, fade.weight * head_.weight, layer_.index);
}

void LayerRun::fire(const Fade& fade, Pass pass) const {
    const Timeline& timeline = state_of(fade).timelines[fade.voice];
    if (context_.events == nullptr || timeline.edges.empty() || pass.from == pass.to) return;
    const auto visit = [&](Key type, const EventEdge& edge) { raise(type, edge.name, edge.value, fade); };
    if (timeline.wrap == Wrap::clamp) return for_each_crossed(timeline.edges, pass.from, pass.to, visit);

    // One lap for each cycle of a loop, and for each way of a ping-pong.
    const double scale = timeline.wrap == Wrap::loop ? 1 : 2;
    const auto first = static_cast<int>(std::floor(pass.from * scale));
    const auto last = static_cast<int>(std::floor(pass.to * scale));
    for (int lap = first;; lap += last > first ? 1 : -1) {
        double from = pass.from * scale - lap;
        double to = pass.to * scale - lap;
        if (timeline.wrap == Wrap::ping_pong) {
            from = std::clamp(lap % 2 == 0 ? from : 1 - from, 0.0, 1.0);
            to = std::clamp(lap % 2 == 0 ? to : 1 - to, 0.0, 1.0);
        }
        for_each_crossed(timeline.edges, from, to, visit);
        if (lap == last) break;
    }
}

float LayerRun::voice_fraction(const Fade& fade, std::uint8_t voice) const {
    const Timeline& timeline = state_of(fade).timelines[voice];
    if (timeline.phase_at != Timeline::in_step) return state_at<StoredFloat>(state_, timeline.phase_at).value;
    return timeline.fraction(timeline.place(fade.phase));
}

/// Moves the voice, unless the two clips disagree for now. Either end may be null, and then it always
/// moves.
void LayerRun::hand_over(Fade* from, Fade* to, std::uint8_t voice) {
    const auto playhead = [&](const Fade* fade, std::uint8_t index) -> Playhead {
        if (fade == nullptr || index == Fade::silent) return {};
        const Timeline& timeline = state_of(*fade).timelines[index];
        return {timeline.edges, voice_fraction(*fade, index), timeline.wrap == Wrap::loop};
    };
    const Playhead before = playhead(from, from ? from->voice : Fade::silent);
    const Playhead after = playhead(to, voice);
    if (!is_echoed(before, after) || !is_echoed(after, before)) return;
    if (from) {
        for_each_unmatched(before, after, [&](const EventEdge& edge) {
            raise(events::clip_range_end, edge.name, edge.value, *from);
        });
        from->voice = Fade::silent;
    }
    if (to) {
        for_each_unmatched(after, before, [&](const EventEdge& edge) {
            raise(events::clip_range_begin, edge.name, edge.value, *to);
        });
        to->voice = voice;
    }
}

/// A state that has just begun also fires the instants that it starts on, which it will never cross.
void LayerRun::open_voice(Fade& fade, std::uint8_t voice) {
    const BoundState& state = state_of(fade);
    const Timeline& timeline = state.timelines[voice];
    if (fade.fresh && !timeline.edges.empty()) {
        const float at = voice_fraction(fade, voice);
        const bool is_returning = timeline.wrap == Wrap::ping_pong && fade.phase >= 0.5F;
        const bool backwards =
            plays_backwards(state, play_rate(state, state.mix(state_), parameters_)) != is_returning;
        for (const EventEdge& edge : timeline.edges) {
            const float behind = backwards ? edge.phase - at : at - edge.phase;
            if (edge.kind != EventEdge::Kind::instant || behind < 0 || behind > 2 * phase_margin) continue;
            raise(events::clip_event, edge.name, edge.value, fade);
        }
    }
    hand_over(nullptr, &fade, voice);
}

void LayerRun::choose_voice(std::span<Fade> group, std::span<const FadeStep> steps) {
    Fade* holder = nullptr;
    Fade* heir = nullptr;
    for (Fade& fade : group) {
        if (fade.voice != Fade::silent) holder = &fade;
        // The newest may have no weight yet, and be dropped before it has any.
        const bool shows = fade.weight > 0 || (&fade == &top() && heir == nullptr);
        if (shows && !fade.muted && head_.weight > 0) heir = &fade;
    }
    std::uint8_t voice = Fade::silent;
    if (heir) {
        const auto index = static_cast<std::size_t>(heir - slots_);
        voice = heaviest(steps.empty() ? state_of(*heir).mix(state_) : steps[index].mix, heir->voice);
    }
    if (holder != nullptr && (holder->muted || voice == Fade::silent)) {
        hand_over(holder, nullptr, Fade::silent);
        holder = nullptr;
    }
    if (heir == nullptr || voice == Fade::silent) return;
    if (!holder) {
        open_voice(*heir, voice);
    } else if (holder != heir || holder->voice != voice) {
        hand_over(holder, heir, voice);
    }
}

void LayerRun::choose_voices(std::span<const FadeStep> steps) {
    // Most often one state plays, and keeps the voice that it has.
    if (const Fade& only = top(); steps.size() == 1 && !only.fresh) {
        const bool is_heard = !only.muted && head_.weight > 0;
        if (only.voice == (is_heard ? heaviest(steps[0].mix, only.voice) : Fade::silent)) return;
    }
    for (std::size_t first = 0, end = 0; first < head_.size; first = end) {
        end = group_end(first);
        const std::span<Fade> group = fades().subspan(first, end - first);
        for (const Fade& fade : group) {
            const BoundState& state = state_of(fade);
            if (fade.fresh && !state.is_stepping_stone) raise(events::animation_state, state.key, 0, fade);
        }
        choose_voice(group, steps);
        for (Fade& fade : group) fade.fresh = false;
    }
}

}  // namespace lope
