#pragma once

#include <functional>

namespace lope::network {

/// Calls `frame` with the seconds since the last call, at most `rate` times a second, until it returns false,
/// `seconds` are over, or the user interrupts. Zero seconds is no limit.
void run_in_real_time(double rate, double seconds, const std::function<bool(double)>& frame);

}  // namespace lope::network
