#include <lope/animation/state_machine.hpp>

#include "animation/definition.hpp"
#include "animation/layer_run.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

bool is_in_range(const Crossfade& fade) {
    return fade.duration >= 0 && fade.duration <= longest_fade && fade.offset >= 0 && fade.offset <= 1 &&
           fade.easing <= Easing::ease_out && fade.sync <= Sync::markers &&
           fade.interruption <= Interruption::destination_then_source;
}

const BoundTransition* find_transition(const MachineDefinition& definition, TransitionId id) {
    if (id.layer >= definition.layers.size()) return nullptr;
    const std::vector<BoundTransition>& transitions = definition.layers[id.layer].transitions;
    return id.index < transitions.size() ? &transitions[id.index] : nullptr;
}

std::span<const Fade> fades_in(const MachineDefinition& definition, ConstState state, std::size_t layer) {
    return layer < definition.layers.size() ? definition.layers[layer].fades(state) : std::span<const Fade>();
}

/// The current state counts even while it has no weight yet.
bool is_playing(const Fade& fade, std::span<const Fade> fades) {
    return fade.weight > 0 || &fade == &fades.back();
}

}  // namespace

Result<StateMachine> StateMachine::create(StateMachineDescription description, const Model& model,
                                          const Registry& registry) {
    const auto compiled = compile_machine(std::move(description), &model, registry);
    if (!compiled) return compiled.errors();
    StateMachine machine;
    machine.definition_ = *compiled;
    Result<StateMachine> result = std::move(machine);
    for (const Error& warning : compiled.warnings()) result.warn(warning);
    return result;
}

Status StateMachine::check_description(const StateMachineDescription& description, const Registry& registry) {
    const auto compiled = compile_machine(description, nullptr, registry);
    if (!compiled) return compiled.errors();
    Status result = success;
    for (const Error& warning : compiled.warnings()) result.warn(warning);
    return result;
}

const StateMachineDescription& StateMachine::description() const {
    return definition_->description;
}

const StateLayout& StateMachine::layout() const {
    return definition_->layout;
}

void StateMachine::initialise(State state) const {
    assert(state.size() >= layout().size());
    layout().construct(state);
    parameters().initialise(parameter_state(state));
    const AnimationContext context{.dt = 0};
    for (const BoundLayer& layer : definition_->layers)
        LayerRun(*definition_, layer, state, context).initialise();
}

const Parameters& StateMachine::parameters() const {
    return definition_->parameters;
}

State StateMachine::parameter_state(State state) const {
    return state.subspan(definition_->parameters_at, definition_->parameters_size);
}

ConstState StateMachine::parameter_state(ConstState state) const {
    return state.subspan(definition_->parameters_at, definition_->parameters_size);
}

RootMotion StateMachine::advance(State state, const AnimationContext& context) const {
    AnimationContext checked = context;
    if (!(checked.dt > 0 && std::isfinite(checked.dt))) checked.dt = 0;
    RootMotion motion = LayerRun::advance_all(*definition_, state, checked);
    state_at<MachineHead>(state, definition_->head_at).started = true;
    definition_->parameters.end_tick(parameter_state(state), checked.dt);
    return motion;
}

void StateMachine::follow(State state, const RootMotion& moved) const {
    if (!has_sources() || !is_finite(moved.translation) || !std::isfinite(moved.yaw)) return;
    for (const BoundLayer& layer : definition_->layers) {
        const std::span<const Fade> fades = layer.fades(state);
        for (auto fade = fades.begin(); fade != fades.end(); ++fade) {
            const BoundState& bound = layer.states[fade->state];
            // Fades of one state share its memory.
            const auto is_twin = [&](const Fade& other) { return other.state == fade->state; };
            if (!bound.source || std::any_of(fades.begin(), fade, is_twin)) continue;
            bound.source->follow(state.subspan(bound.memory_at, bound.memory_size), moved);
        }
    }
}

bool StateMachine::has_sources() const {
    return definition_->has_sources;
}

bool StateMachine::holds(ConstState state, TransitionId transition) const {
    const BoundTransition* bound = find_transition(*definition_, transition);
    if (!bound) return false;
    const BoundLayer& layer = definition_->layers[transition.layer];
    const ConstState values = parameter_state(state);
    // A state that is not playing has reached no exit time.
    double reached = -1;
    for (const Fade& fade : layer.fades(state)) {
        if (fade.spent || (bound->source != BoundTransition::from_any && bound->source != fade.state))
            continue;
        const BoundState& source = layer.states[fade.state];
        reached = progress(source, fade.phase, play_rate(source, source.mix(state), values));
    }
    return transition_holds(bound->settings, values, reached);
}

bool StateMachine::take(State state, TransitionId transition, const AnimationContext& context) const {
    if (!find_transition(*definition_, transition)) return false;
    LayerRun(*definition_, definition_->layers[transition.layer], state, context)
        .take(static_cast<std::uint16_t>(transition.index));
    return true;
}

bool StateMachine::play(State state, Key name, const Crossfade& fade, Key layer,
                        const AnimationContext& context) const {
    if (!is_in_range(fade)) return false;
    for (const BoundLayer& each : definition_->layers) {
        if (layer != Key() && layer != each.key) continue;
        const auto found = std::ranges::find(each.states, name, &BoundState::key);
        if (found == each.states.end()) continue;
        LayerRun(*definition_, each, state, context)
            .play(static_cast<std::uint16_t>(found - each.states.begin()), fade);
        return true;
    }
    return false;
}

std::string_view StateMachine::current_state(ConstState state, std::size_t layer) const {
    const std::span<const Fade> fades = fades_in(*definition_, state, layer);
    return fades.empty() ? std::string_view() : definition_->layers[layer].states[fades.back().state].name;
}

std::size_t StateMachine::playing_count(ConstState state, std::size_t layer) const {
    const std::span<const Fade> fades = fades_in(*definition_, state, layer);
    return static_cast<std::size_t>(
        std::ranges::count_if(fades, [&](const Fade& fade) { return is_playing(fade, fades); }));
}

PlayingState StateMachine::playing(ConstState state, std::size_t index, std::size_t layer) const {
    const std::span<const Fade> fades = fades_in(*definition_, state, layer);
    for (const Fade& fade : fades) {
        if (!is_playing(fade, fades) || index-- > 0) continue;
        return {definition_->layers[layer].states[fade.state].name, fade.weight, fade.phase};
    }
    return {};
}

std::uint32_t StateMachine::fade_overflows(ConstState state) const {
    return state_at<MachineHead>(state, definition_->head_at).overflows;
}

std::string_view StateMachine::name_of(std::uint32_t subject) const {
    for (const BoundLayer& layer : definition_->layers) {
        for (const BoundState& state : layer.states) {
            if (state.key.hash == subject) return state.name;
            if (state.source && !state.source->name_of(subject).empty())
                return state.source->name_of(subject);
            for (const Timeline& timeline : state.timelines) {
                const std::vector<ClipEvent>& events = timeline.clip.timing().tracks.events;
                const auto found = std::ranges::find(
                    events, subject, [](const ClipEvent& each) { return Key(each.name).hash; });
                if (found != events.end()) return found->name;
            }
        }
    }
    return {};
}

}  // namespace lope
