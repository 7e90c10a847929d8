#pragma once

#include <lope/animation/state_machine.hpp>

#include "animation/fade_stack.hpp"

#include <cstdint>
#include <string>
#include <vector>

// A description with its names resolved.
namespace lope {

inline bool is_unconditional(const Transition& transition) {
    return transition.conditions.empty() && !transition.exit_time;
}

struct BoundTransition {
    Transition settings;
    std::uint16_t destination = 0;
};

struct BoundState {
    std::string name;
    ClipPlayback playback;
    /// Its `loop` follows the state's wrap mode.
    ClipTiming timing;
    std::vector<BoundTransition> transitions;
};

/// All that deciding reads. The clips are not here, so it cannot touch a key.
struct AnimationRules {
    Parameters parameters;
    std::vector<BoundState> states;
    std::vector<BoundTransition> from_any_state;
    std::uint16_t initial = 0;
};

struct StateMachine::Definition {
    AnimationRules rules;
    /// One for each state.
    std::vector<Clip> clips;

    StateLayout layout;
    std::uint32_t parameters_at = 0;
    std::uint32_t counts_at = 0;
    std::uint32_t fades_at = 0;
    std::uint32_t fade_capacity = 0;

    FadeStack stack(State state) const {
        return {state_at<FadeCounts>(state, counts_at), {&state_at<Fade>(state, fades_at), fade_capacity}};
    }

    std::span<const Fade> fades(ConstState state) const {
        return {&state_at<Fade>(state, fades_at), state_at<FadeCounts>(state, counts_at).size};
    }
};

}  // namespace lope
