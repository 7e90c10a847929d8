#pragma once

#include <lope/core/events.hpp>

#include <optional>

namespace lope::network {

/// A client's two times, in the server's ticks. It simulates ahead of the server, so that its commands are
/// there in time, and sees the others behind its latest news, so that it has a state on either side.
class Pacing {
public:
    /// A message that was sent at `sent_at` reached the server after its tick `heard_in`, and an update of
    /// `tick` has just come. Seconds are on the client's clock.
    void hear(double sent_at, Tick heard_in, Tick tick);
    void pass(double seconds);

    /// The tick that the client should have reached.
    double wanted_tick(double now) const;
    /// The time at which the others are seen. It runs a little fast or slow, and jumps only if far out.
    double seen_time() const { return seen_time_; }

private:
    /// The most, of late, that the tick in which a message was heard is ahead of the client's clock.
    std::optional<double> lead_;
    double seen_time_ = 0;
    double seen_rate_ = 1;
};

/// How fast to run a clock that is `behind` this many ticks, so that it closes the gap unnoticed.
double rate_to_close(double behind);

}  // namespace lope::network
