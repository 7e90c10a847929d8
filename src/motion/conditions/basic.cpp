#include <lope/motion/conditions/basic.hpp>

namespace lope {

const FieldTable& ParameterCondition::fields() {
    static const auto table = make_table<ParameterCondition>(Comparison::fields().fields);
    return table;
}

Errors ParameterCondition::prepare(const Parameters& parameters) {
    return lope::bind(*this, parameters);
}

bool ParameterCondition::holds(const MotionTick& tick) const {
    return lope::holds(*this, tick.parameters());
}

void ParameterCondition::taken(MotionTick& tick) const {
    consume(*this, tick.parameters());
}

const FieldTable& CompletedCondition::fields() {
    static constexpr Field list[] = {LOPE_FIELD(CompletedCondition, is, .help = "False asks the opposite")};
    static constexpr auto table = make_table<CompletedCondition>(list);
    return table;
}

bool CompletedCondition::holds(const MotionTick& tick) const {
    return tick.completed() == is;
}

const FieldTable& GroundedCondition::fields() {
    static constexpr Field list[] = {LOPE_FIELD(GroundedCondition, is, .help = "False asks the opposite")};
    static constexpr auto table = make_table<GroundedCondition>(list);
    return table;
}

bool GroundedCondition::holds(const MotionTick& tick) const {
    return tick.body().grounded == is;
}

const FieldTable& AirTimeCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(AirTimeCondition, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(AirTimeCondition, value, .unit = "s", .min = 0, .help = "What it is compared with"),
    };
    static constexpr auto table = make_table<AirTimeCondition>(list);
    return table;
}

bool AirTimeCondition::holds(const MotionTick& tick) const {
    return compare(tick.body().ground.air_time, is, tick.value(value));
}

}  // namespace lope
