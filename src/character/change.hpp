#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/character/change.hpp>
#include <lope/controller/input.hpp>
#include <lope/core/parameters.hpp>

// Each returns the name of what it refused, or null.
namespace lope {

inline bool names_parameter(const Change& change) {
    return change.type >= ChangeType::set_float && change.type != ChangeType::set_up;
}

const char* change_body(const Change& change, const ControllerState& body, ControllerInput& input);
const char* change_parameter(const Change& change, const Parameters& parameters, State values);
const char* change_animation(const Change& change, const StateMachine& machine, State state,
                             const AnimationContext& context);

}  // namespace lope
