#pragma once

#include <lope/character/simulated.hpp>

#include "character/locomotion.hpp"

#include <array>

namespace lope {

/// Plays one character on from within a tick, on a copy of its state. It lasts for that tick.
class Rehearsal {
public:
    /// The most that `Locomotion::size` may be, since the copy is on the stack.
    static constexpr std::size_t largest_state = 16384;

    /// `held` is the tick's command as it was given, and `context` its own.
    Rehearsal(const Locomotion& locomotion, const Controller& controller, ConstState state,
              const Command& held, const MotionContext& context, bool is_animated)
        : locomotion_(locomotion),
          controller_(controller),
          state_(state),
          held_(held),
          context_(context),
          is_animated_(is_animated) {}

    /// Set between the graph's decision and the move, and null after it.
    const ControllerInput* pending = nullptr;

    /// What is asked before the move also answers for after it, so a tick plays at most one.
    void predict(const SimulatedGeneratorSettings& settings, std::span<TrajectoryPoint> future);

private:
    class Player;

    const Locomotion& locomotion_;
    const Controller& controller_;
    ConstState state_;
    const Command& held_;
    const MotionContext& context_;
    bool is_animated_;
    std::optional<Trajectory> after_move_;
};

}  // namespace lope
