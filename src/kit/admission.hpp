#pragma once

#include <lope/kit/stage.hpp>

namespace lope {

/// Refuses what no engine's stage should be handed: all that Lope's own world refuses, and a mass on a shape
/// that is not solid.
Status admit(const Geometry& geometry, const Collider& collider);

}  // namespace lope
