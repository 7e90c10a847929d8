#pragma once

#include "controller/solver.hpp"

// What moving colliders do in a tick, in the character's frame.
namespace lope {

/// What a character needs to know of a collider that it touches.
struct Body {
    std::uint32_t surface = 0;
    float mass = 0;
    bool moves = false;
    /// How far the collider takes a point in the tick, and how far it turns about the up direction.
    Vector3f carry = Vector3f::Zero();
    float yaw = 0;
};

/// Whether a collider moves within reach of a box. The answer does not depend on how much a world gathers.
bool moves_near(const Nearby& nearby, const LocalFrame& frame, const Aabb& box);

/// How far a mover takes a point, which is given at the start of the tick or, if `arrived`, at its end.
Vector3f carried_by(const Nearby& mover, const LocalFrame& frame, const Vector3f& point, bool arrived);

/// Looks up a collider that the capsule touches. The rest is as for `carried_by`.
Body find_body(Solver& solver, ColliderId id, const Vector3f& point, bool arrived);

/// m/s of a touched surface, less that of the ground while grounded.
Vector3f relative_velocity(Solver& solver, ColliderId id, const Vector3f& point);

/// How far any surface in the box can move in the tick, relative to something that moves by `carry`.
/// Nothing if none moves.
std::optional<float> fastest_mover(Solver& solver, const Aabb& box, const Vector3f& carry);

}  // namespace lope
