#pragma once

#include <lope/bullet/world.hpp>
#include <lope/core/api.hpp>
#include <lope/ragdoll/bodies.hpp>

#include <memory>

class btRigidBody;

namespace lope {

struct BulletRagdollSettings {
    int group = 32;  ///< Bullet's collision filter group for every body: `CharacterFilter`.
    int mask = -1;   ///< The groups that they collide with.
    float friction = 0.8F;
    /// The world's solver takes at least this many iterations in a step in which the ragdoll has strength and
    /// no kinematic body. With Bullet's usual 10, legs that bear a body's weight shake and give.
    int standing_iterations = 40;
};

/// A rig's bodies and joints in the host's Bullet world, for as long as this lives. The world must outlive
/// it; the rig need not. Step the world once a tick, with `stepSimulation(seconds, 0)`.
///
/// Do not delete a gripped body between `Ragdoll::drive` and the step.
class BulletRagdoll final : public RagdollBodies {
public:
    /// The bodies wait at the origin, touching nothing, until they are first placed.
    LOPE_BULLET_API BulletRagdoll(BulletWorld& world, const Rig& rig,
                                  const BulletRagdollSettings& settings = {});
    BulletRagdoll(const BulletRagdoll&) = delete;
    BulletRagdoll& operator=(const BulletRagdoll&) = delete;
    LOPE_BULLET_API ~BulletRagdoll() override;

    LOPE_BULLET_API Vector3f gravity() const override;
    LOPE_BULLET_API BodyState body(std::size_t index) const override;
    LOPE_BULLET_API void place(std::size_t index, const BodyState& state) override;
    LOPE_BULLET_API void add_velocity(std::size_t index, const Vector3f& linear,
                                      const Vector3f& angular) override;
    LOPE_BULLET_API void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips,
                                 float dt) override;
    LOPE_BULLET_API std::size_t contacts(std::span<BodyContact> found) const override;
    LOPE_BULLET_API std::optional<Vector3f> grip_force(std::size_t grip) const override;

    /// For the host's own user pointers and contact tests.
    LOPE_BULLET_API btRigidBody& rigid_body(std::size_t index) const;

private:
    struct Assembly;

    std::unique_ptr<Assembly> assembly_;
};

}  // namespace lope
