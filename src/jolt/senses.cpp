#include "jolt/senses.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace lope::jolt {
namespace {

/// Metres. Jolt's contacts begin this far apart.
constexpr float touching = 0.02F;
/// Metres. How far something that is thrown at the ragdoll, or bounces off it, may go in a step and be known.
constexpr float throw_reach = 0.75F;
/// m/s. Jolt's own contacts are enough for a ragdoll that is all slower than this.
constexpr float gentle = 0.5F;

bool within(const JPH::Body& a, const JPH::Body& b, float reach) {
    JPH::AABox box = a.GetWorldSpaceBounds();
    box.ExpandBy(JPH::Vec3::sReplicate(reach));
    return box.Overlaps(b.GetWorldSpaceBounds());
}

/// Calls `visit(point on other, normal from other, gap)`, with points measured from the shape's centre.
template <typename Visit>
void visit_nearby(const JPH::Shape& shape, JPH::RMat44Arg place, const JPH::Body& other, float reach,
                  const Visit& visit) {
    const auto take = [&](const JPH::CollideShapeResult& hit) {
        const JPH::Vec3 normal = -hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
        if (!normal.IsNearZero()) visit(hit.mContactPointOn2, normal, -hit.mPenetrationDepth);
    };
    Visitor<JPH::CollideShapeCollector, decltype(take)> visitor(take);
    JPH::CollideShapeSettings settings;
    settings.mMaxSeparationDistance = reach;
    other.GetTransformedShape().CollideShape(&shape, JPH::Vec3::sReplicate(1), place, settings,
                                             place.GetTranslation(), visitor);
}

}  // namespace

Senses::Senses(const JoltWorld& world, const Rig& rig, const JoltRagdollSettings& settings)
    : world_(world), physics_(world.physics()), settings_(settings) {
    own_.reserve(rig.bodies().size());
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        std::uint64_t meets = 0;
        for (std::size_t k = 0; k < rig.bodies().size(); ++k)
            meets |= std::uint64_t{rig.collides(i, k) ? 1U : 0U} << k;
        capsules_.push_back({rig.bodies()[i].radius, rig.bodies()[i].half_length, meets});
    }
}

void Senses::Neighbours::add(const JPH::Body& body) {
    std::size_t at = size;
    size = std::min(size + 1, list.size());
    for (; at > 0 && body.GetID() < list[at - 1].body->GetID(); --at) {
        if (at < list.size()) list[at] = list[at - 1];
    }
    if (at < list.size()) list[at] = {&body, body.GetLinearVelocity(), body.GetAngularVelocity()};
}

/// Jolt hands a filter no bodies, but a group lies inside its body, so its address tells which that is.
bool Senses::allows(std::size_t link, const JPH::CollisionGroup& other) const {
    if (!linkage_->GetEnabled()) return false;
    for (const Hold& hold : linkage_->holds) {
        const JPH::Body* held = hold.link == link ? linkage_->held_body(hold) : nullptr;
        if (held != nullptr && &held->GetCollisionGroup() == &other) return false;
    }
    if (!linkage_->links[link].order.ghost) return true;
    const std::span<const Neighbour> near = dynamic_.all();
    return std::any_of(near.begin(), near.end(),
                       [&](const Neighbour& each) { return &each.body->GetCollisionGroup() == &other; });
}

bool Senses::CanCollide(const JPH::CollisionGroup& own, const JPH::CollisionGroup& other) const {
    const std::size_t link = own.GetSubGroupID();
    if (other.GetGroupFilter() == this)
        return linkage_->GetEnabled() && (capsules_[link].meets >> other.GetSubGroupID() & 1U) != 0;
    if (other.GetGroupID() != own_group) return allows(link, other);
    // A proxy has no filter.
    const auto* theirs = static_cast<const Senses*>(other.GetGroupFilter());
    return theirs != nullptr && allows(link, other) && theirs->allows(other.GetSubGroupID(), own);
}

bool Senses::may_touch(const Link& link, const JPH::Body& other) {
    return link.body->GetCollisionGroup().CanCollide(other.GetCollisionGroup());
}

void Senses::find_neighbours(Neighbours& dynamic, Neighbours& fixed) const {
    JPH::AABox box;
    for (const Link& link : linkage_->links) box.Encapsulate(link.body->GetWorldSpaceBounds());
    box.ExpandBy(JPH::Vec3::sReplicate(throw_reach));
    const auto take = [&](const JPH::BodyID& id) {
        const JPH::Body* body = physics_.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (body == nullptr || body->GetCollisionGroup().GetGroupFilter() == this) return;
        // The broad phase's own boxes may be larger, by an amount that a rollback does not restore.
        if (body->IsSensor() || !body->IsRigidBody() || !box.Overlaps(body->GetWorldSpaceBounds())) return;
        (body->IsDynamic() ? dynamic : fixed).add(*body);
    };
    Visitor<JPH::CollideShapeBodyCollector, decltype(take)> visitor(take);
    const auto layer = static_cast<JPH::ObjectLayer>(settings_.layer.value_or(0));
    physics_.GetBroadPhaseQuery().CollideAABox(box, visitor, physics_.GetDefaultBroadPhaseLayerFilter(layer),
                                               physics_.GetDefaultLayerFilter(layer));
}

/// For each end of a capsule, finds the surface that it is most set to hit.
void Senses::look_ahead(std::size_t index, const Neighbours& fixed, float reach, float dt) {
    const JPH::Body& body = *linkage_->links[index].body;
    const Capsule& capsule = capsules_[index];
    JPH::SphereShape sphere(capsule.radius);
    sphere.SetEmbedded();
    for (const float side : {-capsule.half_length, capsule.half_length}) {
        const JPH::Vec3 arm = body.GetRotation().RotateAxisY() * side;
        const JPH::RVec3 centre = body.GetCenterOfMassPosition() + arm;
        const JPH::Vec3 velocity = body.GetPointVelocityCOM(arm);
        const float sight = reach + velocity.Length() * dt;
        std::optional<Obstacle> worst;
        float least = sight;
        for (const Neighbour& other : fixed.all()) {
            if (is_own(*other.body) || !within(body, *other.body, sight)) continue;
            if (!may_touch(linkage_->links[index], *other.body)) continue;
            visit_nearby(sphere, JPH::RMat44::sTranslation(centre), *other.body, sight,
                         [&](JPH::Vec3Arg point, JPH::Vec3Arg normal, float gap) {
                             const float speed = normal.Dot(other.body->GetPointVelocity(centre + point));
                             const float left = gap + (normal.Dot(velocity) - speed) * dt;
                             if (left >= least) return;
                             least = left;
                             worst = {index, arm, normal, gap, speed};
                         });
        }
        if (worst) linkage_->obstacles.push_back(*worst);
    }
}

void Senses::OnStep(const JPH::PhysicsStepListenerContext& context) {
    linkage_->obstacles.clear();
    dynamic_.size = 0;
    own_.clear();
    float fastest = 0;
    for (const Link& link : linkage_->links) {
        const JPH::Body& body = *link.body;
        own_.push_back({&body, body.GetLinearVelocity(), body.GetAngularVelocity()});
        if (body.IsDynamic()) fastest = std::max(fastest, body.GetLinearVelocity().LengthSq());
    }
    if (!linkage_->GetEnabled()) return;
    fastest = std::sqrt(fastest);
    const bool looks = settings_.look_ahead && fastest > gentle;
    // A limb that is at rest may be flung by the others.
    const float reach = touching + std::min(fastest * context.mDeltaTime, throw_reach / 2);
    Neighbours fixed;
    find_neighbours(dynamic_, fixed);
    if (!looks || std::all_of(fixed.all().begin(), fixed.all().end(),
                              [](const Neighbour& each) { return is_own(*each.body); })) {
        return;
    }
    for (std::size_t i = 0; i < capsules_.size(); ++i) {
        if (linkage_->links[i].body->IsDynamic()) look_ahead(i, fixed, reach, context.mDeltaTime);
    }
}

JPH::Vec3 Senses::velocity_before(const JPH::Body& body, const Vector3f& point) const {
    const JPH::Vec3 arm(to_place(point) - body.GetCenterOfMassPosition());
    for (const std::span<const Neighbour> known : {std::span<const Neighbour>(own_), dynamic_.all()}) {
        for (const Neighbour& each : known) {
            if (each.body == &body) return each.velocity + each.spin.Cross(arm);
        }
    }
    return body.GetPointVelocityCOM(arm);
}

/// A dynamic body shows the impulse itself. Of a kinematic one, only the other's change of momentum tells.
float Senses::impulse_from(std::size_t index, const JPH::Body& other, JPH::Vec3Arg normal) const {
    if (linkage_->links[index].body->IsDynamic()) return linkage_->contact_impulse(index).Dot(normal);
    for (const Neighbour& before : dynamic_.all()) {
        if (before.body != &other || !other.IsDynamic()) continue;
        const float inverse_mass = other.GetMotionProperties()->GetInverseMass();
        if (inverse_mass > 0) return (before.velocity - other.GetLinearVelocity()).Dot(normal) / inverse_mass;
    }
    return 0;
}

std::optional<BodyContact> Senses::contact_with(std::size_t index, const JPH::Body& other) const {
    const Link& link = linkage_->links[index];
    const JPH::Body& body = *link.body;
    if (!within(body, other, throw_reach) || !may_touch(link, other)) return std::nullopt;
    // What has bounced off is no longer touching, but Jolt remembers it.
    const float reach = physics_.WereBodiesInContact(body.GetID(), other.GetID()) ? throw_reach : touching;
    if (!within(body, other, reach)) return std::nullopt;
    std::optional<BodyContact> nearest;
    float least = reach;
    const auto take = [&](JPH::Vec3Arg point, JPH::Vec3Arg normal, float gap) {
        if (gap >= least) return;
        least = gap;
        nearest = {.point = from_place(body.GetCenterOfMassPosition() + point), .normal = from_jolt(normal)};
    };
    visit_nearby(*body.GetShape(), body.GetCenterOfMassTransform(), other, touching, take);
    if (!nearest && reach > touching)
        visit_nearby(*body.GetShape(), body.GetCenterOfMassTransform(), other, reach, take);
    if (!nearest) return std::nullopt;
    nearest->body = static_cast<std::uint32_t>(index);
    nearest->collider = world_.id_of(other.GetID());
    nearest->impulse = std::max(0.0F, impulse_from(index, other, to_jolt(nearest->normal)));
    const JPH::Vec3 closing = velocity_before(other, nearest->point) - velocity_before(body, nearest->point);
    nearest->speed = std::max(0.0F, closing.Dot(to_jolt(nearest->normal)));
    nearest->dynamic = other.IsDynamic();
    nearest->collider_pose = pose_of(other);
    if (least > touching && nearest->impulse == 0) return std::nullopt;
    return nearest;
}

std::size_t Senses::contacts(std::span<BodyContact> found) const {
    if (!linkage_->GetEnabled() || found.empty()) return 0;
    Neighbours dynamic;
    Neighbours fixed;
    find_neighbours(dynamic, fixed);
    std::size_t count = 0;
    for (const Neighbours* group : {&dynamic, &fixed}) {
        for (const Neighbour& other : group->all()) {
            for (std::size_t i = 0; i < capsules_.size() && count < found.size(); ++i) {
                if (!other.body->IsDynamic() && !linkage_->links[i].body->IsDynamic()) continue;
                if (const std::optional<BodyContact> contact = contact_with(i, *other.body))
                    found[count++] = *contact;
            }
        }
    }
    return count;
}

}  // namespace lope::jolt
