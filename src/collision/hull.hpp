#pragma once

#include <lope/collision/shape.hpp>

#include "core/internal.hpp"

namespace lope {

/// The convex hull, anticlockwise from outside. It has no triangles if the points lie in one plane.
/// The points move to a grid, by up to four millionths of their spread, on which every test is exact.
LOPE_INTERNAL TriangleMesh convex_hull(std::span<const Vector3f> points);

}  // namespace lope
