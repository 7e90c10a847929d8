#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/handling.hpp>

namespace lope {

struct MoveState {
    static constexpr std::string_view type_name = "move";
    static constexpr std::string_view help = "Walks or runs where the stick points, relative to the look";

    /// m/s at full stick.
    Number speed = 1.4F;
    /// m/s at full stick, while `run` is on.
    Number run_speed = 4.0F;
    /// A switch. With none, it never runs.
    ParameterName run{};
    /// Shares of the speed, straight to the side and straight back.
    Number strafe = 1.0F;
    Number reverse = 1.0F;
    /// m/s², on the ground. Zero takes the controller's.
    Number acceleration{};
    Number friction{};
    Handling handling{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

/// It refuses entry, and completes, on dry land.
struct WadeState {
    static constexpr std::string_view type_name = "wade";
    static constexpr std::string_view help = "Walks through water, the slower the deeper it is";

    Selector water{};
    /// The speed falls evenly to the share `slowest`, which it reaches `deep` metres down.
    Number deep = 1.2F;
    Number slowest = 0.4F;
    MoveState move{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API static std::string explain(const MotionTick& tick);
    LOPE_API void steer(MotionTick& tick) const;
};

}  // namespace lope
