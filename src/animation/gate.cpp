#include "animation/gate.hpp"

#include <cmath>

namespace lope {

Gate::Gate(std::span<const Comparison> conditions) {
    std::size_t count = 0;
    for (const Comparison& condition : conditions) {
        const Bar bar = bar_of(condition);
        if (bar.reads != Reads::nothing && count < bars_.size()) bars_[count++] = bar;
    }
}

/// It reads nothing unless the condition compares a number, a switch or a trigger with a constant.
Gate::Bar Gate::bar_of(const Comparison& condition) {
    const Parameter parameter = condition.parameter.handle;
    if (!parameter || condition.other.handle) return {};
    const Compare is = condition.is;
    const float value = condition.value;
    Bar bar{.offset = parameter.offset};
    if (parameter.type == ParameterType::toggle || parameter.type == ParameterType::trigger) {
        bar.is_exclusion = compare(0, is, value);
        if (bar.is_exclusion != compare(1, is, value)) bar.reads = Reads::flag;
        return bar;
    }
    if (parameter.type == ParameterType::real) bar.reads = Reads::real;
    // Past this, ints that differ can be the same float.
    if (parameter.type == ParameterType::integer && std::abs(value) < 0x1p24F) bar.reads = Reads::integer;
    bar.is_exclusion = is == Compare::not_equal;
    if (is != Compare::less && is != Compare::less_or_equal) bar.least = value;
    if (is != Compare::greater && is != Compare::greater_or_equal) bar.most = value;
    return bar;
}

}  // namespace lope
