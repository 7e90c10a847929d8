#pragma once

#include <lope/animation/description.hpp>
#include <lope/motion/description.hpp>

namespace lope::sandbox {

struct ChartNode {
    enum class Kind : std::uint8_t {
        state,
        group,
        /// Stands for every state, as the source of links.
        any,
        /// Where the entries of its group start.
        entry,
    };

    Kind kind = Kind::state;
    std::string label;
    /// As a trace spells it: "Grounded/Move", "Grounded/(entry)", "(any state)" or "*".
    std::string path;
    /// An earlier node. The root, node 0, names itself.
    std::size_t parent = 0;
    /// Whether its group starts in it.
    bool is_default = false;

    friend bool operator==(const ChartNode&, const ChartNode&) = default;
};

struct ChartLink {
    enum class Kind : std::uint8_t {
        connection,
        entry,
        /// From a group's entry to its default, for when no entry is valid.
        fallback,
    };

    Kind kind = Kind::connection;
    std::size_t from = 0;
    std::size_t to = 0;
    /// These three are as in its TraceEntry.
    std::string traced_from;
    std::string traced_to;
    std::uint32_t index = 0;
    bool muted = false;
};

/// A motion graph, or one layer of a state machine, as nested boxes and the links between them.
struct Chart {
    /// Empty for a motion graph.
    std::string layer;
    std::vector<ChartNode> nodes;
    std::vector<ChartLink> links;

    std::optional<std::size_t> find(std::string_view path) const;
    /// Whether `inner` is somewhere inside `outer`. No node holds itself.
    bool holds(std::size_t outer, std::size_t inner) const;
    /// Whether one layout fits both.
    bool has_shape_of(const Chart& other) const;
};

/// A link whose ends cannot be found is left out.
Chart make_chart(const MotionGraphDescription& graph);
Chart make_chart(const AnimationLayer& layer);

}  // namespace lope::sandbox
