#pragma once

#include <cstdint>
#include <iosfwd>
#include <vector>

namespace lope::test {

using Seed = std::uint32_t;
using Seeds = std::vector<Seed>;

/// All that one trial is made from. Each seed grows into one part, whatever the others are, so a case that
/// fails is shrunk by leaving seeds out.
struct Case {
    /// The tick rate, the up direction, the controller's settings, and how wild all values are.
    Seed setup = 0;
    Seeds colliders;
    /// Of a motion graph. A node is a state or a sub-graph.
    Seeds nodes;
    Seeds connections;
    Seeds behaviours;
    /// Of a state machine.
    Seeds layers;
    Seeds states;
    Seeds transitions;
    /// What the player and the game do, each for a few ticks.
    Seeds acts;
};

std::ostream& operator<<(std::ostream& out, const Case& trial);

}  // namespace lope::test
