#pragma once

#include <lope/core/fields.hpp>

#include <cstdint>

namespace lope {

/// The state of a switch or a trigger. It is shared so that a motion graph, which reads a dozen in each tick,
/// need not make a call for each.
struct ParameterFlag {
    float age = 0;
    std::uint16_t blockers = 0;
    bool value = false;

    bool is_on() const { return value && blockers == 0; }

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(ParameterFlag, age, .unit = "s"),
                                         LOPE_FIELD(ParameterFlag, blockers),
                                         LOPE_FIELD(ParameterFlag, value)};
        static constexpr auto table = make_table<ParameterFlag>(list);
        return table;
    }
};

}  // namespace lope
