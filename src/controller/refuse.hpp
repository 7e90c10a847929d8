#pragma once

#include <lope/controller/processor.hpp>

namespace lope {

/// True for nearly every input, and quick. False means only that `refuse_faults` has to look.
bool is_plainly_sound(const ControllerInput& input);

/// Puts each field of a plan that is not finite or is out of range back to what `fallback` holds, and
/// returns the first one's name. A teleport to nowhere is called off.
const char* refuse_faults(MovePlan& plan, const MovePlan& fallback);

}  // namespace lope
