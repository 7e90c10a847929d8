#include "bullet/rows.hpp"

#include "bullet/convert.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace lope {
namespace {

/// The share of a gap, or of an overshoot, that one step's velocities take back.
constexpr float row_correction = 0.2F;
/// How fast the force that a row starts from follows the one that it ends with. At 1, a stiff chain rings.
constexpr float learning_rate = 0.25F;
constexpr float unbounded = std::numeric_limits<float>::max();

}  // namespace

float inverse_mass(const btTypedConstraint& constraint, const RowAxis& axis) {
    const btRigidBody& body = constraint.getRigidBodyA();
    const btRigidBody& base = constraint.getRigidBodyB();
    const btVector3 own = to_bullet(axis.angular);
    const btVector3 other = to_bullet(axis.base_angular);
    return static_cast<float>(length_squared(axis.linear) * (body.getInvMass() + base.getInvMass()) +
                              own.dot(body.getInvInertiaTensorWorld() * own) +
                              other.dot(base.getInvInertiaTensorWorld() * other));
}

void RowConstraint::lead(float dt) {
    seconds_ = dt;
    count_ = 0;
    is_warm_ = false;
    if (isEnabled()) write_rows();
}

void RowConstraint::solveConstraintObsolete(btSolverBody& body, btSolverBody& base, btScalar /*dt*/) {
    const btVector3 first_velocity = body.m_linearVelocity + body.m_externalForceImpulse -
                                     base.m_linearVelocity - base.m_externalForceImpulse;
    const btVector3 first_spin = body.m_angularVelocity + body.m_externalTorqueImpulse;
    const btVector3 first_base_spin = base.m_angularVelocity + base.m_externalTorqueImpulse;
    const btScalar lightness = m_rbA.getInvMass();
    const btScalar base_lightness = m_rbB.getInvMass();
    const auto push = [&](const Row& row, float impulse) {
        if (lightness > 0) body.internalApplyImpulse(row.linear * lightness, row.turn, impulse);
        if (base_lightness > 0)
            base.internalApplyImpulse(row.linear * -base_lightness, row.base_turn, impulse);
    };
    const std::span<Row> rows = std::span(rows_).first(count_);
    // The first iteration only applies the last forces, so that every row then sees them all.
    if (!std::exchange(is_warm_, true)) {
        for (const Row& row : rows) push(row, row.impulse);
        return;
    }
    for (Row& row : rows) {
        const auto speed = static_cast<float>(
            row.linear.dot(first_velocity + body.m_deltaLinearVelocity - base.m_deltaLinearVelocity) +
            row.angular.dot(first_spin + body.m_deltaAngularVelocity) +
            row.base_angular.dot(first_base_spin + base.m_deltaAngularVelocity));
        const float change = (row.speed - speed - row.softness * row.impulse) * row.mass;
        const float impulse = std::clamp(row.impulse + change, row.least, row.most);
        if (impulse != row.impulse) push(row, impulse - row.impulse);
        row.impulse = impulse;
    }
}

void RowConstraint::learn() {
    if (!isEnabled()) forget();
    if (!std::exchange(is_warm_, false)) return;
    force_ = Vector3f::Zero();
    for (Row& row : std::span(rows_).first(count_)) {
        const float force = std::isfinite(row.impulse) ? row.impulse / seconds_ : 0;
        // A blow is in only one step, and must not be dealt again.
        const float steady = 1.5F * std::abs(row.last_force);
        row.next_force += (std::clamp(force, -steady, steady) - row.next_force) * learning_rate;
        row.last_force = force;
        force_ += from_bullet(row.linear) * force;
    }
}

void RowConstraint::forget() {
    for (Row& row : rows_) row.last_force = row.next_force = 0;
    force_ = Vector3f::Zero();
}

void RowConstraint::lock(const RowAxis& axis, float gap) {
    add(axis, gap * row_correction / seconds_, 0, -unbounded, unbounded);
}

void RowConstraint::stop(const RowAxis& axis, float room) {
    add(axis, (room > 0 ? room : room * row_correction) / seconds_, 0, -unbounded, 0);
}

// An implicit spring is a soft row: impulse = (speed - the speed after the step) * firmness.
void RowConstraint::spring(const RowAxis& axis, const Spring& given, float gap, float target_speed) {
    const float firmness = seconds_ * (given.damping + seconds_ * given.stiffness);
    if (!(firmness > 1e-12F && given.limit > 0)) {
        add(axis, 0, 0, 0, 0);
        return;
    }
    const float speed = seconds_ * (given.stiffness * gap + given.damping * target_speed) / firmness;
    add(axis, speed, 1 / firmness, -given.limit * seconds_, given.limit * seconds_);
}

void RowConstraint::add(const RowAxis& axis, float speed, float softness, float least, float most) {
    Row& row = rows_[count_++];
    row.linear = to_bullet(axis.linear);
    row.angular = to_bullet(axis.angular);
    row.base_angular = to_bullet(axis.base_angular);
    row.turn = m_rbA.getInvInertiaTensorWorld() * row.angular;
    row.base_turn = m_rbB.getInvInertiaTensorWorld() * row.base_angular;
    const auto response =
        static_cast<float>(row.linear.length2() * (m_rbA.getInvMass() + m_rbB.getInvMass()) +
                           row.angular.dot(row.turn) + row.base_angular.dot(row.base_turn));
    row.speed = speed;
    row.softness = softness;
    row.mass = response > 0 ? 1 / (response + softness) : 0;
    row.least = least;
    row.most = most;
    row.impulse = std::clamp(row.next_force * seconds_, least, most);
}

}  // namespace lope
