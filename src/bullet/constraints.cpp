#include "bullet/constraints.hpp"

#include "bullet/convert.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>

namespace lope {
namespace {

/// The share of a joint's separation, and of its overshoot of a limit, that one step takes back.
constexpr float pivot_correction = 0.6F;
constexpr float limit_correction = 0.3F;
/// The share of the way to a limit that one step may go. Rows are straight and turns are not, so a fast joint
/// that was allowed all of it would overshoot.
constexpr float limit_approach = 0.5F;

/// One way in which a body can move against its base. Its speed is the sum of each part times the velocity
/// that it is named for.
struct RowAxis {
    Vector3f linear = Vector3f::Zero();  ///< The base has the opposite.
    Vector3f angular = Vector3f::Zero();
    Vector3f base_angular = Vector3f::Zero();
};

RowAxis turn_about(const Vector3f& axis) {
    return {Vector3f::Zero(), axis, -axis};
}

/// Fills in a constraint's rows, one after another.
class RowWriter {
public:
    RowWriter(const btTypedConstraint& constraint, btTypedConstraint::btConstraintInfo2& info)
        : body_(constraint.getRigidBodyA()),
          base_(constraint.getRigidBodyB()),
          info_(info),
          seconds_(static_cast<float>(1 / info.fps)) {}

    /// Closes `gap` with whatever force it takes.
    void lock(const RowAxis& axis, float gap) {
        add(axis, gap * pivot_correction / seconds_, 0, -SIMD_INFINITY, SIMD_INFINITY);
    }

    /// Lets the body go at most `room` further along the axis in this step, or eases it back if that is below
    /// zero.
    void stop(const RowAxis& axis, float room) {
        add(axis, (room > 0 ? room : room * limit_correction) / seconds_, 0, -SIMD_INFINITY, 0);
    }

    /// Stops a turn at a limit that is `room` away, and not a step beyond it.
    void limit(const Vector3f& axis, float room) {
        stop(turn_about(axis), room > 0 ? room * limit_approach : room);
    }

    /// An implicit spring is a soft row: impulse = (speed - the speed after the step) * firmness.
    void spring(const RowAxis& axis, const Spring& spring, float gap, float target_speed) {
        const float firmness = seconds_ * (spring.damping + seconds_ * spring.stiffness);
        if (!(firmness > 1e-12F)) {
            add(axis, 0, 0, 0, 0);
            return;
        }
        const float speed = seconds_ * (spring.stiffness * gap + spring.damping * target_speed) / firmness;
        float most = spring.limit * seconds_;
        // Bullet leaves a row's CFM out of its diagonal. So the CFM is relative to the row's inverse mass,
        // and from 1 up the iteration diverges. A spring that soft is stable when explicit, so it gets a
        // firmer row, bounded by the explicit impulse.
        constexpr float softest = 0.7F;
        const float softness = 1 / (firmness * inverse_mass(axis));
        if (softness > softest) most = std::min(most, std::abs(speed - speed_along(axis)) * firmness);
        add(axis, speed, std::min(softness, softest), -most, most);
    }

private:
    float inverse_mass(const RowAxis& axis) const {
        const btVector3 own = to_bullet(axis.angular);
        const btVector3 base = to_bullet(axis.base_angular);
        return static_cast<float>(length_squared(axis.linear) * (body_.getInvMass() + base_.getInvMass()) +
                                  own.dot(body_.getInvInertiaTensorWorld() * own) +
                                  base.dot(base_.getInvInertiaTensorWorld() * base));
    }

    float speed_along(const RowAxis& axis) const {
        return dot(axis.linear, from_bullet(body_.getLinearVelocity() - base_.getLinearVelocity())) +
               dot(axis.angular, from_bullet(body_.getAngularVelocity())) +
               dot(axis.base_angular, from_bullet(base_.getAngularVelocity()));
    }

    /// The bounds are impulses.
    void add(const RowAxis& axis, float speed, float softness, btScalar least, btScalar most) {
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

    const btRigidBody& body_;
    const btRigidBody& base_;
    btTypedConstraint::btConstraintInfo2& info_;
    float seconds_;
    int at_ = 0;
};

/// One row, along the outward normal of the cone's ellipse. `centre` is the parent's frame in the world.
void stop_swing(RowWriter& rows, const JointLimits& limits, const Quaternionf& centre,
                const Quaternionf& swing) {
    const Vector3f radii(1, sin(limits.swing_y / 2), sin(limits.swing_z / 2));
    const Vector3f scaled = Vector3f(swing.vec()).cwiseQuotient(radii);
    const Vector3f rise = normalized(scaled, Vector3f::UnitY()).cwiseQuotient(radii);
    // How the swing quaternion changes with a turn that widens the swing, and with one that goes round it.
    const Vector3f wider = normalized(swing.vec(), Vector3f::UnitY());
    const Vector3f round = cross(Vector3f::UnitX(), wider);
    const float cosine = std::max(swing.w(), 0.05F);
    const Vector3f slope =
        wider * (dot(rise, wider) * cosine / 2) + rotate(swing, round) * (dot(rise, round) / (2 * cosine));
    rows.limit(rotate(centre, normalized(slope)), (1 - length(scaled)) / length(slope));
}

/// Two rows, one for each end of the range.
void stop_twist(RowWriter& rows, const JointLimits& limits, const Quaternionf& centre,
                const SwingTwist& parts) {
    // The twist changes with a turn about the axis halfway between the two frames' X.
    const Vector3f halfway = Vector3f::UnitX() + rotate(parts.swing, Vector3f::UnitX());
    const Vector3f axis = rotate(centre, normalized(halfway, Vector3f::UnitX()));
    const float middle = (limits.min_twist + limits.max_twist) / 2;
    const float twist = middle + wrap_angle(parts.twist - middle);
    rows.limit(axis, (limits.max_twist - twist) * parts.swing.w());
    rows.limit(-axis, (twist - limits.min_twist) * parts.swing.w());
}

}  // namespace

JointConstraint::JointConstraint(btRigidBody& body, btRigidBody& parent, const RigBody& definition)
    : RowConstraint(body, parent),
      frame_(definition.frame),
      parent_frame_(definition.parent_frame),
      limits_(definition.limits) {}

void JointConstraint::getInfo1(btConstraintInfo1* info) {
    // Three for the pivot and two for the twist. Then three motors and the cone, or one motor and two locks.
    *info = {limits_.type == JointType::ball ? 9 : 8, 0};
}

void JointConstraint::getInfo2(btConstraintInfo2* info) {
    const Transform body = from_bullet(m_rbA.getCenterOfMassTransform());
    const Transform parent = from_bullet(m_rbB.getCenterOfMassTransform());
    const Quaternionf axes = compose(body.rotation, frame_.rotation);
    const Quaternionf centre = compose(parent.rotation, parent_frame_.rotation);
    const SwingTwist parts = split_swing_twist(compose(inverse(centre), axes));
    const auto axis_of = [&](int k) { return rotate(axes, Vector3f::Unit(k)); };
    RowWriter rows(*this, *info);

    // The solver favours the rows that come last: the motor gives way to the limits, and both to the pivot.
    const Vector3f turn = to_rotation_vector(compose(compose(centre, drive.rotation), inverse(axes)));
    const Vector3f spin = rotate(centre, drive.angular_velocity);
    for (int k = 0; k < (limits_.type == JointType::ball ? 3 : 1); ++k) {
        const Vector3f axis = axis_of(k);
        rows.spring(turn_about(axis), drive.spring, dot(turn, axis), dot(spin, axis));
    }

    stop_twist(rows, limits_, centre, parts);
    if (limits_.type == JointType::ball) {
        stop_swing(rows, limits_, centre, parts.swing);
    } else {
        const Vector3f tilt = rotate(centre, to_rotation_vector(parts.swing));
        for (int k = 1; k < 3; ++k) rows.lock(turn_about(axis_of(k)), -dot(tilt, axis_of(k)));
    }

    const Vector3f arm = rotate(body.rotation, frame_.position);
    const Vector3f parent_arm = rotate(parent.rotation, parent_frame_.position);
    const Vector3f gap = (parent.position - body.position) + (parent_arm - arm);
    for (int k = 0; k < 3; ++k) {
        const Vector3f axis = axis_of(k);
        rows.lock({axis, cross(arm, axis), cross(axis, parent_arm)}, dot(gap, axis));
    }
}

void PinConstraint::getInfo1(btConstraintInfo1* info) {
    *info = {6, 0};
}

void PinConstraint::getInfo2(btConstraintInfo2* info) {
    const Transform body = from_bullet(m_rbA.getCenterOfMassTransform());
    const Vector3f gap = pin.target.pose.position - body.position;
    const Vector3f turn = to_rotation_vector(compose(pin.target.pose.rotation, inverse(body.rotation)));
    RowWriter rows(*this, *info);
    for (int k = 0; k < 3; ++k) {
        rows.spring({.linear = Vector3f::Unit(k)}, pin.pull, gap[k], pin.target.velocity[k]);
        rows.spring(turn_about(Vector3f::Unit(k)), pin.turn, turn[k], pin.target.angular_velocity[k]);
    }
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
