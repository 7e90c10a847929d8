#include "animation/layer_run.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace lope {
namespace {

/// A smaller weight is none, so that nothing decays into the denormal range.
constexpr float least_weight = 1e-6F;

float eased(Easing easing, float t) {
    switch (easing) {
        case Easing::smooth:
            return t * t * (3 - 2 * t);
        case Easing::ease_in:
            return t * t;
        case Easing::ease_out:
            return t * (2 - t);
        default:
            return t;
    }
}

float wanted_weight(const LayerSettings& settings, ConstState parameters) {
    const Parameter parameter = settings.weight_parameter.handle;
    const float weight = parameter ? settings.weight * get_float(parameters, parameter) : settings.weight;
    return weight < least_weight ? 0.0F : std::min(weight, 1.0F);
}

bool lets_source_in(Interruption rule) {
    return rule != Interruption::none && rule != Interruption::destination;
}

/// Where stepping stones lead from a state when no condition holds.
std::uint16_t past_stones(const BoundLayer& layer, std::uint16_t state) {
    const auto always_holds = [&](std::uint16_t each) {
        return is_unconditional(layer.transitions[each].settings);
    };
    while (layer.states[state].is_stepping_stone) {
        state = layer.transitions[*std::ranges::find_if(layer.states[state].transitions, always_holds)]
                    .destination;
    }
    return state;
}

}  // namespace

LayerRun::LayerRun(const MachineDefinition& definition, const BoundLayer& layer, State state,
                   const AnimationContext& context)
    : layer_(layer),
      state_(state),
      parameters_(state.subspan(definition.parameters_at, definition.parameters_size)),
      context_(context),
      machine_(state_at<MachineHead>(state, definition.head_at)),
      head_(state_at<LayerHead>(state, layer.head_at)),
      slots_(&state_at<Fade>(state, layer.fades_at)) {}

void LayerRun::initialise() {
    head_.weight = wanted_weight(layer_.settings, parameters_);
    head_.size = 1;
    // A stepping stone waits for the first tick's parameters. Until then, a silent stand-in shows.
    const bool is_stone = layer_.states[layer_.initial].is_stepping_stone;
    Route route{past_stones(layer_, layer_.initial), {.duration = 0}, LayerHead::forced, 0};
    top() = {.phase = starting_phase(route),
             .weight = 1,
             .state = route.state,
             .fresh = !is_stone,
             .muted = is_stone};
    enter(top(), false);
    if (is_stone) slots_[head_.size++] = {.state = layer_.initial, .serial = 1};
}

RootMotion LayerRun::advance_all(const MachineDefinition& definition, State state,
                                 const AnimationContext& context) {
    RootMotion motion;
    for (const BoundLayer& layer : definition.layers)
        LayerRun(definition, layer, state, context).advance(motion);
    return motion;
}

inline void LayerRun::advance(RootMotion& motion) {
    const float wanted = wanted_weight(layer_.settings, parameters_);
    if (head_.weight != wanted) {
        const float keep = machine_.started ? decay(layer_.settings.weight_half_life, context_.dt) : 0.0F;
        const float gap = (head_.weight - wanted) * keep;
        head_.weight = std::abs(gap) < 1e-3F ? wanted : wanted + gap;
    }
    for (std::size_t i = head_.size - 1U; i-- > 0;) {
        if (slots_[i].spent) remove(i);
    }
    // Only the initial state can be a stepping stone that is current. It is left before anything plays.
    if (state_of(top()).is_stepping_stone) play(top().state, {.duration = 0});

    // The usual upper layer, with nothing to do but wait for a transition.
    const bool is_idle = head_.size == 1 && !top().fresh && state_of(top()).is_empty();
    std::array<FadeStep, most_fades> storage;
    const std::span<FadeStep> steps(storage.data(), head_.size);
    if (is_idle) {
        steps[0].reached = 1;
    } else {
        move_clocks(steps);
        play_fades(steps, motion);
    }
    const bool asks_source = head_.is_fading() && lets_source_in(head_.interruption);
    if (asks_source || context_.trace != nullptr || !layer_.is_held_in(top().state, parameters_))
        choose_transition(steps);
    if (head_.size == 1 && !head_.is_fading()) return;
    // After the transition, so that it shows in the tick that takes it.
    move_weights();
    choose_voices({});
    retire();
}

void LayerRun::push(const Route& route, float phase) {
    const Crossfade& settings = route.fade;
    const bool is_restart = top().state == route.state;
    const bool is_showing = std::ranges::any_of(
        fades(), [&](const Fade& fade) { return fade.state == route.state && fade.weight > 0; });
    Fade fade{
        .phase = phase, .state = route.state, .serial = top().serial, .sync = settings.sync, .fresh = true};
    while (std::ranges::count(fades(), fade.serial, &Fade::serial) > 0) ++fade.serial;

    if (fade.sync != Sync::none && top().sync != Sync::none && top().sync != fade.sync) {
        // A fade keeps step in one way at a time. Those that it leaves would only repeat its events.
        for (std::size_t i = head_.size - 1U; slots_[i].sync != Sync::none; --i) slots_[i - 1].muted = true;
        top().sync = Sync::none;
    }
    for (Fade& older : fades()) older.muted = older.muted || settings.mute_source;
    if (head_.size > layer_.settings.fade_capacity) {
        const std::size_t spare = spare_slot();
        if (spare + 1 == head_.size && top().sync == Sync::none) fade.sync = Sync::none;
        remove(spare);
    }
    slots_[head_.size++] = fade;
    head_.elapsed = 0;
    head_.duration = settings.duration;
    head_.via = route.via;
    head_.source = route.source;
    head_.easing = settings.easing;
    head_.interruption = settings.interruption;
    head_.inertial = settings.inertial;

    // A source has one memory, so it cannot fade from its old self.
    const bool restarts_source = is_restart && state_of(fade).source != nullptr;
    enter(top(), is_showing && machine_.started && !restarts_source);
    if (settings.inertial || restarts_source) request_inertia(settings.duration);
    if (settings.inertial || settings.duration == 0) {
        ++head_.cuts;
        cover(1);
    } else if (std::ranges::count(fades(), 0.0F, &Fade::weight) + layer_.settings.fade_capacity ==
               head_.size) {
        ++machine_.overflows;
    }
}

/// Of a full stack, a fade that can go without changing the pose.
std::size_t LayerRun::spare_slot() {
    // One has no weight: `move_weights` sees to that.
    const auto worth = [](const Fade& each) { return std::pair(each.weight, each.voice != Fade::silent); };
    const auto faintest =
        static_cast<std::size_t>(std::ranges::min_element(fades(), {}, worth) - fades().begin());
    if (slots_[faintest].voice == Fade::silent) return faintest;
    // It cannot pass its voice on yet, so dropping it would double or lose an event. Two that play alike can
    // be one instead.
    for (std::size_t i = 0; i < head_.size; ++i) {
        Fade& older = slots_[i];
        for (Fade& newer : fades().first(group_end(i)).subspan(i + 1)) {
            if (newer.state != older.state || newer.muted != older.muted ||
                std::abs(newer.phase - older.phase) > phase_margin)
                continue;
            newer.weight += std::exchange(older.weight, 0.0F);
            if (older.voice != Fade::silent) hand_over(&older, &newer, older.voice);
            return i;
        }
    }
    return faintest;
}

void LayerRun::enter(Fade& fade, bool is_showing) {
    const BoundState& state = state_of(fade);
    if (is_showing) return;
    if (state.is_blend) steer(state, 0);
    if (!state.source) return;
    SourceTick tick = source_tick(fade, 0);
    state.source->enter(state_.subspan(state.memory_at, state.memory_size), tick);
    keep_answer(tick, fade);
}

void LayerRun::remove(std::size_t index) {
    hand_over(&slots_[index], nullptr, Fade::silent);
    if (index + 1 < head_.size && slots_[index].sync == Sync::none) slots_[index + 1].sync = Sync::none;
    std::copy(slots_ + index + 1, slots_ + head_.size, slots_ + index);
    slots_[--head_.size] = {};
}

void LayerRun::move_weights() {
    if (!head_.is_fading()) return;
    float dt = context_.dt;
    Fade* faintest = nullptr;
    std::size_t showing = 0;
    for (Fade& fade : fades().first(head_.size - 1U)) {
        if (fade.weight == 0) continue;
        ++showing;
        if (faintest == nullptr || fade.weight <= faintest->weight) faintest = &fade;
    }
    if (faintest != nullptr && showing >= layer_.settings.fade_capacity) {
        // Dropping a state would be a pop, so the newest waits while the faintest goes, at the newest's pace.
        const float lost = std::min(faintest->weight, dt / head_.duration);
        const float left = faintest->weight - lost;
        const float growth = (1 - left) / (1 - faintest->weight);
        for (Fade& fade : fades()) fade.weight *= growth;
        faintest->weight = left;
        if (left >= least_weight) return cover(0);
        dt = std::max(dt - lost * head_.duration, 0.0F);
    }
    head_.elapsed += dt;
    // The margin keeps a fade of a whole number of ticks from depending on rounding.
    if (head_.elapsed >= head_.duration - context_.dt * 0.01F) head_.elapsed = head_.duration;
    if (!head_.inertial) cover(eased(head_.easing, head_.elapsed / head_.duration));
}

void LayerRun::cover(float weight) {
    const std::span<Fade> below = fades().first(head_.size - 1U);
    float total = 0;
    for (Fade& fade : below) {
        if (fade.weight < least_weight) fade.weight = 0;
        total += fade.weight;
    }
    if (total == 0) weight = 1;
    for (Fade& fade : below) fade.weight = total > 0 ? fade.weight / total * (1 - weight) : 0.0F;
    top().weight = weight;
}

void LayerRun::retire() {
    const bool needs_source = head_.is_fading() && lets_source_in(head_.interruption);
    for (Fade& fade : fades().first(head_.size - 1U)) {
        fade.spent =
            fade.weight == 0 && fade.voice == Fade::silent && !(needs_source && fade.serial == head_.source);
    }
}

void LayerRun::request_inertia(float duration) {
    if (!(duration > 0)) return;
    ++machine_.jumps;
    machine_.jump_duration = std::min(duration, longest_fade);
}

SourceTick LayerRun::source_tick(const Fade& fade, float dt) const {
    return {.context = context_,
            .parameter_state = parameters_,
            .dt = dt,
            .weight = fade.weight * head_.weight,
            .layer = layer_.index,
            .layer_name = layer_.name,
            .muted = fade.muted || head_.weight == 0,
            .phase = fade.phase};
}

void LayerRun::keep_answer(const SourceTick& tick, Fade& fade) {
    if (std::isfinite(tick.phase)) fade.phase = settle(tick.phase, Wrap::clamp).phase;
    request_inertia(tick.inertialise);
}

}  // namespace lope
