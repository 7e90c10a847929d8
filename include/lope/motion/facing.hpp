#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/tick.hpp>

/// What states share to say where the body faces. Such a state has three settings, `Facing face`,
/// `ParameterName face_target` and `Number turn_speed`, checks them in `prepare`, and applies them in
/// `steer`.
namespace lope {

enum class Facing : std::uint8_t {
    look,
    travel,       ///< The wished velocity, while there is one.
    target,       ///< The point in a vector parameter, or the position of a transform parameter.
    root_motion,  ///< It turns as the animation does.
    keep,
};

inline constexpr const char* facing_names[] = {"look", "travel", "target", "root_motion", "keep"};

/// rad/s. The most that a `turn_speed` setting should allow.
inline constexpr float fastest_turn = 100000 * degree;

/// The faults of the settings `face` and `face_target`.
LOPE_API Errors check_facing(Facing face, const ParameterName& face_target);
/// `turn_speed` is in rad/s, and zero is at once.
LOPE_API void steer_facing(MotionTick& tick, Facing face, const ParameterName& face_target, float turn_speed);

}  // namespace lope
