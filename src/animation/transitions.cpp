#include "animation/layer_run.hpp"

#include <algorithm>

namespace lope {
namespace {

bool is_past_exit(const Transition& transition, double reached) {
    return !transition.exit_time || reached + phase_margin >= *transition.exit_time;
}

std::string why_it_fails(const Transition& transition, ConstState parameters, double reached) {
    for (const Comparison& condition : transition.conditions) {
        if (!holds(condition, parameters)) return explain(condition, parameters);
    }
    return explain("exit time: phase", reached, Compare::greater_or_equal,
                   transition.exit_time.value_or(0.0F));
}

bool lets_destination_in(Interruption rule) {
    return rule != Interruption::none && rule != Interruption::source;
}

/// The place in `to` that is as far past a marker of the same name as `phase` is in `from`.
std::optional<double> matching_place(std::span<const PhaseMarker> from, float phase,
                                     std::span<const PhaseMarker> to, float offset) {
    if (from.empty()) return std::nullopt;
    const Stretch stretch = stretch_at(from, phase, false);
    const PhaseMarker* match = nullptr;
    for (const PhaseMarker& marker : to) {
        if (marker.name != from[stretch.index].name) continue;
        if (match == nullptr || (match->phase < offset && marker.phase >= offset)) match = &marker;
    }
    if (!match) return std::nullopt;
    const Stretch other = stretch_at(to, match->phase, false);
    return other.start + (other.end - other.start) * (phase - stretch.start) / (stretch.end - stretch.start);
}

}  // namespace

bool transition_holds(const Transition& transition, ConstState parameters, double reached) {
    return is_past_exit(transition, reached) &&
           std::ranges::all_of(transition.conditions,
                               [&](const Comparison& each) { return holds(each, parameters); });
}

void LayerRun::trace(std::uint16_t transition, std::string_view reason) const {
    if (!context_.trace) return;
    const BoundTransition& bound = layer_.transitions[transition];
    const std::vector<std::uint16_t>& list = bound.source == BoundTransition::from_any
                                                 ? layer_.from_any_state
                                                 : layer_.states[bound.source].transitions;
    const auto index = static_cast<std::uint32_t>(std::ranges::find(list, transition) - list.begin());
    context_.trace->add({layer_.name, bound.settings.from, bound.settings.to, index, reason.empty(), reason});
}

/// `own` says that the list is that of the state which it would leave, and so may restart it.
const BoundTransition* LayerRun::first_that_holds(std::span<const std::uint16_t> list, double reached,
                                                  bool own) const {
    for (const std::uint16_t index : list) {
        const BoundTransition& transition = layer_.transitions[index];
        if (transition.gate.is_shut(parameters_) ||
            !transition_holds(transition.settings, parameters_, reached)) {
            if (context_.trace) trace(index, why_it_fails(transition.settings, parameters_, reached));
            continue;
        }
        if (own) return &transition;
        // One that holds and has had its way outranks the later ones, though it is not taken. Otherwise two
        // that both held would swap states on every tick.
        const bool is_under_way = head_.is_fading() && index == head_.via;
        const bool is_there = transition.destination == top().state;
        const bool is_from_any = transition.source == BoundTransition::from_any;
        const bool restarts = transition.settings.to_self && (is_from_any || !is_under_way);
        if (restarts || (!is_there && (is_from_any || !is_under_way))) return &transition;
        trace(index, is_under_way ? "it is under way" : "it leads to the current state");
        break;
    }
    return nullptr;
}

/// Whether a fade began. `source` is the serial of the fade that it leaves.
bool LayerRun::take_first(std::span<const std::uint16_t> list, double reached, std::uint8_t source,
                          bool own) {
    const BoundTransition* next = first_that_holds(list, reached, own);
    if (!next) return false;
    const auto index = static_cast<std::uint16_t>(next - layer_.transitions.data());
    return follow({next->destination, next->settings.fade, index, source}, own || next->settings.to_self);
}

void LayerRun::choose_transition(std::span<const FadeStep> steps) {
    const std::vector<std::uint16_t>& own = state_of(top()).transitions;
    const Interruption rule = head_.is_fading() ? head_.interruption : Interruption::destination;
    const auto take_from_source = [&] {
        const auto left = std::ranges::find(fades(), head_.source, &Fade::serial);
        if (left == fades().end()) return false;
        const double reached = steps[static_cast<std::size_t>(left - fades().begin())].reached;
        return take_first(state_of(*left).transitions, reached, head_.source, false);
    };
    const double reached = steps.back().reached;
    const bool is_source_first =
        rule == Interruption::source || rule == Interruption::source_then_destination;
    if (rule != Interruption::none && take_first(layer_.from_any_state, reached, top().serial, false)) return;
    if (is_source_first && take_from_source()) return;
    if (lets_destination_in(rule)) {
        if (!take_first(own, reached, top().serial, true) && rule == Interruption::destination_then_source)
            take_from_source();
        return;
    }
    constexpr std::string_view reason = "it may not interrupt the fade";
    for (const std::uint16_t index : layer_.from_any_state) {
        if (rule == Interruption::none) trace(index, reason);
    }
    for (const std::uint16_t index : own) trace(index, reason);
}

void LayerRun::take(std::uint16_t transition) {
    const BoundTransition& bound = layer_.transitions[transition];
    follow({bound.destination, bound.settings.fade, transition, top().serial}, true);
}

void LayerRun::play(std::uint16_t state, const Crossfade& fade) {
    follow({state, fade, LayerHead::forced, top().serial}, true);
}

/// The transition that leaves a state in the tick that reaches it, if any.
const BoundTransition* LayerRun::way_on(const Route& route, const Visited& visited) const {
    const BoundState& state = layer_.states[route.state];
    const bool is_stone = state.is_stepping_stone;
    const bool may_leave = route.fade.duration == 0 || lets_destination_in(route.fade.interruption);
    if (!is_stone && (route.via == LayerHead::forced || !may_leave)) return nullptr;
    // An empty state that is to show must not be at its exit time before it has begun to.
    const double reached = is_stone && state.is_empty() ? 1.0 : starting_progress(route);
    for (const std::uint16_t& index : state.transitions) {
        const BoundTransition* next = first_that_holds({&index, 1}, reached, true);
        if (!next) continue;
        // A cycle waits for the next tick, but a stepping stone has to be left. Its last way out has no
        // condition, and `create` refuses a cycle of those.
        if (!visited[next->destination] || is_unconditional(next->settings)) return next;
        if (is_stone && !layer_.states[next->destination].is_stepping_stone) return next;
        trace(index, "it leads back to a state that this tick has passed");
        if (!is_stone) break;
    }
    return nullptr;
}

// Follows transitions for as long as one holds. The states on the way are never shown, so the result is one
// fade: the last transition's, or the one that was asked for by force. False if there is no fade, because
// stepping stones led to the current state.
bool LayerRun::follow(Route route, bool may_restart) {
    const auto use = [&](std::uint16_t transition) {
        trace(transition, "");
        for (const Comparison& each : layer_.transitions[transition].settings.conditions)
            consume(each, parameters_);
    };
    const bool is_forced = route.via == LayerHead::forced;
    if (!is_forced) use(route.via);
    Visited visited;
    visited[top().state] = true;
    for (;;) {
        visited[route.state] = true;
        const BoundTransition* next = way_on(route, visited);
        if (!next) break;
        use(static_cast<std::uint16_t>(next - layer_.transitions.data()));
        route.state = next->destination;
        may_restart = may_restart || next->settings.to_self;
        if (!is_forced) route.fade = next->settings.fade;
    }
    if (route.state == top().state && !may_restart) {
        trace(route.via, "it leads to the current state");
        return false;
    }
    const float phase = starting_phase(route);
    push(route, phase);
    return true;
}

/// How far through its length the route's state would start.
double LayerRun::starting_progress(Route route) const {
    if (route.fade.sync == Sync::none) return route.fade.offset;
    const float phase = starting_phase(route);
    if (route.fade.sync == Sync::none) return route.fade.offset;
    const BoundState& state = layer_.states[route.state];
    return progress(state, phase, play_rate(state, state.mix(state_), parameters_));
}

/// It also lowers the route's synchronisation to what the two states allow: the source may be any state.
float LayerRun::starting_phase(Route& route) const {
    const BoundState& from = state_of(top());
    const BoundState& to = layer_.states[route.state];
    Crossfade& fade = route.fade;
    if (!from.is_cycle() || !to.is_cycle()) fade.sync = Sync::none;
    if (fade.sync == Sync::markers) {
        const std::optional<double> place =
            matching_place(from.markers, top().phase, to.markers, fade.offset);
        if (place) return settle(*place, to.wrap).phase;
        fade.sync = Sync::phase;
    }
    if (fade.sync == Sync::phase)
        return settle(static_cast<double>(top().phase) + fade.offset, to.wrap).phase;
    const bool backwards =
        !to.timelines.empty() && plays_backwards(to, play_rate(to, to.mix(state_), parameters_));
    return settle(backwards ? 1.0 - fade.offset : fade.offset, to.wrap).phase;
}

}  // namespace lope
