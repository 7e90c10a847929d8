#include <lope/motion/conditions/host.hpp>

namespace lope {

const FieldTable& HostCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HostCondition, name, .help = "What the game is asked"),
        LOPE_FIELD(HostCondition, is, .help = "How the answer must compare", .choices = compare_names),
        LOPE_FIELD(HostCondition, value, .help = "What it is compared with"),
    };
    static constexpr auto table = make_table<HostCondition>(list);
    return table;
}

Errors HostCondition::prepare(const Parameters& /*parameters*/) const {
    if (name.empty()) return {{"", "name", "is missing"}};
    return {};
}

bool HostCondition::holds(const MotionTick& tick) const {
    const std::optional<float> answer = tick.ask_host(name);
    return answer && compare(*answer, is, tick.value(value));
}

std::string HostCondition::explain(const MotionTick& tick) const {
    const std::optional<float> answer = tick.ask_host(name);
    if (!answer) return "the host does not know \"" + name + "\"";
    if (is == Compare::not_equal && tick.value(value) == 0) return name + " is false";
    return lope::explain(name, *answer, is, tick.value(value));
}

}  // namespace lope
