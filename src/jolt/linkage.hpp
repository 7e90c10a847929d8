#pragma once

#include <lope/ragdoll/bodies.hpp>

#include "jolt/convert.hpp"

#include <Jolt/Physics/Constraints/Constraint.h>

#include <array>
#include <vector>

namespace JPH {  // NOLINT(readability-identifier-naming)
class PhysicsSystem;
}

// All of a ragdoll's joints, drives, pins and grips, as one Jolt constraint.
//
// Jolt's own constraints are solved one row at a time, and ten rounds of that do not carry a chest's weight
// through a light waist: a stiff drive sags or rings. So each round here is a sweep over the rows, which
// finds those that are at their bounds, and then an exact solve of all the rest along the tree of bodies.
namespace lope::jolt {

/// One direction in which an impulse acts. Solved, `speed - softness * impulse` is how fast it moves, unless
/// the impulse is at a bound.
struct Row {
    JPH::Vec3 axis = JPH::Vec3::sZero();  ///< What it turns the body about.
    float speed = 0;
    float softness = 0;
    float least = 0;
    float most = 0;
    float impulse = 0;
    float mass = 0;  ///< The impulse that mends an error of 1, were it alone.

    // For the exact solve.
    float error = 0;
    float step = 0;      ///< The change of impulse.
    float firmness = 0;  ///< Zero if the tree was factored without it.
    bool free = false;
};

/// Turns a body against its parent, with the pivot kept closed.
struct JointRow : Row {
    JPH::Vec3 response = JPH::Vec3::sZero();  ///< The relative spin that a unit impulse gives.
};

/// One body, and the joint that holds it to its parent. Vectors and matrices are along the world's axes.
struct Link {
    JPH::Body* body = nullptr;
    Link* parent = nullptr;  ///< Null for the root.
    float mass = 0;
    JPH::Vec3 moments;  ///< Of inertia, about its own axes.
    JPH::Vec3 pivot;    ///< In its own space, as is `axes`.
    JPH::Vec3 parent_pivot;
    JPH::Quat axes;
    JPH::Quat centre;
    JointLimits limits;
    Vector3f swing_radii;
    BodyOrder order;

    bool dynamic = false;
    std::uint32_t row_count = 0;  ///< Zero if it has no joint to solve.
    float inverse_mass = 0;
    JPH::Vec3 velocity;
    JPH::Vec3 spin;
    JPH::Vec3 outside = JPH::Vec3::sZero();  ///< The impulse that contacts have given it in this step.
    JPH::Vec3 arm;                           ///< From its centre to the pivot.
    JPH::Vec3 parent_arm;
    JPH::Vec3 pivot_speed;
    JPH::Vec3 pivot_impulse = JPH::Vec3::sZero();
    JPH::Mat44 inverse_inertia;
    JPH::Mat44 pivot_mass;      ///< From an error of the pivot to the impulse that mends it.
    JPH::Mat44 spin_per_push;   ///< From that impulse to relative spin.
    JPH::Mat44 push_per_twist;  ///< From a torque to the impulse that it takes off the pivot.
    std::array<JointRow, 6> rows;

    // The exact solve. About the pivot, it and all that hangs from it have the momentum `linear * v +
    // coupling' * w` and the angular momentum `coupling * v + angular * w`.
    JPH::Mat44 linear;
    JPH::Mat44 coupling;
    JPH::Mat44 angular;
    JPH::Mat44 joint;  ///< The firmness of the joint's free rows.
    JPH::Mat44 give;   ///< The inverse of `angular + joint`.
    JPH::Vec3 pivot_error;
    JPH::Vec3 force;
    JPH::Vec3 torque;
    JPH::Vec3 joint_torque;
    JPH::Vec3 velocity_step;  ///< Of the pivot.
    JPH::Vec3 spin_step;
    JPH::Vec3 pivot_step;

    /// Whether its joint is a branch of the tree.
    bool hangs() const { return dynamic && parent != nullptr; }
    std::span<JointRow> used_rows() { return std::span(rows).first(row_count); }
    JPH::Vec3 pivot_velocity() const {
        return velocity + spin.Cross(arm) - parent->velocity - parent->spin.Cross(parent_arm);
    }
    void take(JPH::Vec3Arg push, JPH::Vec3Arg twist) {
        velocity += push * inverse_mass;
        spin += inverse_inertia.Multiply3x3(twist);
    }
    /// An impulse at the pivot and a torque, with their opposites on the parent.
    void exchange(JPH::Vec3Arg push, JPH::Vec3Arg twist) {
        take(push, twist + arm.Cross(push));
        parent->take(-push, -twist - parent_arm.Cross(push));
    }
};

/// A row between one body and something outside the ragdoll.
struct Tie : Row {
    Link* link = nullptr;
    JPH::Vec3 direction = JPH::Vec3::sZero();  ///< What it pushes the body along.
    /// A dynamic body that takes the opposite push, through its centre, and the opposite of `other_axis`.
    JPH::Body* other = nullptr;
    JPH::Vec3 other_axis = JPH::Vec3::sZero();
    float other_give = 0;  ///< At least the speed that a unit impulse gives `other`.

    float speed_error() const;
    void push_other(float amount) const;
    void push(float amount) const;
};

/// A BodyGrip, once its collider has been found.
struct Hold {
    JPH::uint32 link = ~0U;  ///< All ones for none.
    JPH::BodyID other;       ///< Invalid for the world.
    Transform anchor;
    std::array<Tie, 6> ties;
};

/// A surface that one end of a capsule is near.
struct Obstacle {
    std::size_t link = 0;
    JPH::Vec3 arm;
    JPH::Vec3 normal;
    float gap = 0;
    float speed = 0;  ///< The surface's own, along the normal.
};

class Linkage final : public JPH::Constraint {
public:
    JPH_OVERRIDE_NEW_DELETE

    Linkage(const JPH::PhysicsSystem& physics, const Rig& rig, std::span<JPH::Body* const> bodies);

    std::vector<Link> links;
    std::array<Hold, RagdollBodies::max_grips> holds;
    std::vector<Obstacle> obstacles;  ///< Two for each link at most.

    /// Null for the world, and for a body that is gone.
    JPH::Body* held_body(const Hold& hold) const;
    /// N·s, on the ragdoll in the last step. Zero while it sleeps.
    JPH::Vec3 impulse_of(const Hold& hold) const;
    /// N·s, from all contacts in the last step.
    JPH::Vec3 contact_impulse(std::size_t link) const;

    JPH::EConstraintSubType GetSubType() const override { return JPH::EConstraintSubType::User4; }
    void NotifyShapeChanged(const JPH::BodyID& /*body*/, JPH::Vec3Arg /*shift*/) override {}
    void ResetWarmStart() override;
    bool IsActive() const override;
    void SetupVelocityConstraint(float dt) override;
    void WarmStartVelocityConstraint(float ratio) override;
    bool SolveVelocityConstraint(float dt) override;
    bool SolvePositionConstraint(float dt, float baumgarte) override;
    void BuildIslands(JPH::uint32 index, JPH::IslandBuilder& islands, JPH::BodyManager& bodies) override;
    JPH::uint BuildIslandSplits(JPH::LargeIslandSplitter& splitter) const override;
    void SaveState(JPH::StateRecorder& stream) const override;
    void RestoreState(JPH::StateRecorder& stream) override;
    JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override;
#ifdef JPH_DEBUG_RENDERER
    void DrawConstraint(JPH::DebugRenderer* /*renderer*/) const override {}
#endif

    /// Marks the start of a tick, in which Jolt may or may not solve this.
    void forget_step() {
        solved_ = false;
    }

private:
    template <typename Visit>
    void visit_dynamic_bodies(const Visit& visit) const;

    // rows.cpp
    void build_rows();
    void tie_pin(Link& link, std::span<Tie, 6> ties);
    void tie_hold(Hold& hold);
    void add_tie(Tie& tie);

    // tree.cpp
    void factor();
    void solve_tree();
    void measure_errors();
    bool hold_overshoots();
    float best_share() const;
    void solve_free_rows();

    float shortfall() const;
    void apply_impulses(float share);
    void start_warm();
    bool sweep();
    void store_velocities();

    const JPH::PhysicsSystem& physics_;
    float total_mass_ = 0;
    float seconds_ = 0;
    std::vector<std::array<Tie, 6>> pins_;
    std::vector<Tie> guards_;
    std::vector<Tie*> ties_;  ///< Those in use.
    std::vector<Row*> rows_;  ///< Those and the joints'.
    JPH::Mat44 root_give_;
    int factorings_ = 0;         ///< In this step.
    JPH::uint idle_rounds_ = 0;  ///< Those left of this step in which contacts are solved alone.
    bool solved_ = false;
};

/// Reads where a link's body now is: its inverse inertia and its arms. Its parent comes first.
void measure(Link& link);
/// From the parent's end of the joint to the link's own.
JPH::Vec3 pivot_gap(const Link& link);

/// `rotation * diagonal * rotation'`.
static inline JPH::Mat44 turned_diagonal(JPH::Mat44Arg rotation, JPH::Vec3Arg diagonal) {
    return rotation.PreScaled(diagonal).Multiply3x3RightTransposed(rotation);
}

}  // namespace lope::jolt
