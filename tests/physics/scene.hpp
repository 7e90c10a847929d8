#pragma once

#include <lope/ragdoll/bodies.hpp>

#include <memory>

// The cases in this folder are compiled into each physics engine's test program, which defines `make_scene`.
namespace lope::test {

inline constexpr float gravity = 9.81F;
inline constexpr ColliderId floor_id = 1000;

struct SceneBox {
    ColliderId id = 0;
    Transform pose;
    Vector3f half_size = Vector3f::Constant(0.5F);
    float mass = 0;  ///< kg. With none it is static, or kinematic if it has a velocity.
    Vector3f velocity = Vector3f::Zero();
};

/// A host's physics world with its engine's default solver settings, and `gravity` along -Y. Its boxes and
/// floor have a friction of 0.8, and its boxes no damping.
class PhysicsScene {
public:
    virtual ~PhysicsScene() = default;

    virtual void set_gravity(const Vector3f& acceleration) = 0;
    /// Triangles at y = 0, 20 m each way from the origin, called `floor_id`.
    virtual void add_floor() = 0;
    virtual void add_box(const SceneBox& box) = 0;
    virtual void remove_box(ColliderId id) = 0;
    virtual BodyState box(ColliderId id) const = 0;
    /// The scene must outlive the bodies.
    virtual std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) = 0;
    virtual void step(float seconds) = 0;
};

std::unique_ptr<PhysicsScene> make_scene();

}  // namespace lope::test
