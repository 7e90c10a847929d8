#include <lope/jolt/ragdoll.hpp>

#include "jolt/linkage.hpp"
#include "jolt/senses.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <cassert>

namespace lope {
namespace {

using jolt::Hold;
using jolt::Link;
using jolt::Linkage;
using jolt::Senses;
using jolt::Tie;

JPH::BodyCreationSettings settings_of(const RigBody& body, const JoltRagdollSettings& settings) {
    const JPH::ShapeRefC shape =
        body.half_length > 0 ? static_cast<JPH::Shape*>(new JPH::CapsuleShape(body.half_length, body.radius))
                             : new JPH::SphereShape(body.radius);
    JPH::BodyCreationSettings made(shape, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                   JPH::EMotionType::Dynamic,
                                   static_cast<JPH::ObjectLayer>(settings.layer.value_or(0)));
    made.mFriction = settings.friction;
    made.mLinearDamping = made.mAngularDamping = 0;
    // Jolt clamps spin after the solve, which tears a joint open. A hard hit on a forearm passes its default.
    made.mMaxAngularVelocity = 100;
    made.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    made.mMassPropertiesOverride.mMass = body.mass;
    made.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(to_jolt(body.inertia));
    return made;
}

/// Damping alone starts no motion, so a limp ragdoll may sleep.
bool is_busy(const BodyOrder& order) {
    const auto moves = [](const Spring& spring, const Vector3f& speed) {
        return spring.limit > 0 && (spring.stiffness > 0 || length_squared(speed) > 0);
    };
    return order.mode != BodyMode::dynamic || moves(order.drive.spring, order.drive.angular_velocity) ||
           moves(order.pin.pull, order.pin.target.velocity) ||
           moves(order.pin.turn, order.pin.target.angular_velocity);
}

/// Jolt saves neither a motion type nor an inertia, so both are set afresh in every tick, and nothing here
/// depends on what they were.
void take_mode(const Link& link, float dt) {
    JPH::Body& body = *link.body;
    const BodyState& target = link.order.pin.target;
    const BodyMode mode = link.order.mode;
    body.SetMotionType(mode == BodyMode::kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic);
    body.GetMotionProperties()->SetInverseInertia(
        mode == BodyMode::frozen ? JPH::Vec3::sZero() : link.moments.Reciprocal(), JPH::Quat::sIdentity());
    if (mode == BodyMode::frozen) body.SetAngularVelocityClamped(to_jolt(target.angular_velocity));
    if (mode != BodyMode::kinematic) return;
    body.GetMotionProperties()->ResetMotion();
    aim_kinematic(body, to_place(target.pose.position), to_jolt(target.pose.rotation), dt);
}

}  // namespace

struct JoltRagdoll::Data {
    explicit Data(JoltWorld& host) : world(host), physics(host.physics()) {}

    void wake(const JPH::Body& body) const {
        if (!body.IsActive()) physics.GetBodyInterfaceNoLock().ActivateBody(body.GetID());
    }
    void take_grips(std::span<const BodyGrip> grips) const;

    JoltWorld& world;
    JPH::PhysicsSystem& physics;
    JPH::Ref<Senses> senses;
    JPH::Ref<Linkage> linkage;
    float dt = 1;
};

void JoltRagdoll::Data::take_grips(std::span<const BodyGrip> grips) const {
    for (std::size_t i = 0; i < max_grips; ++i) {
        Hold& hold = linkage->holds[i];
        JPH::uint32 link = ~0U;
        JPH::BodyID other;
        if (i < grips.size() && grips[i].body < linkage->links.size()) {
            const JPH::Body* held =
                grips[i].collider == no_collider ? nullptr : world.find(grips[i].collider);
            const bool usable = held != nullptr && held->IsRigidBody() &&
                                held->GetCollisionGroup().GetGroupFilter() != senses.GetPtr();
            if (usable) other = held->GetID();
            if (usable || grips[i].collider == no_collider) link = grips[i].body;
            hold.anchor = grips[i].anchor;
        }
        if (link == hold.link && other == hold.other) continue;
        // What was held up must be free to fall.
        if (const JPH::Body* dropped = linkage->held_body(hold); dropped != nullptr && dropped->IsDynamic())
            wake(*dropped);
        if (linkage->GetEnabled()) wake(*linkage->links[std::min(link, hold.link)].body);
        hold.link = link;
        hold.other = other;
        for (Tie& tie : hold.ties) tie.impulse = 0;
    }
}

Result<std::unique_ptr<JoltRagdoll>> JoltRagdoll::create(JoltWorld& world, const Rig& rig,
                                                         const JoltRagdollSettings& settings) {
    if (!settings.layer)
        return Error{"", "layer", "is missing: give one of your object layers for moving bodies"};
    auto data = std::make_unique<Data>(world);
    JPH::BodyInterface& manager = data->physics.GetBodyInterface();
    data->senses = new Senses(world, rig, settings);
    std::vector<JPH::Body*> bodies;
    std::vector<JPH::BodyID> ids;
    for (const RigBody& definition : rig.bodies()) {
        JPH::BodyCreationSettings made = settings_of(definition, settings);
        made.mCollisionGroup = {data->senses, own_group, static_cast<JPH::uint32>(bodies.size())};
        JPH::Body* body = manager.CreateBody(made);
        if (body == nullptr) {
            if (!ids.empty()) manager.DestroyBodies(ids.data(), static_cast<int>(ids.size()));
            return Error{"", definition.name, "Jolt has no room for another body"};
        }
        bodies.push_back(body);
        ids.push_back(body->GetID());
    }
    data->linkage = new Linkage(data->physics, rig, bodies);
    data->linkage->SetEnabled(false);
    data->senses->attach(*data->linkage);
    const auto count = static_cast<int>(ids.size());
    manager.AddBodiesFinalize(ids.data(), count, manager.AddBodiesPrepare(ids.data(), count),
                              JPH::EActivation::DontActivate);
    data->physics.AddConstraint(data->linkage);
    data->physics.AddStepListener(data->senses.GetPtr());
    return std::unique_ptr<JoltRagdoll>(new JoltRagdoll(std::move(data)));
}

JoltRagdoll::JoltRagdoll(std::unique_ptr<Data> data) : data_(std::move(data)) {}

JoltRagdoll::~JoltRagdoll() {
    data_->take_grips({});
    data_->physics.RemoveStepListener(data_->senses.GetPtr());
    data_->physics.RemoveConstraint(data_->linkage);
    JPH::BodyInterface& manager = data_->physics.GetBodyInterface();
    for (const Link& link : data_->linkage->links) {
        const JPH::BodyID id = link.body->GetID();
        manager.RemoveBody(id);
        manager.DestroyBody(id);
    }
}

Vector3f JoltRagdoll::gravity() const {
    return from_jolt(data_->physics.GetGravity() * rigid_body(0).GetMotionProperties()->GetGravityFactor());
}

BodyState JoltRagdoll::body(std::size_t index) const {
    const JPH::Body& own = rigid_body(index);
    return {{from_place(own.GetCenterOfMassPosition()), from_jolt(own.GetRotation())},
            from_jolt(own.GetLinearVelocity()),
            from_jolt(own.GetAngularVelocity())};
}

void JoltRagdoll::place(std::size_t index, const BodyState& state) {
    JPH::Body& own = rigid_body(index);
    data_->physics.GetBodyInterfaceNoLock().SetPositionAndRotation(own.GetID(), to_place(state.pose.position),
                                                                   to_jolt(state.pose.rotation).Normalized(),
                                                                   JPH::EActivation::Activate);
    own.GetMotionProperties()->ResetMotion();
    own.SetLinearVelocityClamped(to_jolt(state.velocity));
    own.SetAngularVelocityClamped(to_jolt(state.angular_velocity));
    data_->linkage->SetEnabled(true);
    data_->linkage->ResetWarmStart();
}

void JoltRagdoll::add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) {
    const Link& link = data_->linkage->links[index];
    JPH::Body& own = *link.body;
    if (!own.IsDynamic() || !data_->linkage->GetEnabled()) return;
    own.SetLinearVelocityClamped(own.GetLinearVelocity() + to_jolt(linear));
    if (link.order.mode == BodyMode::dynamic)
        own.SetAngularVelocityClamped(own.GetAngularVelocity() + to_jolt(angular));
    data_->wake(own);
}

void JoltRagdoll::prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float dt) {
    Linkage& linkage = *data_->linkage;
    assert(orders.size() >= linkage.links.size());
    data_->dt = dt;
    linkage.forget_step();
    data_->take_grips(grips);
    if (!linkage.GetEnabled()) return;
    const bool busy = std::any_of(orders.begin(), orders.end(), is_busy);
    bool all_kinematic = grips.empty();
    for (std::size_t i = 0; i < linkage.links.size(); ++i) {
        Link& link = linkage.links[i];
        link.order = orders[i];
        take_mode(link, dt);
        all_kinematic = all_kinematic && link.body->IsKinematic();
        if (link.body->GetAllowSleeping() == busy) link.body->SetAllowSleeping(!busy);
        if (busy) data_->wake(*link.body);
    }
    // Jolt will not solve it, and its last impulses would be stale when it next does.
    if (all_kinematic) linkage.ResetWarmStart();
}

std::size_t JoltRagdoll::contacts(std::span<BodyContact> found) const {
    return data_->senses->contacts(found);
}

std::optional<Vector3f> JoltRagdoll::grip_force(std::size_t grip) const {
    const Linkage& linkage = *data_->linkage;
    if (grip >= max_grips) return std::nullopt;
    const Hold& hold = linkage.holds[grip];
    if (hold.link >= linkage.links.size()) return std::nullopt;
    if (!hold.other.IsInvalid() && linkage.held_body(hold) == nullptr) return std::nullopt;
    return from_jolt(linkage.impulse_of(hold) / data_->dt);
}

JPH::Body& JoltRagdoll::rigid_body(std::size_t index) const {
    return *data_->linkage->links[index].body;
}

}  // namespace lope
