#pragma once

#include "core/parameter_flag.hpp"
#include "motion/definition.hpp"
#include "motion/search_log.hpp"

#include <array>
#include <bitset>
#include <optional>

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
        const Steps steps = all_steps();
        for (const auto [connection, guard] : log_.exits(graph_, state)) {
            if (guard != 0 && !flag_at(steps.state + guard).value) continue;
            if (log_.skips(connection, state) || !passes(steps, connection)) continue;
            const Index reached = follow(connection);
            if (reached != Graph::none) return {connection, reached};
        }
        return {};
    }

    /// The state that entering a node leads to, or none if it refuses.
    Index enter(Index index) {
        if (refused_ && (*refused_)[index]) return Graph::none;
        const Graph::Node& node = graph_.nodes[index];
        Index reached = Graph::none;
        if (const MotionStateType* type = node.state.type) {
            if (!type->can_enter || ask(type->can_enter, node.state)) reached = index;
        } else {
            for (std::uint32_t i = node.entries.begin; i < node.entries.end && reached == Graph::none; ++i) {
                if (graph_.connections[i].muted) {
                    log_.muted(i);
                } else if (passes(all_steps(), i)) {
                    reached = follow(i);
                }
            }
            if (reached == Graph::none) {
                const std::size_t line = log_.open_default(index);
                reached = enter(node.default_state);
                log_.close(line, node.default_state, reached);
            }
        }
        if (reached != Graph::none) return reached;
        if (!refused_) refused_.emplace();
        (*refused_)[index] = true;
        return Graph::none;
    }

    /// Tells the conditions that led to the link that it is taken. All are found before any is told, since
    /// that consumes triggers.
    void take() {
        for (const Index connection : std::span(path_).first(path_length_)) {
            find_used(graph_.connections[connection].condition, true);
        }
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

    /// Held by value, so that no hook's call makes the compiler fetch them again.
    struct Steps {
        const std::uint32_t* first;
        const Graph::Step* list;
        const std::byte* state;
    };

    static const ParameterFlag& flag_at(const std::byte* memory) {
        return state_at<ParameterFlag>(ConstState(memory, sizeof(ParameterFlag)), 0);
    }

    Steps all_steps() const { return {graph_.first_steps.data(), graph_.steps.data(), state_.data()}; }

    bool passes(const Steps& steps, std::uint32_t connection) {
        std::uint32_t next = steps.first[connection];
        while (next < Graph::Step::pass) {
            const Graph::Step& step = steps.list[next];
            const std::byte* memory = steps.state + step.memory;
            const bool held = step.holds ? step.holds(step.settings, memory, tick_) : flag_at(memory).is_on();
            // A branch, since a CPU runs on past one that it has guessed.
            if (held) [[unlikely]] {
                next = step.if_true;
            } else {
                next = step.if_false;
            }
        }
        if (next == Graph::Step::fail) log_.failed(connection);
        return next == Graph::Step::pass;
    }

    /// For a connection that passes.
    Index follow(std::uint32_t connection) {
        const Index to = graph_.connections[connection].to;
        const std::size_t line = log_.open(connection);
        path_[path_length_++] = static_cast<Index>(connection);
        const Index reached = enter(to);
        if (reached == Graph::none) --path_length_;
        log_.close(line, to, reached);
        return reached;
    }

    /// Whether a condition holds. It lists the tests that make it so, and asks only those of an `any` again.
    bool find_used(std::uint32_t index, bool is_known_to_hold) {
        const Graph::Condition& condition = graph_.conditions[index];
        if (const MotionConditionType* type = condition.test.type) {
            if (!is_known_to_hold && !ask(type->holds, condition.test)) return false;
            if (type->taken) used_[used_count_++] = index;
            return true;
        }
        const std::size_t mark = used_count_;
        for (std::uint32_t member = index + 1; member < condition.end;
             member = graph_.conditions[member].end) {
            if (find_used(member, is_known_to_hold && !condition.any) != condition.any) continue;
            if (!condition.any) used_count_ = mark;
            return condition.any;
        }
        return !condition.any;
    }

    const Graph& graph_;
    State state_;
    MotionTick& tick_;
    Log& log_;
    /// Asking each node once keeps the search linear, however many entries lead to one that refuses.
    std::optional<std::bitset<Graph::max_nodes>> refused_;
    /// One connection, and an entry at each depth.
    std::array<Index, Graph::max_depth + 1> path_;
    std::size_t path_length_ = 0;
    std::array<std::uint32_t, (Graph::max_depth + 1) * Graph::max_conditions> used_;
    std::size_t used_count_ = 0;
};

}  // namespace lope
