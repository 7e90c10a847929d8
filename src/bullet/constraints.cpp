#include "bullet/constraints.hpp"

#include "bullet/convert.hpp"
#include "bullet/rows.hpp"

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

/// A turn of `room` about the axis reaches a limit.
struct LimitRow {
    Vector3f axis;
    float room = 0;
};

/// Along the outward normal of the cone's ellipse. `centre` is the parent's frame in the world.
LimitRow swing_row(const JointLimits& limits, const Quaternionf& centre, const Quaternionf& swing) {
    const Vector3f radii(1, sin(limits.swing_y / 2), sin(limits.swing_z / 2));
    const Vector3f scaled = Vector3f(swing.vec()).cwiseQuotient(radii);
    const Vector3f rise = normalized(scaled, Vector3f::UnitY()).cwiseQuotient(radii);
    // How the swing quaternion changes with a turn that widens the swing, and with one that goes round it.
    const Vector3f wider = normalized(swing.vec(), Vector3f::UnitY());
    const Vector3f round = cross(Vector3f::UnitX(), wider);
    const float cosine = std::max(swing.w(), 0.05F);
    const Vector3f slope =
        wider * (dot(rise, wider) * cosine / 2) + rotate(swing, round) * (dot(rise, round) / (2 * cosine));
    return {rotate(centre, normalized(slope)), (1 - length(scaled)) / length(slope)};
}

/// One for each end of the range.
std::array<LimitRow, 2> twist_rows(const JointLimits& limits, const Quaternionf& centre,
                                   const SwingTwist& parts) {
    // The twist changes with a turn about the axis halfway between the two frames' X.
    const Vector3f halfway = Vector3f::UnitX() + rotate(parts.swing, Vector3f::UnitX());
    const Vector3f axis = rotate(centre, normalized(halfway, Vector3f::UnitX()));
    const float middle = (limits.min_twist + limits.max_twist) / 2;
    const float twist = middle + wrap_angle(parts.twist - middle);
    return {{{axis, (limits.max_twist - twist) * parts.swing.w()},
             {-axis, (twist - limits.min_twist) * parts.swing.w()}}};
}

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

/// What two steps' forces have in common. A blow is in only one, and must not be dealt again.
Vector3f steady_part(const Vector3f& now, const Vector3f& before) {
    const float size = length_squared(now);
    if (!(size > 1e-12F) || !std::isfinite(size)) return Vector3f::Zero();
    return now * std::clamp(1.5F * dot(now, before) / size, 0.0F, 1.0F);
}

}  // namespace

RowConstraint::RowConstraint(btRigidBody& body, btRigidBody& base)
    : btTypedConstraint(MAX_CONSTRAINT_TYPE, body, base) {
    setJointFeedback(&feedback_);
    learn();
}

void RowConstraint::lead() {
    if (has_led_ || !isEnabled()) return;
    has_led_ = true;
    led_ = next_;
    const auto [arm, base_arm] = arms();
    arm_ = arm;
    if (m_rbA.getInvMass() > 0) {
        m_rbA.applyCentralForce(to_bullet(led_.force));
        m_rbA.applyTorque(to_bullet(Vector3f(led_.torque + cross(arm, led_.force))));
    }
    if (m_rbB.getInvMass() > 0) {
        m_rbB.applyCentralForce(-to_bullet(led_.force));
        m_rbB.applyTorque(-to_bullet(Vector3f(led_.torque + cross(base_arm, led_.force))));
    }
}

void RowConstraint::learn() {
    Wrench total;
    if (has_led_) {
        const Vector3f force = from_bullet(feedback_.m_appliedForceBodyA);
        total = {led_.force + force,
                 led_.torque + from_bullet(feedback_.m_appliedTorqueBodyA) - cross(arm_, force)};
    }
    next_ = {steady_part(total.force, last_.force), steady_part(total.torque, last_.torque)};
    last_ = total;
    led_ = {};
    has_led_ = false;
    feedback_.m_appliedForceBodyA.setZero();
    feedback_.m_appliedTorqueBodyA.setZero();
}

JointConstraint::JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition)
    : RowConstraint(body, parent),
      frame_(definition.frame),
      parent_frame_(definition.parent_frame),
      limits_(definition.limits) {}

std::array<Vector3f, 2> JointConstraint::arms() const {
    return {turned_by(m_rbA, frame_.position), turned_by(m_rbB, parent_frame_.position)};
}

void JointConstraint::getInfo1(btConstraintInfo1* info) {
    // Three for the pivot and two for the twist. Then three motors and the cone, or one motor and two locks.
    *info = {limits_.type == JointType::ball ? 9 : 8, 0};
}

void JointConstraint::getInfo2(btConstraintInfo2* info) {
    const Transform body = pose_of(m_rbA);
    const Transform parent = pose_of(m_rbB);
    const Quaternionf axes = compose(body.rotation, frame_.rotation);
    const Quaternionf centre = compose(parent.rotation, parent_frame_.rotation);
    const SwingTwist parts = split_swing_twist(compose(inverse(centre), axes));
    const auto axis_of = [&](int k) { return rotate(axes, Vector3f::Unit(k)); };
    RowWriter rows(*this, *info);
    const auto limit = [&](const LimitRow& row) {
        rows.stop(turn_about(row.axis), row.room > 0 ? row.room * limit_approach : row.room);
    };

    // The solver favours the rows that come last: the motor gives way to the limits, and both to the pivot.
    const Vector3f turn = to_rotation_vector(compose(compose(centre, drive.rotation), inverse(axes)));
    const Vector3f spin = rotate(centre, drive.angular_velocity);
    for (int k = 0; k < (limits_.type == JointType::ball ? 3 : 1); ++k) {
        const Vector3f axis = axis_of(k);
        rows.spring(turn_about(axis), drive.spring, dot(turn, axis), dot(spin, axis), dot(led_.torque, axis));
    }

    for (const LimitRow& row : twist_rows(limits_, centre, parts)) limit(row);
    if (limits_.type == JointType::ball) {
        limit(swing_row(limits_, centre, parts.swing));
    } else {
        const Vector3f tilt = rotate(centre, to_rotation_vector(parts.swing));
        for (int k = 1; k < 3; ++k) rows.lock(turn_about(axis_of(k)), -dot(tilt, axis_of(k)));
    }

    const std::array<Vector3f, 2> levers = arms();
    const Vector3f gap = (parent.position - body.position) + (levers[1] - levers[0]);
    for (int k = 0; k < 3; ++k) rows.lock(move_along(axis_of(k), levers), dot(gap, axis_of(k)));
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

void PinConstraint::getInfo1(btConstraintInfo1* info) {
    *info = {6, 0};
}

void PinConstraint::getInfo2(btConstraintInfo2* info) {
    const Transform body = pose_of(m_rbA);
    const Vector3f gap = pin.target.pose.position - body.position;
    const Vector3f turn = to_rotation_vector(compose(pin.target.pose.rotation, inverse(body.rotation)));
    RowWriter rows(*this, *info);
    for (int k = 0; k < 3; ++k) {
        rows.spring({.linear = Vector3f::Unit(k)}, pin.pull, gap[k], pin.target.velocity[k], led_.force[k]);
        rows.spring(turn_about(Vector3f::Unit(k)), pin.turn, turn[k], pin.target.angular_velocity[k],
                    led_.torque[k]);
    }
}

std::array<Vector3f, 2> GripConstraint::arms() const {
    return {Vector3f::Zero(), from_bullet(m_rbA.getCenterOfMassPosition() - m_rbB.getCenterOfMassPosition())};
}

void GripConstraint::getInfo1(btConstraintInfo1* info) {
    *info = {6, 0};
}

void GripConstraint::getInfo2(btConstraintInfo2* info) {
    const Transform body = pose_of(m_rbA);
    const Transform target = compose(pose_of(m_rbB), anchor);
    const Vector3f turn = to_rotation_vector(compose(target.rotation, inverse(body.rotation)));
    const Vector3f gap = target.position - body.position;
    RowWriter rows(*this, *info);
    for (int k = 0; k < 3; ++k) rows.lock(turn_about(Vector3f::Unit(k)), turn[k]);
    for (int k = 0; k < 3; ++k) rows.lock(move_along(Vector3f::Unit(k), arms()), gap[k]);
}

void GuardConstraint::getInfo1(btConstraintInfo1* info) {
    *info = {0, 0};
    for (const auto& [first, second] : surfaces)
        info->m_numConstraintRows += (first ? 1 : 0) + (second ? 1 : 0);
}

void GuardConstraint::getInfo2(btConstraintInfo2* info) {
    // These rows have no friction, so they give just enough for Bullet's own contact to bear the load.
    constexpr float give = 0.003F;
    RowWriter rows(*this, *info);
    for (const std::optional<Surface>& surface :
         {surfaces[0][0], surfaces[0][1], surfaces[1][0], surfaces[1][1]}) {
        if (!surface) continue;
        rows.stop({-surface->normal, cross(surface->normal, surface->arm)}, surface->gap + give);
    }
}

}  // namespace lope
