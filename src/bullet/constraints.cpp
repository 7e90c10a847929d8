#include "bullet/constraints.hpp"

#include "bullet/convert.hpp"
#include "ragdoll/stops.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>

namespace lope {
namespace {

/// The share of the way to a limit that one step may go. Rows are straight and turns are not, so a fast joint
/// that was allowed all of it would overshoot.
constexpr float limit_approach = 0.5F;
/// Smaller faults, in metres and radians, are left to the velocities.
constexpr float least_mended_gap = 0.003F;
constexpr float least_mended_turn = 0.02F;

/// Metres. A guard has no friction, so it gives just enough for Bullet's own contact to bear the load.
constexpr float guard_give = 0.003F;

Transform pose_of(const btRigidBody& body) {
    return from_bullet(body.getCenterOfMassTransform());
}

Vector3f turned_by(const btRigidBody& body, const Vector3f& vector) {
    return from_bullet(body.getCenterOfMassTransform().getBasis() * to_bullet(vector));
}

/// Moves a body as far as an impulse would in a second.
void nudge(btRigidBody& body, const Vector3f& linear, const Vector3f& angular) {
    if (body.getInvMass() == 0) return;
    Transform pose = pose_of(body);
    pose.position += linear * static_cast<float>(body.getInvMass());
    const Vector3f turn = from_bullet(body.getInvInertiaTensorWorld() * to_bullet(angular));
    pose.rotation = normalized(compose(from_rotation_vector(turn), pose.rotation));
    body.setCenterOfMassTransform(to_bullet(pose));
}

void close_gap(btTypedConstraint& constraint, const RowAxis& axis, float gap) {
    const float response = inverse_mass(constraint, axis);
    if (!(response > 0)) return;
    const float push = gap / response;
    nudge(constraint.getRigidBodyA(), axis.linear * push, axis.angular * push);
    nudge(constraint.getRigidBodyB(), axis.linear * -push, axis.base_angular * push);
}

}  // namespace

JointConstraint::JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition)
    : RowConstraint(body, parent),
      frame_(definition.frame),
      parent_frame_(definition.parent_frame),
      limits_(definition.limits) {}

std::array<Vector3f, 2> JointConstraint::arms() const {
    return {turned_by(m_rbA, frame_.position), turned_by(m_rbB, parent_frame_.position)};
}

void JointConstraint::write_rows() {
    const Transform body = pose_of(m_rbA);
    const Transform parent = pose_of(m_rbB);
    const Quaternionf axes = compose(body.rotation, frame_.rotation);
    const Quaternionf centre = compose(parent.rotation, parent_frame_.rotation);
    const SwingTwist parts = split_swing_twist(compose(inverse(centre), axes));
    const auto axis_of = [&](int k) { return rotate(axes, Vector3f::Unit(k)); };
    const auto limit = [&](const JointStop& row) {
        stop(turn_about(rotate(centre, row.axis)), row.room > 0 ? row.room * limit_approach : row.room);
    };

    // The solver favours the rows that come last: the motor gives way to the limits, and both to the pivot.
    const Vector3f turn = to_rotation_vector(compose(compose(centre, drive.rotation), inverse(axes)));
    const Vector3f spin = rotate(centre, drive.angular_velocity);
    for (int k = 0; k < (limits_.type == JointType::ball ? 3 : 1); ++k) {
        const Vector3f axis = axis_of(k);
        spring(turn_about(axis), drive.spring, dot(turn, axis), dot(spin, axis));
    }

    for (const JointStop& row : twist_stops(limits_, parts)) limit(row);
    if (limits_.type == JointType::ball) {
        limit(swing_stop(swing_radii(limits_), parts.swing));
    } else {
        const Vector3f tilt = rotate(centre, to_rotation_vector(parts.swing));
        for (int k = 1; k < 3; ++k) lock(turn_about(axis_of(k)), -dot(tilt, axis_of(k)));
    }

    const std::array<Vector3f, 2> levers = arms();
    const Vector3f gap = (parent.position - body.position) + (levers[1] - levers[0]);
    for (int k = 0; k < 3; ++k) lock(move_along(axis_of(k), levers), dot(gap, axis_of(k)));
}

bool JointConstraint::mend() {
    const Quaternionf centre = compose(pose_of(m_rbB).rotation, parent_frame_.rotation);
    const Quaternionf joint = compose(inverse(centre), compose(pose_of(m_rbA).rotation, frame_.rotation));
    const Vector3f back =
        rotate(centre, to_rotation_vector(compose(clamp_to_limits(limits_, joint), inverse(joint))));
    const bool turned = length(back) > least_mended_turn;
    if (turned) close_gap(*this, turn_about(normalized(back)), length(back) - least_mended_turn / 2);

    const std::array<Vector3f, 2> levers = arms();
    const Vector3f gap = from_bullet(m_rbB.getCenterOfMassPosition() - m_rbA.getCenterOfMassPosition()) +
                         (levers[1] - levers[0]);
    const bool open = length(gap) > least_mended_gap;
    if (open) close_gap(*this, move_along(normalized(gap), levers), length(gap) - least_mended_gap / 2);
    return turned || open;
}

void PinConstraint::write_rows() {
    const Transform body = pose_of(m_rbA);
    const Vector3f gap = pin.target.pose.position - body.position;
    const Vector3f turn = to_rotation_vector(compose(pin.target.pose.rotation, inverse(body.rotation)));
    for (int k = 0; k < 3; ++k) {
        spring({.linear = Vector3f::Unit(k)}, pin.pull, gap[k], pin.target.velocity[k]);
        spring(turn_about(Vector3f::Unit(k)), pin.turn, turn[k], pin.target.angular_velocity[k]);
    }
}

std::array<Vector3f, 2> GripConstraint::arms() const {
    return {Vector3f::Zero(), from_bullet(m_rbA.getCenterOfMassPosition() - m_rbB.getCenterOfMassPosition())};
}

void GripConstraint::write_rows() {
    const Transform body = pose_of(m_rbA);
    const Transform target = compose(pose_of(m_rbB), anchor);
    const Vector3f turn = to_rotation_vector(compose(target.rotation, inverse(body.rotation)));
    const Vector3f gap = target.position - body.position;
    for (int k = 0; k < 3; ++k) lock(turn_about(Vector3f::Unit(k)), turn[k]);
    for (int k = 0; k < 3; ++k) lock(move_along(Vector3f::Unit(k), arms()), gap[k]);
}

void GuardConstraint::write_rows() {
    forget();
    start_ = pose_of(m_rbA);
    for (const std::optional<Surface>& surface :
         {surfaces[0][0], surfaces[0][1], surfaces[1][0], surfaces[1][1]}) {
        if (surface)
            stop({-surface->normal, cross(surface->normal, surface->arm)}, surface->gap + guard_give);
    }
}

bool GuardConstraint::mend() {
    bool mended = false;
    for (const std::optional<Surface>& surface :
         {surfaces[0][0], surfaces[0][1], surfaces[1][0], surfaces[1][1]}) {
        if (!surface) continue;
        const Transform now = pose_of(m_rbA);
        const Vector3f arm = rotate(compose(now.rotation, inverse(start_.rotation)), surface->arm);
        const float gap =
            surface->gap + dot(now.position - start_.position + arm - surface->arm, surface->normal);
        // One that began deep is left to Bullet's contact, and only kept from going deeper.
        const float depth = std::min(surface->gap, 0.0F) - guard_give - gap;
        if (depth < least_mended_gap) continue;
        close_gap(*this, {surface->normal, cross(arm, surface->normal)}, depth);
        mended = true;
    }
    return mended;
}

}  // namespace lope
