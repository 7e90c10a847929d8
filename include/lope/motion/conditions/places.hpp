#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/motion/places.hpp>

/// Conditions on where the character is. The first two ask the world nothing while it is in no trigger.
namespace lope {

struct WaterDepthCondition {
    static constexpr std::string_view type_name = "water_depth";
    static constexpr std::string_view help = "Compares how far the feet are under water";

    Compare is = Compare::greater;
    /// m. Out of the water, the depth is zero.
    Number value{};
    Selector water{};

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct InsideVolumeCondition {
    static constexpr std::string_view type_name = "inside_volume";
    static constexpr std::string_view help = "Whether any part of the capsule is in a trigger";

    Selector volume{};
    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

/// The parameters that it names take the ledge when its connection is taken.
struct LedgeCondition {
    static constexpr std::string_view type_name = "ledge";
    static constexpr std::string_view help = "Whether there is a ledge ahead that can be climbed";

    bool is = true;
    /// A transform: where the feet would end up, facing on from the wall.
    ParameterName target{};
    /// A float: m from the feet up to there.
    ParameterName height{};
    LedgeProbe ledge{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void taken(MotionTick& tick) const;
};

}  // namespace lope
