#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/fields.hpp>

#include <cstdint>

namespace lope {

struct ClockSettings {
    /// Ticks a second.
    float tick_rate = 60;
    /// The most ticks that one frame runs. Too many, and a slow frame makes the next one slower still.
    std::uint32_t max_ticks = 8;

    LOPE_API static const FieldTable& fields();
};

/// What one frame of the host's loop has to simulate.
struct Frame {
    /// How many ticks to run now.
    std::uint32_t ticks = 0;
    /// How many more were due. Their time is given up.
    std::uint32_t dropped = 0;
    /// From 0 to 1: how far the present is past the last tick. Draw that far from the last tick but one to
    /// the last.
    float fraction = 0;
    /// The frame's length in ticks, without the dropped ones.
    float length = 0;
};

/// Turns frames of any length into fixed ticks. The host calls it; it never reads the time itself.
/// One thread uses it at a time.
class Clock {
public:
    /// With the default settings.
    Clock() = default;
    LOPE_API static Result<Clock> create(const ClockSettings& settings);

    /// The length of a tick, in seconds.
    LOPE_API float dt() const;
    /// Call it once a frame. A time that is below zero or not finite counts as zero.
    LOPE_API Frame advance(double seconds);

    /// Simulated seconds for each real one. Ticks come more or less often, and keep their length. False, with
    /// nothing changed, for a scale that is below zero or not finite.
    LOPE_API bool set_time_scale(double scale);
    double time_scale() const { return time_scale_; }

    /// While it is paused, frames run no tick and the fraction stands still.
    LOPE_API void set_paused(bool paused);
    bool is_paused() const { return paused_; }
    /// Pauses, and has the next frame run one tick. Each further call adds one.
    LOPE_API void step();

private:
    ClockSettings settings_;
    double fraction_ = 0;
    double time_scale_ = 1;
    std::uint32_t steps_ = 0;
    bool paused_ = false;
};

}  // namespace lope
