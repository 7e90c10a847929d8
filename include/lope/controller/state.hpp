#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <array>

namespace lope {

/// What a character stands on. In the air, only `air_time` means anything. Vectors are in world space.
struct Ground {
    /// Of the contact. It leans over as the capsule rolls round an edge.
    Vector3f normal = Vector3f(0, 1, 0);
    /// Of the face there: level at the edge of a level ledge.
    Vector3f surface_normal = Vector3f(0, 1, 0);
    Vector3f point = Vector3f::Zero();
    /// m/s, of the ground under the feet.
    Vector3f velocity = Vector3f::Zero();
    ColliderId collider = no_collider;
    std::uint32_t surface = 0;
    /// s since it was last grounded.
    float air_time = 0;

    LOPE_API static const FieldTable& fields();
};

/// The ids of colliders, in rising order. Of more than fit, the lowest are kept, and the tick says so.
struct ColliderList {
    static constexpr std::uint32_t capacity = 7;

    std::uint32_t size = 0;
    std::array<ColliderId, capacity> ids{};

    const ColliderId* begin() const { return ids.data(); }
    const ColliderId* end() const { return ids.data() + size; }
    LOPE_API bool contains(ColliderId id) const;

    LOPE_API static const FieldTable& fields();
};

/// Which end of the capsule stays put when its height changes.
enum class Anchor : std::uint8_t { feet, head };

/// How the ground holds a character up.
enum class Support : std::uint8_t {
    none,
    face,   ///< A walkable surface.
    edge,   ///< The edge of a ledge or a stair.
    wedge,  ///< Steep faces that it cannot slide down between.
};

/// All that changes in a controller: plain data, so a copy is a snapshot. Read it freely, and change it
/// through ControllerInput, so that the change is replayed with the tick.
struct ControllerState {
    /// Takes +Y to the up direction, and +Z to where a yaw of zero looks.
    Quaternionf frame = Quaternionf::Identity();
    /// The capsule's lowest point.
    Vector3f position = Vector3f::Zero();
    /// Lope's own: what `position` lost to rounding, so that slow moves far from the origin still add up.
    Vector3f position_remainder = Vector3f::Zero();

    /// m/s. What the input drives.
    Vector3f kinematic_velocity = Vector3f::Zero();
    /// m/s. What gravity, jumps, impulses and forces drive. On the ground, both are relative to the ground.
    Vector3f dynamic_velocity = Vector3f::Zero();
    /// m/s. What the last tick achieved in the world, without teleports and recovery from overlap.
    Vector3f velocity = Vector3f::Zero();

    /// rad. Yaw turns left about the up direction; pitch looks up.
    float look_yaw = 0;
    float look_pitch = 0;
    /// rad. The yaw of the body.
    float facing = 0;

    /// m. The capsule now, and what it becomes once there is room.
    float radius = 0;
    float height = 0;
    float wished_radius = 0;
    float wished_height = 0;

    /// m along up. Added to the position, it takes the jolts out of stairs.
    float visual_offset = 0;
    /// Lope's own: m along up, from the feet to the level that steps are measured from.
    float step_base = 0;

    Ground ground{};
    Support support = Support::none;
    Anchor anchor = Anchor::feet;
    /// What the last tick touched. `grounded` is the floor's flag.
    bool grounded = false;
    bool hit_wall = false;
    bool hit_ceiling = false;
    /// Whether it was left with nowhere to go.
    bool crushed = false;

    /// The solid colliders that it touches, and the triggers that it is in.
    ColliderList contacts{};
    ColliderList triggers{};

    LOPE_API static const FieldTable& fields();
};

LOPE_API Vector3f up_direction(const ControllerState& state);
/// Takes +Z to where the character looks.
LOPE_API Quaternionf look_rotation(const ControllerState& state);
/// Takes +Z to where the body faces, and +Y to up.
LOPE_API Quaternionf body_rotation(const ControllerState& state);
/// The feet, for cameras and models: smooth on stairs.
LOPE_API Vector3f visual_position(const ControllerState& state);
/// Adds `offset` to every stored position.
LOPE_API void shift_origin(ControllerState& state, const Vector3f& offset);

}  // namespace lope
