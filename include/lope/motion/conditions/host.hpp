#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/motion/types.hpp>

namespace lope {

/// `HostCondition{"armed"}`, or `HostCondition{"health", Compare::less, 20}`. If the MotionHost does not know
/// the name, or there is none, it does not hold, and the tick reports the name.
struct HostCondition {
    static constexpr std::string_view type_name = "host";
    static constexpr std::string_view help = "Asks the game a named question, and compares the answer";

    std::string name{};
    Compare is = Compare::not_equal;
    Number value{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

}  // namespace lope
