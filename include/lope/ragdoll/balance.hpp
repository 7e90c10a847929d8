#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/module.hpp>

namespace lope {

enum class BalanceMode : std::uint8_t {
    none,        ///< It only senses.
    upright,     ///< A torque on the whole body, which rights the root as it leans. It sways.
    manual,      ///< `BalanceModule::torque`, on the whole body.
    stabiliser,  ///< A joint between the root and the world, with a drive.
    frozen,      ///< No torque turns the root.
};

/// What a ragdoll felt in the last step. Up is against gravity, or the place's +Y where there is none.
struct BalanceSenses {
    Vector3f centre_of_mass = Vector3f::Zero();
    Vector3f velocity = Vector3f::Zero();  ///< m/s, of the centre of mass.
    BodySet grounded = 0;                  ///< The feet that are on ground.
    float air_time = 0;                    ///< Seconds since any was.
    float tilt = 0;                        ///< rad. How far the followed place leans from up.
    // These keep their last values in the air.
    ColliderId ground = no_collider;
    Vector3f ground_normal = Vector3f::UnitY();
    Vector3f support = Vector3f::Zero();  ///< The middle of the grounded feet's contacts.
    /// Metres by which the centre of mass, seen from above, is inside the outline round the grounded feet.
    /// Below zero it is outside, and the body would topple if it stood still.
    float margin = 0;

    LOPE_API static const FieldTable& fields();
};

/// Keeps the root turned as the animated root is at the input's place, so that place's rotation is the facing
/// and the up to hold. It applies no force: the legs bear the weight.
struct BalanceModule {
    BalanceMode mode = BalanceMode::stabiliser;
    float strength = 1;  ///< From 0 to 1, for the upright torque and the stabiliser.
    /// Hz, on the inertia of the whole body. Under about 1.5 a standing human topples.
    float frequency = 4;
    float damping_ratio = 1;
    float max_torque = 1000;             ///< N·m
    float max_turn_rate = 360 * degree;  ///< rad/s, of a frozen root.
    Vector3f torque = Vector3f::Zero();  ///< N·m, in the world, for the manual mode.
    Key feet = "feet";                   ///< The part that senses the ground.
    float max_slope = 60 * degree;       ///< rad. Anything steeper is not ground.
    BalanceSenses sensed{};
    Vector3f up = Vector3f::UnitY();  ///< Set each tick.

    LOPE_API void act(RagdollTick& tick);
    LOPE_API void sense(const RagdollSenses& senses);
    LOPE_API void shift_origin(const Vector3f& offset);
    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
