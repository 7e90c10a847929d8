#include <lope/bullet/proxy.hpp>
#include <lope/bullet/world.hpp>
#include <lope/controller/controller.hpp>

#include "bullet/convert.hpp"
#include "bullet/shapes.hpp"
#include "collision/engine_colliders.hpp"

#include <btBulletDynamicsCommon.h>

namespace lope {
namespace {

EngineColliders::Handle handle_of(const btCollisionObject& object) {
    return reinterpret_cast<EngineColliders::Handle>(&object);
}

std::uint32_t number_of(const btCollisionObject& object) {
    const btBroadphaseProxy* proxy = object.getBroadphaseHandle();
    return proxy != nullptr ? static_cast<std::uint32_t>(proxy->m_uniqueId) : no_collider;
}

/// Where a body is as the coming step begins, and where the step takes it if nothing is in its way.
std::pair<btTransform, btTransform> step_of(const btRigidBody& body, float dt) {
    btTransform to = body.getWorldTransform();
    if (body.isKinematicObject()) {
        // The host has moved it already. The step finds its velocity from where the last step left it.
        if (const btMotionState* state = body.getMotionState()) state->getWorldTransform(to);
        return {body.getInterpolationWorldTransform(), to};
    }
    if (!body.getLinearVelocity().isZero() || !body.getAngularVelocity().isZero()) {
        btTransformUtil::integrateTransform(body.getWorldTransform(), body.getLinearVelocity(),
                                            body.getAngularVelocity(), dt, to);
    }
    return {body.getWorldTransform(), to};
}

template <typename Visit>
class ObjectVisitor final : public btBroadphaseAabbCallback {
public:
    explicit ObjectVisitor(const Visit& visit) : visit_(visit) {}

    bool process(const btBroadphaseProxy* proxy) override {
        visit_(*static_cast<const btCollisionObject*>(proxy->m_clientObject));
        return true;
    }

private:
    const Visit& visit_;
};

}  // namespace

struct BulletWorld::Data {
    Data(btDiscreteDynamicsWorld& host, int groups) : physics(host), mask(groups) {}

    bool shows(const btCollisionObject& object) const {
        const int group = object.getBroadphaseHandle()->m_collisionFilterGroup;
        return (group & mask) != 0 && (group & btBroadphaseProxy::CharacterFilter) == 0 &&
               !object.getCollisionShape()->isSoftBody();
    }

    Collider collider_of(const btCollisionObject& object) const {
        Collider collider = colliders.description(handle_of(object), number_of(object));
        const btRigidBody* body = btRigidBody::upcast(&object);
        const bool dynamic = body != nullptr && !body->isStaticOrKinematicObject() && body->getInvMass() > 0;
        collider.mass = dynamic ? static_cast<float>(1 / body->getInvMass()) : 0;
        collider.pose = from_bullet(object.getWorldTransform());
        collider.trigger = collider.trigger || !object.hasContactResponse();
        return collider;
    }

    template <typename Test>
    btCollisionObject* search(const Test& test) const {
        for (int i = 0; i < physics.getNumCollisionObjects(); ++i) {
            if (test(*physics.getCollisionObjectArray()[i])) return physics.getCollisionObjectArray()[i];
        }
        return nullptr;
    }

    /// Null if the host has taken it out of the world since the tick began.
    const btCollisionObject* object_of(const EngineColliders::Mover& mover) const {
        const auto is_it = [&](const btCollisionObject& object) { return handle_of(object) == mover.handle; };
        const auto index = static_cast<int>(mover.hint);
        if (index < physics.getNumCollisionObjects() && is_it(*physics.getCollisionObjectArray()[index]))
            return physics.getCollisionObjectArray()[index];
        return search(is_it);
    }

    btDiscreteDynamicsWorld& physics;
    int mask;
    EngineColliders colliders;
    BulletShapes shapes;
};

BulletWorld::BulletWorld(btDiscreteDynamicsWorld& physics, int mask)
    : data_(std::make_unique<Data>(physics, mask)) {}

BulletWorld::~BulletWorld() = default;

Status BulletWorld::describe(const btCollisionObject& object, const Collider& collider) {
    return data_->colliders.describe(handle_of(object), collider);
}

void BulletWorld::forget(const btCollisionObject& object) {
    data_->colliders.forget(handle_of(object));
}

ColliderId BulletWorld::id_of(const btCollisionObject& object) const {
    return data_->colliders.description(handle_of(object), number_of(object)).id;
}

btCollisionObject* BulletWorld::find(ColliderId id) const {
    if (id == no_collider) return nullptr;
    if (id >= EngineColliders::unnamed) {
        return data_->search([&](const btCollisionObject& object) {
            return number_of(object) == id - EngineColliders::unnamed;
        });
    }
    const std::optional<EngineColliders::Handle> handle = data_->colliders.handle_of(id);
    if (!handle) return nullptr;
    // The host may have destroyed it, so its address is looked for and not followed.
    return data_->search([&](const btCollisionObject& object) { return handle_of(object) == *handle; });
}

void BulletWorld::begin_tick(Tick tick, float dt) {
    const btCollisionObjectArray& objects = data_->physics.getCollisionObjectArray();
    data_->shapes.refresh(data_->physics);
    data_->colliders.begin_movers(tick);
    for (int i = 0; i < objects.size(); ++i) {
        const btRigidBody* body = btRigidBody::upcast(objects[i]);
        if (body == nullptr || !body->isActive() || !data_->shows(*body)) continue;
        if (body->isStaticObject() && !body->isKinematicObject()) continue;
        const auto [from, to] = step_of(*body, dt);
        if (from == to) continue;
        btVector3 low;
        btVector3 high;
        body->getCollisionShape()->getAabb(btTransform::getIdentity(), low, high);
        Collider collider = data_->collider_of(*body);
        collider.pose = from_bullet(to);
        data_->colliders.add_mover({handle_of(*body),
                                    collider,
                                    {from_bullet(from), {from_bullet(low), from_bullet(high)}},
                                    static_cast<std::uint32_t>(i)});
    }
    data_->colliders.end_movers();
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the world, which no query may do.
void BulletWorld::push(std::span<const Event> events) {
    for (const Event& event : events) {
        if (event.type != events::push || !is_finite(event.vector) || !is_finite(event.point)) continue;
        btCollisionObject* object = find(event.subject);
        btRigidBody* body = object != nullptr ? btRigidBody::upcast(object) : nullptr;
        if (body == nullptr || body->isStaticOrKinematicObject()) continue;
        body->activate();
        body->applyImpulse(to_bullet(event.vector), to_bullet(event.point) - body->getCenterOfMassPosition());
    }
}

btDiscreteDynamicsWorld& BulletWorld::physics() const {
    return data_->physics;
}

void BulletWorld::gather(const Region& region, Tick tick, ShapeSink& sink) const {
    const Aabb bounds = bounds_of(region);
    const auto still = [&](const btCollisionObject& object) {
        if (!data_->shows(object) || data_->colliders.moves(handle_of(object), tick)) return;
        if (sink.begin(data_->collider_of(object), nullptr))
            data_->shapes.gather(*object.getCollisionShape(), sink);
    };
    ObjectVisitor<decltype(still)> visitor(still);
    data_->physics.getBroadphase()->aabbTest(to_bullet(bounds.min), to_bullet(bounds.max), visitor);
    data_->colliders.visit_movers(bounds, tick, [&](const EngineColliders::Mover& mover) {
        const btCollisionObject* object = data_->object_of(mover);
        if (object != nullptr && sink.begin(mover.collider, &mover.motion))
            data_->shapes.gather(*object->getCollisionShape(), sink);
    });
}

struct BulletProxy::Data {
    btCapsuleShape shape{1, 1};
    btRigidBody body{0, nullptr, &shape};
};

BulletProxy::BulletProxy(BulletWorld& world, const ControllerState& state,
                         const BulletProxySettings& settings)
    : world_(world), data_(std::make_unique<Data>()) {
    btRigidBody& own = data_->body;
    own.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT |
                          (settings.solid ? 0 : btCollisionObject::CF_NO_CONTACT_RESPONSE));
    constexpr int group = btBroadphaseProxy::CharacterFilter;
    world.physics().addRigidBody(&own, group, settings.mask & ~group);
    own.forceActivationState(DISABLE_DEACTIVATION);
    follow(state);
}

BulletProxy::~BulletProxy() {
    world_.physics().removeRigidBody(&data_->body);
}

void BulletProxy::follow(const ControllerState& state) {
    data_->shape = btCapsuleShape(state.radius, std::max(0.0F, state.height - 2 * state.radius));
    const btTransform place =
        to_bullet(Transform{state.position + up_direction(state) * (state.height / 2), state.frame});
    data_->body.setWorldTransform(place);
    // It has no velocity: a kinematic body that had would push with no limit to its force.
    data_->body.setInterpolationWorldTransform(place);
    world_.physics().updateSingleAabb(&data_->body);
}

btRigidBody& BulletProxy::rigid_body() const {
    return data_->body;
}

}  // namespace lope
