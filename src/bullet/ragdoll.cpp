#include <lope/bullet/ragdoll.hpp>

#include "bullet/convert.hpp"
#include "bullet/lookout.hpp"
#include "bullet/ragdoll_part.hpp"

#include <BulletDynamics/Dynamics/btActionInterface.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace lope {
namespace {

/// Metres. Bullet keeps a contact until it is 2 cm open.
constexpr btScalar touching_distance = 0.005F;
/// The most in a step. Only a hard landing takes many, and with 8 some of those end 7 degrees past a limit.
constexpr int mending_passes = 24;

/// A weld that is in the world only for the step, so that the host may delete what it holds at any other
/// time.
struct GripSlot {
    std::optional<GripConstraint> weld;
    const btCollisionObject* other = nullptr;
    bool is_in_world = false;
};

/// Of a point of a collider before the step: what it has now, without what the manifold did to it.
btVector3 velocity_before(const btPersistentManifold& manifold, const btCollisionObject& other, float side,
                          const btVector3& point) {
    const btRigidBody* body = btRigidBody::upcast(&other);
    if (body == nullptr) return {0, 0, 0};
    const btVector3 centre = body->getCenterOfMassPosition();
    const PartBody* part = PartBody::from(&other);
    if (part != nullptr) return part->first_velocity + part->first_spin.cross(point - centre);
    btVector3 velocity = body->getLinearVelocity();
    btVector3 spin = body->getAngularVelocity();
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
        const btManifoldPoint& touch = manifold.getContactPoint(i);
        const btVector3 undo = touch.m_normalWorldOnB * (side * touch.getAppliedImpulse());
        velocity += undo * body->getInvMass();
        spin += body->getInvInertiaTensorWorld() * (touch.getPositionWorldOnB() - centre).cross(undo);
    }
    return velocity + spin.cross(point - centre);
}

/// The manifold's points that touch. `side` is 1 if the part is its first body, and -1 if its second.
std::size_t read_manifold(const btPersistentManifold& manifold, const PartBody& part,
                          const btCollisionObject& other, ColliderId id, float side,
                          std::span<BodyContact> found) {
    std::size_t count = 0;
    for (int i = 0; i < manifold.getNumContacts() && count < found.size(); ++i) {
        const btManifoldPoint& point = manifold.getContactPoint(i);
        if (point.getDistance() > touching_distance && point.getAppliedImpulse() == 0) continue;
        const btVector3 closing = velocity_before(manifold, other, side, point.getPositionWorldOnB()) -
                                  velocity_before(manifold, part, -side, point.getPositionWorldOnB());
        found[count++] = {
            .body = static_cast<std::uint32_t>(part.index),
            .collider = id,
            .point = from_bullet(point.getPositionWorldOnB()),
            .normal = from_bullet(point.m_normalWorldOnB) * side,
            .impulse = static_cast<float>(point.getAppliedImpulse()),
            .speed = std::max(0.0F, side * static_cast<float>(closing.dot(point.m_normalWorldOnB))),
            .dynamic = !other.isStaticOrKinematicObject(),
            .collider_pose = from_bullet(other.getWorldTransform())};
    }
    return count;
}

}  // namespace

/// Bullet calls an action at the end of each step.
struct BulletRagdoll::Assembly final : btActionInterface {
    explicit Assembly(BulletWorld& host) : colliders(host), world(host.physics()) {}

    void updateAction(btCollisionWorld* /*world*/, btScalar /*dt*/) override {
        for (const auto& part : parts) part->finish();
        for (GripSlot& grip : grips) {
            if (grip.is_in_world && grip.weld) grip.weld->learn();
        }
        lift_grips();
        restore_iterations();
        mend_joints();
    }
    void debugDraw(btIDebugDraw* /*drawer*/) override {}

    /// Bullet corrects positions only through velocities, which is too slow for a blow and adds energy.
    void mend_joints() {
        bool mended = true;
        for (int pass = 0; pass < mending_passes && mended; ++pass) {
            mended = false;
            for (const auto& part : parts) {
                if (part->joint && part->joint->isEnabled() && part->body.isActive() && part->joint->mend())
                    mended = true;
            }
            for (const auto& part : parts) {
                if (part->guard.isEnabled() && part->guard.mend()) mended = true;
            }
        }
    }

    void raise_iterations(std::span<const BodyOrder> orders) {
        const auto is_held = [](const BodyOrder& order) { return order.mode == BodyMode::kinematic; };
        const auto is_driven = [](const BodyOrder& order) { return order.drive.spring.stiffness > 0; };
        int& iterations = world.getSolverInfo().m_numIterations;
        if (iterations >= standing_iterations || std::any_of(orders.begin(), orders.end(), is_held)) return;
        if (std::any_of(orders.begin(), orders.end(), is_driven))
            host_iterations = std::exchange(iterations, standing_iterations);
    }

    void restore_iterations() {
        // What this one found may have been raised already, by a ragdoll that has since put it back.
        int& iterations = world.getSolverInfo().m_numIterations;
        iterations = std::min(iterations, host_iterations.value_or(iterations));
        host_iterations.reset();
    }

    void lift_grips() {
        for (GripSlot& grip : grips) {
            if (std::exchange(grip.is_in_world, false) && grip.weld) world.removeConstraint(&*grip.weld);
        }
    }

    void set_grip(GripSlot& slot, const BodyGrip& grip, float dt) {
        RagdollPart& part = *parts[grip.body];
        btCollisionObject* other = colliders.find(grip.collider);
        if (other == nullptr && grip.collider != no_collider) {
            slot.weld.reset();
            return;
        }
        btRigidBody* moving =
            other != nullptr && !other->isStaticObject() ? btRigidBody::upcast(other) : nullptr;
        if (!slot.weld || slot.other != other || &slot.weld->getRigidBodyA() != &part.body) {
            slot.weld.emplace(part.body, moving);
            slot.other = other;
            part.drop_contacts(world);
        }
        const bool fixed = other != nullptr && moving == nullptr;
        slot.weld->anchor =
            fixed ? compose(from_bullet(other->getWorldTransform()), grip.anchor) : grip.anchor;
        part.body.held = other;
        part.body.activate();
        if (moving != nullptr) moving->activate();
        // Bullet's solver has no island for two bodies that nothing moves.
        if (part.body.getInvMass() + slot.weld->getRigidBodyB().getInvMass() == 0) return;
        world.addConstraint(&*slot.weld);
        slot.is_in_world = true;
        slot.weld->lead(dt);
    }

    void guard_parts(float dt) {
        btScalar fastest = 0;
        for (const auto& part : parts) fastest = std::max(fastest, part->body.getLinearVelocity().length());
        // A limb cracks like a whip when the rest of the body stops, so every end looks twice as far as the
        // fastest body goes. The cap bounds the cost of a ragdoll that has been flung.
        const btScalar sight = std::min<btScalar>(2 * fastest * dt, 2);
        for (const auto& part : parts) {
            part->guard.setEnabled(part->is_placed && part->mode != BodyMode::kinematic && !part->body.ghost);
            if (part->guard.isEnabled()) look_out(world, part->guard, sight, dt);
            part->guard.lead(dt);
        }
    }

    BulletWorld& colliders;
    btDiscreteDynamicsWorld& world;
    std::vector<std::unique_ptr<RagdollPart>> parts;
    std::array<GripSlot, max_grips> grips;
    int standing_iterations = 0;
    std::optional<int> host_iterations;  ///< While this ragdoll has raised them.
};

BulletRagdoll::BulletRagdoll(BulletWorld& world, const Rig& rig, const BulletRagdollSettings& settings)
    : assembly_(std::make_unique<Assembly>(world)) {
    std::vector<std::unique_ptr<RagdollPart>>& parts = assembly_->parts;
    btDiscreteDynamicsWorld& physics = world.physics();
    assembly_->standing_iterations = settings.standing_iterations;
    // Bullet stops iterating once its own rows are satisfied, and knows nothing of the joints'.
    assembly_->world.getSolverInfo().m_leastSquaresResidualThreshold = -1;
    physics.addAction(assembly_.get());
    for (const RigBody& definition : rig.bodies()) {
        const std::size_t index = parts.size();
        RagdollPart& part = *parts.emplace_back(std::make_unique<RagdollPart>(definition, this, index));
        part.body.setFriction(settings.friction);
        for (std::size_t other = 0; other < rig.bodies().size(); ++other) {
            if (!rig.collides(index, other)) part.body.ignored |= body_set(other);
        }
        physics.addRigidBody(&part.body, settings.group, settings.mask);
        physics.addConstraint(&part.pin);
        physics.addConstraint(&part.guard);
        if (index == 0) continue;
        JointConstraint& joint = part.joint.emplace(part.body, parts[definition.parent]->body, definition);
        joint.setEnabled(false);
        physics.addConstraint(&joint);
    }
}

BulletRagdoll::~BulletRagdoll() {
    btDiscreteDynamicsWorld& world = assembly_->world;
    world.removeAction(assembly_.get());
    assembly_->lift_grips();
    assembly_->restore_iterations();
    for (const auto& part : assembly_->parts) {
        world.removeConstraint(&part->pin);
        world.removeConstraint(&part->guard);
        if (part->joint) world.removeConstraint(&*part->joint);
    }
    for (const auto& part : assembly_->parts) world.removeRigidBody(&part->body);
}

Vector3f BulletRagdoll::gravity() const {
    const btRigidBody& root = assembly_->parts[0]->body;
    const bool own = (root.getFlags() & BT_DISABLE_WORLD_GRAVITY) != 0;
    return from_bullet(own ? root.getGravity() : assembly_->world.getGravity());
}

BodyState BulletRagdoll::body(std::size_t index) const {
    const btRigidBody& body = assembly_->parts[index]->body;
    return {from_bullet(body.getCenterOfMassTransform()), from_bullet(body.getLinearVelocity()),
            from_bullet(body.getAngularVelocity())};
}

void BulletRagdoll::place(std::size_t index, const BodyState& state) {
    assembly_->parts[index]->place(assembly_->world, state);
}

void BulletRagdoll::add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) {
    btRigidBody& body = assembly_->parts[index]->body;
    body.setLinearVelocity(body.getLinearVelocity() + to_bullet(linear));
    body.setAngularVelocity(body.getAngularVelocity() + to_bullet(angular));
    body.activate();
}

void BulletRagdoll::prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float dt) {
    Assembly& self = *assembly_;
    for (std::size_t i = 0; i < self.parts.size(); ++i) {
        RagdollPart& part = *self.parts[i];
        part.take(self.world, orders[i], dt);
        part.body.held = nullptr;
        part.pin.lead(dt);
        if (part.joint) part.joint->lead(dt);
    }
    self.lift_grips();
    for (std::size_t i = 0; i < self.grips.size(); ++i) {
        if (i < grips.size()) {
            self.set_grip(self.grips[i], grips[i], dt);
        } else {
            self.grips[i].weld.reset();
        }
    }
    self.guard_parts(dt);
    self.raise_iterations(orders);
}

std::size_t BulletRagdoll::contacts(std::span<BodyContact> found) const {
    // Bullet lists contacts only for the whole world.
    const auto is_near = [](const auto& part) {
        return part->body.has_neighbour.load(std::memory_order_relaxed);
    };
    const auto is_asleep = [](const auto& part) { return !part->body.isActive(); };
    const auto& parts = assembly_->parts;
    if (std::none_of(parts.begin(), parts.end(), is_near) && !is_asleep(parts[0])) return 0;
    const auto own = [&](const btCollisionObject* object) {
        const PartBody* part = PartBody::from(object);
        return part != nullptr && part->owner == this ? part : nullptr;
    };
    btDispatcher& dispatcher = *assembly_->world.getDispatcher();
    std::size_t count = 0;
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
        const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
        if (manifold.getNumContacts() == 0) continue;
        const PartBody* first = own(manifold.getBody0());
        const PartBody* second = own(manifold.getBody1());
        if ((first == nullptr) == (second == nullptr)) continue;
        const bool is_first = first != nullptr;
        const btCollisionObject& other = is_first ? *manifold.getBody1() : *manifold.getBody0();
        if (!other.hasContactResponse()) continue;
        count +=
            read_manifold(manifold, is_first ? *first : *second, other, assembly_->colliders.id_of(other),
                          is_first ? 1.0F : -1.0F, found.subspan(count));
    }
    return count;
}

std::optional<Vector3f> BulletRagdoll::grip_force(std::size_t grip) const {
    const std::optional<GripConstraint>& weld = assembly_->grips[grip].weld;
    if (!weld) return std::nullopt;
    return weld->force();
}

btRigidBody& BulletRagdoll::rigid_body(std::size_t index) const {
    return assembly_->parts[index]->body;
}

}  // namespace lope
