#pragma once

#include "animation/definition.hpp"

namespace lope {

/// Makes a state of `to_machine`, which has been initialised, go on from one of `from_machine`.
void carry_machine(const MachineDefinition& from_machine, ConstState from,
                   const MachineDefinition& to_machine, State to);

}  // namespace lope
