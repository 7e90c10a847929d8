#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/aim.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/handling.hpp>

namespace lope {

struct FallState {
    static constexpr std::string_view type_name = "fall";
    static constexpr std::string_view help = "Falls, steered by the stick";

    /// m/s. The level speed that the stick can build up. A faster take-off keeps its own.
    Number speed = 1.4F;
    /// m/s². Zero takes the controller's, for the air.
    Number acceleration{};
    Number friction{};
    /// Multiplies both: at zero, the stick does nothing and no speed is lost.
    Number control = 1.0F;
    Handling handling{.turn_speed = 360 * degree};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

/// It works from the air too, where it tops the upward speed up to that of a jump from the ground.
struct JumpState {
    static constexpr std::string_view type_name = "jump";
    static constexpr std::string_view help = "Jumps to a height, and completes when it stops rising";

    /// m that the feet rise, if the air has no drag.
    Number height = 1.0F;
    /// A switch. While it is off, the rise is cut short, to `min_height` metres if it is never on.
    ParameterName hold{};
    Number min_height = 0.4F;
    /// m/s. It leaves at least this fast the way that a full stick points.
    Number leap{};
    /// From 0 to 1. How much of its level velocity is turned to where the stick points.
    Number redirect{};
    /// How it is steered on the way up.
    FallState air{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick) const;
    LOPE_API void steer(MotionTick& tick) const;
    LOPE_API static void update(MotionTick& tick);
};

struct ImpulseState {
    static constexpr std::string_view type_name = "impulse";
    static constexpr std::string_view help = "Is thrown, and completes when it stops rising";

    Aim aim{.direction = {0, 1, 0}};
    /// m/s.
    Number speed = 8.0F;
    /// Whether it loses the velocity that it had.
    bool replace = false;
    FallState air{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick) const;
    LOPE_API void steer(MotionTick& tick) const;
    LOPE_API static void update(MotionTick& tick);
};

/// It refuses entry unless it touches a pad, or is in one that is a trigger.
struct BoostPadState {
    static constexpr std::string_view type_name = "boost_pad";
    static constexpr std::string_view help = "Is thrown by a pad, and completes when it stops rising";

    Selector pad{};
    /// m/s along the pad's own +Y and +Z.
    Number up = 10.0F;
    Number forward{};
    /// Whether it loses the velocity that it had, so that everyone flies the same arc.
    bool replace = true;
    FallState air{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API static std::string explain(const MotionTick& tick);
    LOPE_API void enter(MotionTick& tick) const;
    LOPE_API void steer(MotionTick& tick) const;
    LOPE_API static void update(MotionTick& tick);
};

/// It completes when the tank runs dry, and when it stands on the ground without firing.
struct JetpackState {
    static constexpr std::string_view type_name = "jetpack";
    static constexpr std::string_view help = "Thrusts upwards while there is fuel";

    /// m/s², against which gravity still pulls.
    Number thrust = 18.0F;
    /// m/s. The thrust eases off at this upward speed.
    Number max_rise = 6.0F;
    /// A switch. With none, it fires all the time.
    ParameterName fire{};
    /// A float. With none, the tank never empties.
    ParameterName fuel{};
    /// Fuel a second: used while it fires, and regained, up to `capacity`, while it does not.
    Number burn = 0.5F;
    Number refuel{};
    Number capacity = 1.0F;
    /// It refuses entry with no more fuel than this.
    Number min_fuel{};
    FallState air{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void steer(MotionTick& tick) const;
};

}  // namespace lope
