#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/tick.hpp>

namespace lope {

/// The axes that a direction is given in. In each, +Z is forward, +Y up and +X left.
enum class AimAxes : std::uint8_t {
    body,
    heading,  ///< The look, without its pitch.
    look,
    stick,   ///< Where the stick points, or the body's while it rests.
    travel,  ///< The level way that it moves over the ground, or the body's while it stands.
    world,
};

inline constexpr const char* aim_axes_names[] = {"body", "heading", "look", "stick", "travel", "world"};

/// A direction that follows the character.
struct Aim {
    AimAxes axes = AimAxes::body;
    /// Its length does not matter.
    Vector3f direction = Vector3f(0, 0, 1);
    /// If named, a vector parameter that takes the place of `direction`.
    ParameterName from{};

    LOPE_API static const FieldTable& fields();
    /// For the `prepare` of whatever holds it, as the setting "aim".
    LOPE_API Errors check_settings() const;
    /// In world space, with this tick's look: a unit vector, or zero.
    LOPE_API Vector3f in_world(const MotionTick& tick) const;
};

}  // namespace lope
