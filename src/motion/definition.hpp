#pragma once

#include <lope/motion/graph.hpp>
#include <lope/motion/types.hpp>

#include "motion/root_mix.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lope {

/// One of the override sets that a character has now.
struct ActiveOverride {
    std::uint8_t set = 0;

    static const FieldTable& fields();
};

/// What a MotionData holds. Angles are in radians here.
struct MotionDataTable {
    struct Entry {
        float value = 0;
        /// What all the settings that use it allow.
        float least = 0;
        float most = 0;
    };

    struct Step {
        std::optional<float> set;
        float factor = 1;
        float offset = 0;
    };

    struct Set {
        std::string name;
        Key key;
        std::vector<Step> steps;  ///< One for each entry.
    };

    std::vector<Entry> entries;
    std::vector<Set> sets;

    /// A set's index, or how many there are.
    std::size_t find(Key name) const;
    float value(std::size_t slot, std::span<const ActiveOverride> active) const;
};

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
    static constexpr std::size_t max_behaviours = 2048;
    static constexpr std::size_t max_data = 1024;
    static constexpr std::size_t max_overrides = 255;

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

    struct Connection {
        Index to = none;
        Index owner = none;
        std::uint32_t condition = 0;  ///< A group.
        bool muted = false;
    };

    /// One test of a connection, with its groups turned into jumps.
    struct Step {
        // In place of a next step.
        static constexpr std::uint32_t pass = ~0U - 1;
        static constexpr std::uint32_t fail = ~0U;

        /// If null, it tests the switch or trigger at `memory`.
        MotionType::Test holds = nullptr;
        /// A condition's, which moving the definition leaves where they are.
        const void* settings = nullptr;
        std::uint32_t memory = 0;
        std::uint32_t if_true = pass;
        std::uint32_t if_false = fail;
    };

    /// A sub-graph, which has no state type, is followed by all that it holds.
    struct Node {
        Part<MotionStateType> state;
        Range lineage;  ///< In `lists`: the nodes from the root down to itself.
        // These two are only for a state, and spare a tick the walk.
        Range exits;    ///< In the order they are tested.
        Range updates;  ///< In `lists`: the behaviours that have something to do in each tick.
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

    /// A connection that can be taken from a state. Most wait for a button, and are passed over at a glance.
    struct Exit {
        Index connection = none;
        /// The offset of a switch or a trigger that it needs, or zero.
        std::uint16_t guard = 0;
    };

    struct SwitchButton {
        std::uint32_t memory = 0;
        Buttons bit = 0;
    };

    /// A setting that names motion data, and so limits its range.
    struct DataUse {
        std::uint32_t slot = 0;
        Field field;
        std::string place;
    };

    std::vector<Node> nodes;
    std::vector<Index> lists;
    std::vector<Connection> connections;
    std::vector<std::string> destination_names;  ///< One for each connection, as it spells it.
    std::vector<Condition> conditions;
    std::vector<Part<MotionBehaviourType>> behaviours;
    std::vector<Button> buttons;
    std::vector<Exit> exits;
    std::vector<Step> steps;
    std::vector<std::uint32_t> first_steps;  ///< One for each connection.
    std::vector<SwitchButton> switch_buttons;
    std::vector<std::uint32_t> expiring_triggers;  ///< Offsets into the state.

    std::vector<std::string> data_names;
    MotionDataTable data;
    std::vector<DataUse> data_uses;

    Parameters parameters;
    /// The vectors that are places in the world.
    std::vector<Parameter> points;
    StateLayout layout;  ///< Starts with a MotionCursor.
    std::uint32_t overrides_offset = 0;
    std::uint32_t parameters_offset = 0;
    MotionGraphDescription description;

    static const MotionDefinition& of(const MotionGraph& graph) { return *graph.definition_; }

    bool is_sub_graph(Index node) const { return nodes[node].state.type == nullptr; }
    /// Whether `inner` is `outer`, or lies within it.
    bool contains(Index outer, Index inner) const { return outer <= inner && inner < nodes[outer].end; }

    Range add_list(const std::vector<Index>& list);
    std::span<const Index> list(Range range) const {
        return {lists.data() + range.begin, range.end - range.begin};
    }
    std::span<const Exit> exits_of(Index state) const {
        const Range range = nodes[state].exits;
        return {exits.data() + range.begin, range.end - range.begin};
    }
    std::span<const Index> lineage(Index node) const { return list(nodes[node].lineage); }

    /// A sub-graph's connection to something that it holds rests while that is active.
    bool rests(const Connection& connection, Index state) const {
        return connection.to != connection.owner && contains(connection.owner, connection.to) &&
               contains(connection.to, state);
    }

    const MotionDataTable& table(const MotionData* given) const {
        return given && given->table_ ? *given->table_ : data;
    }
};

/// Where one character is in its graph.
struct MotionCursor {
    RootMix root_motion;
    float elapsed = 0;
    MotionDefinition::Index current = MotionDefinition::none;
    bool completed = false;
    std::uint8_t override_count = 0;

    static const FieldTable& fields();
};

/// Every fault of a description goes to `errors`; the definition is usable only if there are none.
MotionDefinition compile_graph(const MotionGraphDescription& description, const Registry& registry,
                               Errors& errors);

/// Fills in the steps and the lists of a graph that has no faults.
void plan_ticks(MotionDefinition& graph);

/// A table of zeros, with the ranges that the graph's settings allow.
MotionDataTable blank_data(const MotionDefinition& graph);
/// Puts values and sets into a table, and lists the faults in doing so.
Errors assign_data(const MotionDefinition& graph, std::span<const MotionValue> values,
                   std::span<const OverrideSet> sets, MotionDataTable& table);
/// The field, with its range narrowed if it is a speed or a push, which the controller takes only so much of.
Field within_controller_limits(Field field);
bool names_angle(std::string_view data_name);

// Checks of a graph that compiled without a fault.
Errors find_endless_cycles(const MotionDefinition& graph);
Errors find_unreachable(const MotionDefinition& graph);

/// The JSON path of the node with this path of names.
std::string node_place(std::string_view path);

}  // namespace lope
