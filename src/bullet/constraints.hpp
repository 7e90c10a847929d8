#pragma once

#include <lope/ragdoll/bodies.hpp>

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include <array>
#include <optional>

// Constraints that give Bullet's solver their own rows, because none of its stock ones fits. The 6-DoF
// constraints work in Euler angles, which lock at 90 degrees about the middle axis, and the cone-twist motor
// has a maximum impulse but no stiffness, damping or target velocity.
namespace lope {

/// A force at a constraint's point, and a torque, on its first body. The second has the opposite.
struct Wrench {
    Vector3f force = Vector3f::Zero();
    Vector3f torque = Vector3f::Zero();
};

/// Bullet starts every constraint from no force in each step, and its usual ten iterations then leave a chain
/// of bodies soft. These apply the force of the last step beforehand, so that the rows solve only for the
/// change.
class RowConstraint : public btTypedConstraint {
public:
    /// Bullet's generic parameters mean nothing to these constraints.
    void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}
    btScalar getParam(int /*number*/, int /*axis*/) const override { return 0; }

    /// Before a step.
    void lead();
    /// After it.
    void learn();
    void forget() { last_ = next_ = {}; }
    /// In the last step.
    const Wrench& wrench() const { return last_; }

protected:
    /// Its type is none of Bullet's, so that nothing casts it to a stock constraint.
    RowConstraint(btRigidBody& body, btRigidBody& base);

    /// From the centre of each body to the point where the force acts, in the world.
    virtual std::array<Vector3f, 2> arms() const { return {Vector3f::Zero(), Vector3f::Zero()}; }

    Wrench led_;  ///< What `lead` applied for the coming step.

private:
    btJointFeedback feedback_{};
    Vector3f arm_ = Vector3f::Zero();
    Wrench last_;
    Wrench next_;
    bool has_led_ = false;
};

/// A pivot, its limits and its motor.
class JointConstraint final : public RowConstraint {
public:
    JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition);

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;
    /// Moves the two bodies, by their masses, to close the pivot and keep the limits. Their velocities stay.
    /// False if it was near enough already.
    bool mend();

    JointDrive drive;

private:
    std::array<Vector3f, 2> arms() const override;

    Transform frame_;
    Transform parent_frame_;
    JointLimits limits_;
};

class PinConstraint final : public RowConstraint {
public:
    explicit PinConstraint(btRigidBody& body) : RowConstraint(body, getFixedBody()) {}

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;

    Pin pin;
};

/// A weld.
class GripConstraint final : public RowConstraint {
public:
    /// With no `other`, to the world.
    GripConstraint(btRigidBody& body, btRigidBody* other)
        : RowConstraint(body, other != nullptr ? *other : getFixedBody()) {}

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;

    Transform anchor;  ///< The body's pose in the other's space.

private:
    std::array<Vector3f, 2> arms() const override;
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

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;

    std::array<std::array<std::optional<Surface>, 2>, 2> surfaces;  ///< Up to two for each end.
};

}  // namespace lope
