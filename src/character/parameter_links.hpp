#pragma once

#include <lope/core/parameters.hpp>

#include <bitset>
#include <vector>

namespace lope {

/// Hands the graph's parameters on to the state machine's of the same names.
class ParameterLinks {
public:
    /// A bit for each link.
    using Triggers = std::bitset<Parameters::capacity>;

    /// Refuses a name that has two types.
    static Result<ParameterLinks> create(const Parameters& graph, const Parameters& machine);

    /// Which of the graph's triggers are set. Ask as a tick begins.
    Triggers set_triggers(ConstState graph) const;
    /// A trigger is handed on only in the tick that sets it: the state machine would otherwise take a
    /// buffered one again on every tick of its lifetime.
    void copy(ConstState graph, State machine, const Triggers& already_set) const;

private:
    struct Link {
        Parameter from;
        Parameter to;
    };

    std::vector<Link> links_;
};

}  // namespace lope
