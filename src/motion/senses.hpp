#pragma once

#include <lope/motion/tick.hpp>

#include <algorithm>

// What conditions and behaviours read of the body.
namespace lope {

/// m/s that the last tick achieved, relative to the ground while it stands on any.
static inline Vector3f own_velocity(const ControllerState& body) {
    return body.grounded ? Vector3f(body.velocity - body.ground.velocity) : body.velocity;
}

/// A vector of the world, as left, up and forward of the body.
static inline Vector3f in_body_axes(const ControllerState& body, const Vector3f& vector) {
    return rotate(inverse(body_rotation(body)), vector);
}

/// With what this tick's input adds.
static inline float look_yaw_now(const MotionTick& tick) {
    return tick.body().look_yaw + tick.input().look_yaw;
}

static inline float look_pitch_now(const MotionTick& tick) {
    return std::clamp(tick.body().look_pitch + tick.input().look_pitch, tick.settings().min_pitch,
                      tick.settings().max_pitch);
}

/// The yaw of a direction in the world, or `fallback` if it has no level part to speak of.
static inline float yaw_towards(const ControllerState& body, const Vector3f& direction, float fallback) {
    const Vector3f local = rotate(inverse(body.frame), direction);
    return local.x() * local.x() + local.z() * local.z() < 1e-6F ? fallback : atan2(local.x(), local.z());
}

/// A sum of ticks that rounding alone keeps from `mark` counts as `mark`.
static inline float snapped_time(float seconds, float mark, float dt) {
    return std::abs(seconds - mark) < dt * 0.01F ? mark : seconds;
}

}  // namespace lope
