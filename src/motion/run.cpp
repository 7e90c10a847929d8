#include "motion/definition.hpp"

#include <array>
#include <bitset>
#include <cassert>

namespace lope {
namespace {

/// Finds the next link of a chain. It changes nothing until `take` is called, so a sub-graph's entries see
/// the triggers that the connection into it saw.
class LinkSearch {
public:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    struct Link {
        Index connection = Graph::none;
        Index state = Graph::none;
    };

    LinkSearch(const Graph& graph, State state, MotionTick& tick)
        : graph_(graph), state_(state), tick_(tick) {}

    /// The first valid connection out of a state or the sub-graphs around it, outermost first.
    Link leave(Index state) {
        for (const Index owner : graph_.lineage(state)) {
            const Graph::Range range = graph_.nodes[owner].connections;
            for (std::uint32_t i = range.begin; i < range.end; ++i) {
                if (graph_.rests(owner, graph_.connections[i], state)) continue;
                const Index reached = follow(graph_.connections[i]);
                if (reached != Graph::none) return {static_cast<Index>(i), reached};
            }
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
                reached = follow(graph_.connections[i]);
            }
            if (reached == Graph::none) reached = enter(node.default_state);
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

    Index follow(const Graph::Connection& connection) {
        const std::size_t mark = used_count_;
        const Index reached = holds(connection.condition) ? enter(connection.to) : Graph::none;
        if (reached == Graph::none) used_count_ = mark;
        return reached;
    }

    bool holds(std::uint32_t index) {
        const Graph::Condition& condition = graph_.conditions[index];
        if (const MotionConditionType* type = condition.test.type) {
            if (!ask(type->holds, condition.test)) return false;
            if (type->taken) used_[used_count_++] = index;
            return true;
        }
        const std::size_t mark = used_count_;
        for (std::uint32_t member = index + 1; member < condition.end;
             member = graph_.conditions[member].end) {
            if (holds(member) != condition.any) continue;
            if (!condition.any) used_count_ = mark;
            return condition.any;
        }
        return !condition.any;
    }

    const Graph& graph_;
    State state_;
    MotionTick& tick_;
    /// Asking each node once keeps the search linear, however many entries lead to one that refuses.
    std::bitset<Graph::max_nodes> refused_;
    /// The conditions that have held on the way: those of one connection, and of an entry at each depth.
    std::array<std::uint32_t, (Graph::max_depth + 1) * Graph::max_conditions> used_;
    std::size_t used_count_ = 0;
};

}  // namespace

/// One character's pass through its graph, for half of a tick.
class MotionRun {
public:
    MotionRun(const MotionDefinition& graph, State state, const MotionContext& context,
              ControllerInput& input)
        : graph_(graph),
          state_(state),
          cursor_(state_at<MotionCursor>(state, 0)),
          tick_(context, context.data.empty() ? std::span(graph.data) : context.data, graph.parameters,
                state.subspan(graph.parameters_offset), input) {
        assert(tick_.data_.size() == graph.data.size());
        see_current_state();
    }

    void decide() {
        read_command();
        const Index next = search();
        see_current_state();
        if (next != Graph::none) change_to(next);
        if (cursor_.current == Graph::none) return;

        for (const Index node : graph_.lineage(cursor_.current)) {
            for (const auto& behaviour : behaviours(node)) act(&MotionBehaviourType::update, behaviour);
        }
        act(&MotionStateType::steer, graph_.nodes[cursor_.current].state);
        cursor_.elapsed = tick_.elapsed_;
        cursor_.completed = tick_.completed_;
    }

    void update() {
        if (cursor_.current != Graph::none)
            act(&MotionStateType::update, graph_.nodes[cursor_.current].state);
        cursor_.elapsed += tick_.dt();
        cursor_.completed = tick_.completed_;
        graph_.parameters.end_tick(tick_.parameters(), tick_.dt());
    }

private:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    void see_current_state() {
        tick_.elapsed_ = cursor_.elapsed;
        tick_.completed_ = cursor_.completed;
    }

    void see_new_state() {
        tick_.elapsed_ = 0;
        tick_.completed_ = false;
    }

    void read_command() {
        const Command& command = tick_.command();
        const Vector2f look = get_look(command);
        tick_.input().look_yaw += look.x();
        tick_.input().look_pitch += look.y();
        for (const Graph::Button& button : graph_.buttons) {
            const bool pressed = (command.pressed & button.bit) != 0;
            if (button.parameter.type == ParameterType::toggle) {
                set_bool(tick_.parameters(), button.parameter, pressed || (command.held & button.bit) != 0);
            } else if (pressed) {
                set_bool(tick_.parameters(), button.parameter, true);
            }
        }
    }

    /// The state to enter in this tick, or none.
    Index search() {
        if (cursor_.current != Graph::none) return follow_chain(cursor_.current);
        see_new_state();
        LinkSearch first(graph_, state_, tick_);
        const Index start = first.enter(Graph::root);
        if (start == Graph::none) return Graph::none;
        first.take();
        const Index end = follow_chain(start);
        return end == Graph::none ? start : end;
    }

    /// Where the chain of valid connections from a state ends, or none if the character stays as it is.
    Index follow_chain(Index state) {
        // No connection is taken twice, so these never fill.
        std::array<Index, Graph::max_connections> taken;
        std::array<Index, Graph::max_connections> sources;
        for (std::size_t length = 0;; ++length) {
            LinkSearch search(graph_, state_, tick_);
            const LinkSearch::Link link = search.leave(state);
            if (link.state == Graph::none) return length > 0 ? state : Graph::none;

            std::size_t repeat = 0;
            while (repeat < length && taken[repeat] != link.connection) ++repeat;
            if (repeat < length) {
                for (; repeat < length; ++repeat) tick_.raise({events::motion_cycle, 0, 0, sources[repeat]});
                return state == cursor_.current ? Graph::none : state;
            }

            search.take();
            taken[length] = link.connection;
            sources[length] = state;
            state = link.state;
            see_new_state();
        }
    }

    /// A state that follows itself is left and entered again; the sub-graphs that both are in are not.
    void change_to(Index next) {
        const Index last = cursor_.current;
        if (last != Graph::none) {
            const std::span<const Index> lineage = graph_.lineage(last);
            for (auto node = lineage.rbegin(); *node == last || !graph_.contains(*node, next); ++node) {
                exit(*node);
            }
        }
        cursor_.current = next;
        see_new_state();
        tick_.raise({.type = events::motion_state, .subject = next});
        for (const Index node : graph_.lineage(next)) {
            if (node == next || !graph_.contains(node, last)) enter(node);
        }
    }

    void enter(Index node) {
        act(&MotionStateType::enter, graph_.nodes[node].state);
        for (const auto& behaviour : behaviours(node)) act(&MotionBehaviourType::enter, behaviour);
    }

    void exit(Index node) {
        const auto list = behaviours(node);
        for (std::size_t i = list.size(); i > 0; --i) act(&MotionBehaviourType::exit, list[i - 1]);
        act(&MotionStateType::exit, graph_.nodes[node].state);
    }

    std::span<const Graph::Part<MotionBehaviourType>> behaviours(Index node) const {
        const Graph::Range range = graph_.nodes[node].behaviours;
        return std::span(graph_.behaviours).subspan(range.begin, range.end - range.begin);
    }

    template <typename Kind>
    void act(MotionType::Action Kind::*hook, const Graph::Part<Kind>& part) {
        if (!part.type || !(part.type->*hook)) return;
        (part.type->*hook)(part.settings.data(), state_.data() + part.memory, tick_);
    }

    const Graph& graph_;
    State state_;
    MotionCursor& cursor_;
    MotionTick tick_;
};

void MotionGraph::decide(State state, const MotionContext& context, ControllerInput& input) const {
    MotionRun(*definition_, state, context, input).decide();
}

void MotionGraph::update(State state, const MotionContext& context, ControllerInput& input) const {
    MotionRun(*definition_, state, context, input).update();
}

}  // namespace lope
