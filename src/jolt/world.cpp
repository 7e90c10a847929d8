#include <lope/controller/controller.hpp>
#include <lope/jolt/proxy.hpp>
#include <lope/jolt/world.hpp>

#include "collision/engine_colliders.hpp"
#include "jolt/shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace lope {
namespace {

/// Where Jolt's step takes a body that keeps its velocities.
Transform pose_after(const JPH::Body& body, float dt) {
    const JPH::Vec3 turn = body.GetAngularVelocity() * dt;
    const float angle = turn.Length();
    const JPH::Quat rotation =
        angle > 1e-6F ? (JPH::Quat::sRotation(turn / angle, angle) * body.GetRotation()).Normalized()
                      : body.GetRotation();
    const JPH::RVec3 centre = body.GetCenterOfMassPosition() + body.GetLinearVelocity() * dt;
    return {from_place(centre - rotation * body.GetShape()->GetCenterOfMass()), from_jolt(rotation)};
}

/// Jolt's capsule needs some length, and some width.
JPH::Vec3 proxy_size(const ControllerState& state) {
    return {std::max(1e-4F, state.radius), std::max(1e-4F, state.height / 2 - state.radius), 0};
}

}  // namespace

struct JoltWorld::Data {
    JPH::PhysicsSystem& physics;
    const JPH::ObjectLayerFilter* shown;
    EngineColliders colliders;

    JPH::Body* body(EngineColliders::Handle handle) const {
        JPH::Body* found =
            physics.GetBodyLockInterfaceNoLock().TryGetBody(JPH::BodyID(static_cast<JPH::uint32>(handle)));
        return found != nullptr && found->IsInBroadPhase() ? found : nullptr;
    }

    bool shows(const JPH::Body& body) const {
        return body.IsRigidBody() && !is_own(body) &&
               (shown == nullptr || shown->ShouldCollide(body.GetObjectLayer()));
    }

    Collider collider_of(const JPH::Body& body) const {
        const std::uint32_t number = body.GetID().GetIndexAndSequenceNumber();
        Collider collider = colliders.description(number, number);
        const float inverse_mass = body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
        collider.mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
        collider.pose = pose_of(body);
        collider.trigger = collider.trigger || body.IsSensor();
        return collider;
    }
};

JoltWorld::JoltWorld(JPH::PhysicsSystem& physics, const JPH::ObjectLayerFilter* shown)
    : data_(new Data{physics, shown, {}}) {}

JoltWorld::~JoltWorld() = default;

Status JoltWorld::describe(const JPH::BodyID& body, const Collider& collider) {
    if (body.IsInvalid())
        return Error{"", "collider " + std::to_string(collider.id), "its BodyID is invalid"};
    return data_->colliders.describe(body.GetIndexAndSequenceNumber(), collider);
}

void JoltWorld::forget(const JPH::BodyID& body) {
    data_->colliders.forget(body.GetIndexAndSequenceNumber());
}

ColliderId JoltWorld::id_of(const JPH::BodyID& body) const {
    const std::uint32_t number = body.GetIndexAndSequenceNumber();
    return data_->colliders.description(number, number).id;
}

JPH::Body* JoltWorld::find(ColliderId id) const {
    if (id >= EngineColliders::unnamed) return data_->body(id - EngineColliders::unnamed);
    const std::optional<EngineColliders::Handle> handle = data_->colliders.handle_of(id);
    return handle ? data_->body(*handle) : nullptr;
}

void JoltWorld::begin_tick(Tick tick, float dt) {
    constexpr JPH::EBodyType kind = JPH::EBodyType::RigidBody;
    const JPH::PhysicsSystem& physics = data_->physics;
    data_->colliders.begin_movers(tick);
    for (const JPH::BodyID& id :
         std::span(physics.GetActiveBodiesUnsafe(kind), physics.GetNumActiveBodies(kind))) {
        const JPH::Body* body = data_->body(id.GetIndexAndSequenceNumber());
        if (body == nullptr || !data_->shows(*body)) continue;
        if (body->GetLinearVelocity().IsNearZero(0) && body->GetAngularVelocity().IsNearZero(0)) continue;
        JPH::AABox bounds = body->GetShape()->GetLocalBounds();
        bounds.Translate(body->GetShape()->GetCenterOfMass());
        Collider collider = data_->collider_of(*body);
        const ColliderMotion motion{collider.pose, {from_jolt(bounds.mMin), from_jolt(bounds.mMax)}};
        collider.pose = pose_after(*body, dt);
        data_->colliders.add_mover({id.GetIndexAndSequenceNumber(), collider, motion});
    }
    data_->colliders.end_movers();
}

void JoltWorld::push(std::span<const Event> events) {
    for (const Event& event : events) {
        if (event.type != events::push || !is_finite(event.vector) || !is_finite(event.point)) continue;
        if (const JPH::Body* body = find(event.subject)) {
            data_->physics.GetBodyInterfaceNoLock().AddImpulse(body->GetID(), to_jolt(event.vector),
                                                               to_place(event.point));
        }
    }
}

JPH::PhysicsSystem& JoltWorld::physics() const {
    return data_->physics;
}

void JoltWorld::gather(const Region& region, Tick tick, ShapeSink& sink) const {
    const Aabb bounds = bounds_of(region);
    const auto still = [&](const JPH::BodyID& id) {
        const JPH::Body* body = data_->body(id.GetIndexAndSequenceNumber());
        if (body == nullptr || !data_->shows(*body)) return;
        if (data_->colliders.moves(id.GetIndexAndSequenceNumber(), tick)) return;
        if (sink.begin(data_->collider_of(*body), nullptr)) gather_shape(*body->GetShape(), sink);
    };
    Visitor<JPH::CollideShapeBodyCollector, decltype(still)> visitor(still);
    data_->physics.GetBroadPhaseQuery().CollideAABox(to_jolt(bounds), visitor);
    data_->colliders.visit_movers(bounds, tick, [&](const EngineColliders::Mover& mover) {
        const JPH::Body* body = data_->body(mover.handle);
        if (body != nullptr && sink.begin(mover.collider, &mover.motion))
            gather_shape(*body->GetShape(), sink);
    });
}

Result<std::unique_ptr<JoltProxy>> JoltProxy::create(JoltWorld& world, const ControllerState& state,
                                                     const JoltProxySettings& settings) {
    if (!settings.layer)
        return Error{"", "layer", "is missing: give one of your object layers for moving bodies"};
    JPH::BodyCreationSettings made(new JPH::CapsuleShape(1, 1), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                   JPH::EMotionType::Kinematic,
                                   static_cast<JPH::ObjectLayer>(settings.layer.value_or(0)));
    made.mIsSensor = !settings.solid;
    // Sensors notice only bodies that are awake.
    made.mAllowSleeping = false;
    made.mCollisionGroup.SetGroupID(own_group);
    JPH::BodyInterface& bodies = world.physics().GetBodyInterface();
    JPH::Body* body = bodies.CreateBody(made);
    if (body == nullptr) return Error{"", "proxy", "Jolt has no room for another body"};
    std::unique_ptr<JoltProxy> proxy(new JoltProxy(world, *body));
    proxy->follow(state);
    bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    return proxy;
}

JoltProxy::~JoltProxy() {
    const JPH::BodyID id = body_.GetID();
    JPH::BodyInterface& bodies = world_.physics().GetBodyInterface();
    if (body_.IsInBroadPhase()) bodies.RemoveBody(id);
    bodies.DestroyBody(id);
}

void JoltProxy::follow(const ControllerState& state) {
    JPH::BodyInterface& bodies = world_.physics().GetBodyInterface();
    const JPH::Vec3 size = proxy_size(state);
    const auto& capsule = static_cast<const JPH::CapsuleShape&>(*body_.GetShape());
    if (capsule.GetRadius() != size.GetX() || capsule.GetHalfHeightOfCylinder() != size.GetY()) {
        bodies.SetShape(body_.GetID(), new JPH::CapsuleShape(size.GetY(), size.GetX()), false,
                        JPH::EActivation::DontActivate);
    }
    // It has no velocity: a kinematic body that had would push with no limit to its force.
    bodies.SetPositionAndRotation(body_.GetID(),
                                  to_place(state.position + up_direction(state) * (state.height / 2)),
                                  to_jolt(state.frame), JPH::EActivation::DontActivate);
}

}  // namespace lope
