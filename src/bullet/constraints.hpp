#pragma once

#include <lope/ragdoll/bodies.hpp>

#include "bullet/rows.hpp"

#include <array>
#include <optional>

// Constraints that have rows of their own, because none of Bullet's stock ones fits. The 6-DoF
// constraints work in Euler angles, which lock at 90 degrees about the middle axis, and the cone-twist motor
// has a maximum impulse but no stiffness, damping or target velocity.
namespace lope {

/// A pivot, its limits and its motor.
class JointConstraint final : public RowConstraint {
public:
    JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition);

    void write_rows() override;
    /// Moves the two bodies, by their masses, to close the pivot and keep the limits. Their velocities stay.
    /// False if it was near enough already.
    bool mend();

    JointDrive drive;

private:
    std::array<Vector3f, 2> arms() const;

    Transform frame_;
    Transform parent_frame_;
    JointLimits limits_;
};

class PinConstraint final : public RowConstraint {
public:
    explicit PinConstraint(btRigidBody& body) : RowConstraint(body, getFixedBody()) {}

    void write_rows() override;

    Pin pin;
};

/// A weld.
class GripConstraint final : public RowConstraint {
public:
    /// With no `other`, to the world.
    GripConstraint(btRigidBody& body, btRigidBody* other)
        : RowConstraint(body, other != nullptr ? *other : getFixedBody()) {}

    void write_rows() override;

    Transform anchor;  ///< The body's pose in the other's space.

private:
    std::array<Vector3f, 2> arms() const;
};

/// Lets each end of a capsule go as far as a surface in the coming step, but not into it.
class GuardConstraint final : public RowConstraint {
public:
    struct Surface {
        Vector3f arm;     ///< From the body's centre to its end's.
        Vector3f normal;  ///< Towards the body.
        float gap = 0;
    };

    explicit GuardConstraint(btRigidBody& body) : RowConstraint(body, getFixedBody()) {}

    void write_rows() override;

    /// Moves the body back out, if the step or the mending of its joints has left an end in a surface.
    bool mend();

    std::array<std::array<std::optional<Surface>, 2>, 2> surfaces;  ///< Up to two for each end.

private:
    Transform start_;  ///< Of the body, when the surfaces were found.
};

}  // namespace lope
