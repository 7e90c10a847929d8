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

/// Bullet's own rows start from no force in each step, and its usual ten iterations then leave a chain of
/// bodies soft. These are solved in its iterations too, but start from the forces of the last steps.
class RowConstraint : public btTypedConstraint {
public:
    /// Bullet's generic parameters mean nothing to these constraints.
    void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}
    btScalar getParam(int /*number*/, int /*axis*/) const override { return 0; }
    void getInfo1(btConstraintInfo1* info) override { *info = {0, 0}; }
    void getInfo2(btConstraintInfo2* /*info*/) override {}
    /// Despite its name, Bullet calls this once in each iteration, before the contacts.
    void solveConstraintObsolete(btSolverBody& body, btSolverBody& base, btScalar dt) override;

    /// Before a step.
    void lead(float dt);
    /// After it.
    void learn();
    void forget();
    /// N, on the first body, in the last step.
    const Vector3f& force() const { return force_; }

protected:
    /// Its type is none of Bullet's, so that nothing casts it to a stock constraint.
    RowConstraint(btRigidBody& body, btRigidBody& base)
        : btTypedConstraint(MAX_CONSTRAINT_TYPE, body, base) {}

    /// Calls the three below, for the same rows in the same order in each step.
    virtual void write_rows() = 0;
    /// Closes `gap` with whatever force it takes.
    void lock(const RowAxis& axis, float gap);
    /// Lets the body go at most `room` further along the axis in this step, or eases it back if that is below
    /// zero.
    void stop(const RowAxis& axis, float room);
    void spring(const RowAxis& axis, const Spring& given, float gap, float target_speed);

private:
    struct Row {
        btVector3 linear;
        btVector3 angular;
        btVector3 base_angular;
        btVector3 turn;  ///< What a unit impulse does to the spin of each.
        btVector3 base_turn;
        float speed = 0;
        float softness = 0;  ///< The speed that is given up for each unit of impulse.
        float mass = 0;
        float least = 0;
        float most = 0;
        float impulse = 0;
        float last_force = 0;
        float next_force = 0;
    };

    void add(const RowAxis& axis, float speed, float softness, float least, float most);

    std::array<Row, 9> rows_;
    std::size_t count_ = 0;
    float seconds_ = 1;
    bool is_warm_ = false;
    Vector3f force_ = Vector3f::Zero();
};

}  // namespace lope
