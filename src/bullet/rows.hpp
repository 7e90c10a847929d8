#pragma once

#include <lope/ragdoll/rig.hpp>

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

namespace lope {

/// One way in which a body can move against its base. Its speed is the sum of each part times the velocity
/// that it is named for.
struct RowAxis {
    Vector3f linear = Vector3f::Zero();  ///< The base has the opposite.
    Vector3f angular = Vector3f::Zero();
    Vector3f base_angular = Vector3f::Zero();
};

inline RowAxis turn_about(const Vector3f& axis) {
    return {Vector3f::Zero(), axis, -axis};
}

/// Of a point that is at `arms` from the body's centre and from the base's.
inline RowAxis move_along(const Vector3f& axis, const std::array<Vector3f, 2>& arms) {
    return {axis, cross(arms[0], axis), cross(axis, arms[1])};
}

/// The speed along the axis that a unit impulse gives.
float inverse_mass(const btTypedConstraint& constraint, const RowAxis& axis);

/// Fills in a constraint's rows, one after another.
class RowWriter {
public:
    RowWriter(const btTypedConstraint& constraint, btTypedConstraint::btConstraintInfo2& info);

    /// Closes `gap` with whatever force it takes.
    void lock(const RowAxis& axis, float gap);
    /// Lets the body go at most `room` further along the axis in this step, or eases it back if that is below
    /// zero.
    void stop(const RowAxis& axis, float room);
    /// `led` is the force or torque along the axis that was applied before the step.
    void spring(const RowAxis& axis, const Spring& spring, float gap, float target_speed, float led);

private:
    float speed_along(const RowAxis& axis) const;
    /// The bounds are impulses.
    void add(const RowAxis& axis, float speed, float softness, btScalar least, btScalar most);

    const btTypedConstraint& constraint_;
    btTypedConstraint::btConstraintInfo2& info_;
    float seconds_;
    int at_ = 0;
};

}  // namespace lope
