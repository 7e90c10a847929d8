#pragma once

#include "physics/scene.hpp"

#include <string>

namespace lope::test {

/// Jolt's own saved state, of a scene that `make_scene` made.
std::string save_scene(PhysicsScene& scene);
bool restore_scene(PhysicsScene& scene, const std::string& saved);

}  // namespace lope::test
