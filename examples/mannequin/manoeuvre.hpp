#pragma once

#include "mannequin/gait.hpp"

#include <vector>

namespace lope::examples {

/// Adds the starts, stops and turns of two gaits. Each begins and ends in the idle's stance, or at the start
/// of a gait's cycle.
void add_manoeuvres(std::vector<Take>& takes, const Gait& walk, const Gait& run);

}  // namespace lope::examples
