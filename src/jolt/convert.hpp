#pragma once

#include <lope/collision/collision_world.hpp>

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Physics/Body/Body.h>

namespace lope {

/// The collision group of ragdolls' bodies and of proxies: "Lope".
inline constexpr JPH::CollisionGroup::GroupID own_group = 0x4C6F7065;

static inline bool is_own(const JPH::Body& body) {
    return body.GetCollisionGroup().GetGroupID() == own_group;
}

static inline JPH::Vec3 to_jolt(const Vector3f& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

static inline JPH::RVec3 to_place(const Vector3f& point) {
    return {point.x(), point.y(), point.z()};
}

static inline JPH::Quat to_jolt(const Quaternionf& rotation) {
    return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

static inline JPH::AABox to_jolt(const Aabb& box) {
    return {to_jolt(box.min), to_jolt(box.max)};
}

static inline Vector3f from_jolt(JPH::Vec3Arg vector) {
    return {vector.GetX(), vector.GetY(), vector.GetZ()};
}

static inline Vector3f from_place(JPH::RVec3Arg point) {
    return from_jolt(JPH::Vec3(point));
}

static inline Quaternionf from_jolt(JPH::QuatArg rotation) {
    return {rotation.GetW(), rotation.GetX(), rotation.GetY(), rotation.GetZ()};
}

/// Of the body's own origin, which need not be its centre of mass.
static inline Transform pose_of(const JPH::Body& body) {
    return {from_place(body.GetPosition()), from_jolt(body.GetRotation())};
}

/// The rotation vector from one to the other. Jolt's own goes through an arc cosine, which loses small
/// angles.
static inline JPH::Vec3 turn_between(JPH::QuatArg from, JPH::QuatArg to) {
    const JPH::Quat turn = to * from.Conjugated();
    const float sine = turn.GetXYZ().LengthSq();
    if (!(sine < 0.01F)) return to_jolt(to_rotation_vector(from_jolt(turn)));
    // The arc sine's series, which is exact to a float up to 11°.
    return turn.GetXYZ() * std::copysign(2 + sine * (1.0F / 3 + sine * 0.15F), turn.GetW());
}

/// As `Body::MoveKinematic`, for a pose of the centre of mass.
static inline void aim_kinematic(JPH::Body& body, JPH::RVec3Arg centre, JPH::QuatArg rotation, float dt) {
    body.SetLinearVelocityClamped(JPH::Vec3(centre - body.GetCenterOfMassPosition()) / dt);
    body.SetAngularVelocityClamped(turn_between(body.GetRotation(), rotation) / dt);
}

/// Hands each result of a Jolt query to a function.
template <typename Collector, typename Visit>
class Visitor final : public Collector {
public:
    explicit Visitor(const Visit& visit) : visit_(visit) {}
    void AddHit(const typename Collector::ResultType& result) override { visit_(result); }

private:
    const Visit& visit_;
};

}  // namespace lope
