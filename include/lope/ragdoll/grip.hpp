#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/module.hpp>

namespace lope {

namespace events {
// For each, `subject` is the collider, `value` the index in `GripModule::hands`, and `point` the hand's
// place.
inline constexpr Key grip_taken = "lope.grip_taken";
/// On command, or because the ragdoll was put elsewhere or the collider is gone.
inline constexpr Key grip_released = "lope.grip_released";
/// `vector` is the force on the hand.
inline constexpr Key grip_broken = "lope.grip_broken";
}  // namespace events

struct GripHand {
    Key body{};
    /// Set it to hold the next thing that the body touches, and clear it to let go. A grip that ends by
    /// itself clears it.
    bool closed = false;
    bool takes_dynamic = true;  ///< Colliders that forces move.
    bool takes_fixed = true;    ///< Static and kinematic ones.
    float break_force = 3000;   ///< N

    // What it holds.
    bool holding = false;
    bool dynamic = false;
    std::uint8_t slot = 0;  ///< Lope's own: its place among the tick's grips.
    ColliderId collider = no_collider;
    Vector3f force = Vector3f::Zero();  ///< N, on the hand, smoothed.
    Transform anchor{};                 ///< As in BodyGrip.

    LOPE_API static const FieldTable& fields();
};

struct GripModule {
    std::array<GripHand, RagdollBodies::max_grips> hands{{{"left_hand"}, {"right_hand"}}};
    /// Seconds, for smoothing the force. With none, the jolt of a catch can break a grip.
    float force_half_life = 0.05F;

    LOPE_API void act(RagdollTick& tick);
    LOPE_API void sense(const RagdollSenses& senses);
    LOPE_API void shift_origin(const Vector3f& offset);
    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
