#pragma once

#include <lope/kit/stage.hpp>

#include "core/internal.hpp"

namespace lope {

/// Refuses what no engine's stage should be handed: all that Lope's own world refuses, and a mass on a shape
/// that is not solid.
LOPE_INTERNAL Status admit(const Geometry& geometry, const Collider& collider);

}  // namespace lope
