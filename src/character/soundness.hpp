#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/controller/state.hpp>

// What a block from outside must hold to. Each `fault` gives null or a field's name, and allocates nothing.
namespace lope {

/// Every field is finite and within its table's range. The others rely on this.
const char* layout_fault(const StateLayout& layout, ConstState state);
const char* body_fault(const ControllerState& body);
const char* trajectory_fault(const StateLayout& layout, ConstState state);
const char* animation_fault(const StateMachine& machine, ConstState state);

/// Why a game's own structs could not roll back or travel.
Errors check_game(const StateLayout& game);

}  // namespace lope
