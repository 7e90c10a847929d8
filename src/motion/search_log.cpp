#include "motion/search_log.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

std::string within_node(const std::string& path, std::string_view part) {
    return fmt::format("{}{}{}", path, path.empty() ? "" : "/", part);
}

template <typename Part>
std::string explanation(const Part& part, ConstState state, const MotionTick& tick) {
    if (!part.type->explain) return {};
    return part.type->explain(part.settings.data(), state.data() + part.memory, tick);
}

}  // namespace

std::vector<MotionDefinition::Exit> SearchLog::exits(const MotionDefinition& graph, Index state) {
    std::vector<MotionDefinition::Exit> connections;
    for (const Index owner : graph.lineage(state)) {
        const MotionDefinition::Range range = graph.nodes[owner].connections;
        for (std::uint32_t i = range.begin; i < range.end; ++i)
            connections.push_back({static_cast<Index>(i)});
    }
    return connections;
}

bool SearchLog::skips(std::uint32_t connection, Index state) {
    const MotionDefinition::Connection& link = graph_.connections[connection];
    if (link.muted) {
        muted(connection);
    } else if (graph_.rests(link, state)) {
        add(connection, graph_.nodes[link.to].path + " is already active");
    } else {
        return false;
    }
    return true;
}

void SearchLog::muted(std::uint32_t connection) {
    add(connection, "muted");
}

void SearchLog::failed(std::uint32_t connection) {
    std::string reason = fault(graph_.connections[connection].condition);
    add(connection, reason.empty() ? "a condition changed its answer when asked again" : std::move(reason));
}

std::size_t SearchLog::open(std::uint32_t connection) {
    return add(connection, {});
}

std::size_t SearchLog::open_default(Index sub_graph) {
    const MotionDefinition::Node& node = graph_.nodes[sub_graph];
    const std::string_view to = graph_.nodes[node.default_state].path;
    lines_.push_back({within_node(node.path, "(default)"),
                      to.substr(node.path.empty() ? 0 : node.path.size() + 1),
                      node.entries.end - node.entries.begin});
    return lines_.size() - 1;
}

void SearchLog::close(std::size_t line, Index destination, Index reached) {
    if (reached != MotionDefinition::none) return;
    const MotionDefinition::Node& node = graph_.nodes[destination];
    if (graph_.is_sub_graph(destination)) {
        lines_[line].reason = fmt::format("nothing in {} can be entered", node.path);
    } else {
        const std::string why = explanation(node.state, state_, tick_);
        lines_[line].reason = fmt::format("{} refuses entry{}{}", node.path, why.empty() ? "" : ": ", why);
    }
}

void SearchLog::circle(std::span<const Index> circle) {
    std::string reason = "it would go round in a circle: ";
    for (const Index state : circle) reason += graph_.nodes[state].path + " -> ";
    reason += graph_.nodes[circle.front()].path;
    for (Line& line : lines_) {
        if (line.reason.empty()) line.reason = reason;
    }
}

void SearchLog::flush() {
    for (const Line& line : lines_) {
        trace_.add({{}, line.from, line.to, line.index, line.reason.empty(), line.reason});
    }
    lines_.clear();
}

std::size_t SearchLog::add(std::uint32_t connection, std::string reason) {
    const MotionDefinition::Connection& link = graph_.connections[connection];
    const MotionDefinition::Node& owner = graph_.nodes[link.owner];
    const bool is_entry = connection >= owner.entries.begin && connection < owner.entries.end;
    std::string from = is_entry ? within_node(owner.path, "(entry)") : owner.path;
    if (from.empty()) from = "(any state)";
    lines_.push_back({std::move(from), graph_.destination_names[connection],
                      connection - (is_entry ? owner.entries : owner.connections).begin, std::move(reason)});
    return lines_.size() - 1;
}

std::string SearchLog::fault(std::uint32_t index) const {
    const MotionDefinition::Condition& condition = graph_.conditions[index];
    if (const auto& test = condition.test; test.type) {
        if (test.type->holds(test.settings.data(), state_.data() + test.memory, tick_)) return {};
        const std::string why = explanation(test, state_, tick_);
        return why.empty() ? fmt::format("{} does not hold", test.type->name) : why;
    }
    std::string reasons;
    for (std::uint32_t member = index + 1; member < condition.end; member = graph_.conditions[member].end) {
        std::string reason = fault(member);
        if (reason.empty() == condition.any) return reason;
        if (condition.any) reasons += (reasons.empty() ? "" : "; ") + reason;
    }
    return condition.any ? fmt::format("none holds ({})", reasons) : "";
}

}  // namespace lope
