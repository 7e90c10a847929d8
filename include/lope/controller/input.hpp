#pragma once

#include <lope/controller/settings.hpp>
#include <lope/controller/state.hpp>
#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

namespace lope {

/// What the body turns towards.
enum class ControllerFacing : std::uint8_t {
    look,
    travel,     ///< The wished velocity, while there is one.
    direction,  ///< ControllerInput::face_direction.
    keep,
};

inline constexpr const char* controller_facing_names[] = {"look", "travel", "direction", "keep"};

/// All that drives a controller for one tick. Vectors are in world space. The defaults stand still.
struct ControllerInput {
    /// m/s, relative to the ground. Only its level part counts, unless `fly` is set.
    Vector3f velocity = Vector3f::Zero();
    /// m/s. If grounded, leave the ground at this upward speed.
    float jump = 0;

    /// m/s, N·s and N. They act on the dynamic velocity; the last two by mass.
    Vector3f add_velocity = Vector3f::Zero();
    Vector3f impulse = Vector3f::Zero();
    Vector3f force = Vector3f::Zero();
    float gravity_scale = 1;

    /// m/s. Added to each velocity as the tick begins. With `thrust` (m/s², on the dynamic velocity), they
    /// are the character's own doing, so `external` does not stop them.
    Vector3f kinematic_change = Vector3f::Zero();
    Vector3f dynamic_change = Vector3f::Zero();
    Vector3f thrust = Vector3f::Zero();
    /// With `own_traction`, it stands in for the settings' in this tick. Processors still have the last word.
    Traction traction{};
    /// From 0 to 1. The share of both velocities that is kept, level and along up, before this tick's pushes.
    float keep_level = 1;
    float keep_vertical = 1;

    /// rad. Added to the look.
    float look_yaw = 0;
    float look_pitch = 0;
    /// rad. Added to the facing, before it turns towards what `face` names.
    float turn = 0;
    /// rad/s. The fastest that the body turns; zero is at once.
    float turn_speed = 0;
    Vector3f face_direction = Vector3f::Zero();

    /// A new up direction. Zero keeps the old one.
    Vector3f up = Vector3f::Zero();
    /// m. A new size, taken as soon as there is room. Zero keeps the last wish.
    float height = 0;
    float radius = 0;
    /// Where `teleport` puts the feet.
    Vector3f destination = Vector3f::Zero();

    ControllerFacing face = ControllerFacing::look;
    /// For a new `height`. A grounded character always grows from its feet.
    Anchor anchor = Anchor::feet;
    /// Comes before all else but a new up, and forgets the ground and both velocities.
    bool teleport = false;
    /// Take `velocity` at once, with no acceleration or friction.
    bool instant = false;
    /// Follow `velocity` up and down too, as swimming, flying and climbing do.
    bool fly = false;
    /// Zero the dynamic velocity, before this tick's jump and pushes.
    bool clear_dynamic = false;
    /// Keep to the ground down slopes and stairs.
    bool snap = true;
    /// Be carried by moving ground.
    bool ride = true;
    /// Heed `add_velocity`, `impulse` and `force`.
    bool external = true;
    bool own_traction = false;

    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
