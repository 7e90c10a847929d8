#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/motion/graph.hpp>

#include <string>
#include <vector>

namespace lope {

/// Writes a MotionGraphDescription a line at a time. Names may be used before they are declared, and `build`
/// lists every fault.
///
///     MotionGraphBuilder graph;
///     graph.trigger("jump", 0.12F).button("jump", 0).data("pace", 1.4F);
///     graph.state("Move", MoveState{.speed = "pace"}).to("Jump").when("jump").when(GroundedCondition{});
///     graph.state("Jump", JumpState{}).to("Move").when(CompletedCondition{});
///     const Result<MotionGraph> made = graph.build();
class MotionGraphBuilder {
public:
    class Connection;

    /// A handle to a state or a sub-graph. Like a Connection, it lasts as long as the builder.
    class Node {
    public:
        /// Each adds to this sub-graph, and returns what it added. The first is the default.
        LOPE_API Node state(std::string name, TypedSettings type);
        LOPE_API Node sub_graph(std::string name);
        LOPE_API Node default_state(std::string name);
        /// Adds a connection that is tested on entering this sub-graph.
        LOPE_API Connection entry(std::string destination);

        /// Adds an outbound connection, which is tested after those added before.
        LOPE_API Connection to(std::string destination);
        LOPE_API Node behaviour(TypedSettings type);

    private:
        friend class MotionGraphBuilder;
        Node(MotionNode& root, std::vector<std::size_t> path) : root_(&root), path_(std::move(path)) {}
        MotionNode& node() const;

        MotionNode* root_;
        std::vector<std::size_t> path_;
    };

    class Connection {
    public:
        /// Each adds something that must hold. `any_of` and `all_of` make groups.
        LOPE_API Connection when(MotionCondition condition);
        /// By default, that a switch is on or a trigger is set.
        LOPE_API Connection when(const char* parameter, Compare is = Compare::not_equal, float value = 0);
        LOPE_API Connection muted(bool muted = true);
        /// Adds the next connection of the same state or sub-graph.
        Connection to(std::string destination) { return owner_.to(std::move(destination)); }

    private:
        friend class Node;
        Connection(Node owner, bool is_entry, std::size_t index)
            : owner_(std::move(owner)), is_entry_(is_entry), index_(index) {}
        MotionConnection& connection() const;

        Node owner_;
        bool is_entry_;
        std::size_t index_;
    };

    /// Starts from nothing, or adds to a description such as a loaded graph's.
    explicit MotionGraphBuilder(MotionGraphDescription start = {}) : description_(std::move(start)) {}
    MotionGraphBuilder(const MotionGraphBuilder&) = delete;
    MotionGraphBuilder& operator=(const MotionGraphBuilder&) = delete;

    LOPE_API MotionGraphBuilder& parameter(std::string name, ParameterType type, double initial = 0);
    /// `lifetime` is in seconds, or a constant of ParameterDeclaration.
    LOPE_API MotionGraphBuilder& trigger(std::string name, float lifetime = ParameterDeclaration::one_tick);
    LOPE_API MotionGraphBuilder& button(std::string parameter, std::uint32_t button);
    LOPE_API MotionGraphBuilder& data(std::string name, float value);
    LOPE_API MotionGraphBuilder& override_set(OverrideSet set);

    /// Its connections and behaviours apply in every state.
    Node root() { return {description_.root, {}}; }
    Node state(std::string name, TypedSettings type) {
        return root().state(std::move(name), std::move(type));
    }
    Node sub_graph(std::string name) { return root().sub_graph(std::move(name)); }
    /// What is already there, by a path such as "Grounded/Move".
    LOPE_API Result<Node> find(std::string_view path);

    MotionGraphDescription& description() { return description_; }
    LOPE_API Result<MotionGraph> build(const Registry& registry = motion_library()) const;

private:
    MotionGraphDescription description_;
};

}  // namespace lope
