#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/motion/types.hpp>

/// Conditions on what the body did in the last tick, and on what the player asks for in this one.
namespace lope {

/// It never holds in the air.
struct GroundSlopeCondition {
    static constexpr std::string_view type_name = "ground_slope";
    static constexpr std::string_view help = "Compares the slope of the ground stood on";

    Compare is = Compare::greater;
    /// rad.
    Number value{};
    /// Measures along the way of travel, or of facing at rest: uphill is above zero, and downhill below.
    bool along_travel = false;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct CollisionCondition {
    static constexpr std::string_view type_name = "collision";
    static constexpr std::string_view help = "Whether the last move touched a floor, a wall or a ceiling";

    enum class With : std::uint8_t { anything, floor, wall, ceiling, crusher };

    With with = With::wall;
    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct VelocityCondition {
    static constexpr std::string_view type_name = "velocity";
    static constexpr std::string_view help =
        "Compares the velocity that the last move achieved, relative to the ground stood on";

    /// `forward` and `right` are the body's.
    enum class Part : std::uint8_t { level, whole, up, forward, right };

    Compare is = Compare::greater;
    /// m/s.
    Number value{};
    Part part = Part::level;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct StickCondition {
    static constexpr std::string_view type_name = "stick";
    static constexpr std::string_view help = "Compares how far the move stick is pushed";

    enum class Part : std::uint8_t { size, forward, right };

    Compare is = Compare::greater;
    Number value{};
    Part part = Part::size;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct StickDirectionCondition {
    static constexpr std::string_view type_name = "stick_direction";
    static constexpr std::string_view help = "Whether the move stick is pushed a certain way";

    /// rad, left of forward.
    Number direction{};
    /// rad, to either side.
    Number within = 45 * degree;
    /// A stick that is pushed no further than this points nowhere.
    Number min_size = 0.1F;
    /// Takes the body's facing for forward, and not the look.
    bool from_body = false;
    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct LookPitchCondition {
    static constexpr std::string_view type_name = "look_pitch";
    static constexpr std::string_view help = "Compares how far up the character looks";

    Compare is = Compare::greater;
    /// rad.
    Number value{};

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

}  // namespace lope
