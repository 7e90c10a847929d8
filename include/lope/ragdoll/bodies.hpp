#pragma once

#include <lope/ragdoll/rig.hpp>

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
    Transform pose;
    Vector3f velocity = Vector3f::Zero();
    Vector3f angular_velocity = Vector3f::Zero();  ///< rad/s
};

/// Turns a body against its parent: a ball joint about each axis of the body's `frame`, a hinge about X.
struct JointDrive {
    /// Of the body's `frame`, in its `parent_frame`. It is within the limits.
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f angular_velocity = Vector3f::Zero();  ///< rad/s, in `parent_frame`.
    Spring spring;
};

/// Pulls and turns a body against the world.
struct Pin {
    BodyState target;
    Spring pull;
    Spring turn;
};

/// One ragdoll in the host's physics world, with a body for each of a Rig's, by index. Lope calls it only
/// between physics steps. Drives and pins start off, and last until they are set again.
class RagdollBodies {
public:
    virtual ~RagdollBodies() = default;

    virtual BodyState body(std::size_t index) const = 0;
    /// Puts a body somewhere at once, passing through nothing on the way.
    virtual void place(std::size_t index, const BodyState& state) = 0;
    virtual void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) = 0;
    /// For any body but the root.
    virtual void set_drive(std::size_t index, const JointDrive& drive) = 0;
    virtual void set_pin(std::size_t index, const Pin& pin) = 0;
};

}  // namespace lope
