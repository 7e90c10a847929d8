#pragma once

#include <lope/ragdoll/bodies.hpp>

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include <array>
#include <optional>

// Constraints that give Bullet's solver their own rows, because none of its stock ones fits. The 6-DoF
// constraints work in Euler angles, which lock at 90 degrees about the middle axis, and the cone-twist motor
// has a maximum impulse but no stiffness, damping or target velocity.
namespace lope {

/// Bullet's generic parameters mean nothing to these constraints.
class RowConstraint : public btTypedConstraint {
public:
    void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}
    btScalar getParam(int /*number*/, int /*axis*/) const override { return 0; }

protected:
    /// Its type is none of Bullet's, so that nothing casts it to a stock constraint.
    RowConstraint(btRigidBody& body, btRigidBody& base)
        : btTypedConstraint(MAX_CONSTRAINT_TYPE, body, base) {}
};

/// A pivot, its limits and its motor.
class JointConstraint final : public RowConstraint {
public:
    JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition);

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;

    JointDrive drive;

private:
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
