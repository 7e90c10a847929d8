#pragma once

#include "diagram/chart.hpp"

namespace lope::sandbox {

/// A point of the grid that a chart is laid out on. Y goes down.
struct GridPoint {
    int x = 0;
    int y = 0;

    friend bool operator==(GridPoint, GridPoint) = default;
};

/// Its border runs through `low` and `high`.
struct GridBox {
    GridPoint low;
    GridPoint high;

    int width() const { return high.x - low.x; }
    int height() const { return high.y - low.y; }
};

/// The height of a state's box, and of the strip at the top of a group that has its name.
inline constexpr int chart_row = 4;

struct ChartLayout {
    /// One for each node. The root's starts at zero, and holds all else.
    std::vector<GridBox> boxes;
    /// For each link, its corners, from its source's border to its destination's.
    std::vector<std::vector<GridPoint>> routes;
};

/// Puts each group's nodes in layers along the flow of its links, across or down as best fits a view of that
/// size, and spreads them out if there is room to spare. `label_widths` has one for each node, in grid steps.
std::vector<GridBox> place_nodes(const Chart& chart, std::span<const int> label_widths, GridPoint view);

/// Level and upright lines that go round all boxes but those that hold their ends. Only links to one node
/// share a line, where there is room. In a chart so large that this would take seconds, they are straight.
std::vector<std::vector<GridPoint>> route_links(const Chart& chart, std::span<const GridBox> boxes,
                                                std::span<const int> label_widths);

}  // namespace lope::sandbox
