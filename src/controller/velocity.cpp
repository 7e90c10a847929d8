#include "controller/velocity.hpp"

#include "controller/position.hpp"

namespace lope {
namespace {

/// Over a tick with drag, a velocity v and an acceleration a become `v * kept + a * once`, and travel
/// `v * once + a * twice`.
struct DragTerms {
    float kept;
    float once;
    float twice;
};

DragTerms drag_terms(float drag, float dt) {
    const float x = drag * dt;
    if (x == 0) return {1, dt, dt * dt / 2};
    if (x > 0.1F) {
        const float kept = exp(-x);
        return {kept, (1 - kept) / drag, (dt - (1 - kept) / drag) / drag};
    }
    // The series, where the closed form would cancel.
    const float second = 0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120)));
    const float first = 1 - x * second;
    return {1 - x * first, dt * first, dt * dt * second};
}

}  // namespace

Vector3f steer_velocity(Vector3f& velocity, const Vector3f& wished, const Traction& traction, float dt) {
    const Vector3f start = velocity;
    const Vector3f change = wished - start;
    const float size = length(change);
    if (size < 1e-6F) {
        velocity = wished;
        return wished * dt;
    }
    // Chosen by the wish and the line to it, which stay the same all the way there.
    const bool slowing = dot(wished, change) <= 0;
    const float rate = slowing ? traction.friction : traction.acceleration;
    if (rate * dt < size) {
        velocity += change * (rate * dt / size);
        return (start + velocity) * (dt / 2);
    }
    velocity = wished;
    return wished * dt - change * (size / rate / 2);
}

Vector3f drive_velocity(Vector3f& velocity, const Vector3f& acceleration, const Vector3f& wind,
                        const Traction& traction, float dt) {
    const DragTerms terms = drag_terms(traction.drag, dt);
    const Vector3f start = velocity;
    const Vector3f pull = acceleration + wind * traction.drag;
    velocity = start * terms.kept + pull * terms.once;
    Vector3f way = start * terms.once + pull * terms.twice;

    if (length_squared(velocity) < 1e-12F) velocity.setZero();

    const float friction = traction.dynamic_friction;
    if (friction == 0) return way;
    const Vector3f sliding = level_part(velocity);
    const float speed = length(sliding);
    if (speed > friction * terms.once) {
        velocity -= sliding * (friction * terms.once / speed);
        way -= sliding * (friction * terms.twice / speed);
    } else {
        // It comes to rest within the tick.
        const float was = length(level_part(start));
        const float braking = friction - dot(pull, normalized(level_part(start)));
        const float time = was < braking * dt ? was / braking : dt;
        velocity = {0, velocity.y(), 0};
        way = level_part(start) * (time / 2) + Vector3f(0, way.y(), 0);
    }
    return way;
}

}  // namespace lope
