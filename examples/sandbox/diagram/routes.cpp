// Finds each link's way over the grid by A*, in which bends, crossings and other links' lines cost extra.
#include "diagram/layout.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <queue>

namespace lope::sandbox {
namespace {

constexpr int step_cost = 10;
constexpr int shared_step_cost = 6;
constexpr int bend_cost = 30;
constexpr int crossing_cost = 14;
constexpr int overlap_cost = 150;
/// For a step beside a box, or along a group's border.
constexpr int graze_cost = 5;
constexpr int border_cost = 40;

/// Even ones are level. Two on from each is its opposite.
constexpr std::array<GridPoint, 4> headings{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

GridPoint middle_of(const GridBox& box) {
    return {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
}

int steps_to(GridPoint point, const GridBox& box) {
    return std::max({box.low.x - point.x, point.x - box.high.x, 0}) +
           std::max({box.low.y - point.y, point.y - box.high.y, 0});
}

bool is_on_border(GridPoint point, const GridBox& box) {
    return steps_to(point, box) == 0 &&
           (point.x == box.low.x || point.x == box.high.x || point.y == box.low.y || point.y == box.high.y);
}

/// The heading out of a box from a point of its border. A corner has none.
std::optional<std::size_t> way_out(GridPoint point, const GridBox& box) {
    const std::array sides{point.x == box.high.x, point.y == box.high.y, point.x == box.low.x,
                           point.y == box.low.y};
    if (steps_to(point, box) > 0 || std::ranges::count(sides, true) != 1) return std::nullopt;
    return static_cast<std::size_t>(std::ranges::find(sides, true) - sides.begin());
}

class Router {
public:
    Router(const Chart& chart, std::span<const GridBox> boxes, std::span<const int> label_widths)
        : chart_(chart), boxes_(boxes), columns_(boxes[0].high.x + 1), spots_(spot_at(boxes[0].high) + 1) {
        for (std::size_t node = 1; node < boxes.size(); ++node) mark_box(node, label_widths[node]);
    }

    /// Empty if there is no way.
    std::vector<GridPoint> route(const ChartLink& link) {
        link_ = &link;
        open_to_.resize(boxes_.size());
        for (std::size_t node = 0; node < boxes_.size(); ++node)
            open_to_[node] = chart_.holds(node, link.from) || chart_.holds(node, link.to);
        visits_.assign(spots_.size() * headings.size(), {});
        queue_ = {};
        leave_source();
        while (!queue_.empty()) {
            const std::size_t visit = queue_.top().second;
            queue_.pop();
            if (std::exchange(visits_[visit].done, true)) continue;
            if (is_arrival(point_of(visit))) return claim_route(visit);
            for (const std::size_t turn : {0U, 1U, 3U}) {
                // It leaves a box square to its side.
                if (turn == 0 || visits_[visit].previous != nowhere) step(visit, (visit + turn) % 4);
            }
        }
        return {};
    }

private:
    static constexpr std::size_t nowhere = std::numeric_limits<std::size_t>::max();

    struct Spot {
        /// The innermost box that it is in or on.
        std::size_t owner = 0;
        int cost = 0;
        bool has_text = false;
        /// The destination of the link that runs through it, level and upright. Zero is none.
        std::array<std::size_t, 2> bound_for{};
    };

    /// Of a spot, with a heading.
    struct Visit {
        int cost = std::numeric_limits<int>::max();
        std::size_t previous = nowhere;
        bool done = false;
    };

    std::size_t spot_at(GridPoint point) const {
        return static_cast<std::size_t>(point.y) * static_cast<std::size_t>(columns_) +
               static_cast<std::size_t>(point.x);
    }

    GridPoint point_of(std::size_t visit) const {
        const auto spot = static_cast<int>(visit / 4);
        return {spot % columns_, spot / columns_};
    }

    void mark_box(std::size_t node, int label_width) {
        const GridBox& box = boxes_[node];
        const GridBox text{{box.low.x + 1, box.low.y + 1},
                           {box.low.x + 2 + label_width, box.low.y + chart_row - 1}};
        for (int y = box.low.y - 1; y <= box.high.y + 1; ++y) {
            for (int x = box.low.x - 1; x <= box.high.x + 1; ++x) {
                Spot& spot = spots_[spot_at({x, y})];
                if (steps_to({x, y}, box) > 0) {
                    spot.cost = graze_cost;
                    continue;
                }
                spot = {node, is_on_border({x, y}, box) ? border_cost : 0, steps_to({x, y}, text) == 0};
            }
        }
    }

    bool is_arrival(GridPoint point) const { return way_out(point, boxes_[link_->to]).has_value(); }

    /// Links look best at the middle of a state's side. A group's sides are too long for that to matter.
    int port_cost(GridPoint point, std::size_t heading, std::size_t node) const {
        if (chart_.nodes[node].kind == ChartNode::Kind::group) return 0;
        const GridPoint middle = middle_of(boxes_[node]);
        return heading % 2 == 0 ? 8 * std::abs(point.y - middle.y) : 8 * std::abs(point.x - middle.x);
    }

    void reach(GridPoint point, std::size_t heading, int cost, std::size_t previous) {
        const std::size_t visit = 4 * spot_at(point) + heading;
        if (cost >= visits_[visit].cost || visits_[visit].done) return;
        visits_[visit] = {cost, previous};
        queue_.emplace(cost + shared_step_cost * steps_to(point, boxes_[link_->to]), visit);
    }

    void leave_source() {
        const GridBox& box = boxes_[link_->from];
        const std::size_t flip = chart_.holds(link_->from, link_->to) ? 2 : 0;
        for (int y = box.low.y; y <= box.high.y; ++y) {
            for (int x = box.low.x; x <= box.high.x; ++x) {
                if (const std::optional<std::size_t> out = way_out({x, y}, box))
                    reach({x, y}, (*out + flip) % 4, port_cost({x, y}, *out, link_->from), nowhere);
            }
        }
    }

    void step(std::size_t visit, std::size_t heading) {
        const GridPoint from = point_of(visit);
        const GridPoint to{from.x + headings[heading].x, from.y + headings[heading].y};
        if (steps_to(to, boxes_[0]) > 0) return;
        const Spot& spot = spots_[spot_at(to)];
        const bool bends = heading != visit % 4;
        int cost = visits_[visit].cost + (bends ? bend_cost : 0);
        if (is_arrival(to)) {
            // The arrow's head needs a straight run.
            cost += port_cost(to, heading, link_->to) + (bends ? 2 * bend_cost : 0);
        } else if (open_to_[spot.owner] && !spot.has_text) {
            cost += spot.cost;
        } else {
            return;
        }
        const auto is_anothers = [&](std::size_t bound_for) {
            return bound_for != 0 && bound_for != link_->to;
        };
        const std::size_t along = spot.bound_for[heading % 2];
        cost += along == link_->to ? shared_step_cost : step_cost;
        if (is_anothers(along)) cost += overlap_cost;
        if (is_anothers(spot.bound_for[1 - heading % 2])) cost += crossing_cost;
        reach(to, heading, cost, visit);
    }

    std::vector<GridPoint> claim_route(std::size_t last) {
        std::vector<GridPoint> corners{point_of(last)};
        for (std::size_t visit = last; visits_[visit].previous != nowhere; visit = visits_[visit].previous) {
            const std::size_t previous = visits_[visit].previous;
            spots_[visit / 4].bound_for[visit % 2] = spots_[previous / 4].bound_for[visit % 2] = link_->to;
            if (previous % 4 != visit % 4 || visits_[previous].previous == nowhere)
                corners.push_back(point_of(previous));
        }
        std::ranges::reverse(corners);
        return corners;
    }

    using Waiting = std::pair<int, std::size_t>;

    const Chart& chart_;
    std::span<const GridBox> boxes_;
    int columns_;
    std::vector<Spot> spots_;

    // Of the search for one link.
    const ChartLink* link_ = nullptr;
    std::vector<bool> open_to_;
    std::vector<Visit> visits_;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
};

/// Round a box's top right corner.
std::vector<GridPoint> loop_on(const GridBox& box) {
    const int x = box.high.x;
    const int y = box.low.y;
    return {{x, y + 1}, {x + 2, y + 1}, {x + 2, y - 2}, {x - 2, y - 2}, {x - 2, y}};
}

GridPoint nearest_in(const GridBox& box, GridPoint point) {
    return {std::clamp(point.x, box.low.x, box.high.x), std::clamp(point.y, box.low.y, box.high.y)};
}

}  // namespace

std::vector<std::vector<GridPoint>> route_links(const Chart& chart, std::span<const GridBox> boxes,
                                                std::span<const int> label_widths) {
    constexpr double most_work = 1e7;
    std::optional<Router> router;
    if (static_cast<double>(chart.links.size() + 1) * boxes[0].width() * boxes[0].height() < most_work)
        router.emplace(chart, boxes, label_widths);

    // Short links go first, and get the straight lines.
    std::vector<std::size_t> order(chart.links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const GridBox& to = boxes[chart.links[index].to];
        return steps_to(nearest_in(boxes[chart.links[index].from], middle_of(to)), to);
    });

    std::vector<std::vector<GridPoint>> routes(order.size());
    for (const std::size_t index : order) {
        const ChartLink& link = chart.links[index];
        const GridBox& from = boxes[link.from];
        const GridBox& to = boxes[link.to];
        std::vector<GridPoint>& route = routes[index];
        if (link.from == link.to) route = loop_on(from);
        if (route.empty() && router) route = router->route(link);
        if (route.empty()) route = {nearest_in(from, middle_of(to)), nearest_in(to, middle_of(from))};
    }
    return routes;
}

}  // namespace lope::sandbox
