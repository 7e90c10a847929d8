#include "pacing.hpp"

#include "protocol.hpp"

#include <algorithm>
#include <cmath>

namespace lope::network {
namespace {

/// Ticks. A command is in time though this many inputs in a row be lost, less one.
constexpr double command_margin = 4;
/// Ticks. It bridges one lost update, and some jitter.
constexpr double seen_delay = 2 * ticks_per_update + 2;

}  // namespace

double rate_to_close(double behind) {
    return 1 + std::clamp(behind / 30, -0.1, 0.1);
}

void Pacing::hear(double sent_at, Tick heard_in, Tick tick) {
    const double lead = heard_in - sent_at * tick_rate;
    // It rises at once for a slow message, and sinks slowly.
    lead_ = lead_ && *lead_ > lead ? *lead_ + (lead - *lead_) * 0.03 : lead;

    const double behind = tick - seen_delay - seen_time_;
    const bool jumps = std::abs(behind) > 2 * seen_delay;
    if (jumps) seen_time_ += behind;
    seen_rate_ = jumps ? 1 : rate_to_close(behind / 2);
}

void Pacing::pass(double seconds) {
    seen_time_ += seconds * tick_rate * seen_rate_;
}

double Pacing::wanted_tick(double now) const {
    return now * tick_rate + lead_.value_or(0) + command_margin;
}

}  // namespace lope::network
