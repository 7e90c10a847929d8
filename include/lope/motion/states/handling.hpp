#pragma once

#include <lope/motion/facing.hpp>
#include <lope/motion/types.hpp>

namespace lope {

/// The settings that every state of the library has. In a file they stand beside the state's own.
struct Handling {
    Facing face = Facing::travel;
    /// A vector or a transform, for `Facing::target`.
    ParameterName face_target{};
    /// rad/s. Zero is at once.
    Number turn_speed = 720 * degree;
    /// Multiplies the controller's gravity.
    Number gravity = 1.0F;
    /// Keep to the ground down slopes and stairs.
    bool snap = true;
    /// Move with what it stands on or holds on to.
    bool platforms = true;
    /// Heed the pushes of game code and behaviours.
    bool external = true;

    static const FieldTable& fields();
    /// For the state's `prepare`.
    Errors check() const;
    /// For the state's `steer`.
    void apply(MotionTick& tick) const;
};

}  // namespace lope
