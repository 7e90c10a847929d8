#include "motion/definition.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

using NodeIndex = MotionDefinition::Index;

bool always_holds(const MotionDefinition& graph, const MotionDefinition::Connection& connection) {
    return !connection.muted && graph.conditions[connection.condition].end == connection.condition + 1;
}

/// The state that entering a node leads to when no condition holds.
NodeIndex plain_entry(const MotionDefinition& graph, NodeIndex node) {
    if (!graph.is_sub_graph(node)) return node;
    const MotionDefinition::Range entries = graph.nodes[node].entries;
    for (std::uint32_t i = entries.begin; i < entries.end; ++i) {
        if (always_holds(graph, graph.connections[i])) return plain_entry(graph, graph.connections[i].to);
    }
    return plain_entry(graph, graph.nodes[node].default_state);
}

/// The state that a state leads on to when no condition holds, or none.
NodeIndex plain_successor(const MotionDefinition& graph, NodeIndex state) {
    for (const MotionDefinition::Exit exit : graph.exits_of(state)) {
        const MotionDefinition::Connection& connection = graph.connections[exit.connection];
        if (always_holds(graph, connection)) return plain_entry(graph, connection.to);
    }
    return MotionDefinition::none;
}

}  // namespace

Errors find_endless_cycles(const MotionDefinition& graph) {
    Errors errors;
    // Each state is marked with the start of the first walk that reached it.
    std::vector<NodeIndex> walks(graph.nodes.size(), MotionDefinition::none);
    for (NodeIndex start = 0; start < graph.nodes[MotionDefinition::root].end; ++start) {
        if (graph.is_sub_graph(start)) continue;
        NodeIndex state = start;
        while (state != MotionDefinition::none && walks[state] == MotionDefinition::none) {
            walks[state] = start;
            state = plain_successor(graph, state);
        }
        if (state == MotionDefinition::none || walks[state] != start) continue;

        std::string names = graph.nodes[state].path;
        NodeIndex member = state;
        do {
            member = plain_successor(graph, member);
            names += " -> " + graph.nodes[member].path;
        } while (member != state);
        errors.push_back({"", node_place(graph.nodes[state].path),
                          "connections with no conditions go round for ever: " + names});
    }
    return errors;
}

Errors find_unreachable(const MotionDefinition& graph) {
    // A sub-graph can be active without ever being entered by its own door.
    std::vector<bool> entered(graph.nodes.size());
    std::vector<bool> active(graph.nodes.size());
    std::vector<NodeIndex> waiting{MotionDefinition::root};
    const auto follow = [&](MotionDefinition::Range range) {
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            if (!graph.connections[i].muted) waiting.push_back(graph.connections[i].to);
        }
    };
    while (!waiting.empty()) {
        const NodeIndex node = waiting.back();
        waiting.pop_back();
        if (entered[node]) continue;
        entered[node] = true;
        follow(graph.nodes[node].entries);
        if (graph.is_sub_graph(node)) waiting.push_back(graph.nodes[node].default_state);
        for (const NodeIndex owner : graph.lineage(node)) {
            if (!active[owner]) follow(graph.nodes[owner].connections);
            active[owner] = true;
        }
    }

    Errors warnings;
    for (std::size_t node = 0; node < graph.nodes.size();
         node = active[node] ? node + 1 : graph.nodes[node].end) {
        if (!active[node])
            warnings.push_back({"", node_place(graph.nodes[node].path), "nothing leads to it"});
    }
    return warnings;
}

void expect_type(const ParameterName& setting, ParameterType type, const char* place, Errors& errors) {
    if (!setting.handle || setting.handle.type == type) return;
    errors.push_back({"", place,
                      fmt::format(R"(expected a parameter of type {}, but "{}" is of type {})",
                                  parameter_type_names[static_cast<std::size_t>(type)], setting.name,
                                  parameter_type_names[static_cast<std::size_t>(setting.handle.type)])});
}

}  // namespace lope
