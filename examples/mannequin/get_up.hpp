#pragma once

#include "mannequin/take.hpp"

#include <vector>

namespace lope::examples {

/// Adds "get_up_face_up" and "get_up_face_down". Each ends in the idle's stance, at the origin.
void add_get_ups(std::vector<Take>& takes);

}  // namespace lope::examples
