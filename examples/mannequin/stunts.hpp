#pragma once

#include "mannequin/gait.hpp"

#include <vector>

namespace lope::examples {

/// The motions of the library's states: in water, on ladders and walls, in flight, sliding and dashing.
void add_stunts(std::vector<Take>& takes, const Gait& sprint);

}  // namespace lope::examples
