#include "jolt/linkage.hpp"

// Mends what a step has done to the joints, by moving bodies and not their velocities.
namespace lope::jolt {
namespace {

using JPH::Vec3;

/// Closes every joint without turning any body. Unless one is kinematic, the centre of mass stays where it
/// is.
void slide_shut(std::span<Link> links, float total_mass) {
    Vec3 moment = Vec3::sZero();
    for (const Link& link : links) {
        if (!link.hangs()) continue;
        const Vec3 slide = -pivot_gap(link);
        link.body->AddPositionStep(slide);
        moment += slide * link.mass;
    }
    if (!std::all_of(links.begin(), links.end(), [](const Link& link) { return link.dynamic; })) return;
    for (const Link& link : links) link.body->SubPositionStep(moment / total_mass);
}

/// Jolt's contacts have the last word in a step, so a hard landing can turn a body well past its limits. This
/// turns it back to just past them, and says whether any needed it.
bool turn_within_limits(std::span<Link> links) {
    constexpr float allowed = 2 * degree;
    bool any = false;
    for (const Link& link : links) {
        if (!link.hangs() || link.order.mode != BodyMode::dynamic) continue;
        const JPH::Quat centre = link.parent->body->GetRotation() * link.centre;
        const JPH::Quat joint = centre.Conjugated() * link.body->GetRotation() * link.axes;
        const Vec3 back =
            centre * turn_between(joint, to_jolt(clamp_to_limits(link.limits, from_jolt(joint))));
        if (!(back.LengthSq() > allowed * allowed)) continue;
        link.body->AddRotationStep(back * (1 - allowed / back.Length()));
        any = true;
    }
    return any;
}

}  // namespace

/// Turning opens joints a little in each step. This closes them, and keeps the rows that were free as they
/// are.
bool Linkage::SolvePositionConstraint(float /*dt*/, float /*baumgarte*/) {
    constexpr float closed = 2e-4F;
    constexpr float slight = 0.003F;
    constexpr float wide = 0.01F;
    float widest = 0;
    for (Link& link : links) {
        if (!link.hangs()) continue;
        link.pivot_error = -pivot_gap(link);
        widest = std::max(widest, link.pivot_error.LengthSq());
    }
    if (!(widest > closed * closed)) return false;
    // A slide is cheap, but it would drag a limb back into whatever Jolt has just pushed it out of.
    const auto untouched = [](const Link& link) { return link.outside.IsNearZero(1e-6F); };
    if (widest < slight * slight && std::all_of(links.begin(), links.end(), untouched)) {
        slide_shut(links, total_mass_);
        return false;
    }
    for (Row* row : rows_) {
        row->free = row->firmness > 0;
        row->error = row->step = 0;
    }
    if (widest > wide * wide || factorings_ == 0) {
        for (Link& link : links) measure(link);
        factor();
    }
    solve_tree();
    // It knows only the limits that were met, so it may turn bodies but little. A slide closes what is left.
    constexpr float most_turn = 1.5F * degree;
    float sharpest = 0;
    for (const Link& link : links) sharpest = std::max(sharpest, link.spin_step.LengthSq());
    const float share = most_turn / std::max(most_turn, std::sqrt(sharpest));
    for (const Link& link : links) {
        if (!link.dynamic) continue;
        link.body->AddPositionStep((link.velocity_step - link.spin_step.Cross(link.arm)) * share);
        if (link.order.mode == BodyMode::dynamic) link.body->AddRotationStep(link.spin_step * share);
    }
    if (turn_within_limits(links) || share < 1) slide_shut(links, total_mass_);
    return true;
}

}  // namespace lope::jolt
