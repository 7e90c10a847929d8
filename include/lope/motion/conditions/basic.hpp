#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/motion/types.hpp>

namespace lope {

/// `ParameterCondition{{"jump"}}`, or `ParameterCondition{{"speed", Compare::greater, 4}}`.
struct ParameterCondition : Comparison {
    static constexpr std::string_view type_name = "parameter";
    static constexpr std::string_view help = "Compares a parameter with a value, or with another";

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters);
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void taken(MotionTick& tick) const;
};

struct CompletedCondition {
    static constexpr std::string_view type_name = "completed";
    static constexpr std::string_view help = "Whether the current state has done its work";

    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct ElapsedCondition {
    static constexpr std::string_view type_name = "elapsed";
    static constexpr std::string_view help = "Compares the time since the current state was entered";

    Compare is = Compare::greater_or_equal;
    /// s.
    Number value{};

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct GroundedCondition {
    static constexpr std::string_view type_name = "grounded";
    static constexpr std::string_view help = "Whether the character stands on the ground";

    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

struct AirTimeCondition {
    static constexpr std::string_view type_name = "air_time";
    static constexpr std::string_view help = "Compares the time since the character last stood on the ground";

    Compare is = Compare::greater;
    /// s.
    Number value{};

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

}  // namespace lope
