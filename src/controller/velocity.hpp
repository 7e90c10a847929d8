#pragma once

#include <lope/controller/settings.hpp>

// Each of these advances a velocity by a tick and returns the way that it went. They integrate exactly, so
// the result does not depend on the tick rate.
namespace lope {

/// Goes straight towards `wished`, at the traction's acceleration or friction.
Vector3f steer_velocity(Vector3f& velocity, const Vector3f& wished, const Traction& traction, float dt);

/// Under an acceleration, drag towards `wind`, and friction on the level part.
Vector3f drive_velocity(Vector3f& velocity, const Vector3f& acceleration, const Vector3f& wind,
                        const Traction& traction, float dt);

}  // namespace lope
