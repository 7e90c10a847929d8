#pragma once

#include <lope/trajectory/spring.hpp>

// The spring's prediction, which the other generators fall back on.
namespace lope {

/// Radians to the left from where `body` faces to a direction, about the body's own up. Zero if the direction
/// has no level part.
float turn_towards(const Quaternionf& body, const Vector3f& direction);
/// Where `body` faces after turning that far to the left.
Vector3f turned_facing(const Quaternionf& body, float yaw);

void predict_spring(const SpringSettings& settings, const TrajectoryInput& input,
                    std::span<TrajectoryPoint> future);

}  // namespace lope
