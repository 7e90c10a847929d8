// Sugiyama's layers, for one group at a time, from the innermost out.
#include "diagram/layout.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace lope::sandbox {
namespace {

// In grid steps. Each leaves lanes for the links.
constexpr int least_between_layers = 5;
constexpr int least_within_layer = 3;
constexpr int most_spread = 8;
constexpr int group_padding = 3;

using Nodes = std::vector<std::size_t>;

/// For each node, those of its siblings that it, or anything in it, has a link to or from.
struct Neighbours {
    std::vector<Nodes> after;
    std::vector<Nodes> before;
    std::vector<Nodes> either;
};

Neighbours find_neighbours(const Chart& chart) {
    const std::vector<Nodes> none(chart.nodes.size());
    Neighbours found{none, none, none};
    for (const ChartLink& link : chart.links) {
        std::size_t from = link.from;
        std::size_t to = link.to;
        while (chart.nodes[from].parent != chart.nodes[to].parent) {
            std::size_t& deeper = chart.nodes[from].parent > chart.nodes[to].parent ? from : to;
            deeper = chart.nodes[deeper].parent;
        }
        if (from == to || std::ranges::count(found.after[from], to) > 0) continue;
        found.after[from].push_back(to);
        found.before[to].push_back(from);
        found.either[from].push_back(to);
        found.either[to].push_back(from);
    }
    return found;
}

/// An order in which few links point backwards: where a group starts, and then, of those that it
/// leads to, by Eades's greedy rule.
Nodes flow_order(const Chart& chart, const Neighbours& neighbours, Nodes left) {
    std::vector<bool> placed(chart.nodes.size());
    const auto count_left = [&](const Nodes& nodes) {
        return std::ranges::count_if(nodes, [&](std::size_t node) { return !placed[node]; });
    };
    const auto claim = [&](std::size_t node) {
        const ChartNode& each = chart.nodes[node];
        const std::ptrdiff_t in = count_left(neighbours.before[node]);
        const bool is_reached = in < std::ssize(neighbours.before[node]);
        return std::tuple(each.kind >= ChartNode::Kind::any, each.is_default, in == 0, is_reached,
                          count_left(neighbours.after[node]) - in, each.kind == ChartNode::Kind::state);
    };
    Nodes order;
    while (!left.empty()) {
        const auto next = std::ranges::max_element(left, {}, claim);
        placed[*next] = true;
        order.push_back(*next);
        left.erase(next);
    }
    return order;
}

/// How one group is laid out.
struct Arrangement {
    bool downwards = false;
    /// Each node goes after the first of its neighbours, and not the last: fewer layers, with links inside
    /// them.
    bool shallow = false;
};

std::vector<Nodes> split_into_layers(const Nodes& order, const Neighbours& neighbours, bool shallow) {
    std::vector<Nodes> layers;
    // One more than its layer, and zero until it has one.
    Nodes rank(neighbours.either.size());
    for (const std::size_t node : order) {
        std::size_t layer = 0;
        for (const std::size_t other : neighbours.either[node]) {
            if (rank[other] == 0) continue;
            layer = shallow && layer > 0 ? std::min(layer, rank[other]) : std::max(layer, rank[other]);
        }
        rank[node] = layer + 1;
        if (layer == layers.size()) layers.emplace_back();
        layers[layer].push_back(node);
    }
    return layers;
}

class Placer {
public:
    Placer(const Chart& chart, std::span<const int> label_widths)
        : chart_(chart),
          label_widths_(label_widths),
          neighbours_(find_neighbours(chart)),
          orders_(chart.nodes.size()),
          sizes_(chart.nodes.size()),
          corners_(chart.nodes.size()) {
        for (std::size_t node = 1; node < orders_.size(); ++node)
            orders_[chart.nodes[node].parent].push_back(node);
        for (Nodes& order : orders_) order = flow_order(chart, neighbours_, order);
    }

    /// Returns the size of the whole. `arrangements` has one for each node.
    GridPoint arrange(std::span<const Arrangement> arrangements, int spread) {
        between_layers_ = least_between_layers + spread;
        within_layer_ = least_within_layer + 2 * spread / 3;
        for (std::size_t node = orders_.size(); node-- > 0;) {
            sizes_[node] = {label_widths_[node] + 3, chart_row};
            if (!orders_[node].empty()) arrange_group(node, arrangements[node]);
        }
        return sizes_[0];
    }

    std::vector<GridBox> boxes() const {
        std::vector<GridBox> boxes(sizes_.size());
        for (std::size_t node = 0; node < boxes.size(); ++node) {
            const GridPoint base = boxes[chart_.nodes[node].parent].low;
            const GridPoint low{base.x + corners_[node].x, base.y + corners_[node].y};
            boxes[node] = {low, {low.x + sizes_[node].x, low.y + sizes_[node].y}};
        }
        return boxes;
    }

private:
    void arrange_group(std::size_t group, Arrangement arrangement) {
        along_ = arrangement.downwards ? &GridPoint::y : &GridPoint::x;
        across_ = arrangement.downwards ? &GridPoint::x : &GridPoint::y;
        std::vector<Nodes> layers = split_into_layers(orders_[group], neighbours_, arrangement.shallow);

        GridPoint extent;
        extent.*along_ = -between_layers_;
        for (const Nodes& layer : layers) {
            int depth = 0;
            int breadth = -within_layer_;
            for (const std::size_t node : layer) depth = std::max(depth, sizes_[node].*along_);
            for (const std::size_t node : layer) {
                corners_[node].*along_ =
                    extent.*along_ + between_layers_ + (depth - sizes_[node].*along_) / 2;
                corners_[node].*across_ = breadth + within_layer_;
                breadth += within_layer_ + sizes_[node].*across_;
            }
            extent.*along_ += between_layers_ + depth;
            extent.*across_ = std::max(extent.*across_, breadth);
        }
        constexpr int sweeps = 4;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (Nodes& layer : layers) settle(layer, extent.*across_);
            std::ranges::reverse(layers);
        }

        const int top = group == 0 ? group_padding : chart_row + 1;
        for (const std::size_t node : orders_[group])
            corners_[node] = {corners_[node].x + group_padding, corners_[node].y + top};
        sizes_[group] = {std::max(sizes_[group].x, extent.x + 2 * group_padding),
                         extent.y + top + group_padding};
    }

    /// Twice the place across the layers of the middle of its neighbours, or of itself if it has none.
    int wished_middle(std::size_t node) const {
        const auto middle = [&](std::size_t each) {
            return 2 * (corners_[each].*across_) + sizes_[each].*across_;
        };
        const Nodes& others = neighbours_.either[node];
        int sum = 0;
        for (const std::size_t other : others) sum += middle(other);
        return others.empty() ? middle(node) : sum / static_cast<int>(others.size());
    }

    /// Sorts a layer by its wishes, and comes as near to them as `breadth` allows: half way between the
    /// places that each node would be pushed to from one side and from the other.
    void settle(Nodes& layer, int breadth) {
        std::vector<std::pair<int, std::size_t>> wishes;
        for (const std::size_t node : layer) wishes.emplace_back(wished_middle(node), node);
        std::ranges::sort(wishes);
        // With the room that those before it take left out, the places need only rise.
        std::vector<int> taken{0};
        std::vector<int> pushed_up;
        for (const auto& [middle, node] : wishes) {
            pushed_up.push_back((middle - sizes_[node].*across_) / 2 - taken.back());
            taken.push_back(taken.back() + sizes_[node].*across_ + within_layer_);
        }
        std::vector<int> pushed_down = pushed_up;
        std::partial_sum(pushed_up.begin(), pushed_up.end(), pushed_up.begin(), std::ranges::max);
        std::partial_sum(pushed_down.rbegin(), pushed_down.rend(), pushed_down.rbegin(), std::ranges::min);
        const int slack = breadth + within_layer_ - taken.back();
        for (std::size_t place = 0; place < wishes.size(); ++place) {
            layer[place] = wishes[place].second;
            corners_[layer[place]].*across_ =
                taken[place] + std::clamp((pushed_up[place] + pushed_down[place]) / 2, 0, slack);
        }
    }

    const Chart& chart_;
    std::span<const int> label_widths_;
    Neighbours neighbours_;
    /// Each node's children.
    std::vector<Nodes> orders_;
    std::vector<GridPoint> sizes_;
    /// From the corner of the node's group.
    std::vector<GridPoint> corners_;
    int between_layers_ = 0;
    int within_layer_ = 0;
    int GridPoint::*along_ = &GridPoint::x;
    int GridPoint::*across_ = &GridPoint::y;
};

constexpr std::array<Arrangement, 4> all_arrangements{
    {{false, false}, {true, false}, {false, true}, {true, true}}};

/// How many views wide and high it is.
std::pair<float, float> views_filled(GridPoint size, GridPoint view) {
    return {static_cast<float>(size.x) / static_cast<float>(view.x),
            static_cast<float>(size.y) / static_cast<float>(view.y)};
}

/// Mostly how far it must shrink to fit. Shallow layers are harder to read, and have to earn their place.
float room_for(Placer& placer, std::span<const Arrangement> arrangements, GridPoint view) {
    const auto [width, height] = views_filled(placer.arrange(arrangements, 0), view);
    const float room = std::max(std::max(width, height) + 0.03F * std::min(width, height), 0.7F);
    return room + 0.005F * static_cast<float>(std::ranges::count(arrangements, true, &Arrangement::shallow));
}

/// Tries each inner group in each way, and keeps what helps.
std::vector<Arrangement> arrange_within(const Chart& chart, Placer& placer, Arrangement root,
                                        GridPoint view) {
    std::vector<Arrangement> best(chart.nodes.size(), {root.downwards});
    best[0] = root;
    float least = room_for(placer, best, view);
    for (std::size_t turn = 0; turn < 2 * best.size(); ++turn) {
        const std::size_t node = turn % best.size();
        if (node == 0 || chart.nodes[node].kind != ChartNode::Kind::group) continue;
        for (const Arrangement other : all_arrangements) {
            std::vector<Arrangement> trial = best;
            trial[node] = other;
            if (const float room = room_for(placer, trial, view); room < least) {
                least = room;
                best = std::move(trial);
            }
        }
    }
    return best;
}

}  // namespace

std::vector<GridBox> place_nodes(const Chart& chart, std::span<const int> label_widths, GridPoint view) {
    Placer placer(chart, label_widths);
    std::vector<Arrangement> best;
    for (const Arrangement root : all_arrangements) {
        std::vector<Arrangement> trial = arrange_within(chart, placer, root, view);
        if (best.empty() || room_for(placer, trial, view) < room_for(placer, best, view))
            best = std::move(trial);
    }
    int spread = 0;
    for (; spread < most_spread; ++spread) {
        const auto [width, height] = views_filled(placer.arrange(best, spread + 1), view);
        if (std::max(width, height) > 1) break;
    }
    placer.arrange(best, spread);
    return placer.boxes();
}

}  // namespace lope::sandbox
