#pragma once

#include <lope/character/character.hpp>

#include "properties/roll.hpp"

/// Random definitions. They draw their types from a registry and their settings from the field tables, so a
/// new type or setting needs no line here.
namespace lope::test {

template <typename Kind>
std::vector<const Kind*> types_of(const Registry& registry) {
    std::vector<const Kind*> types;
    for (const TypeInfo* type : registry.types()) {
        if (type->kind == Kind::kind_name) types.push_back(static_cast<const Kind*>(type));
    }
    return types;
}

ControllerSettings random_controller(const Case& trial);

/// Setting this int parameter to a node's `door_of` leads to that node.
inline constexpr const char* door_parameter = "door";
inline std::int32_t door_of(Seed node) {
    return static_cast<std::int32_t>(1 + node % 100000);
}
inline constexpr const char* override_names[] = {"first", "second"};

/// Its nodes are named `name_for("node", seed)`.
MotionGraphDescription random_graph(const Case& trial, const Registry& registry);

/// The mannequin, with a few of its clips, a matching database, and clips with random tracks.
Model random_model(const Case& trial);
Crossfade random_fade(Roll& roll);
/// Its states are named `name_for("state", seed)`.
StateMachineDescription random_machine(const Case& trial, const Model& model, const Registry& registry);

/// It has a model and a state machine if the case has layers.
Result<Character> random_character(const Case& trial, const Registry& registry);

}  // namespace lope::test
