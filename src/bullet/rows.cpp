#include "bullet/rows.hpp"

#include "bullet/convert.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>

namespace lope {
namespace {

/// The share of a gap, or of an overshoot, that one step's velocities take back.
constexpr float row_correction = 0.2F;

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

RowWriter::RowWriter(const btTypedConstraint& constraint, btTypedConstraint::btConstraintInfo2& info)
    : constraint_(constraint), info_(info), seconds_(static_cast<float>(1 / info.fps)) {}

void RowWriter::lock(const RowAxis& axis, float gap) {
    add(axis, gap * row_correction / seconds_, 0, -SIMD_INFINITY, SIMD_INFINITY);
}

void RowWriter::stop(const RowAxis& axis, float room) {
    add(axis, (room > 0 ? room : room * row_correction) / seconds_, 0, -SIMD_INFINITY, 0);
}

// An implicit spring is a soft row: impulse = (speed - the speed after the step) * firmness.
void RowWriter::spring(const RowAxis& axis, const Spring& spring, float gap, float target_speed, float led) {
    const float given = led * seconds_;
    const float firmness = seconds_ * (spring.damping + seconds_ * spring.stiffness);
    const float response = inverse_mass(constraint_, axis);
    if (!(firmness * response > 1e-12F)) {
        add(axis, 0, 0, -given, -given);
        return;
    }
    const float speed = seconds_ * (spring.stiffness * gap + spring.damping * target_speed) / firmness;
    float most = spring.limit * seconds_;
    // Bullet leaves a row's CFM out of its diagonal. So the CFM is relative to the row's inverse mass, and
    // from 1 up the iteration diverges. A spring that soft is stable when explicit, so it gets a firmer row,
    // bounded by the explicit impulse.
    constexpr float softest = 0.7F;
    const float softness = std::min(1 / (firmness * response), softest);
    if (softness == softest) most = std::min(most, std::abs(speed - speed_along(axis)) * firmness);
    add(axis, speed - given * softness * response, softness, -most - given, most - given);
}

float RowWriter::speed_along(const RowAxis& axis) const {
    const btRigidBody& body = constraint_.getRigidBodyA();
    const btRigidBody& base = constraint_.getRigidBodyB();
    return dot(axis.linear, from_bullet(body.getLinearVelocity() - base.getLinearVelocity())) +
           dot(axis.angular, from_bullet(body.getAngularVelocity())) +
           dot(axis.base_angular, from_bullet(base.getAngularVelocity()));
}

void RowWriter::add(const RowAxis& axis, float speed, float softness, btScalar least, btScalar most) {
    for (int k = 0; k < 3; ++k) {
        info_.m_J1linearAxis[at_ + k] = axis.linear[k];
        info_.m_J1angularAxis[at_ + k] = axis.angular[k];
        info_.m_J2linearAxis[at_ + k] = -axis.linear[k];
        info_.m_J2angularAxis[at_ + k] = axis.base_angular[k];
    }
    info_.m_constraintError[at_] = speed;
    info_.cfm[at_] = softness;
    info_.m_lowerLimit[at_] = least;
    info_.m_upperLimit[at_] = most;
    at_ += info_.rowskip;
}

}  // namespace lope
