#include <lope/motion/conditions/basic.hpp>

#include "motion/senses.hpp"

namespace lope {

const FieldTable& ParameterCondition::fields() {
    static const auto table = make_table<ParameterCondition>(Comparison::fields().fields);
    return table;
}

Errors ParameterCondition::prepare(const Parameters& parameters) {
    Errors errors = lope::bind(*this, parameters);
    if (other.handle && value != 0) errors.push_back({"", "value", R"(has no effect with "other")"});
    return errors;
}

bool ParameterCondition::holds(const MotionTick& tick) const {
    return lope::holds(*this, tick.parameter_state());
}

std::string ParameterCondition::explain(const MotionTick& tick) const {
    return lope::explain(*this, tick.parameter_state());
}

void ParameterCondition::taken(MotionTick& tick) const {
    consume(*this, tick.parameter_state());
}

const FieldTable& CompletedCondition::fields() {
    static constexpr Field list[] = {LOPE_FIELD(CompletedCondition, is, .help = "False asks the opposite")};
    static constexpr auto table = make_table<CompletedCondition>(list);
    return table;
}

bool CompletedCondition::holds(const MotionTick& tick) const {
    return tick.is_completed() == is;
}

std::string CompletedCondition::explain(const MotionTick& /*tick*/) const {
    return is ? "the state has not completed" : "the state has completed";
}

const FieldTable& ElapsedCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ElapsedCondition, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(ElapsedCondition, value, .unit = "s", .min = 0, .help = "What it is compared with"),
    };
    static constexpr auto table = make_table<ElapsedCondition>(list);
    return table;
}

bool ElapsedCondition::holds(const MotionTick& tick) const {
    const float mark = tick.value(value);
    return compare(snapped_time(tick.elapsed(), mark, tick.dt()), is, mark);
}

std::string ElapsedCondition::explain(const MotionTick& tick) const {
    const float mark = tick.value(value);
    return lope::explain("elapsed time", snapped_time(tick.elapsed(), mark, tick.dt()), is, mark);
}

const FieldTable& GroundedCondition::fields() {
    static constexpr Field list[] = {LOPE_FIELD(GroundedCondition, is, .help = "False asks the opposite")};
    static constexpr auto table = make_table<GroundedCondition>(list);
    return table;
}

bool GroundedCondition::holds(const MotionTick& tick) const {
    return tick.body().grounded == is;
}

std::string GroundedCondition::explain(const MotionTick& /*tick*/) const {
    return is ? "it is not grounded" : "it is grounded";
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
    const float mark = tick.value(value);
    return compare(snapped_time(tick.body().ground.air_time, mark, tick.dt()), is, mark);
}

std::string AirTimeCondition::explain(const MotionTick& tick) const {
    const float mark = tick.value(value);
    return lope::explain("air time", snapped_time(tick.body().ground.air_time, mark, tick.dt()), is, mark);
}

}  // namespace lope
