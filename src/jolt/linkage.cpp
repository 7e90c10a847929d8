#include "jolt/linkage.hpp"

#include "ragdoll/stops.hpp"

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>

namespace lope::jolt {
namespace {

using JPH::Vec3;

/// m/s and rad/s. A sweep that finds no larger error has nothing to do.
constexpr float settled = 1e-3F;
/// A step was a crash if its contact impulses would give the whole ragdoll this speed, in m/s, on top of what
/// this acceleration gives in a step. That is twice its weight, as it may lie on its own limbs.
constexpr float crash_speed = 0.3F;
constexpr float crash_acceleration = 20;
constexpr JPH::uint rounds_after_crash = 20;

/// Mends a row's error as far as its bounds allow, and returns the change of impulse.
float mend(Row& row, float error, bool& busy) {
    const float before = row.impulse;
    row.impulse = std::clamp(before + row.mass * error, row.least, row.most);
    const float change = row.impulse - before;
    busy = busy || std::abs(change) > settled * row.mass;
    return change;
}

void sweep_joint(Link& link, bool& busy) {
    const Vec3 error = link.pivot_speed - link.pivot_velocity();
    busy = busy || error.LengthSq() > settled * settled;
    Vec3 push = link.pivot_mass.Multiply3x3(error);
    Vec3 spin = link.spin - link.parent->spin + link.spin_per_push.Multiply3x3(push);
    Vec3 twist = Vec3::sZero();
    for (JointRow& row : link.used_rows()) {
        const float change = mend(row, row.speed - row.axis.Dot(spin) - row.softness * row.impulse, busy);
        if (change == 0) continue;
        spin += row.response * change;
        twist += row.axis * change;
    }
    push -= link.push_per_twist.Multiply3x3(twist);
    link.pivot_impulse += push;
    link.exchange(push, twist);
}

/// Calls `visit` with each value that lasts from one step to the next.
template <typename Links, typename Pins, typename Holds, typename Visit>
void visit_memory(Links& links, Pins& pins, Holds& holds, const Visit& visit) {
    const auto visit_impulses = [&](auto& rows) {
        for (auto& row : rows) visit(row.impulse);
    };
    for (auto& link : links) {
        visit(link.outside);
        visit(link.pivot_impulse);
        visit_impulses(link.rows);
    }
    for (auto& pin : pins) visit_impulses(pin);
    for (auto& hold : holds) {
        visit(hold.link);
        visit(hold.other);
        visit_impulses(hold.ties);
    }
}

struct LinkageSettings final : JPH::ConstraintSettings {};

}  // namespace

float Tie::speed_error() const {
    float now = direction.Dot(link->velocity) + axis.Dot(link->spin);
    if (other != nullptr)
        now -= direction.Dot(other->GetLinearVelocity()) + other_axis.Dot(other->GetAngularVelocity());
    return speed - now - softness * impulse;
}

void Tie::push_other(float amount) const {
    if (other == nullptr) return;
    JPH::MotionProperties& motion = *other->GetMotionProperties();
    motion.SubLinearVelocityStep(direction * (amount * motion.GetInverseMass()));
    motion.SubAngularVelocityStep(
        motion.MultiplyWorldSpaceInverseInertiaByVector(other->GetRotation(), other_axis * amount));
}

void Tie::push(float amount) const {
    link->take(direction * amount, axis * amount);
    push_other(amount);
}

Linkage::Linkage(const JPH::PhysicsSystem& physics, const Rig& rig, std::span<JPH::Body* const> bodies)
    : JPH::Constraint(LinkageSettings()),
      links(bodies.size()),
      physics_(physics),
      total_mass_(rig.mass()),
      pins_(bodies.size()) {
    for (std::size_t i = 0; i < links.size(); ++i) {
        const RigBody& definition = rig.bodies()[i];
        Link& link = links[i];
        link.body = bodies[i];
        link.parent = i > 0 ? &links[definition.parent] : nullptr;
        link.mass = definition.mass;
        link.moments = to_jolt(definition.inertia);
        link.pivot = to_jolt(definition.frame.position);
        link.parent_pivot = to_jolt(definition.parent_frame.position);
        link.axes = to_jolt(definition.frame.rotation);
        link.centre = to_jolt(definition.parent_frame.rotation);
        link.limits = definition.limits;
        link.swing_radii = swing_radii(definition.limits);
        link.arm = Vec3::sZero();
    }
    obstacles.reserve(2 * links.size());
    guards_.reserve(2 * links.size());
    ties_.reserve(8 * links.size() + 6 * holds.size());
    rows_.reserve(ties_.capacity() + 6 * links.size());
}

JPH::Body* Linkage::held_body(const Hold& hold) const {
    if (hold.link >= links.size() || hold.other.IsInvalid()) return nullptr;
    JPH::Body* body = physics_.GetBodyLockInterfaceNoLock().TryGetBody(hold.other);
    return body != nullptr && body->IsInBroadPhase() ? body : nullptr;
}

Vec3 Linkage::impulse_of(const Hold& hold) const {
    Vec3 sum = Vec3::sZero();
    if (!solved_) return sum;
    for (const Tie& tie : hold.ties) sum += tie.direction * tie.impulse;
    return sum;
}

Vec3 Linkage::contact_impulse(std::size_t link) const {
    if (!solved_) return Vec3::sZero();
    // Jolt solves contacts after constraints, so their last round shows only in the body.
    const Link& own = links[link];
    Vec3 sum = own.outside + (own.body->GetLinearVelocity() - own.velocity) * own.mass;
    for (const Tie& guard : guards_) {
        if (guard.link == &own) sum += guard.direction * guard.impulse;
    }
    return sum;
}

void Linkage::ResetWarmStart() {
    for (Link& link : links) {
        link.outside = link.pivot_impulse = Vec3::sZero();
        for (Row& row : link.rows) row.impulse = 0;
    }
    for (std::array<Tie, 6>& pin : pins_) {
        for (Tie& tie : pin) tie.impulse = 0;
    }
    for (Hold& hold : holds) {
        for (Tie& tie : hold.ties) tie.impulse = 0;
    }
}

template <typename Visit>
void Linkage::visit_dynamic_bodies(const Visit& visit) const {
    for (const Link& link : links) {
        if (link.body->IsDynamic()) visit(*link.body);
    }
    for (const Hold& hold : holds) {
        if (const JPH::Body* body = held_body(hold); body != nullptr && body->IsDynamic()) visit(*body);
    }
}

bool Linkage::IsActive() const {
    bool any = false;
    bool awake = false;
    visit_dynamic_bodies([&](const JPH::Body& body) {
        any = true;
        awake = awake || body.IsActive();
    });
    if (any && !awake) {
        awake =
            std::any_of(links.begin(), links.end(), [](const Link& link) { return link.body->IsActive(); }) ||
            std::any_of(holds.begin(), holds.end(), [&](const Hold& hold) {
                return held_body(hold) != nullptr && held_body(hold)->IsActive();
            });
    }
    return awake && GetEnabled();
}

void Linkage::BuildIslands(JPH::uint32 index, JPH::IslandBuilder& islands, JPH::BodyManager& bodies) {
    JPH::uint32 first = JPH::Body::cInactiveIndex;
    visit_dynamic_bodies([&](const JPH::Body& body) {
        if (!body.IsActive()) bodies.ActivateBodies(&body.GetID(), 1);
        const JPH::uint32 own = body.GetIndexInActiveBodiesInternal();
        if (first != JPH::Body::cInactiveIndex) islands.LinkBodies(first, own);
        first = std::min(first, own);
    });
    islands.LinkConstraint(index, first, first);
}

JPH::uint Linkage::BuildIslandSplits(JPH::LargeIslandSplitter& splitter) const {
    JPH::uint split = 0;
    visit_dynamic_bodies([&](const JPH::Body& body) { split = splitter.AssignToNonParallelSplit(&body); });
    return split;
}

void Linkage::store_velocities() {
    for (Link& link : links) {
        if (!link.dynamic) continue;
        JPH::MotionProperties& motion = *link.body->GetMotionProperties();
        motion.AddLinearVelocityStep(link.velocity - motion.GetLinearVelocity());
        motion.AddAngularVelocityStep(link.spin - motion.GetAngularVelocity());
    }
}

/// Jolt starts each contact from its last impulse. After a crash, one that pinches a light limb under a heavy
/// body is taken back by only a few percent in a round, and what is left throws the body up. So the contacts
/// first have some rounds to themselves, in which they let go quickly, and the joints then start cold.
void Linkage::SetupVelocityConstraint(float dt) {
    seconds_ = dt;
    float impulse = 0;
    for (const Link& link : links) impulse += link.outside.Length();
    const bool crashed = impulse > total_mass_ * (crash_speed + crash_acceleration * dt);
    idle_rounds_ = crashed ? rounds_after_crash : 0;
    const JPH::uint rounds = idle_rounds_ + 2 * physics_.GetPhysicsSettings().mNumVelocitySteps;
    SetNumVelocityStepsOverride(crashed ? std::min(rounds, 255U) : 0);
}

/// Rows are built here and not at setup, which may not read velocities, and which runs long before, on memory
/// that has gone cold again by now.
void Linkage::WarmStartVelocityConstraint(float ratio) {
    solved_ = false;
    factorings_ = 0;
    if (idle_rounds_ > 0) ResetWarmStart();
    build_rows();
    for (Row* row : rows_) row->impulse = std::clamp(row->impulse * ratio, row->least, row->most);
    for (Link& link : links) {
        link.velocity = link.body->GetLinearVelocity();
        link.outside = Vec3::sZero();
        link.pivot_impulse *= ratio;
    }
}

/// The work that the impulses would take out of the bodies, at their present velocities.
float Linkage::shortfall() const {
    float sum = 0;
    for (const Link& link : links) {
        if (link.row_count == 0) continue;
        sum += link.pivot_impulse.Dot(link.pivot_speed - link.pivot_velocity()) -
               link.joint_torque.Dot(link.spin - link.parent->spin);
    }
    for (const Tie* tie : ties_)
        sum += tie->impulse * (tie->speed_error() - tie->speed + tie->softness * tie->impulse);
    return sum;
}

void Linkage::apply_impulses(float share) {
    for (Link& link : links) {
        if (link.row_count > 0) link.exchange(link.pivot_impulse * share, link.joint_torque * share);
    }
    for (const Tie* tie : ties_) tie->push(tie->impulse * share);
}

/// Starts from the last step's impulses, as far as they help. Those of a landing would tear the next step
/// apart. It comes after Jolt's contacts have had theirs, so that it can tell.
void Linkage::start_warm() {
    for (Link& link : links) {
        link.joint_torque = Vec3::sZero();
        for (const Row& row : link.used_rows()) link.joint_torque += row.axis * row.impulse;
    }
    const float before = shortfall();
    apply_impulses(1);
    float slope = before;
    float curvature = before - shortfall();
    for (const Row* row : rows_) {
        slope += row->impulse * row->speed;
        curvature += row->impulse * row->impulse * row->softness;
    }
    if (slope >= 0.9F * curvature) return;
    const float share = slope > 0 ? slope / curvature : 0;
    apply_impulses(share - 1);
    for (Link& link : links) link.pivot_impulse *= share;
    for (Row* row : rows_) row->impulse *= share;
}

bool Linkage::sweep() {
    bool busy = false;
    for (Tie* tie : ties_) tie->push(mend(*tie, tie->speed_error(), busy));
    for (Link& link : links) {
        if (link.row_count > 0) sweep_joint(link, busy);
    }
    return busy;
}

bool Linkage::SolveVelocityConstraint(float /*dt*/) {
    if (idle_rounds_ > 0) {
        --idle_rounds_;
        return true;
    }
    for (Link& link : links) {
        link.outside += (link.body->GetLinearVelocity() - link.velocity) * link.mass;
        link.velocity = link.body->GetLinearVelocity();
        link.spin = link.body->GetAngularVelocity();
    }
    const bool first = !std::exchange(solved_, true);
    if (first) start_warm();
    // In the open, the rows that were at their bounds in the last step most likely still are.
    const bool busy = (first && guards_.empty()) || sweep();
    if (busy) solve_free_rows();
    store_velocities();
    return busy;
}

void Linkage::SaveState(JPH::StateRecorder& stream) const {
    JPH::Constraint::SaveState(stream);
    visit_memory(links, pins_, holds, [&](const auto& value) { stream.Write(value); });
}

void Linkage::RestoreState(JPH::StateRecorder& stream) {
    JPH::Constraint::RestoreState(stream);
    visit_memory(links, pins_, holds, [&](auto& value) { stream.Read(value); });
}

JPH::Ref<JPH::ConstraintSettings> Linkage::GetConstraintSettings() const {
    return new LinkageSettings();
}

}  // namespace lope::jolt
