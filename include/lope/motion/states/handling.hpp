#pragma once

#include <lope/core/api.hpp>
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
    Number gravity_scale = 1.0F;
    /// Keep to the ground down slopes and stairs.
    bool snap = true;
    /// Move with what it stands on or holds on to.
    bool ride = true;
    /// Heed the pushes of game code and behaviours.
    bool external = true;

    LOPE_API static const FieldTable& fields();
    /// For the state's `prepare`.
    LOPE_API Errors check_settings() const;
    /// For the state's `steer`.
    LOPE_API void apply(MotionTick& tick) const;
};

}  // namespace lope
