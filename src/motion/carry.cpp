#include "motion/carry.hpp"

#include "core/carry.hpp"
#include "core/field_values.hpp"

#include <algorithm>
#include <utility>

namespace lope {
namespace {

/// A host and a shared library each have their own copy of a built-in type's constant, but one table.
bool is_same_type(const TypeInfo* a, const TypeInfo* b) {
    return a == b || (a != nullptr && b != nullptr && a->name == b->name && &a->settings() == &b->settings());
}

class GraphCarrier {
public:
    GraphCarrier(const GraphSeat& from, const GraphSeat& to)
        : from_(from),
          to_(to),
          twins_(find_twins(to.graph.nodes, from.graph.nodes, [](const Node& a, const Node& b) {
              return is_same_type(a.state.type, b.state.type) && a.path == b.path;
          })) {}

    void carry() {
        const Index current = state_at<MotionCursor>(from_.state, 0).current;
        const std::span<const Index> active =
            current == Graph::none ? std::span<const Index>() : from_.graph.lineage(current);
        std::vector<Index> kept;
        while (kept.size() < active.size() && twins_[active[kept.size()]])
            kept.push_back(twin_of(active[kept.size()]));

        for (std::size_t i = active.size(); i-- > kept.size();) exit(from_, active[i]);
        for (std::size_t i = kept.size(); i-- > 0;) exit_behaviours_that_went(active[i], kept[i]);
        copy_state();
        if (kept.empty()) return;

        auto& cursor = state_at<MotionCursor>(to_.state, 0);
        cursor.current = kept.back();
        for (std::size_t i = 0; i < kept.size(); ++i) enter_behaviours_that_came(active[i], kept[i]);
        if (kept.size() < active.size()) enter_nearest_default(kept, cursor);
    }

private:
    using Graph = MotionDefinition;
    using Index = Graph::Index;
    using Node = Graph::Node;
    using Behaviour = Graph::Part<MotionBehaviourType>;
    using Twins = std::vector<std::optional<std::size_t>>;

    Index twin_of(std::size_t old_node) const { return static_cast<Index>(*twins_[old_node]); }

    template <typename T>
    static std::span<const T> within(const std::vector<T>& list, Graph::Range range) {
        return std::span(list).subspan(range.begin, range.end - range.begin);
    }

    static std::span<const Behaviour> behaviours(const GraphSeat& seat, Index node) {
        return within(seat.graph.behaviours, seat.graph.nodes[node].behaviours);
    }

    static std::vector<std::pair<std::string, ParameterType>> parameters_of(const Record& settings) {
        std::vector<std::pair<std::string, ParameterType>> named;
        const auto visit = [&](const Field& field, const void* value, const std::string& /*place*/) {
            if (field.type != FieldType::parameter) return;
            const auto& parameter = *static_cast<const ParameterName*>(value);
            named.emplace_back(parameter.name, parameter.handle.type);
        };
        for_each_value(*settings.table(), settings.data(), "", visit);
        return named;
    }

    /// A behaviour has no name. One with other numbers goes on, but one that works on other parameters could
    /// not undo what the old one did.
    static Twins behaviour_twins(std::span<const Behaviour> from, std::span<const Behaviour> to) {
        return find_twins(from, to, [](const Behaviour& a, const Behaviour& b) {
            return is_same_type(a.type, b.type) && parameters_of(a.settings) == parameters_of(b.settings);
        });
    }

    template <typename Kind>
    static void act(const GraphSeat& seat, MotionType::Action Kind::*hook, const Graph::Part<Kind>& part) {
        if (part.type && part.type->*hook) seat.act(part.type->*hook, part.settings, part.memory);
    }

    static void exit(const GraphSeat& seat, Index node) {
        const std::span<const Behaviour> list = behaviours(seat, node);
        for (std::size_t i = list.size(); i-- > 0;) act(seat, &MotionBehaviourType::exit, list[i]);
        act(seat, &MotionStateType::exit, seat.graph.nodes[node].state);
    }

    void enter(Index node) const {
        act(to_, &MotionStateType::enter, to_.graph.nodes[node].state);
        for (const Behaviour& each : behaviours(to_, node)) act(to_, &MotionBehaviourType::enter, each);
    }

    void exit_behaviours_that_went(Index old_node, Index node) const {
        const std::span<const Behaviour> old = behaviours(from_, old_node);
        const Twins twins = behaviour_twins(behaviours(to_, node), old);
        for (std::size_t i = old.size(); i-- > 0;) {
            if (!twins[i]) act(from_, &MotionBehaviourType::exit, old[i]);
        }
    }

    void enter_behaviours_that_came(Index old_node, Index node) const {
        const std::span<const Behaviour> list = behaviours(to_, node);
        const Twins twins = behaviour_twins(behaviours(from_, old_node), list);
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (!twins[i]) act(to_, &MotionBehaviourType::enter, list[i]);
        }
    }

    /// If every default refuses, the next tick starts afresh, as after spawning.
    void enter_nearest_default(std::vector<Index>& kept, MotionCursor& cursor) const {
        cursor.elapsed = 0;
        cursor.completed = false;
        for (; !kept.empty(); kept.pop_back()) {
            Index next = kept.back();
            while (to_.graph.is_sub_graph(next)) next = to_.graph.nodes[next].default_state;
            const auto& state = to_.graph.nodes[next].state;
            if (!state.type->can_enter || to_.test(state.type->can_enter, state.settings, state.memory)) {
                cursor.current = next;
                for (const Index node : to_.graph.lineage(next).subspan(kept.size())) enter(node);
                return;
            }
            exit(to_, kept.back());
        }
        cursor.current = Graph::none;
    }

    void copy_state() const {
        carry_bytes(from_.state, 0, to_.state, 0, sizeof(MotionCursor));
        copy_overrides();
        carry_parameters(from_.graph.parameters, from_.state.subspan(from_.graph.parameters_offset),
                         to_.graph.parameters, to_.state.subspan(to_.graph.parameters_offset));
        release_unbound_switches();
        for (std::size_t i = 0; i < twins_.size(); ++i) {
            if (twins_[i]) copy_memories(static_cast<Index>(i), twin_of(i));
        }
    }

    void copy_overrides() const {
        const MotionDataTable& old_table = from_.graph.table(from_.context.data);
        const MotionDataTable& table = to_.graph.table(to_.context.data);
        std::uint8_t& count = state_at<MotionCursor>(to_.state, 0).override_count;
        const std::uint8_t old_count = std::exchange(count, std::uint8_t{0});
        for (std::uint32_t i = 0; i < old_count && count < to_.graph.description.override_capacity; ++i) {
            const std::uint8_t old =
                state_at<ActiveOverride>(from_.state, from_.graph.overrides_offset + i).set;
            if (old >= old_table.sets.size()) continue;
            const std::size_t set = table.find(old_table.sets[old].key);
            if (set == table.sets.size()) continue;
            state_at<ActiveOverride>(to_.state, to_.graph.overrides_offset + count++).set =
                static_cast<std::uint8_t>(set);
        }
    }

    /// Nothing would ever turn off one whose button is down, and has been taken from it.
    void release_unbound_switches() const {
        for (const ButtonBinding& old : from_.graph.description.buttons) {
            const Parameter parameter = to_.graph.parameters.find(old.parameter);
            if (parameter.type != ParameterType::toggle ||
                std::ranges::count(to_.graph.description.buttons, old.parameter, &ButtonBinding::parameter) >
                    0)
                continue;
            to_.graph.parameters.reset(to_.state.subspan(to_.graph.parameters_offset), parameter);
        }
    }

    template <typename Kind>
    void copy_memory(const Graph::Part<Kind>& old, const Graph::Part<Kind>& part) const {
        if (part.type && part.type->memory)
            carry_bytes(from_.state, old.memory, to_.state, part.memory, part.type->memory().size);
    }

    void copy_memories(Index old_index, Index index) const {
        const Node& old = from_.graph.nodes[old_index];
        const Node& node = to_.graph.nodes[index];
        copy_memory(old.state, node.state);
        const std::span<const Behaviour> old_list = behaviours(from_, old_index);
        const std::span<const Behaviour> list = behaviours(to_, index);
        const Twins twins = behaviour_twins(old_list, list);
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (twins[i]) copy_memory(old_list[*twins[i]], list[i]);
        }
        copy_condition_memories(old.connections, node.connections);
        copy_condition_memories(old.entries, node.entries);
    }

    /// A condition is known by its type, and by where its connection leads.
    struct Guard {
        const std::string* destination = nullptr;
        const Graph::Part<MotionConditionType>* test = nullptr;
    };

    static std::vector<Guard> guards_with_memory(const Graph& graph, Graph::Range connections) {
        std::vector<Guard> guards;
        for (const Graph::Connection& connection : within(graph.connections, connections)) {
            const Graph::Range group{connection.condition, graph.conditions[connection.condition].end};
            for (const Graph::Condition& each : within(graph.conditions, group)) {
                if (each.test.type && each.test.type->memory)
                    guards.push_back({&graph.nodes[connection.to].path, &each.test});
            }
        }
        return guards;
    }

    void copy_condition_memories(Graph::Range old_connections, Graph::Range connections) const {
        const std::vector<Guard> old = guards_with_memory(from_.graph, old_connections);
        const std::vector<Guard> guards = guards_with_memory(to_.graph, connections);
        const Twins twins = find_twins(old, guards, [](const Guard& a, const Guard& b) {
            return is_same_type(a.test->type, b.test->type) && *a.destination == *b.destination;
        });
        for (std::size_t i = 0; i < guards.size(); ++i) {
            if (twins[i]) copy_memory(*old[*twins[i]].test, *guards[i].test);
        }
    }

    const GraphSeat& from_;
    const GraphSeat& to_;
    /// For each old node, the new one with its path and type.
    Twins twins_;
};

}  // namespace

void carry_graph(const GraphSeat& from, const GraphSeat& to) {
    GraphCarrier(from, to).carry();
}

}  // namespace lope
