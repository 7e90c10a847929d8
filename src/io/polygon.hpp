#pragma once

#include <lope/collision/shape.hpp>

#include <cstdint>
#include <span>

namespace lope {

/// Appends the `corners.size() - 2` triangles of a face, wound as it is. `corners` holds three or more valid
/// indices into the mesh's vertices. At worst, the time grows with the square of their number.
///
/// Returns false if the outline crosses itself so that no cut is found; what is left then becomes a fan.
bool add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners);

}  // namespace lope
