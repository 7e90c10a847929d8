#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>
#include <lope/core/registry.hpp>
#include <lope/motion/data.hpp>

#include <cstdint>
#include <string>
#include <vector>

/// What a MotionGraph is built from. It mirrors the file format. A MotionGraphBuilder writes one, or:
///
///     MotionGraphDescription graph;
///     graph.root.default_state = "Move";
///     graph.root.states = {
///         {.name = "Move", .state = MoveState{}, .connections = {{"Fall", {GroundedCondition{false}}}}},
///         {.name = "Fall", .state = FallState{}, .connections = {{"Move", {GroundedCondition{true}}}}},
///     };
namespace lope {

/// One test, or a group that holds when all of `all` do, and one of `any` if that has some.
struct MotionCondition {
    TypedSettings test;
    std::vector<MotionCondition> all;
    std::vector<MotionCondition> any;

    MotionCondition() = default;
    template <typename T>
    requires requires { T::type_name; }
    MotionCondition(const T& value) : test(value) {}
};

LOPE_API MotionCondition all_of(std::vector<MotionCondition> conditions);
LOPE_API MotionCondition any_of(std::vector<MotionCondition> conditions);

/// It is valid when all of `all` hold, one of `any` does if that has some, and its destination lets it in.
struct MotionConnection {
    /// A name or a path, such as "Airborne/Jump". It is looked for beside the connection's owner, then beside
    /// each sub-graph around that.
    std::string to{};
    std::vector<MotionCondition> all{};
    std::vector<MotionCondition> any{};
    /// Checked like any other, and never taken.
    bool muted = false;
};

/// A state, or else a sub-graph.
struct MotionNode {
    std::string name{};
    /// A sub-graph leaves this empty.
    TypedSettings state{};
    /// Outbound, in the order they are tested.
    std::vector<MotionConnection> connections{};
    std::vector<TypedSettings> behaviours{};

    // Only for a sub-graph.
    /// Where entering it leads if no entry is valid: a name or a path among `states`.
    std::string default_state{};
    /// Connections to what it holds, tested on entering it.
    std::vector<MotionConnection> entries{};
    std::vector<MotionNode> states{};
};

/// Pressing the button sets the parameter if that is a trigger. A switch is on while the button is down.
struct ButtonBinding {
    std::string parameter{};
    /// Which bit of Command's buttons, from 0.
    std::uint32_t button = 0;
};

struct MotionGraphDescription {
    std::vector<ParameterDeclaration> parameters{};
    /// Every entry, with the value that a character has unless it is given another.
    std::vector<MotionValue> motion_data{};
    std::vector<ButtonBinding> buttons{};
    /// A sub-graph that needs no name. Its connections are tested first, whichever state is current.
    MotionNode root{};
    std::vector<OverrideSet> overrides{};
    /// How many override sets a character can have at once. Each takes a byte of its state.
    std::uint32_t override_capacity = 8;
};

}  // namespace lope
