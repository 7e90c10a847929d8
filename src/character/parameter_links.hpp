#pragma once

#include <lope/core/parameters.hpp>

#include <vector>

namespace lope {

/// Hands the graph's parameters on to the state machine's of the same names.
///
/// A trigger is handed on once each time it becomes set: the state machine would otherwise take a buffered
/// one again on every tick of its lifetime. The links' own state remembers which have been.
class ParameterLinks {
public:
    /// Refuses a name that has two types.
    static Result<ParameterLinks> create(const Parameters& graph, const Parameters& machine);

    const StateLayout& layout() const { return layout_; }
    void copy(State state, ConstState graph, State machine) const;
    /// Call it once the graph has aged its triggers.
    void end_tick(State state, ConstState graph) const;

private:
    struct Link {
        Parameter from;
        Parameter to;
        std::uint32_t offset = 0;  ///< Of a trigger's state.
    };

    std::vector<Link> numbers_;
    std::vector<Link> switches_;
    std::vector<Link> links_;  ///< The rest.
    StateLayout layout_;
};

}  // namespace lope
