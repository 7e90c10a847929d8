#pragma once

#include <lope/motion/types.hpp>

namespace lope {

/// The controller's air traction sets how quickly the stick takes effect.
struct FallState {
    static constexpr std::string_view type_name = "fall";
    static constexpr std::string_view help = "Falls, steered by the stick";

    /// m/s. The level speed that the stick can build up. A faster take-off keeps its own.
    Number speed = 1.4F;
    /// `look`, `travel` or `keep`.
    Face face = Face::travel;
    /// rad/s. Zero is at once.
    Number turn_speed = 360 * degree;

    static const FieldTable& fields();
    Errors prepare(const Parameters& parameters) const;
    void steer(MotionTick& tick) const;
};

/// It works from the air too, where it tops the upward speed up to that of a jump from the ground.
struct JumpState {
    static constexpr std::string_view type_name = "jump";
    static constexpr std::string_view help = "Jumps to a height, and completes when it stops rising";

    /// m that the feet rise, if the air has no drag.
    Number height = 1.0F;
    /// How it is steered on the way up.
    FallState air;

    static const FieldTable& fields();
    Errors prepare(const Parameters& parameters) const;
    void enter(MotionTick& tick) const;
    void steer(MotionTick& tick) const;
    static void update(MotionTick& tick);
};

}  // namespace lope
