#pragma once

#include <lope/core/api.hpp>
#include <lope/trajectory/generator.hpp>

namespace lope {

struct SimulatedGeneratorSettings {
    /// s. Zero is the tick's own, which is exact. A longer one is quicker and less so.
    float step = 0;
    /// Whether the look goes on turning as it did in this tick, as with a stick. Turn it off for a mouse.
    bool keep_turning = true;
    /// Whether other characters block it, as if they stood still.
    bool crowd = false;

    LOPE_API static const FieldTable& fields();
};

/// A generator that runs its Character's own graph and controller forward, on a copy of the state and with
/// the command held, and so foresees walls, ledges and jumps. It raises no event and allocates nothing. Root
/// motion is left out: a state that moves by it goes at the speed that it wishes. Outside a Character, it is
/// a spring.
LOPE_API GeneratorResult make_simulated_generator(const SimulatedGeneratorSettings& settings = {},
                                                  TrajectorySampling sampling = {},
                                                  InputProfile profile = {});

}  // namespace lope
