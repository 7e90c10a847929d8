#include <lope/motion/conditions/basic.hpp>

#include "motion/definition.hpp"

namespace lope {
namespace {

/// Works out, once, all that a tick would otherwise have to look for.
class TickPlanner {
public:
    explicit TickPlanner(MotionDefinition& graph) : graph_(graph) {}

    void run() {
        for (const Graph::Connection& connection : graph_.connections) {
            graph_.first_steps.push_back(
                add_steps(connection.condition, Graph::Step::pass, Graph::Step::fail));
        }
        for (Index state = 0; state < graph_.nodes[Graph::root].end; ++state) {
            if (!graph_.is_sub_graph(state)) add_lists(state);
        }
        const std::span<const ParameterDeclaration> declarations = graph_.parameters.declarations();
        for (std::size_t i = 0; i < declarations.size(); ++i) {
            if (declarations[i].type == ParameterType::trigger && declarations[i].lifetime >= 0) {
                graph_.expiring_triggers.push_back(offset_of(graph_.parameters.at(i)));
            }
        }
        for (const Graph::Button& button : graph_.buttons) {
            if (button.parameter.type != ParameterType::toggle) continue;
            graph_.switch_buttons.push_back({offset_of(button.parameter), button.bit});
        }
    }

private:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    std::uint32_t offset_of(Parameter parameter) const { return graph_.parameters_offset + parameter.offset; }

    /// Returns the first step of a condition that goes on to `held` or `failed`.
    std::uint32_t add_steps(std::uint32_t index, std::uint32_t held, std::uint32_t failed) {
        const Graph::Condition& condition = graph_.conditions[index];
        if (condition.test.type) {
            graph_.steps.push_back(make_step(condition.test, held, failed));
            return static_cast<std::uint32_t>(graph_.steps.size() - 1);
        }
        std::vector<std::uint32_t> members;
        for (std::uint32_t i = index + 1; i < condition.end; i = graph_.conditions[i].end)
            members.push_back(i);
        std::uint32_t next = condition.any ? failed : held;
        for (std::size_t i = members.size(); i-- > 0;) {
            next = condition.any ? add_steps(members[i], held, next) : add_steps(members[i], next, failed);
        }
        return next;
    }

    Graph::Step make_step(const Graph::Part<MotionConditionType>& test, std::uint32_t held,
                          std::uint32_t failed) const {
        // By address, since a game's type may inherit this one's name and table, and test something else.
        // `motion_library` lists this very constant, in a shared library too. A copy takes the longer way.
        if (test.type == &motion_condition_type<ParameterCondition>) {
            const auto& comparison = *static_cast<const ParameterCondition*>(test.settings.data());
            const Parameter flag = comparison.parameter.handle;
            const bool is_flag = flag.type == ParameterType::toggle || flag.type == ParameterType::trigger;
            if (is_flag && !comparison.other.handle) {
                const auto after = [&](int on) {
                    return compare(on, comparison.is, comparison.value) ? held : failed;
                };
                return {nullptr, nullptr, offset_of(flag), after(1), after(0)};
            }
        }
        return {test.type->holds, test.settings.data(), test.memory, held, failed};
    }

    std::uint16_t guard_of(std::uint32_t connection) const {
        const std::uint32_t first = graph_.first_steps[connection];
        if (first >= Graph::Step::pass) return 0;
        const Graph::Step& step = graph_.steps[first];
        const bool guards =
            step.holds == nullptr && step.if_false == Graph::Step::fail && step.memory <= 0xFFFF;
        return guards ? static_cast<std::uint16_t>(step.memory) : 0;
    }

    void add_lists(Index state) {
        graph_.nodes[state].exits.begin = static_cast<std::uint32_t>(graph_.exits.size());
        std::vector<Index> updates;
        for (const Index index : graph_.lineage(state)) {
            const Graph::Node& owner = graph_.nodes[index];
            for (std::uint32_t i = owner.connections.begin; i < owner.connections.end; ++i) {
                const Graph::Connection& connection = graph_.connections[i];
                if (!connection.muted && !graph_.rests(connection, state))
                    graph_.exits.push_back({static_cast<Index>(i), guard_of(i)});
            }
            for (std::uint32_t i = owner.behaviours.begin; i < owner.behaviours.end; ++i) {
                if (graph_.behaviours[i].type->update) updates.push_back(static_cast<Index>(i));
            }
        }
        graph_.nodes[state].exits.end = static_cast<std::uint32_t>(graph_.exits.size());
        graph_.nodes[state].updates = graph_.add_list(updates);
    }

    MotionDefinition& graph_;
};

}  // namespace

MotionDefinition::Range MotionDefinition::add_list(const std::vector<Index>& list) {
    const auto begin = static_cast<std::uint32_t>(lists.size());
    lists.insert(lists.end(), list.begin(), list.end());
    return {begin, static_cast<std::uint32_t>(lists.size())};
}

void plan_ticks(MotionDefinition& graph) {
    TickPlanner(graph).run();
}

}  // namespace lope
