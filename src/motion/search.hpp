#pragma once

#include "motion/definition.hpp"
#include "motion/search_log.hpp"

#include <array>
#include <bitset>

namespace lope {

/// Finds the next link of a chain. It changes nothing until `take` is called, so a sub-graph's entries see
/// the triggers that the connection into it saw. `Log` is told what is tested; `NoLog` compiles to nothing.
template <typename Log>
class LinkSearch {
public:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    struct Link {
        Index connection = Graph::none;
        Index state = Graph::none;
    };

    LinkSearch(const Graph& graph, State state, MotionTick& tick, Log& log)
        : graph_(graph), state_(state), tick_(tick), log_(log) {}

    /// The first valid connection out of a state or the sub-graphs around it, outermost first.
    Link leave(Index state) {
        for (const Index connection : log_.exits(graph_, state)) {
            if (log_.skips(connection, state)) continue;
            const Index reached = follow(connection);
            if (reached != Graph::none) return {connection, reached};
        }
        return {};
    }

    /// The state that entering a node leads to, or none if it refuses.
    Index enter(Index index) {
        if (refused_[index]) return Graph::none;
        const Graph::Node& node = graph_.nodes[index];
        Index reached = Graph::none;
        if (const MotionStateType* type = node.state.type) {
            if (!type->can_enter || ask(type->can_enter, node.state)) reached = index;
        } else {
            for (std::uint32_t i = node.entries.begin; i < node.entries.end && reached == Graph::none; ++i) {
                if (!graph_.connections[i].muted) {
                    reached = follow(i);
                } else {
                    log_.muted(i);
                }
            }
            if (reached == Graph::none) {
                const std::size_t line = log_.open_default(index);
                reached = enter(node.default_state);
                log_.close(line, node.default_state, reached);
            }
        }
        refused_[index] = reached == Graph::none;
        return reached;
    }

    /// Tells the conditions that led to the link that it is taken.
    void take() {
        for (const std::uint32_t index : std::span(used_).first(used_count_)) {
            const auto& test = graph_.conditions[index].test;
            test.type->taken(test.settings.data(), state_.data() + test.memory, tick_);
        }
    }

private:
    template <typename Part>
    bool ask(MotionType::Test hook, const Part& part) const {
        return hook(part.settings.data(), state_.data() + part.memory, tick_);
    }

    Index follow(std::uint32_t index) {
        const Graph::Connection& connection = graph_.connections[index];
        const std::size_t mark = used_count_;
        if (!all_hold(connection.condition)) {
            used_count_ = mark;
            log_.failed(index);
            return Graph::none;
        }
        const std::size_t line = log_.open(index);
        const Index reached = enter(connection.to);
        log_.close(line, connection.to, reached);
        if (reached == Graph::none) used_count_ = mark;
        return reached;
    }

    bool all_hold(std::uint32_t group) {
        const std::uint32_t end = graph_.conditions[group].end;
        for (std::uint32_t member = group + 1; member < end; member = graph_.conditions[member].end) {
            if (!holds(member)) return false;
        }
        return true;
    }

    bool holds(std::uint32_t index) {
        const Graph::Condition& condition = graph_.conditions[index];
        const MotionConditionType* type = condition.test.type;
        if (!type) return group_holds(index);
        if (!ask(type->holds, condition.test)) return false;
        if (type->taken) used_[used_count_++] = index;
        return true;
    }

    bool group_holds(std::uint32_t index) {
        const Graph::Condition& group = graph_.conditions[index];
        const std::size_t mark = used_count_;
        for (std::uint32_t member = index + 1; member < group.end; member = graph_.conditions[member].end) {
            if (holds(member) != group.any) continue;
            if (!group.any) used_count_ = mark;
            return group.any;
        }
        return !group.any;
    }

    const Graph& graph_;
    State state_;
    MotionTick& tick_;
    Log& log_;
    /// Asking each node once keeps the search linear, however many entries lead to one that refuses.
    std::bitset<Graph::max_nodes> refused_;
    /// The conditions that have held on the way: those of one connection, and of an entry at each depth.
    std::array<std::uint32_t, (Graph::max_depth + 1) * Graph::max_conditions> used_;
    std::size_t used_count_ = 0;
};

}  // namespace lope
