#pragma once

#include "jolt/convert.hpp"

namespace lope {

/// Gives `sink` the parts of a body's shape that its current collider's `local_region()` may touch.
void gather_shape(const JPH::Shape& shape, ShapeSink& sink);

}  // namespace lope
