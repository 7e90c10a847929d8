#pragma once

#include <lope/core/comparison.hpp>
#include <lope/motion/types.hpp>

namespace lope {

/// `ParameterCondition{{"jump"}}`, or `ParameterCondition{{"speed", Compare::greater, 4}}`.
struct ParameterCondition : Comparison {
    static constexpr std::string_view type_name = "parameter";
    static constexpr std::string_view help = "Compares a parameter with a value, or with another";

    static const FieldTable& fields();
    Errors prepare(const Parameters& parameters);
    bool holds(const MotionTick& tick) const;
    std::string explain(const MotionTick& tick) const;
    void taken(MotionTick& tick) const;
};

struct CompletedCondition {
    static constexpr std::string_view type_name = "completed";
    static constexpr std::string_view help = "Whether the current state has done its work";

    bool is = true;

    static const FieldTable& fields();
    bool holds(const MotionTick& tick) const;
    std::string explain(const MotionTick& tick) const;
};

struct ElapsedCondition {
    static constexpr std::string_view type_name = "elapsed";
    static constexpr std::string_view help = "Compares the time since the current state was entered";

    Compare is = Compare::greater_or_equal;
    /// s.
    Number value;

    static const FieldTable& fields();
    bool holds(const MotionTick& tick) const;
    std::string explain(const MotionTick& tick) const;
};

struct GroundedCondition {
    static constexpr std::string_view type_name = "grounded";
    static constexpr std::string_view help = "Whether the character stands on the ground";

    bool is = true;

    static const FieldTable& fields();
    bool holds(const MotionTick& tick) const;
    std::string explain(const MotionTick& tick) const;
};

struct AirTimeCondition {
    static constexpr std::string_view type_name = "air_time";
    static constexpr std::string_view help = "Compares the time since the character last stood on the ground";

    Compare is = Compare::greater;
    /// s.
    Number value;

    static const FieldTable& fields();
    bool holds(const MotionTick& tick) const;
    std::string explain(const MotionTick& tick) const;
};

}  // namespace lope
