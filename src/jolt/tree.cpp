#include "jolt/linkage.hpp"

// The exact solve: articulated inertias are gathered from the leaves to the root, and velocities handed back
// out, in time that is linear in the number of bodies.
namespace lope::jolt {
namespace {

using JPH::Mat44;
using JPH::Vec3;

/// A row with no softness is taken as this many times as firm as the inertia that it moves. What that leaves
/// of its error is mended in the next round, and the matrices stay well within a float's precision.
constexpr float rigid = 100;
/// kg·m², for a body that no torque turns.
constexpr float frozen_inertia = 1e6F;
/// Each costs about as much as three sweeps. A step that needs more ends with sweeps alone.
constexpr int most_factorings = 20;

/// Of a symmetric matrix. One firm row makes it far stiffer one way than the others, and then its determinant
/// is all cancellation in floats.
Mat44 inverse_of(const Mat44& matrix) {
    const double xx = matrix(0, 0);
    const double yy = matrix(1, 1);
    const double zz = matrix(2, 2);
    const double xy = (double{matrix(0, 1)} + matrix(1, 0)) / 2;
    const double xz = (double{matrix(0, 2)} + matrix(2, 0)) / 2;
    const double yz = (double{matrix(1, 2)} + matrix(2, 1)) / 2;
    const double first[] = {yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy};
    const double scale = 1 / (xx * first[0] + xy * first[1] + xz * first[2]);
    const auto column = [&](double x, double y, double z) {
        return JPH::Vec4(static_cast<float>(x * scale), static_cast<float>(y * scale),
                         static_cast<float>(z * scale), 0);
    };
    const double across = xy * xz - xx * yz;
    return {column(first[0], first[1], first[2]), column(first[1], xx * zz - xz * xz, across),
            column(first[2], across, xx * yy - xy * xy), JPH::Vec4(0, 0, 0, 1)};
}

/// What a tie turns the body about its pivot with.
Vec3 about_pivot(const Tie& tie) {
    return tie.axis - tie.link->arm.Cross(tie.direction);
}

void start_inertia(Link& link) {
    const Mat44 reach = Mat44::sCrossProduct(-link.arm);
    const Mat44 own = link.order.mode == BodyMode::dynamic
                          ? turned_diagonal(Mat44::sRotation(link.body->GetRotation()), link.moments)
                          : Mat44::sScale(frozen_inertia);
    link.linear = Mat44::sScale(link.mass);
    link.coupling = reach * link.mass;
    link.angular = own - link.coupling.Multiply3x3(reach);
}

/// `heaviest` is more than any joint of the ragdoll moves, though ties and frozen bodies seem heavier.
void factor_joint(Link& link, float heaviest) {
    link.joint = Mat44::sZero();
    for (Row& row : link.used_rows()) {
        if (!row.free) continue;
        const float inertia = row.axis.Dot(link.angular.Multiply3x3(row.axis));
        const float most = rigid * std::min(inertia, heaviest);
        row.firmness = 1 / std::max(row.softness, 1 / most);
        link.joint += Mat44::sOuterProduct(row.axis * row.firmness, row.axis);
    }
    link.give = inverse_of(link.angular + link.joint);
}

/// Adds what the parent feels of a link, through its pivot and its joint's free rows.
void hand_up_inertia(const Link& link) {
    Link& parent = *link.parent;
    const Mat44 yield = link.give.Multiply3x3(link.coupling);
    const Mat44 linear = link.linear - link.coupling.Multiply3x3LeftTransposed(yield);
    const Mat44 coupling = link.joint.Multiply3x3(yield);
    const Mat44 reach = Mat44::sCrossProduct(link.parent_arm - parent.arm);
    const Mat44 moved = coupling + reach.Multiply3x3(linear);
    parent.linear += linear;
    parent.coupling += moved;
    parent.angular += link.joint.Multiply3x3(link.give.Multiply3x3(link.angular)) - moved.Multiply3x3(reach) +
                      reach.Multiply3x3RightTransposed(coupling);
}

void hand_up_impulse(const Link& link) {
    Link& parent = *link.parent;
    const Vec3 spin =
        link.give.Multiply3x3(link.torque + link.joint_torque - link.coupling.Multiply3x3(link.pivot_error));
    const Vec3 force =
        link.force - link.linear.Multiply3x3(link.pivot_error) - link.coupling.Multiply3x3Transposed(spin);
    parent.force += force;
    parent.torque +=
        link.joint.Multiply3x3(spin) - link.joint_torque + (link.parent_arm - parent.arm).Cross(force);
}

void hand_down_velocity(Link& link) {
    const Link& parent = *link.parent;
    link.velocity_step =
        parent.velocity_step + parent.spin_step.Cross(link.parent_arm - parent.arm) + link.pivot_error;
    link.spin_step =
        link.give.Multiply3x3(link.torque + link.joint_torque + link.joint.Multiply3x3(parent.spin_step) -
                              link.coupling.Multiply3x3(link.velocity_step));
    link.pivot_step = link.linear.Multiply3x3(link.velocity_step) +
                      link.coupling.Multiply3x3Transposed(link.spin_step) - link.force;
    const Vec3 turn = link.spin_step - parent.spin_step;
    for (Row& row : link.used_rows()) {
        if (row.free) row.step = row.firmness * (row.error - row.axis.Dot(turn));
    }
}

/// The impulse that a row puts into the tree before anything has moved.
float load_of(const Row& row) {
    return row.free ? row.firmness * row.error : row.step;
}

float tie_step_speed(const Tie& tie) {
    return tie.direction.Dot(tie.link->velocity_step) + about_pivot(tie).Dot(tie.link->spin_step);
}

}  // namespace

void Linkage::factor() {
    ++factorings_;
    for (Row* row : rows_) row->firmness = 0;
    for (Link& link : links) start_inertia(link);
    for (Tie* tie : ties_) {
        if (!tie->free) continue;
        const float most = rigid * total_mass_ * (tie->direction.IsNearZero() ? 0.03F : 0.15F);
        tie->firmness = 1 / std::max(tie->softness + tie->other_give, 1 / most);
        const Vec3 axis = about_pivot(*tie);
        tie->link->linear += Mat44::sOuterProduct(tie->direction * tie->firmness, tie->direction);
        tie->link->coupling += Mat44::sOuterProduct(axis * tie->firmness, tie->direction);
        tie->link->angular += Mat44::sOuterProduct(axis * tie->firmness, axis);
    }
    for (std::size_t i = links.size(); i-- > 0;) {
        Link& link = links[i];
        if (!link.dynamic) continue;
        factor_joint(link, total_mass_ * 0.03F);
        if (link.hangs() && link.parent->dynamic) hand_up_inertia(link);
    }
    if (const Link& root = links[0]; root.dynamic) {
        root_give_ = inverse_of(
            root.linear - root.coupling.Multiply3x3LeftTransposed(root.give.Multiply3x3(root.coupling)));
    }
}

void Linkage::solve_tree() {
    for (Link& link : links) {
        link.force = link.torque = link.joint_torque = Vec3::sZero();
        link.velocity_step = link.spin_step = link.pivot_step = Vec3::sZero();
        for (const Row& row : link.used_rows()) link.joint_torque += row.axis * load_of(row);
    }
    for (const Tie* tie : ties_) {
        tie->link->force += tie->direction * load_of(*tie);
        tie->link->torque += about_pivot(*tie) * load_of(*tie);
    }
    for (std::size_t i = links.size(); i-- > 1;) {
        if (links[i].dynamic && links[i].parent->dynamic) hand_up_impulse(links[i]);
    }
    if (Link& root = links[0]; root.dynamic) {
        root.velocity_step = root_give_.Multiply3x3(
            root.force - root.coupling.Multiply3x3Transposed(root.give.Multiply3x3(root.torque)));
        root.spin_step = root.give.Multiply3x3(root.torque - root.coupling.Multiply3x3(root.velocity_step));
    }
    for (Link& link : links) {
        if (link.hangs()) hand_down_velocity(link);
    }
    for (Tie* tie : ties_) {
        if (tie->free) tie->step = tie->firmness * (tie->error - tie_step_speed(*tie));
    }
}

void Linkage::measure_errors() {
    for (Link& link : links) {
        if (link.row_count == 0) continue;
        link.pivot_error = -link.pivot_velocity();
        const Vec3 spin = link.spin - link.parent->spin;
        for (Row& row : link.used_rows()) {
            row.error = row.speed - row.axis.Dot(spin) - row.softness * row.impulse;
            row.free = link.dynamic && row.least < row.impulse && row.impulse < row.most;
            row.step = 0;
        }
    }
    for (Tie* tie : ties_) {
        tie->error = tie->speed_error();
        tie->free = tie->link->dynamic && tie->least < tie->impulse && tie->impulse < tie->most;
        tie->step = 0;
    }
}

/// Takes each row that the solve would carry past a bound to that bound instead.
bool Linkage::hold_overshoots() {
    bool any = false;
    for (Row* row : rows_) {
        const float wanted = row->impulse + row->step;
        if (!row->free || (wanted >= row->least && wanted <= row->most)) continue;
        row->free = false;
        row->step = std::clamp(wanted, row->least, row->most) - row->impulse;
        any = true;
    }
    return any;
}

/// How much of the solve to take. It keeps within the bounds, and stops where the energy of the errors is
/// least, so a wrong guess at the bounds never makes matters worse.
float Linkage::best_share() const {
    float share = 1;
    float slope = 0;
    float curvature = 0;
    const auto add = [&](const Row& row, float speed) {
        slope += row.step * row.error;
        curvature += row.step * (speed + row.softness * row.step);
        const float room = (row.step > 0 ? row.most : row.least) - row.impulse;
        if (std::abs(row.step) > std::abs(room)) share = std::min(share, room / row.step);
    };
    for (const Link& link : links) {
        if (!link.hangs()) continue;
        const float work = link.pivot_step.Dot(link.pivot_error);
        slope += work;
        curvature += work;
        const Vec3 turn = link.spin_step - link.parent->spin_step;
        for (const Row& row : std::span(link.rows).first(link.row_count)) {
            if (row.step != 0) add(row, row.axis.Dot(turn));
        }
    }
    for (const Tie* tie : ties_) add(*tie, tie_step_speed(*tie) + tie->other_give * tie->step);
    if (!(slope > 0)) return 0;
    return slope < 0.99F * curvature ? std::min(share, slope / curvature) : share;
}

void Linkage::solve_free_rows() {
    measure_errors();
    const auto stale = [](const Row* row) { return row->free != (row->firmness > 0); };
    if (factorings_ == 0 || std::any_of(rows_.begin(), rows_.end(), stale)) {
        if (factorings_ >= most_factorings) return;
        factor();
    }
    solve_tree();
    for (int retries = 0; retries < 3 && factorings_ < most_factorings && hold_overshoots(); ++retries) {
        factor();
        solve_tree();
    }
    float share = best_share();
    if (share < 0.5F) {
        // Bounds were guessed wrongly, so held rows stay as they are.
        for (Row* row : rows_) row->step = 0;
        solve_tree();
        share = best_share();
    }
    if (!(share > 0)) return;
    for (Link& link : links) {
        link.velocity += (link.velocity_step - link.spin_step.Cross(link.arm)) * share;
        if (link.order.mode == BodyMode::dynamic) link.spin += link.spin_step * share;
        link.pivot_impulse += link.pivot_step * share;
    }
    for (const Tie* tie : ties_) tie->push_other(tie->step * share);
    for (Row* row : rows_) {
        // Exactly, so that it is known to be at its bound.
        const bool held = !row->free && row->step != 0 && share == 1;
        const float bound = row->step > 0 ? row->most : row->least;
        row->impulse = held ? bound : std::clamp(row->impulse + row->step * share, row->least, row->most);
    }
}

}  // namespace lope::jolt
