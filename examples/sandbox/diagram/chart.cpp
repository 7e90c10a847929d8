#include "diagram/chart.hpp"

#include <algorithm>
#include <map>

namespace lope::sandbox {
namespace {

std::string path_in(const std::string& group, const std::string& name) {
    return group.empty() ? name : group + '/' + name;
}

class GraphCharter {
public:
    explicit GraphCharter(const MotionNode& root) {
        chart_.nodes.push_back({ChartNode::Kind::group});
        add_children(root, 0);
        for (const auto& [source, node] : sources_) add_links(*source, node);
    }

    Chart take() { return std::move(chart_); }

private:
    std::size_t add_node(ChartNode::Kind kind, const std::string& label, const std::string& name,
                         std::size_t parent) {
        chart_.nodes.push_back({kind, label, path_in(chart_.nodes[parent].path, name), parent});
        return chart_.nodes.size() - 1;
    }

    void add_children(const MotionNode& source, std::size_t node) {
        sources_.emplace_back(&source, node);
        for (const MotionNode& child : source.states) {
            const auto kind = child.states.empty() ? ChartNode::Kind::state : ChartNode::Kind::group;
            add_children(child, add_node(kind, child.name, child.name, node));
        }
    }

    /// Looks in the group `scope`, and then in each around it.
    std::optional<std::size_t> resolve(const std::string& name, std::size_t scope) const {
        const std::optional<std::size_t> found = chart_.find(path_in(chart_.nodes[scope].path, name));
        return found || scope == 0 ? found : resolve(name, chart_.nodes[scope].parent);
    }

    void add_list(const std::vector<MotionConnection>& list, ChartLink::Kind kind, std::size_t from) {
        for (std::uint32_t index = 0; index < list.size(); ++index) {
            const MotionConnection& connection = list[index];
            if (const std::optional<std::size_t> to = resolve(connection.to, chart_.nodes[from].parent)) {
                chart_.links.push_back(
                    {kind, from, *to, chart_.nodes[from].path, connection.to, index, connection.muted});
            }
        }
    }

    void add_links(const MotionNode& source, std::size_t node) {
        const bool needs_any = node == 0 && !source.connections.empty();
        add_list(source.connections, ChartLink::Kind::connection,
                 needs_any ? add_node(ChartNode::Kind::any, "any state", "(any state)", 0) : node);
        if (source.states.empty()) return;

        const std::optional<std::size_t> start = resolve(source.default_state, node);
        if (start && chart_.nodes[*start].parent == node) chart_.nodes[*start].is_default = true;
        if (!start || (source.entries.empty() && chart_.nodes[*start].parent == node)) return;
        const std::size_t entry = add_node(ChartNode::Kind::entry, "in", "(entry)", node);
        add_list(source.entries, ChartLink::Kind::entry, entry);
        chart_.links.push_back({ChartLink::Kind::fallback, entry, *start,
                                path_in(chart_.nodes[node].path, "(default)"), source.default_state,
                                static_cast<std::uint32_t>(source.entries.size())});
    }

    Chart chart_;
    std::vector<std::pair<const MotionNode*, std::size_t>> sources_;
};

}  // namespace

std::optional<std::size_t> Chart::find(std::string_view path) const {
    for (std::size_t node = 1; node < nodes.size(); ++node) {
        if (nodes[node].path == path) return node;
    }
    return std::nullopt;
}

bool Chart::holds(std::size_t outer, std::size_t inner) const {
    return inner > outer && (nodes[inner].parent == outer || holds(outer, nodes[inner].parent));
}

bool Chart::has_shape_of(const Chart& other) const {
    return nodes == other.nodes &&
           std::ranges::equal(links, other.links, [](const ChartLink& one, const ChartLink& another) {
               return one.from == another.from && one.to == another.to;
           });
}

Chart make_chart(const MotionGraphDescription& graph) {
    return GraphCharter(graph.root).take();
}

Chart make_chart(const AnimationLayer& layer) {
    Chart chart{layer.name, {{ChartNode::Kind::group}}};
    for (const AnimationState& state : layer.states) {
        const bool is_initial = layer.initial.empty() ? chart.nodes.size() == 1 : state.name == layer.initial;
        chart.nodes.push_back({ChartNode::Kind::state, state.name, state.name, 0, is_initial});
    }
    std::map<std::string, std::uint32_t> counts;
    for (const Transition& transition : layer.transitions) {
        if (transition.from == any_state && !chart.find(any_state))
            chart.nodes.push_back({ChartNode::Kind::any, "any state", any_state});
        const std::uint32_t index = counts[transition.from]++;
        const std::optional<std::size_t> from = chart.find(transition.from);
        const std::optional<std::size_t> to = chart.find(transition.to);
        if (from && to)
            chart.links.push_back(
                {ChartLink::Kind::connection, *from, *to, transition.from, transition.to, index});
    }
    return chart;
}

}  // namespace lope::sandbox
