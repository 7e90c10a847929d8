#pragma once

#include "bullet/constraints.hpp"

#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <atomic>

class btDiscreteDynamicsWorld;

namespace lope {

/// One of a ragdoll's rigid bodies, which decides for itself what it collides with.
class PartBody final : public btRigidBody {
public:
    PartBody(const RigBody& definition, btCollisionShape& shape, const void* ragdoll, std::size_t body_index);

    /// Null for a collision object of any other kind.
    static const PartBody* from(const btCollisionObject* object);
    bool checkCollideWithOverride(const btCollisionObject* other) const override;

    const void* owner;
    std::size_t index;
    BodySet ignored = 0;  ///< Among its own ragdoll.
    bool ghost = false;
    /// As the last step began.
    btVector3 first_velocity{0, 0, 0};
    btVector3 first_spin{0, 0, 0};
    const btCollisionObject* held = nullptr;  ///< Only ever compared.
    /// Whether Bullet has asked about something that is not of its ragdoll. It may ask on any thread.
    mutable std::atomic<bool> has_neighbour = false;
};

/// A body with its shape and its constraints.
struct RagdollPart {
    RagdollPart(const RigBody& definition, const void* ragdoll, std::size_t index);

    void place(btDiscreteDynamicsWorld& world, const BodyState& state);
    void take(btDiscreteDynamicsWorld& world, const BodyOrder& order, float dt);
    /// Forgets the body's contacts, which Bullet would keep after the body stopped colliding with something.
    void drop_contacts(btDiscreteDynamicsWorld& world);
    /// After the step.
    void finish();

    btCapsuleShape shape;
    PartBody body;
    PinConstraint pin;
    GuardConstraint guard;
    std::optional<JointConstraint> joint;  ///< The root has none.
    float mass;
    Vector3f inertia;
    BodyMode mode = BodyMode::dynamic;
    bool is_placed = false;
    std::optional<BodyState> destination;  ///< Of a kinematic body, in the coming step.

private:
    void set_mode(btDiscreteDynamicsWorld& world, BodyMode wanted);
    void head_for(const Transform& target, float dt);
};

}  // namespace lope
