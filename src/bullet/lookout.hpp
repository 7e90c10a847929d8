#pragma once

#include "bullet/constraints.hpp"

class btCollisionWorld;

namespace lope {

/// Finds the static surfaces that each end of the guard's capsule is most likely to hit in the coming step,
/// within `sight` metres.
///
/// Bullet makes a contact only once shapes touch, and by then a falling hand is through a level's triangles.
/// Its own remedy, the swept sphere, also stops a body at its own ragdoll, however they move together.
void look_out(btCollisionWorld& world, GuardConstraint& guard, btScalar sight, btScalar dt);

}  // namespace lope
