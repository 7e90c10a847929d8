#pragma once

#include <lope/ragdoll/bodies.hpp>

#include <memory>
#include <vector>

class btDiscreteDynamicsWorld;
class btRigidBody;

namespace lope {

class Lookout;

struct BulletRagdollSettings {
    int group = 1;  ///< Bullet's collision filter group for every body.
    int mask = -1;  ///< The groups that they collide with.
    float friction = 0.8F;
    /// The world's solver iterations are raised to this, and left there. With Bullet's usual 10, drives are
    /// softer than they say.
    int min_iterations = 40;
};

/// A rig's bodies and joints in the host's Bullet world, for as long as this lives. The world must outlive
/// it; the rig need not. Step the world once a tick, with `stepSimulation(seconds, 0)`.
class BulletRagdoll final : public RagdollBodies {
public:
    /// The bodies wait at the origin, touching nothing, until they are first placed.
    BulletRagdoll(btDiscreteDynamicsWorld& world, const Rig& rig, const BulletRagdollSettings& settings = {});
    BulletRagdoll(const BulletRagdoll&) = delete;
    BulletRagdoll& operator=(const BulletRagdoll&) = delete;
    ~BulletRagdoll() override;

    BodyState body(std::size_t index) const override;
    void place(std::size_t index, const BodyState& state) override;
    void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) override;
    void set_drive(std::size_t index, const JointDrive& drive) override;
    void set_pin(std::size_t index, const Pin& pin) override;

    /// For the host's own impulses, user pointers and contact tests.
    btRigidBody& rigid_body(std::size_t index);

private:
    struct Part;

    btDiscreteDynamicsWorld& world_;
    std::unique_ptr<Lookout> lookout_;
    std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace lope
