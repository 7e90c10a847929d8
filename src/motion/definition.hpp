#pragma once

#include <lope/motion/graph.hpp>
#include <lope/motion/types.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace lope {

/// A compiled graph: flat lists that refer to each other by index.
struct MotionDefinition {
    using Index = std::uint16_t;

    static constexpr Index root = 0;
    static constexpr Index none = 0xFFFF;

    // A tick's search works in arrays of these sizes.
    static constexpr std::size_t max_nodes = 1024;
    static constexpr std::size_t max_connections = 2048;
    static constexpr std::size_t max_depth = 16;
    static constexpr std::size_t max_conditions = 64;  ///< In one connection, groups included.

    struct Range {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };

    template <typename Kind>
    struct Part {
        const Kind* type = nullptr;
        Record settings;
        std::uint32_t memory = 0;  ///< An offset into the state.
    };

    /// A group, which has no type, is followed by its members.
    struct Condition {
        Part<MotionConditionType> test;
        std::uint32_t end = 0;  ///< One past its last member.
        bool any = false;
    };

    /// Muted ones are left out.
    struct Connection {
        Index to = none;
        std::uint32_t condition = 0;  ///< A group.
    };

    /// A sub-graph, which has no state type, is followed by all that it holds.
    struct Node {
        Part<MotionStateType> state;
        Range lineage;  ///< From the root down to itself.
        Range connections;
        Range entries;
        Range behaviours;
        Index end = 0;  ///< One past the last node that it holds.
        Index default_state = none;
        std::string path;
    };

    struct Button {
        Parameter parameter;
        Buttons bit = 0;
    };

    /// A setting that names motion data, and so limits its range.
    struct DataUse {
        std::uint32_t slot = 0;
        const Field* field = nullptr;
        std::string place;
    };

    std::vector<Node> nodes;
    std::vector<Index> lineages;
    std::vector<Connection> connections;
    std::vector<Condition> conditions;
    std::vector<Part<MotionBehaviourType>> behaviours;
    std::vector<Button> buttons;

    std::vector<std::string> data_names;
    std::vector<float> data;  ///< Angles are in radians here.
    std::vector<DataUse> data_uses;

    Parameters parameters;
    StateLayout layout;  ///< Starts with a MotionCursor.
    std::uint32_t parameters_offset = 0;

    bool is_sub_graph(Index node) const { return nodes[node].state.type == nullptr; }
    /// Whether `inner` is `outer`, or lies within it.
    bool contains(Index outer, Index inner) const { return outer <= inner && inner < nodes[outer].end; }

    std::span<const Index> lineage(Index node) const {
        const Range range = nodes[node].lineage;
        return std::span(lineages).subspan(range.begin, range.end - range.begin);
    }

    /// A sub-graph's connection to something that it holds rests while that is active.
    bool rests(Index owner, const Connection& connection, Index state) const {
        return connection.to != owner && contains(owner, connection.to) && contains(connection.to, state);
    }
};

/// Where one character is in its graph.
struct MotionCursor {
    float elapsed = 0;
    MotionDefinition::Index current = MotionDefinition::none;
    bool completed = false;

    static const FieldTable& fields();
};

/// Every fault of a description goes to `errors`; the definition is usable only if there are none.
MotionDefinition compile_graph(const MotionGraphDescription& description, const Registry& registry,
                               Errors& errors);

/// Gives the named entries of `data` these values, and lists the faults in doing so.
Errors assign_data(const MotionDefinition& graph, std::span<const MotionValue> values, std::span<float> data);
bool names_angle(std::string_view data_name);

// Checks of a graph that compiled without a fault.
Errors find_endless_cycles(const MotionDefinition& graph);
Errors find_unreachable(const MotionDefinition& graph);

/// The JSON path of the node with this path of names.
std::string node_place(std::string_view path);

}  // namespace lope
