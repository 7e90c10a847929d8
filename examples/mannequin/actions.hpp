#pragma once

#include "mannequin/take.hpp"

#include <vector>

namespace lope::examples {

/// Adds every motion that is not a gait.
void add_actions(std::vector<Take>& takes);

}  // namespace lope::examples
