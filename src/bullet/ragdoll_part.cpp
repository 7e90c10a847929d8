#include "bullet/ragdoll_part.hpp"

#include "bullet/convert.hpp"

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

namespace lope {
namespace {

/// Its address marks a shape as a ragdoll part's, since there is no RTTI to ask.
char part_mark = 0;

}  // namespace

PartBody::PartBody(const RigBody& definition, btCollisionShape& shape, const void* ragdoll,
                   std::size_t body_index)
    : btRigidBody(definition.mass, nullptr, &shape, to_bullet(definition.inertia)),
      owner(ragdoll),
      index(body_index) {
    shape.setUserPointer(&part_mark);
    m_checkCollideWith = 1;
}

const PartBody* PartBody::from(const btCollisionObject* object) {
    const bool marked = object->getCollisionShape()->getUserPointer() == &part_mark;
    return marked ? static_cast<const PartBody*>(object) : nullptr;
}

bool PartBody::checkCollideWithOverride(const btCollisionObject* other) const {
    if (other == held || !btRigidBody::checkCollideWithOverride(other)) return false;
    if (other->isStaticOrKinematicObject() && isKinematicObject()) return false;
    const PartBody* part = from(other);
    if (part != nullptr && part->owner == owner) return !has_body(ignored, part->index);
    if (other->isStaticOrKinematicObject() && ghost) return false;
    has_neighbour.store(true, std::memory_order_relaxed);
    return true;
}

RagdollPart::RagdollPart(const RigBody& definition, const void* ragdoll, std::size_t index)
    : shape(definition.radius, 2 * definition.half_length),
      body(definition, shape, ragdoll, index),
      pin(body),
      guard(body),
      mass(definition.mass),
      inertia(definition.inertia) {
    // Bullet's own thresholds would put a body to sleep while it still slides at 0.8 m/s.
    body.setSleepingThresholds(0.05F, 0.5F);
    body.setCollisionFlags(body.getCollisionFlags() | btCollisionObject::CF_NO_CONTACT_RESPONSE);
    body.forceActivationState(DISABLE_SIMULATION);
    pin.setEnabled(false);
    guard.setEnabled(false);
}

void RagdollPart::place(btDiscreteDynamicsWorld& world, const BodyState& state) {
    body.setLinearVelocity(to_bullet(state.velocity));
    body.setAngularVelocity(to_bullet(state.angular_velocity));
    body.setCenterOfMassTransform(to_bullet(state.pose));
    body.setInterpolationWorldTransform(body.getWorldTransform());
    body.setCollisionFlags(body.getCollisionFlags() & ~btCollisionObject::CF_NO_CONTACT_RESPONSE);
    // Bullet also disables a body whose bounds overflow, and only this brings it back.
    body.forceActivationState(ACTIVE_TAG);
    body.setDeactivationTime(0);
    is_placed = true;
    guard.surfaces = {};
    pin.forget();
    if (joint) joint->forget();
    drop_contacts(world);
    world.updateSingleAabb(&body);
}

void RagdollPart::take(btDiscreteDynamicsWorld& world, const BodyOrder& order, float dt) {
    if (!is_placed) return;
    if (order.mode != mode) set_mode(world, order.mode);
    if (std::exchange(body.ghost, order.ghost) != order.ghost && order.ghost) drop_contacts(world);
    body.has_neighbour.store(false, std::memory_order_relaxed);
    // A change of the world's gravity passes an inactive body by.
    if ((body.getFlags() & BT_DISABLE_WORLD_GRAVITY) == 0) body.setGravity(world.getGravity());

    const bool kinematic = mode == BodyMode::kinematic;
    if (kinematic) head_for(order.pin.target.pose, dt);
    if (mode == BodyMode::frozen) body.setAngularVelocity(to_bullet(order.pin.target.angular_velocity));
    body.first_velocity = destination ? to_bullet(destination->velocity) : body.getLinearVelocity();
    body.first_spin = destination ? to_bullet(destination->angular_velocity) : body.getAngularVelocity();
    pin.setEnabled(!kinematic && (order.pin.pull.limit > 0 || order.pin.turn.limit > 0));
    if (pin.isEnabled()) pin.pin = order.pin;
    if (joint) {
        joint->drive = order.drive;
        joint->setEnabled(!kinematic || !joint->getRigidBodyB().isKinematicObject());
    }
    // Damping alone starts no motion, so a limp ragdoll may sleep.
    const bool driven = order.drive.spring.stiffness > 0 || length_squared(order.drive.angular_velocity) > 0;
    if (driven || pin.isEnabled() || mode != BodyMode::dynamic) body.activate(true);
}

void RagdollPart::drop_contacts(btDiscreteDynamicsWorld& world) {
    btDispatcher& dispatcher = *world.getDispatcher();
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
        btPersistentManifold* manifold = dispatcher.getManifoldByIndexInternal(i);
        if (manifold->getBody0() == &body || manifold->getBody1() == &body)
            dispatcher.clearManifold(manifold);
    }
}

void RagdollPart::finish() {
    pin.learn();
    if (joint) joint->learn();
    if (!destination) return;
    body.setCenterOfMassTransform(to_bullet(destination->pose));
    body.setInterpolationWorldTransform(body.getWorldTransform());
    body.setLinearVelocity(to_bullet(destination->velocity));
    body.setAngularVelocity(to_bullet(destination->angular_velocity));
    destination.reset();
}

void RagdollPart::set_mode(btDiscreteDynamicsWorld& world, BodyMode wanted) {
    if (mode == BodyMode::kinematic || wanted == BodyMode::kinematic) drop_contacts(world);
    mode = wanted;
    const bool kinematic = mode == BodyMode::kinematic;
    body.setMassProps(kinematic ? 0 : mass,
                      mode == BodyMode::dynamic ? to_bullet(inertia) : btVector3(0, 0, 0));
    body.updateInertiaTensor();
    const int others = body.getCollisionFlags() &
                       ~(btCollisionObject::CF_STATIC_OBJECT | btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setCollisionFlags(kinematic ? others | btCollisionObject::CF_KINEMATIC_OBJECT : others);
    body.activate(true);
    destination.reset();
}

// Bullet expects a kinematic body to be at the end of its move during the step, but a joint to a dynamic one
// needs it at the start. So it stays until `finish`, and is given a past from which Bullet works out its
// speed.
void RagdollPart::head_for(const Transform& target, float dt) {
    const Transform now = from_bullet(body.getCenterOfMassTransform());
    const Vector3f move = target.position - now.position;
    const Quaternionf turn = compose(target.rotation, inverse(now.rotation));
    destination = {target, move / dt, to_rotation_vector(turn) / dt};
    body.setInterpolationWorldTransform(
        to_bullet(Transform{now.position - move, compose(inverse(turn), now.rotation)}));
}

}  // namespace lope
