#pragma once

#include "animation/definition.hpp"

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <span>

namespace lope {

/// What one fade does in a tick. It has no initial values, since a tick makes room for a full stack of them.
struct FadeStep {
    BlendMix mix;
    double rate;
    /// In the state's own places.
    double from;
    double to;
    /// The furthest fraction of its length that it reached, in the direction that it plays. That is not
    /// wrapped, so no tick is long enough to jump over an exit time.
    double reached;
};

/// The seconds of clip that a state plays in each second.
double play_rate(const BoundState& state, const BlendMix& mix, ConstState parameters);
/// A state that is paused faces the way that it is set to play.
bool plays_backwards(const BoundState& state, double rate);
/// How far through its length a fade is, in the direction that it plays.
double progress(const BoundState& state, float phase, double rate);
/// `reached` is as in FadeStep.
bool transition_holds(const Transition& transition, ConstState parameters, double reached);

/// Changes one layer of one block. Unused slots hold defaults, so equal stacks have equal hashes.
class LayerRun {
public:
    /// The context's `dt` is finite, and not below zero.
    LayerRun(const MachineDefinition& definition, const BoundLayer& layer, State state,
             const AnimationContext& context);

    // layer_run.cpp
    void initialise();
    /// One tick of every layer.
    static RootMotion advance_all(const MachineDefinition& definition, State state,
                                  const AnimationContext& context);

    // transitions.cpp
    void take(std::uint16_t transition);
    void play(std::uint16_t state, const Crossfade& fade);

private:
    using Visited = std::bitset<StateMachine::state_capacity>;

    /// A way from the current state to one that will show.
    struct Route {
        std::uint16_t state;
        Crossfade fade;
        std::uint16_t via;
        std::uint8_t source;
    };

    std::span<Fade> fades() const { return {slots_, head_.size}; }
    Fade& top() const { return slots_[head_.size - 1]; }
    const BoundState& state_of(const Fade& fade) const { return layer_.states[fade.state]; }
    /// The end of the run of fades that are in step with the one at `first`.
    std::size_t group_end(std::size_t first) const {
        std::size_t end = first + 1;
        while (end < head_.size && slots_[end].sync != Sync::none) ++end;
        return end;
    }
    /// Whether a state is in any of the first `count` fades.
    bool is_among(std::uint16_t state, std::size_t count) const {
        return std::ranges::count(slots_, slots_ + count, state, &Fade::state) > 0;
    }

    // layer_run.cpp: the stack and its weights.
    /// It lays the layer's root motion over `motion`.
    void advance(RootMotion& motion);
    void push(const Route& route, float phase);
    std::size_t spare_slot();
    void enter(Fade& fade, bool is_showing);
    void remove(std::size_t index);
    void move_weights();
    void cover(float weight);
    void retire();
    void request_inertia(float duration);
    SourceTick source_tick(const Fade& fade, float dt) const;
    void keep_answer(const SourceTick& tick, Fade& fade);

    // clocks.cpp
    void steer(const BoundState& state, float keep);
    void move_clocks(std::span<FadeStep> steps);
    Pass pass_of(const Timeline& timeline, const FadeStep& step) const;
    RootMotion play_fade(std::size_t index, FadeStep& step);
    void play_fades(std::span<FadeStep> steps, RootMotion& motion);
    void warp(const BoundWarp& warp, const FadeStep& step, RootMotion& motion) const;

    // transitions.cpp
    const BoundTransition* first_that_holds(std::span<const std::uint16_t> list, double reached,
                                            bool own) const;
    bool take_first(std::span<const std::uint16_t> list, double reached, std::uint8_t source, bool own);
    void choose_transition(std::span<const FadeStep> steps);
    const BoundTransition* way_on(const Route& route, const Visited& visited) const;
    bool follow(Route route, bool may_restart);
    double starting_progress(Route route) const;
    float starting_phase(Route& route) const;
    void trace(std::uint16_t transition, std::string_view reason) const;

    // voices.cpp
    void raise(Key type, Key name, float value, const Fade& fade) const;
    void fire(const Fade& fade, Pass pass) const;
    float voice_fraction(const Fade& fade, std::uint8_t voice) const;
    void hand_over(Fade* from, Fade* to, std::uint8_t voice);
    void open_voice(Fade& fade, std::uint8_t voice);
    void choose_voice(std::span<Fade> group, std::span<const FadeStep> steps);
    /// `steps` saves mixing the blend spaces again. It may be empty.
    void choose_voices(std::span<const FadeStep> steps);

    const BoundLayer& layer_;
    State state_;
    State parameters_;
    const AnimationContext& context_;
    MachineHead& machine_;
    LayerHead& head_;
    Fade* slots_;
};

}  // namespace lope
