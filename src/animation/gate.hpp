#pragma once

#include <lope/core/comparison.hpp>

#include "core/parameter_flag.hpp"

#include <array>
#include <cstring>
#include <limits>

namespace lope {

/// A quick test of a transition's first conditions. Most transitions fail in most ticks, and this says so
/// without a call.
class Gate {
public:
    Gate() = default;
    explicit Gate(std::span<const Comparison> conditions);

    /// False promises nothing.
    bool is_shut(ConstState parameters) const {
        return bars_[0].is_shut(parameters) || bars_[1].is_shut(parameters);
    }

private:
    enum class Reads : std::uint8_t { nothing, real, flag, integer };

    /// A range that one parameter must be in, or as an exclusion a value that it must not have. For a flag,
    /// both are "on".
    struct Bar {
        float least = std::numeric_limits<float>::lowest();
        float most = std::numeric_limits<float>::max();
        std::uint16_t offset = 0;
        Reads reads = Reads::nothing;
        bool is_exclusion = false;

        template <typename Number>
        float read(ConstState parameters) const {
            Number value = 0;
            std::memcpy(&value, &parameters[offset], sizeof(value));
            return static_cast<float>(value);
        }

        bool is_shut(ConstState parameters) const {
            if (reads == Reads::flag)
                return state_at<ParameterFlag>(parameters, offset).is_on() == is_exclusion;
            if (reads == Reads::nothing) return false;
            const float value =
                reads == Reads::real ? read<float>(parameters) : read<std::int32_t>(parameters);
            return is_exclusion ? value == least : value < least || value > most;
        }
    };

    static Bar bar_of(const Comparison& condition);

    std::array<Bar, 2> bars_;
};

}  // namespace lope
