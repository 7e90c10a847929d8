#pragma once

#include <lope/core/api.hpp>
#include <lope/input/clock.hpp>
#include <lope/input/command.hpp>

#include <array>

namespace lope {

/// Gathers one player's input frame by frame, and deals it out tick by tick, on one thread at a time:
///
///     input.set_buttons(jump, down);  // For each button event.
///     const lope::Frame frame = clock.advance(seconds);
///     input.add_frame(frame, stick, look);
///     for (std::uint32_t i = 0; i < frame.ticks; ++i) simulate(input.take());
class InputAccumulator {
public:
    /// How many presses of one button can wait for a tick. It bounds what piles up during a pause.
    static constexpr std::uint32_t max_waiting_taps = 4;

    /// Call it for each change, in order, so that a tap within one frame is seen. Repeats are harmless.
    LOPE_API void set_buttons(Buttons buttons, bool down);
    /// `move` is where the stick is: right, then forward. `look` is how far the look turned over this frame,
    /// in radians: left, then up, so a mouse gives (-dx, -dy). What is not finite counts as zero.
    LOPE_API void add_frame(const Frame& frame, const Vector2f& move, const Vector2f& look);

    /// The next tick's command. It has the share of the look that lies before the tick's end, and at most one
    /// press and one release of each button. The rest waits, as does what rounding leaves over.
    LOPE_API Command take();
    /// What has accumulated since the last tick: the command of a tick that ended now. It takes nothing.
    LOPE_API Command pending() const;
    /// The input of the last frame alone, for what runs at frame rate, such as a menu or a free camera.
    const Command& this_frame() const { return this_frame_; }
    /// In radians, and not rounded or limited: the look that no tick has taken yet.
    LOPE_API Vector2f pending_look() const;

private:
    Frame frame_;  ///< Its `ticks` are those not yet taken.
    Command this_frame_;
    Vector2f move_ = Vector2f::Zero();
    Vector2f frame_look_ = Vector2f::Zero();
    std::array<double, 2> pending_look_{};
    std::array<std::uint8_t, button_count> waiting_changes_{};
    Buttons pressed_ = 0;  ///< Since the last frame, as is the next.
    Buttons released_ = 0;
    Buttons down_ = 0;   ///< As the host last said.
    Buttons taken_ = 0;  ///< As the last command said.
};

}  // namespace lope
