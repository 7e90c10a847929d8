#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/aim.hpp>
#include <lope/motion/states/handling.hpp>

namespace lope {

/// How a speed goes over time: in straight lines through three values, of which only the ratios matter.
struct SpeedCurve {
    Number start = 1.0F;
    Number peak = 1.0F;
    Number end = 0.3F;
    /// The share of the time at which the speed is `peak`.
    Number peak_at = 0.4F;

    LOPE_API static const FieldTable& fields();
};

/// It drops the velocity that it had, and leaves at the speed with which its curve ends.
struct DashState {
    static constexpr std::string_view type_name = "dash";
    static constexpr std::string_view help = "Covers a distance in a straight line, and completes";

    /// Read once, on entry.
    Aim aim{.axes = AimAxes::stick};
    /// m and s.
    Number distance = 4.0F;
    Number duration = 0.25F;
    SpeedCurve curve{};
    Handling handling{.turn_speed = 1440 * degree, .gravity_scale = 0.0F, .external = false};

    struct Memory {
        Vector3f direction = Vector3f::Zero();

        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, const Memory& memory) const;
};

/// A dash that goes where the stick points, or along its `aim` if the stick rests, and keeps its fall.
struct DodgeState {
    static constexpr std::string_view type_name = "dodge";
    static constexpr std::string_view help = "Sidesteps without turning, and completes";

    /// Rounds the stick to forward, back, left or right of the look.
    bool four_ways = true;
    DashState dash{.aim = {.axes = AimAxes::heading, .direction = {0, 0, -1}},
                   .distance = 2.5F,
                   .duration = 0.35F,
                   .curve = {.start = 0.6F, .end = 0.0F, .peak_at = 0.2F},
                   .handling = {.face = Facing::keep}};

    using Memory = DashState::Memory;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, const Memory& memory) const;
};

}  // namespace lope
