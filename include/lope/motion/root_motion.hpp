#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/facing.hpp>
#include <lope/motion/types.hpp>

/// The state and the behaviour that let the animation move the character.
namespace lope {

/// The animation alone moves the body. The stick goes to float parameters, for a blend space to choose from.
struct RootMotionState {
    static constexpr std::string_view type_name = "root_motion";
    static constexpr std::string_view help = "Moves as the animation does, and hands the stick to parameters";

    /// The stick as the body sees it: to its right, and ahead.
    ParameterName input_x{};
    ParameterName input_y{};
    /// From 0 to 1.
    ParameterName input_size{};
    /// Degrees from where the body faces, to the left. Zero while the stick is at rest.
    ParameterName input_angle{};
    /// m/s at full stick. Only the predicted trajectory uses it.
    Number speed = 1.4F;
    Facing face = Facing::root_motion;
    ParameterName face_target{};
    /// rad/s. Zero is at once.
    Number turn_speed = 360 * degree;
    /// Follows the animation up and down too, with no gravity.
    bool fly = false;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

/// Of several that are active, the innermost counts.
struct RootMotionBehaviour {
    static constexpr std::string_view type_name = "root_motion";
    static constexpr std::string_view help = "Mixes the animation's root motion into the state's own move";

    /// From 0, the state's own move, to 1, the animation's.
    Number strength = 1.0F;
    /// s.
    Number fade_in = 0.1F;
    /// s. It goes on in whatever state comes next.
    Number fade_out = 0.1F;
    /// Whether the turn is mixed too.
    bool turn = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API void update(MotionTick& tick) const;
};

}  // namespace lope
