#pragma once

#include <lope/core/api.hpp>
#include <lope/core/parameters.hpp>

namespace lope {

enum class Compare : std::uint8_t { equal, not_equal, less, less_or_equal, greater, greater_or_equal };

/// As files spell them, in the order of Compare.
inline constexpr const char* compare_names[] = {"==", "!=", "<", "<=", ">", ">="};

LOPE_API bool compare(double left, Compare op, double right);
/// For a trace, why a comparison fails: "speed 3.1 is not > 4.0". It shows enough digits to tell the two
/// apart.
LOPE_API std::string explain(std::string_view subject, double left, Compare op, double right);

/// A test of one parameter, for both state machines. A switch or a trigger counts as 0 or 1, and a vector as
/// its length. The defaults ask whether it is on: `{"jump"}`, or `{"speed", Compare::greater, 4}`.
struct Comparison {
    ParameterName parameter{};
    Compare is = Compare::not_equal;
    float value = 0;
    /// If named, this parameter takes the place of `value`.
    ParameterName other{};

    LOPE_API static const FieldTable& fields();
};

/// Binds the names, and refuses parameters that cannot be compared.
LOPE_API Errors bind(Comparison& comparison, const Parameters& parameters);
/// Consumes nothing.
LOPE_API bool holds(const Comparison& comparison, ConstState parameters);
/// For a trace, why it fails: "jump is not set", or "speed 3.1 is not > 4.0".
LOPE_API std::string explain(const Comparison& comparison, ConstState parameters);
/// Consumes the triggers that the comparison reads. Call it when its transition is taken.
LOPE_API void consume(const Comparison& comparison, State parameters);

}  // namespace lope
