#include <lope/input/clock.hpp>

#include "input/finite.hpp"

#include <algorithm>
#include <cmath>

namespace lope {

const FieldTable& ClockSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ClockSettings, tick_rate, .unit = "Hz", .min = 1, .max = 1000, .help = "Ticks a second"),
        LOPE_FIELD(ClockSettings, max_ticks, .min = 1, .max = 1000, .help = "The most ticks in one frame"),
    };
    static constexpr auto table = make_table<ClockSettings>(list);
    return table;
}

Result<Clock> Clock::create(const ClockSettings& settings) {
    if (Errors errors = check_fields(ClockSettings::fields(), &settings); !errors.empty()) return errors;
    Clock clock;
    clock.settings_ = settings;
    return clock;
}

float Clock::dt() const {
    return 1 / settings_.tick_rate;
}

Frame Clock::advance(double seconds) {
    constexpr double most_countable = 4e9;
    // Frames that last exactly a tick, but for rounding, must not run now none and now two.
    constexpr double margin = 1e-6;

    if (paused_) {
        const std::uint32_t ticks = std::min(steps_, settings_.max_ticks);
        steps_ -= ticks;
        return {ticks, 0, static_cast<float>(std::max(fraction_, 0.0)), static_cast<float>(ticks)};
    }
    const double length =
        std::min(usable_seconds(seconds) * time_scale_ * settings_.tick_rate, most_countable);
    const double due = std::floor(fraction_ + length + margin);
    fraction_ = std::max(fraction_ + length - due, -margin);

    Frame frame;
    frame.ticks = std::min(static_cast<std::uint32_t>(due), settings_.max_ticks);
    frame.dropped = static_cast<std::uint32_t>(due) - frame.ticks;
    frame.fraction = static_cast<float>(std::max(fraction_, 0.0));
    frame.length = static_cast<float>(length - frame.dropped);
    return frame;
}

bool Clock::set_time_scale(double scale) {
    if (!std::isfinite(scale) || scale < 0) return false;
    time_scale_ = scale;
    return true;
}

void Clock::set_paused(bool paused) {
    paused_ = paused;
    if (!paused) steps_ = 0;
}

void Clock::step() {
    paused_ = true;
    ++steps_;
}

}  // namespace lope
