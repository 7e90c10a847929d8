#pragma once

#include "controller/solver.hpp"

// What changes about a character besides where it goes: its up direction, look, facing and size.
namespace lope {

void teleport(ControllerState& state, const Vector3f& destination);
void turn_up(ControllerState& state, const Vector3f& up);
/// `platform_yaw` is how far the ground turned it.
void turn_body(ControllerState& state, const ControllerSettings& settings, const ControllerInput& input,
               float platform_yaw, float dt);

/// Takes the input's wishes, and shrinks to them.
void shrink(ControllerState& state, const ControllerInput& input);
/// Grows to the wished size if there is room. Returns how far that moved the feet, in the frame.
Vector3f grow(ControllerState& state, const ControllerSettings& settings, Solver& solver);

}  // namespace lope
