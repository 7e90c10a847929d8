#pragma once

#include <lope/motion/tick.hpp>

namespace lope {

/// The axes that a direction is given in. In each, +Z is forward, +Y up and +X left.
enum class Axes : std::uint8_t {
    body,
    heading,  ///< The look, without its pitch.
    look,
    stick,   ///< Where the stick points, or the body's while it rests.
    travel,  ///< The level way that it moves over the ground, or the body's while it stands.
    world,
};

inline constexpr const char* axes_names[] = {"body", "heading", "look", "stick", "travel", "world"};

/// A direction that follows the character.
struct Aim {
    Axes axes = Axes::body;
    /// Its length does not matter.
    Vector3f direction = Vector3f(0, 0, 1);
    /// If named, a vector parameter that takes the place of `direction`.
    ParameterName from{};

    static const FieldTable& fields();
    /// For the `prepare` of whatever holds it, as the setting "aim".
    Errors check() const;
    /// In world space, with this tick's look: a unit vector, or zero.
    Vector3f in_world(const MotionTick& tick) const;
};

}  // namespace lope
