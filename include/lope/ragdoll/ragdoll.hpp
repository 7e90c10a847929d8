#pragma once

#include <lope/core/debug_draw.hpp>
#include <lope/core/state.hpp>
#include <lope/ragdoll/bodies.hpp>
#include <lope/ragdoll/rig.hpp>

#include <cstdint>
#include <span>

/// An active ragdoll: rigid bodies whose joint motors follow an animation. Each tick:
///
///     lope::drive_ragdoll(rig, {.pose = pose, .place = place}, seconds, state, bodies);
///     step_physics(seconds);
///     lope::read_ragdoll_pose(rig, state, bodies, place, pose);
///
/// `state` has the rig's layout: `lope::StateBlock state(rig.layout())`. Neither call allocates.
namespace lope {

struct RagdollInput {
    /// The animated local pose for the end of this tick.
    std::span<const JointTransform> pose;
    /// Where model space is in the world at the end of this tick: the character's feet and facing.
    Transform place;
    /// From 0, limp, to 1. The ragdoll's own strength fades towards it.
    float strength = 1;
    /// Moves the bodies along with `place` as they are, limp or not.
    bool teleported = false;
};

enum class RagdollOutcome : std::uint8_t {
    driven,
    started,  ///< The first tick, which puts the bodies in the pose.
    reset,  ///< Put back in the pose: a body was not finite, a joint came apart, or the root was left behind.
    refused,  ///< Nothing was done: the input was not finite, the pose too short, or no time passed.
};

/// Sets the drives for the host's next physics step, which must last `seconds`.
RagdollOutcome drive_ragdoll(const Rig& rig, const RagdollInput& input, float seconds, State state,
                             RagdollBodies& bodies);

/// Turns the animated local pose that drove this tick into the physical one, in the model space at `place`.
///
/// Bones keep their lengths. What bodies cannot show (joints without one, a hinge's sideways play, a turn
/// past the limits) stays as animated, and fades to the reference pose with the strength.
void read_ragdoll_pose(const Rig& rig, ConstState state, const RagdollBodies& bodies, const Transform& place,
                       std::span<JointTransform> pose);

/// From 0, limp, to 1, as far as it has faded.
float ragdoll_strength(ConstState state);

void draw_ragdoll(DebugDraw& draw, const Rig& rig, const RagdollBodies& bodies, Colour colour);

}  // namespace lope
