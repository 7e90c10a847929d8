#include <lope/motion/conditions/places.hpp>

#include "motion/probes.hpp"
#include "motion/states/tables.hpp"

namespace lope {

const FieldTable& WaterDepthCondition::fields() {
    using S = WaterDepthCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(S, value, .unit = "m", .min = 0, .max = 100, .help = "What it is compared with"),
        LOPE_FIELD(S, water, .help = "Which triggers are water"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

bool WaterDepthCondition::holds(const MotionTick& tick) const {
    return compare(tick.body().triggers.size == 0 ? 0 : water_depth(tick, water), is, tick.value(value));
}

std::string WaterDepthCondition::explain(const MotionTick& tick) const {
    return lope::explain("water depth", water_depth(tick, water), is, tick.value(value));
}

const FieldTable& InsideVolumeCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(InsideVolumeCondition, volume, .help = "Which triggers count"),
        LOPE_FIELD(InsideVolumeCondition, is, .help = "False asks the opposite"),
    };
    static constexpr auto table = make_table<InsideVolumeCondition>(list);
    return table;
}

bool InsideVolumeCondition::holds(const MotionTick& tick) const {
    if (tick.body().triggers.size == 0) return !is;
    return find_touched(tick, volume, any_surface, false).has_value() == is;
}

std::string InsideVolumeCondition::explain(const MotionTick& tick) const {
    const std::optional<Placement> found = find_touched(tick, volume, any_surface, false);
    return found ? fmt::format("it is inside trigger {}", found->id) : "it is inside no such volume";
}

const FieldTable& LedgeCondition::fields() {
    using S = LedgeCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, is, .help = "False asks the opposite"),
        LOPE_FIELD(S, target, .help = "The transform that takes where the feet would end up"),
        LOPE_FIELD(S, height, .help = "The float that takes the ledge's height"),
    };
    return LOPE_FLAT_TABLE(S, list, ledge);
}

Errors LedgeCondition::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(target, ParameterType::transform, "target", errors);
    expect_type(height, ParameterType::real, "height", errors);
    check_ledge(ledge, errors);
    return errors;
}

bool LedgeCondition::holds(const MotionTick& tick) const {
    return find_ledge(tick, ledge, nullptr).has_value() == is;
}

std::string LedgeCondition::explain(const MotionTick& tick) const {
    std::string why = "there is a ledge ahead";
    find_ledge(tick, ledge, &why);
    return why;
}

void LedgeCondition::taken(MotionTick& tick) const {
    if (!is || (!target.handle && !height.handle)) return;
    const std::optional<Ledge> found = find_ledge(tick, ledge, nullptr);
    if (!found) return;
    const Vector3f way = found->target.position - tick.body().position;
    set_transform(tick.parameter_state(), target.handle, found->target);
    set_float(tick.parameter_state(), height.handle, dot(way, up_direction(tick.body())));
}

}  // namespace lope
