#include <lope/bullet/ragdoll.hpp>

#include "bullet/constraints.hpp"
#include "bullet/convert.hpp"
#include "bullet/lookout.hpp"

#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <optional>

namespace lope {

struct BulletRagdoll::Part {
    explicit Part(const RigBody& definition)
        : shape(definition.radius, 2 * definition.half_length),
          body(definition.mass, nullptr, &shape, to_bullet(definition.inertia)),
          pin(body),
          guard(body) {}

    btCapsuleShape shape;
    btRigidBody body;
    PinConstraint pin;
    GuardConstraint guard;
    std::optional<JointConstraint> joint;  ///< The root has none.
};

BulletRagdoll::BulletRagdoll(btDiscreteDynamicsWorld& world, const Rig& rig,
                             const BulletRagdollSettings& settings)
    : world_(world), lookout_(std::make_unique<Lookout>()) {
    // Not a constraint's own count: contacts would keep the world's, and joints would then overrule them.
    int& iterations = world.getSolverInfo().m_numIterations;
    iterations = std::max(iterations, settings.min_iterations);
    world.addAction(lookout_.get());
    for (const RigBody& definition : rig.bodies()) {
        const std::size_t index = parts_.size();
        Part& part = *parts_.emplace_back(std::make_unique<Part>(definition));
        part.body.setFriction(settings.friction);
        // Bullet's own thresholds would put a body to sleep while it still slides at 0.8 m/s.
        part.body.setSleepingThresholds(0.05F, 0.5F);
        part.body.setCollisionFlags(part.body.getCollisionFlags() |
                                    btCollisionObject::CF_NO_CONTACT_RESPONSE);
        part.body.forceActivationState(DISABLE_SIMULATION);
        for (std::size_t other = 0; other < index; ++other) {
            if (rig.collides(index, other)) continue;
            part.body.setIgnoreCollisionCheck(&parts_[other]->body, true);
            parts_[other]->body.setIgnoreCollisionCheck(&part.body, true);
        }
        world.addRigidBody(&part.body, settings.group, settings.mask);
        part.pin.setEnabled(false);
        world.addConstraint(&part.pin);
        world.addConstraint(&part.guard);
        lookout_->guards.push_back(&part.guard);
        if (index == 0) continue;
        JointConstraint& joint = part.joint.emplace(part.body, parts_[definition.parent]->body, definition);
        joint.setEnabled(false);
        world.addConstraint(&joint);
    }
}

BulletRagdoll::~BulletRagdoll() {
    world_.removeAction(lookout_.get());
    for (const std::unique_ptr<Part>& part : parts_) {
        world_.removeConstraint(&part->pin);
        world_.removeConstraint(&part->guard);
        if (part->joint) world_.removeConstraint(&*part->joint);
    }
    for (const std::unique_ptr<Part>& part : parts_) world_.removeRigidBody(&part->body);
}

BodyState BulletRagdoll::body(std::size_t index) const {
    const btRigidBody& body = parts_[index]->body;
    return {from_bullet(body.getCenterOfMassTransform()), from_bullet(body.getLinearVelocity()),
            from_bullet(body.getAngularVelocity())};
}

void BulletRagdoll::place(std::size_t index, const BodyState& state) {
    Part& part = *parts_[index];
    part.body.setLinearVelocity(to_bullet(state.velocity));
    part.body.setAngularVelocity(to_bullet(state.angular_velocity));
    part.body.setCenterOfMassTransform(to_bullet(state.pose));
    part.body.setCollisionFlags(part.body.getCollisionFlags() & ~btCollisionObject::CF_NO_CONTACT_RESPONSE);
    // A change of the world's gravity passes an inactive body by.
    if (!part.body.isActive() && (part.body.getFlags() & BT_DISABLE_WORLD_GRAVITY) == 0) {
        part.body.setGravity(world_.getGravity());
    }
    // Bullet also disables a body whose bounds overflow, and only this brings it back.
    part.body.forceActivationState(ACTIVE_TAG);
    part.body.setDeactivationTime(0);
    if (part.joint) part.joint->setEnabled(true);
    part.guard.surfaces = {};
    world_.updateSingleAabb(&part.body);
}

void BulletRagdoll::add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) {
    btRigidBody& body = parts_[index]->body;
    body.setLinearVelocity(body.getLinearVelocity() + to_bullet(linear));
    body.setAngularVelocity(body.getAngularVelocity() + to_bullet(angular));
    body.activate();
}

void BulletRagdoll::set_drive(std::size_t index, const JointDrive& drive) {
    Part& part = *parts_[index];
    if (part.joint) part.joint->drive = drive;
    // Damping alone starts no motion, so a limp ragdoll may sleep.
    if (drive.spring.stiffness > 0 || length_squared(drive.angular_velocity) > 0) part.body.activate();
}

void BulletRagdoll::set_pin(std::size_t index, const Pin& pin) {
    Part& part = *parts_[index];
    part.pin.pin = pin;
    part.pin.setEnabled(pin.pull.limit > 0 || pin.turn.limit > 0);
    if (part.pin.isEnabled()) part.body.activate();
}

btRigidBody& BulletRagdoll::rigid_body(std::size_t index) {
    return parts_[index]->body;
}

}  // namespace lope
