#pragma once

#include "motion/definition.hpp"

namespace lope {

/// A character in a graph, between ticks.
struct GraphSeat {
    const MotionDefinition& graph;
    State state;
    const MotionContext& context;
    /// Takes what the hooks ask for.
    ControllerInput& input;

    // run.cpp
    /// Each runs one hook of a state or a behaviour, as a tick would.
    void act(MotionType::Action action, const Record& settings, std::uint32_t memory) const;
    bool test(MotionType::Test holds, const Record& settings, std::uint32_t memory) const;
};

/// Makes `to`, which has been initialised, go on from `from`. What was active and has gone is left as a
/// connection would leave it, so `from` changes too.
void carry_graph(const GraphSeat& from, const GraphSeat& to);

}  // namespace lope
