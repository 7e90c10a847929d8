#pragma once

#include <lope/core/comparison.hpp>

#include "core/parameter_flag.hpp"

#include <cstring>
#include <limits>

namespace lope {

/// A range that one parameter must be in for a transition to hold. Most transitions fail in most ticks, and
/// this says so without a call.
class Gate {
public:
    Gate() = default;
    /// From the first condition, if that compares a float, a switch or a trigger with a number.
    explicit Gate(std::span<const Comparison> conditions) {
        if (conditions.empty() || conditions[0].other.handle) return;
        const Comparison& first = conditions[0];
        const Parameter parameter = first.parameter.handle;
        offset_ = parameter.offset;
        if (parameter.type == ParameterType::toggle || parameter.type == ParameterType::trigger) {
            reads_ = Reads::flag;
            least_ = compare(0, first.is, first.value) ? 0 : 1;
            most_ = compare(1, first.is, first.value) ? 1 : 0;
        } else if (parameter.type == ParameterType::real && first.is != Compare::not_equal) {
            reads_ = Reads::real;
            const float value = first.value;
            if (first.is != Compare::less && first.is != Compare::less_or_equal) least_ = value;
            if (first.is != Compare::greater && first.is != Compare::greater_or_equal) most_ = value;
        }
    }

    /// False promises nothing.
    bool is_shut(ConstState parameters) const {
        if (reads_ == Reads::nothing) return false;
        float value = 0;
        if (reads_ == Reads::flag) {
            value = state_at<ParameterFlag>(parameters, offset_).is_on() ? 1 : 0;
        } else {
            std::memcpy(&value, &parameters[offset_], sizeof(value));
        }
        return value < least_ || value > most_;
    }

private:
    enum class Reads : std::uint8_t { nothing, real, flag };

    float least_ = std::numeric_limits<float>::lowest();
    float most_ = std::numeric_limits<float>::max();
    std::uint16_t offset_ = 0;
    Reads reads_ = Reads::nothing;
};

}  // namespace lope
