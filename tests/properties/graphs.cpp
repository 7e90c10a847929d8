#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/states/guided.hpp>
#include <lope/motion/states/move.hpp>
#include <lope/motion/types.hpp>

#include "properties/definitions.hpp"

#include <algorithm>

namespace lope::test {
namespace {

/// The nodes are grown as a flat list, in which a parent comes first, and are nested at the end.
class GraphGrower {
public:
    GraphGrower(const Case& trial, const Registry& registry) : trial_(trial), registry_(registry) {
        Roll roll(trial, trial.setup + 2);
        graph_.parameters = random_parameters(roll);
        graph_.parameters.push_back({door_parameter, ParameterType::integer});
        parameters_ = *Parameters::create(graph_.parameters);
        graph_.buttons = {{"switch0", 0}, {"switch1", 1}, {"trigger0", 2}};
        graph_.override_capacity = roll.below(4);
    }

    MotionGraphDescription grow() && {
        nodes_.push_back({});
        for (const Seed seed : trial_.nodes) add_node(seed);
        for (const Seed seed : trial_.connections) add_connection(seed);
        for (const Seed seed : trial_.behaviours) add_behaviour(seed);
        add_overrides();
        graph_.root = nested(0);
        return std::move(graph_);
    }

private:
    struct Sprout {
        MotionNode node;
        std::string path;
        std::size_t parent = 0;

        bool is_sub_graph() const { return node.state.type.empty(); }
    };

    std::size_t count_faults(const MotionType& type, const void* settings) const {
        Record copy(type.settings(), settings);
        const std::size_t unbound = parameters_.bind(type.settings(), copy.data()).size();
        return unbound + (type.prepare ? type.prepare(copy.data(), parameters_).size() : 0);
    }

    /// Moves some numbers into motion data.
    static std::vector<MotionValue> share_out(Roll& roll, Record& settings) {
        std::vector<MotionValue> data;
        for (const Leaf& leaf : leaves_of(*settings.table())) {
            if (leaf.field.type != FieldType::number || !roll.chance(0.1F)) continue;
            Number& number = *static_cast<Number*>(leaf.in(settings.data()));
            const bool is_angle = std::string_view(leaf.field.info.unit).starts_with("rad");
            number.data = name_for("data", roll.below(1U << 30U)) + (is_angle ? "_degrees" : "");
            data.push_back({number.data, is_angle ? number.value / degree : number.value});
        }
        return data;
    }

    /// Whether a graph takes the part, which has limits that its table and its `prepare` do not.
    bool is_accepted(const MotionType& type, const TypedSettings& part,
                     const std::vector<MotionValue>& data) const {
        MotionGraphDescription alone{.parameters = graph_.parameters, .motion_data = data};
        alone.root.default_state = "only";
        MotionNode& node = alone.root.states.emplace_back(MotionNode{.name = "only", .state = NullState{}});
        if (type.kind == MotionStateType::kind_name) {
            node.state = part;
        } else if (type.kind == MotionConditionType::kind_name) {
            node.connections = {{.to = "only", .all = {{}}}};
            node.connections[0].all[0].test = part;
        } else {
            const bool on_root = static_cast<const MotionBehaviourType&>(type).fits == Fits::sub_graphs;
            (on_root ? alone.root : node).behaviours.push_back(part);
        }
        return static_cast<bool>(MotionGraph::create(alone, registry_));
    }

    TypedSettings draw(Roll& roll, const MotionType& type) {
        roll.texts = {"health", "ammo"};
        TypedSettings part;
        part.type = type.name;
        std::vector<MotionValue> data;
        for (int tries = 0; tries < 8; ++tries) {
            part.settings = roll.settings(Record(type.settings()), roll.pick(std::array{0.1F, 0.4F, 0.9F}),
                                          [&](const void* settings) { return count_faults(type, settings); });
            data = share_out(roll, part.settings);
            if (is_accepted(type, part, data)) break;
        }
        graph_.motion_data.insert(graph_.motion_data.end(), data.begin(), data.end());
        return part;
    }

    void add_node(Seed seed) {
        Roll roll(trial_, seed);
        Sprout sprout;
        sprout.node.name = name_for("node", seed);
        for (std::size_t i = 1; i < nodes_.size(); ++i) {
            if (nodes_[i].node.name == sprout.node.name) return;
            if (nodes_[i].is_sub_graph() && (seed ^ seeds_[i]) % 3 == 0) sprout.parent = i;
        }
        sprout.path = (sprout.parent == 0 ? "" : nodes_[sprout.parent].path + "/") + sprout.node.name;
        if (roll.chance(0.8F))
            sprout.node.state = draw(roll, *roll.pick(types_of<MotionStateType>(registry_)));

        ParameterCondition door;
        door.parameter = door_parameter;
        door.is = Compare::equal;
        door.value = static_cast<float>(door_of(seed));
        nodes_[0].node.connections.push_back({sprout.path, {door}});
        nodes_.push_back(std::move(sprout));
        seeds_.push_back(seed);
    }

    MotionCondition draw_condition(Roll& roll, int depth) {
        MotionCondition condition;
        if (depth == 2 || roll.chance(0.85F)) {
            condition.test = draw(roll, *roll.pick(types_of<MotionConditionType>(registry_)));
            return condition;
        }
        for (int i = 0; i < 2; ++i)
            (roll.chance(0.5F) ? condition.all : condition.any).push_back(draw_condition(roll, depth + 1));
        return condition;
    }

    void add_connection(Seed seed) {
        Roll roll(trial_, seed);
        const std::size_t from = roll.choose(seeds_);
        const std::size_t to = roll.choose(seeds_);
        if (to == 0) return;
        MotionConnection connection{.to = nodes_[to].path, .muted = roll.chance(0.03F)};
        // A graph refuses a cycle that has no condition at all.
        const bool may_be_bare = from > 0 && to > from;
        for (std::uint32_t left = roll.below(3) + (may_be_bare ? 0 : 1); left > 0; --left)
            (roll.chance(0.5F) ? connection.all : connection.any).push_back(draw_condition(roll, 0));
        if (nodes_[to].parent == from && roll.chance(0.5F)) {
            connection.to = nodes_[to].node.name;
            nodes_[from].node.entries.push_back(std::move(connection));
        } else {
            nodes_[from].node.connections.push_back(std::move(connection));
        }
    }

    void add_behaviour(Seed seed) {
        Roll roll(trial_, seed);
        Sprout& owner = nodes_[roll.choose(seeds_)];
        const MotionBehaviourType& type = *roll.pick(types_of<MotionBehaviourType>(registry_));
        if (type.fits != (owner.is_sub_graph() ? Fits::states : Fits::sub_graphs))
            owner.node.behaviours.push_back(draw(roll, type));
    }

    void add_overrides() {
        for (const char* name : override_names) {
            OverrideSet& set = graph_.overrides.emplace_back(OverrideSet{.name = name});
            for (const MotionValue& entry : graph_.motion_data) {
                Roll roll(trial_, Key(entry.name + name).hash);
                if (roll.chance(0.2F)) set.set.push_back(entry);
                if (roll.chance(0.4F)) set.multiply.push_back({entry.name, roll.real(1)});
                if (roll.chance(0.4F)) set.add.push_back({entry.name, roll.real(0)});
            }
        }
    }

    MotionNode nested(std::size_t index) {
        MotionNode node = nodes_[index].node;
        if (!nodes_[index].is_sub_graph()) return node;
        for (std::size_t i = index + 1; i < nodes_.size(); ++i) {
            if (nodes_[i].parent == index) node.states.push_back(nested(i));
        }
        if (node.states.empty()) node.states.push_back({.name = "move", .state = MoveState{}});
        node.default_state = node.states.front().name;
        return node;
    }

    const Case& trial_;
    const Registry& registry_;
    MotionGraphDescription graph_;
    Parameters parameters_;
    std::vector<Sprout> nodes_;
    /// One for each node, the root first.
    Seeds seeds_ = {0};
};

}  // namespace

MotionGraphDescription random_graph(const Case& trial, const Registry& registry) {
    return GraphGrower(trial, registry).grow();
}

}  // namespace lope::test
