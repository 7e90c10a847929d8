#include "jolt/linkage.hpp"
#include "ragdoll/stops.hpp"

// Turns a tick's orders into rows.
namespace lope::jolt {
namespace {

using JPH::Mat44;
using JPH::Quat;
using JPH::Vec3;

constexpr float unbounded = 1e30F;
/// The share of an error that one step takes back.
constexpr float correction = 0.3F;
/// The share of the way to a limit that one step may go. Rows are straight and turns are not, so a fast joint
/// that was allowed all of it would overshoot.
constexpr float approach = 0.5F;
/// m/s. A guard has no friction, so it always gives this much, and Jolt's own contact takes over the load.
constexpr float guard_creep = 0.1F;

void aim(Row& row, float speed, float least, float most) {
    row.speed = speed;
    row.softness = 0;
    row.least = least;
    row.most = most;
}

/// An implicit spring is a soft row: impulse = (speed - the speed after the step) / softness.
void aim_spring(Row& row, const Spring& spring, float gap, float target_speed, float dt) {
    const float firmness = dt * (spring.damping + dt * spring.stiffness);
    if (!(firmness > 1e-12F)) return aim(row, 0, 0, 0);
    const float most = spring.limit * dt;
    aim(row, dt * (spring.stiffness * gap + spring.damping * target_speed) / firmness, -most, most);
    row.softness = 1 / firmness;
}

void weigh(Row& row, float inverse_mass) {
    const float sum = inverse_mass + row.softness;
    row.mass = sum > 1e-9F ? 1 / sum : 0;
    // Nothing that it acts on can move.
    if (!(inverse_mass > 1e-9F)) row.least = row.most = 0;
    row.firmness = 0;
}

void aim_joint(Link& link, float dt) {
    const Quat axes = link.body->GetRotation() * link.axes;
    const Quat centre = link.parent->body->GetRotation() * link.centre;
    const Mat44 own = Mat44::sRotation(axes);
    const JointDrive& drive = link.order.drive;
    const Vec3 turn = turn_between(axes, centre * to_jolt(drive.rotation));
    const Vec3 spin = centre * to_jolt(drive.angular_velocity);
    const SwingTwist parts = split_swing_twist(from_jolt(centre.Conjugated() * axes));
    const bool ball = link.limits.type == JointType::ball;
    const Vec3 tilt = ball ? Vec3::sZero() : centre * (2 * to_jolt(parts.swing).GetXYZ());
    link.row_count = 0;
    for (JPH::uint k = 0; k < 3; ++k) {
        Row& row = link.rows[link.row_count++];
        row.axis = own.GetColumn3(k);
        if (ball || k == 0) {
            aim_spring(row, drive.spring, turn.Dot(row.axis), spin.Dot(row.axis), dt);
        } else {
            aim(row, -tilt.Dot(row.axis) * approach / dt, -unbounded, unbounded);
        }
    }
    const auto add_stop = [&](const JointStop& stop) {
        Row& row = link.rows[link.row_count++];
        row.axis = centre * to_jolt(stop.axis);
        aim(row, stop.room * (stop.room > 0 ? approach : correction) / dt, -unbounded, 0);
    };
    for (const JointStop& stop : twist_stops(link.limits, parts)) add_stop(stop);
    if (ball) add_stop(swing_stop(link.swing_radii, parts.swing));
}

void weigh_joint(Link& link) {
    const Link& parent = *link.parent;
    const Mat44 arm = Mat44::sCrossProduct(link.arm);
    const Mat44 parent_arm = Mat44::sCrossProduct(link.parent_arm);
    const Mat44 own = link.inverse_inertia.Multiply3x3(arm);
    const Mat44 parents = parent.inverse_inertia.Multiply3x3(parent_arm);
    link.spin_per_push = own + parents;
    link.pivot_mass = (Mat44::sScale(link.inverse_mass + parent.inverse_mass) - arm.Multiply3x3(own) -
                       parent_arm.Multiply3x3(parents))
                          .Inversed3x3();
    link.push_per_twist = link.pivot_mass.Multiply3x3RightTransposed(link.spin_per_push);
    const Mat44 response =
        link.inverse_inertia + parent.inverse_inertia - link.spin_per_push.Multiply3x3(link.push_per_twist);
    for (JointRow& row : link.used_rows()) {
        row.response = response.Multiply3x3(row.axis);
        weigh(row, row.axis.Dot(row.response));
    }
}

}  // namespace

void measure(Link& link) {
    const Mat44 rotation = Mat44::sRotation(link.body->GetRotation());
    link.dynamic = link.body->IsDynamic();
    link.inverse_mass = link.dynamic ? 1 / link.mass : 0;
    link.inverse_inertia = link.dynamic && link.order.mode == BodyMode::dynamic
                               ? turned_diagonal(rotation, link.moments.Reciprocal())
                               : Mat44::sZero();
    if (link.parent == nullptr) return;
    link.arm = rotation.Multiply3x3(link.pivot);
    link.parent_arm = link.parent->body->GetRotation() * link.parent_pivot;
}

Vec3 pivot_gap(const Link& link) {
    const JPH::Body& body = *link.body;
    const JPH::Body& parent = *link.parent->body;
    return Vec3(body.GetCenterOfMassPosition() - parent.GetCenterOfMassPosition()) +
           body.GetRotation() * link.pivot - parent.GetRotation() * link.parent_pivot;
}

void Linkage::add_tie(Tie& tie) {
    const Link& link = *tie.link;
    weigh(tie, tie.direction.LengthSq() * link.inverse_mass +
                   tie.axis.Dot(link.inverse_inertia.Multiply3x3(tie.axis)) + tie.other_give);
    if (tie.least < tie.most) {
        ties_.push_back(&tie);
        rows_.push_back(&tie);
    } else {
        tie.impulse = 0;
    }
}

void Linkage::tie_pin(Link& link, std::span<Tie, 6> ties) {
    const Pin& pin = link.order.pin;
    if (!(pin.pull.limit > 0) && !(pin.turn.limit > 0)) {
        for (Tie& tie : ties) tie.impulse = 0;
        return;
    }
    const Vec3 gap(to_place(pin.target.pose.position) - link.body->GetCenterOfMassPosition());
    const Vec3 turn = turn_between(link.body->GetRotation(), to_jolt(pin.target.pose.rotation));
    for (JPH::uint k = 0; k < 3; ++k) {
        ties[k].direction = ties[k + 3].axis = Mat44::sIdentity().GetColumn3(k);
        aim_spring(ties[k], pin.pull, gap[k], pin.target.velocity[k], seconds_);
        aim_spring(ties[k + 3], pin.turn, turn[k], pin.target.angular_velocity[k], seconds_);
    }
    for (Tie& tie : ties) {
        tie.link = &link;
        add_tie(tie);
    }
}

void Linkage::tie_hold(Hold& hold) {
    Link& link = links[hold.link];
    JPH::Body* held = held_body(hold);
    const JPH::Body& other = held != nullptr ? *held : JPH::Body::sFixedToWorld;
    const Quat rotation = other.GetRotation() * to_jolt(hold.anchor.rotation);
    const JPH::RVec3 goal = (held != nullptr ? other.GetPosition() : JPH::RVec3::sZero()) +
                            other.GetRotation() * to_jolt(hold.anchor.position);
    const JPH::RVec3 centre = link.body->GetCenterOfMassPosition();
    // At a dynamic body's centre and along its own axes, each row moves it in a way that no other row does.
    const JPH::RVec3 point = other.IsDynamic() ? other.GetCenterOfMassPosition() : centre;
    const Vec3 arm(point - centre);
    const Vec3 turn = turn_between(link.body->GetRotation(), rotation);
    Vec3 speed = (Vec3(goal - centre) + turn.Cross(arm)) * (correction / seconds_);
    Vec3 spin = turn * (correction / seconds_);
    Mat44 axes = Mat44::sIdentity();
    Mat44 give = Mat44::sZero();
    float inverse_mass = 0;
    if (other.IsDynamic()) {
        const JPH::MotionProperties& motion = *other.GetMotionProperties();
        const auto sharers =
            static_cast<float>(std::count_if(holds.begin(), holds.end(), [&](const Hold& each) {
                return each.link < links.size() && each.other == hold.other;
            }));
        axes = Mat44::sRotation(other.GetRotation() * motion.GetInertiaRotation());
        give = other.GetInverseInertia() * sharers;
        inverse_mass = motion.GetInverseMass() * sharers;
    } else {
        speed += other.GetPointVelocity(point);
        spin += other.GetAngularVelocity();
    }
    for (JPH::uint k = 0; k < 3; ++k) {
        const Vec3 axis = axes.GetColumn3(k);
        Tie& pull = hold.ties[k];
        Tie& twist = hold.ties[k + 3];
        pull.direction = twist.axis = twist.other_axis = axis;
        pull.axis = arm.Cross(axis);
        pull.other_give = inverse_mass;
        twist.other_give = axis.Dot(give.Multiply3x3(axis));
        aim(pull, speed.Dot(axis), -unbounded, unbounded);
        aim(twist, spin.Dot(axis), -unbounded, unbounded);
    }
    for (Tie& tie : hold.ties) {
        tie.link = &link;
        tie.other = other.IsDynamic() ? held : nullptr;
        add_tie(tie);
    }
}

void Linkage::build_rows() {
    ties_.clear();
    rows_.clear();
    for (std::size_t i = 0; i < links.size(); ++i) {
        Link& link = links[i];
        measure(link);
        tie_pin(link, pins_[i]);
        link.row_count = 0;
        if (link.parent == nullptr || !(link.dynamic || link.parent->dynamic)) {
            link.pivot_impulse = Vec3::sZero();
            for (Row& row : link.rows) row.impulse = 0;
            continue;
        }
        aim_joint(link, seconds_);
        weigh_joint(link);
        // The tree ends above a kinematic body, so nothing else would close its joint.
        link.pivot_speed = link.dynamic ? Vec3::sZero() : pivot_gap(link) * (-correction / seconds_);
        for (Row& row : link.used_rows()) rows_.push_back(&row);
    }
    for (Hold& hold : holds) {
        if (hold.link < links.size() && (hold.other.IsInvalid() || held_body(hold) != nullptr))
            tie_hold(hold);
    }
    guards_.clear();
    for (const Obstacle& obstacle : obstacles) {
        Tie& guard = guards_.emplace_back();
        guard.link = &links[obstacle.link];
        guard.direction = obstacle.normal;
        guard.axis = obstacle.arm.Cross(obstacle.normal);
        aim(guard, obstacle.speed - std::max(0.0F, obstacle.gap) / seconds_ - guard_creep, 0, unbounded);
        add_tie(guard);
    }
}

}  // namespace lope::jolt
