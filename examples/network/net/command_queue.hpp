#pragma once

#include "protocol.hpp"

#include <array>

namespace lope::network {

/// One client's commands, waiting for their ticks. It is the only way from a client into the simulation, and
/// gives one command a tick, so no number of them and no clock makes an agent faster.
class CommandQueue {
public:
    /// Keeps those for the next few ticks after `now` that it does not yet have.
    void add(const Input& input, Tick now);
    /// If none has come, the stick and the buttons stay as they were, for a short while.
    Command take(Tick tick);

private:
    struct Slot {
        Tick tick = 0;
        Command command;
    };

    std::array<Slot, 64> slots_{};
    Slot last_;
};

}  // namespace lope::network
