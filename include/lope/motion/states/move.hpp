#pragma once

#include <lope/motion/types.hpp>

namespace lope {

/// The controller's ground traction sets how quickly the speed is reached.
struct MoveState {
    static constexpr std::string_view type_name = "move";
    static constexpr std::string_view help = "Walks or runs where the stick points, relative to the look";

    /// m/s at full stick.
    Number speed = 1.4F;
    /// m/s at full stick, while `run` is on.
    Number run_speed = 4.0F;
    /// A switch. With none, it never runs.
    ParameterName run;
    /// `look`, `travel` or `keep`.
    Face face = Face::travel;
    /// rad/s. Zero is at once.
    Number turn_speed = 720 * degree;

    static const FieldTable& fields();
    Errors prepare(const Parameters& parameters) const;
    void steer(MotionTick& tick) const;
};

}  // namespace lope
