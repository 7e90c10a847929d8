#pragma once

#include <lope/animation/description.hpp>
#include <lope/core/state.hpp>
#include <lope/pose/model.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace lope {

/// A state that has a share in the pose. Its name lasts as long as the machine.
struct PlayingState {
    std::string_view name;
    float weight = 0;  ///< The weights of all that play sum to 1.
    float phase = 0;   ///< How far through its clip it is, from 0 to 1.
};

/// The constant definition of an animation state machine. Copies share it.
///
/// All that changes is in a State that `layout()` describes, one for each character. Each tick, set the
/// parameters and call `advance`; call `pose` when a pose is wanted. Neither allocates.
class StateMachine {
public:
    static constexpr std::size_t state_capacity = 1024;

    /// The machine shares the clips that it plays, so `model` need not outlive it.
    static Result<StateMachine> create(StateMachineDescription description, const Model& model);

    const StateLayout& layout() const;
    /// Puts a block at the start of the initial state, with the parameters at their initial values.
    void initialise(State state) const;

    const Parameters& parameters() const;
    /// The part of a block that holds the parameters' values, for `set_float` and its like.
    State parameter_state(State state) const;
    ConstState parameter_state(ConstState state) const;
    State parameter_state(StateBlock& block) const { return parameter_state(State(block)); }

    /// Moves the clips on by `dt` seconds, takes the transitions that hold, moves the fades on and ages the
    /// triggers. It reads no joint keys. A `dt` that is below zero or not finite counts as zero.
    void advance(State state, float dt) const;

    /// How many transforms `pose` writes: one for each joint of the model.
    std::size_t joint_count() const;
    /// How many transforms `pose` needs to work in.
    std::size_t scratch_size() const;
    /// Writes the local pose, which depends on `state` alone.
    void pose(ConstState state, std::span<JointTransform> local, std::span<JointTransform> scratch) const;

    /// The state whose transitions are tried: during a fade, the destination.
    std::string_view current_state(ConstState state) const;
    /// How many states have a share in the pose: one, except during a fade.
    std::size_t playing_count(ConstState state) const;
    /// One of them, from the oldest at index 0 to the current state.
    PlayingState playing(ConstState state, std::size_t index) const;
    /// How often a fade has been cut short because `fade_capacity` was reached.
    std::uint32_t fade_overflows(ConstState state) const;

private:
    struct Definition;

    StateMachine() = default;

    std::shared_ptr<const Definition> definition_;
};

}  // namespace lope
