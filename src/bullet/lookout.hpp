#pragma once

#include "bullet/constraints.hpp"

#include <BulletDynamics/Dynamics/btActionInterface.h>

#include <vector>

namespace lope {

/// After each step, finds the static surfaces that each end of each capsule is most likely to hit in the
/// next.
///
/// Bullet makes a contact only once shapes touch, and by then a falling hand is through a level's triangles.
/// Its own remedy, the swept sphere, also stops a body at its own ragdoll, however they move together.
class Lookout final : public btActionInterface {
public:
    void updateAction(btCollisionWorld* world, btScalar seconds) override;
    void debugDraw(btIDebugDraw* /*drawer*/) override {}

    /// One for each of a ragdoll's bodies, whose shapes are capsules along Y.
    std::vector<GuardConstraint*> guards;
};

}  // namespace lope
