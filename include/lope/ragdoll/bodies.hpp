#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/ragdoll/rig.hpp>

#include <span>

/// The one interface through which Lope drives rigid bodies.
///
/// Every spring is implicit: over a step it applies
///
///     stiffness * (target - position) + damping * (target velocity - velocity)
///
/// with the position and velocity that the step ends with, up to its limit. So a target is where to be at the
/// end of the coming step, and a spring means the same at any rate and in any engine.
namespace lope {

/// Of a body's centre of mass, in the world.
struct BodyState {
    Transform pose{};
    Vector3f velocity = Vector3f::Zero();          ///< m/s
    Vector3f angular_velocity = Vector3f::Zero();  ///< rad/s
};

enum class BodyMode : std::uint8_t {
    dynamic,
    /// Dynamic, but no torque turns it: it turns at the angular velocity of its pin's target.
    frozen,
    /// It goes to its pin's target in the step, and pushes dynamic bodies aside. It keeps the velocity of
    /// that move if it then turns dynamic. A joint between two such bodies needs no solving.
    kinematic,
};

/// Turns a body against its parent: a ball joint about each axis of the body's `frame`, a hinge about X.
struct JointDrive {
    /// Of the body's `frame`, in its `parent_frame`. It is within the limits.
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f angular_velocity = Vector3f::Zero();  ///< rad/s, in `parent_frame`.
    /// With no stiffness it is a damper, which is how a limp joint comes to rest.
    Spring spring{};
};

/// Pulls and turns a body against the world.
struct Pin {
    BodyState target{};
    Spring pull{};
    Spring turn{};
};

/// What one body does in the coming step.
struct BodyOrder {
    BodyMode mode = BodyMode::dynamic;
    bool ghost = false;  ///< Passes through colliders that are not dynamic.
    JointDrive drive{};  ///< The root has none.
    Pin pin{};
};

/// Welds a body to a collider, and stops the two from colliding.
struct BodyGrip {
    std::uint32_t body = 0;
    /// `no_collider` is the world itself. A grip on a collider that is gone holds nothing.
    ColliderId collider = no_collider;
    /// Where the body is held, in the space that `BodyContact::collider_pose` gave.
    Transform anchor{};
};

/// One of a ragdoll's bodies against something that is not of that ragdoll. A kinematic body has these with
/// dynamic colliders, and need not with others.
struct BodyContact {
    std::uint32_t body = 0;
    ColliderId collider = no_collider;   ///< `no_collider` for one that the host gave no id.
    Vector3f point = Vector3f::Zero();   ///< In the world.
    Vector3f normal = Vector3f::Zero();  ///< Towards the ragdoll's body.
    /// N·s along the normal. Of a blow it is at least a good estimate; of a resting weight it may be zero.
    float impulse = 0;
    /// m/s at which the two were closing along the normal before the step. A weight at rest has next to none.
    float speed = 0;
    bool dynamic = false;       ///< Whether forces move the collider.
    Transform collider_pose{};  ///< In the world. The identity for `no_collider`.
};

/// One ragdoll in the host's physics world, with a body for each of a Rig's, by index. Lope calls it only
/// between physics steps. The bodies touch nothing until they are first placed.
class RagdollBodies {
public:
    static constexpr std::size_t max_grips = 4;

    virtual ~RagdollBodies() = default;

    /// m/s², as the bodies feel it.
    virtual Vector3f gravity() const = 0;
    virtual BodyState body(std::size_t index) const = 0;
    /// Puts a body somewhere at once, passing through nothing on the way. This mends one that is not finite.
    virtual void place(std::size_t index, const BodyState& state) = 0;
    /// Every impulse and torque comes this way, after `prepare`. It wakes the body.
    virtual void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) = 0;
    /// All that holds for the coming step of `dt` seconds, with an order for each body. Nothing lasts from an
    /// earlier call, so an adapter has no state of its own to roll back.
    virtual void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float dt) = 0;

    // These two tell of the step just taken. Lope asks straight after it, and never after a rollback.

    /// Writes as many contacts as fit, at least one for each touching pair, and returns how many it wrote.
    virtual std::size_t contacts(std::span<BodyContact> found) const = 0;
    /// N, on the body, from one of the grips that `prepare` was given. None if its collider is gone.
    virtual std::optional<Vector3f> grip_force(std::size_t grip) const = 0;
};

}  // namespace lope
