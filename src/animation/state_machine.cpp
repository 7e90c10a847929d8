#include <lope/animation/state_machine.hpp>
#include <lope/pose/blend.hpp>

#include "animation/definition.hpp"
#include "animation/fade_stack.hpp"

#include <algorithm>
#include <bitset>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

/// The seconds that one pass through a state's clip takes now. It is finite for a paused state, so that
/// periods can be averaged, but so long that the phase stays put.
double cycle_period(const BoundState& state, ConstState parameters) {
    const ClipPlayback& playback = state.playback;
    double rate = playback.rate;
    if (playback.rate_parameter.handle) rate *= get_float(parameters, playback.rate_parameter.handle);
    if (playback.match_speed) rate /= state.timing.speed;
    rate = std::clamp<double>(rate, playback.min_rate, playback.max_rate);
    return state.timing.duration / std::max(rate, 1e-30);
}

float wrap_phase(double phase, bool loop) {
    const auto wrapped = static_cast<float>(loop ? phase - std::floor(phase) : std::min(phase, 1.0));
    return wrapped < 1e-12F || (loop && wrapped == 1) ? 0.0F : wrapped;
}

/// Moves every clip on, and returns the furthest phase that the current state reached. That is not
/// wrapped, so no tick is long enough to jump over an exit time.
double advance_phases(const AnimationRules& rules, ConstState parameters, std::span<Fade> fades, float dt) {
    double reached = 0;
    for (std::size_t first = 0, end = 0; first < fades.size(); first = end) {
        // Synchronised fades share one cycle, whose period is blended as their poses are. Strides blend the
        // same way, so clips that each match the ground speed still match it together.
        double period = cycle_period(rules.states[fades[first].state], parameters);
        for (end = first + 1; end < fades.size() && fades[end].synced; ++end) {
            period += (cycle_period(rules.states[fades[end].state], parameters) - period) * cover(fades[end]);
        }
        const double step = period > 0 ? dt / period : 1.0;
        for (Fade& fade : fades.subspan(first, end - first)) {
            // The margin keeps an exit time that falls on a tick from depending on rounding.
            reached = fade.phase + step * 1.01;
            fade.phase = wrap_phase(fade.phase + step, rules.states[fade.state].timing.loop);
        }
    }
    return reached;
}

bool transition_holds(const Transition& transition, ConstState parameters, double reached) {
    if (transition.exit_time && reached < *transition.exit_time) return false;
    return std::all_of(transition.conditions.begin(), transition.conditions.end(),
                       [&](const Comparison& condition) { return holds(condition, parameters); });
}

const BoundTransition* first_that_holds(std::span<const BoundTransition> transitions, ConstState parameters,
                                        double reached) {
    for (const BoundTransition& transition : transitions) {
        if (transition_holds(transition.settings, parameters, reached)) return &transition;
    }
    return nullptr;
}

/// Consumes the transition's triggers, and gives the fade that it starts.
Fade take_transition(const AnimationRules& rules, const BoundTransition& transition, const Fade& source,
                     State parameters) {
    const Transition& settings = transition.settings;
    for (const Comparison& condition : settings.conditions) consume(condition, parameters);
    // From any state, the source may turn out to have no cycle to keep in step with.
    const bool synced = settings.sync && rules.states[source.state].timing.loop;
    const double phase = static_cast<double>(settings.offset) + (synced ? source.phase : 0.0F);
    return {.phase = wrap_phase(phase, rules.states[transition.destination].timing.loop),
            .duration = settings.duration,
            .state = transition.destination,
            .synced = synced};
}

/// Follows transitions for as long as one holds. The states on the way are never shown, so the result is
/// one fade, as long as the last transition's.
std::optional<Fade> follow_transitions(const AnimationRules& rules, const Fade& current, State parameters,
                                       double reached) {
    // One that holds and leads to the current state outranks the later ones, though it is not taken.
    // Otherwise two that both held would swap states on every tick.
    const BoundTransition* next = first_that_holds(rules.from_any_state, parameters, reached);
    if (next == nullptr || (next->destination == current.state && !next->settings.to_self)) {
        next = first_that_holds(rules.states[current.state].transitions, parameters, reached);
    }
    if (!next) return std::nullopt;

    std::bitset<StateMachine::state_capacity> visited;
    visited[current.state] = true;
    Fade fade = take_transition(rules, *next, current, parameters);
    for (;;) {
        visited[fade.state] = true;
        next = first_that_holds(rules.states[fade.state].transitions, parameters, fade.phase);
        // A cycle waits for the next tick, though never on a stepping stone: `create` refuses a cycle of
        // those.
        if (next == nullptr || (visited[next->destination] && !is_unconditional(next->settings))) return fade;
        const bool in_step = fade.synced;
        fade = take_transition(rules, *next, fade, parameters);
        fade.synced = fade.synced && in_step;
    }
}

}  // namespace

const StateLayout& StateMachine::layout() const {
    return definition_->layout;
}

void StateMachine::initialise(State state) const {
    assert(state.size() >= layout().size());
    layout().construct(state);
    parameters().initialise(parameter_state(state));
    definition_->stack(state).push({.state = definition_->rules.initial});
}

const Parameters& StateMachine::parameters() const {
    return definition_->rules.parameters;
}

State StateMachine::parameter_state(State state) const {
    return state.subspan(definition_->parameters_at, parameters().layout().size());
}

ConstState StateMachine::parameter_state(ConstState state) const {
    return state.subspan(definition_->parameters_at, parameters().layout().size());
}

void StateMachine::advance(State state, float dt) const {
    if (!(dt > 0 && std::isfinite(dt))) dt = 0;
    const AnimationRules& rules = definition_->rules;
    const State values = parameter_state(state);
    FadeStack stack = definition_->stack(state);
    const double reached = advance_phases(rules, values, stack.fades(), dt);
    const std::optional<Fade> fade = follow_transitions(rules, stack.fades().back(), values, reached);
    if (fade) stack.push(*fade);
    // After the push, so that a transition shows in the tick that takes it.
    stack.advance(dt);
    rules.parameters.end_tick(values, dt);
}

std::size_t StateMachine::joint_count() const {
    return definition_->clips.front().joint_count();
}

std::size_t StateMachine::scratch_size() const {
    return joint_count();
}

void StateMachine::pose(ConstState state, std::span<JointTransform> local,
                        std::span<JointTransform> scratch) const {
    assert(local.size() >= joint_count() && scratch.size() >= scratch_size());
    const auto sample = [&](const Fade& fade, std::span<JointTransform> out) {
        const Clip& clip = definition_->clips[fade.state];
        clip.sample(fade.phase * clip.timing().duration, out);
    };
    const std::span<const Fade> fades = definition_->fades(state);
    sample(fades.front(), local);
    for (const Fade& fade : fades.subspan(1)) {
        sample(fade, scratch);
        blend(local, scratch, cover(fade), local.first(joint_count()));
    }
}

std::string_view StateMachine::current_state(ConstState state) const {
    return definition_->rules.states[definition_->fades(state).back().state].name;
}

std::size_t StateMachine::playing_count(ConstState state) const {
    return definition_->fades(state).size();
}

PlayingState StateMachine::playing(ConstState state, std::size_t index) const {
    const std::span<const Fade> fades = definition_->fades(state);
    assert(index < fades.size());
    return {definition_->rules.states[fades[index].state].name, share(fades, index), fades[index].phase};
}

std::uint32_t StateMachine::fade_overflows(ConstState state) const {
    return state_at<FadeCounts>(state, definition_->counts_at).overflows;
}

}  // namespace lope
