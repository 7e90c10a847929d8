#include "character/parameter_links.hpp"

#include "core/parameter_flag.hpp"

#include <fmt/format.h>

#include <cstring>

namespace lope {
namespace {

struct LinkedTrigger {
    bool handed_on = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(LinkedTrigger, handed_on)};
        static constexpr auto table = make_table<LinkedTrigger>(list);
        return table;
    }
};

void hand_on(LinkedTrigger& trigger, bool is_set, State machine, Parameter to) {
    if (is_set && !trigger.handed_on) set_bool(machine, to, true);
    trigger.handed_on = is_set;
}

}  // namespace

Result<ParameterLinks> ParameterLinks::create(const Parameters& graph, const Parameters& machine) {
    ParameterLinks result;
    Errors errors;
    for (const ParameterDeclaration& declaration : machine.declarations()) {
        Link link{graph.find(declaration.name), machine.find(declaration.name)};
        if (!link.from) continue;
        if (link.from.type != link.to.type) {
            errors.push_back(
                {"", "animation",
                 fmt::format(R"(its parameter "{}" is of type {}, but the graph's is of type {})",
                             declaration.name, parameter_type_names[static_cast<std::size_t>(link.to.type)],
                             parameter_type_names[static_cast<std::size_t>(link.from.type)])});
        }
        if (link.from.type == ParameterType::trigger) {
            link.offset = result.layout_.add(declaration.name, LinkedTrigger::fields());
        }
        const bool is_number =
            link.from.type == ParameterType::real || link.from.type == ParameterType::integer;
        if (is_number) {
            result.numbers_.push_back(link);
        } else {
            (link.from.type == ParameterType::toggle ? result.switches_ : result.links_).push_back(link);
        }
    }
    if (!errors.empty()) return errors;
    return result;
}

void ParameterLinks::copy(State state, ConstState graph, State machine) const {
    // These are most of them, and a call for each would cost more than the copy.
    for (const Link& link : numbers_)
        std::memcpy(&machine[link.to.offset], &graph[link.from.offset], sizeof(float));
    for (const Link& link : switches_) {
        state_at<ParameterFlag>(machine, link.to.offset).value =
            state_at<ParameterFlag>(graph, link.from.offset).is_on();
    }
    for (const auto& [from, to, offset] : links_) {
        switch (from.type) {
            case ParameterType::trigger:
                hand_on(state_at<LinkedTrigger>(state, offset), get_bool(graph, from), machine, to);
                break;
            case ParameterType::vector:
                set_vector(machine, to, get_vector(graph, from));
                break;
            case ParameterType::transform:
                set_transform(machine, to, get_transform(graph, from));
                break;
            default:
                break;
        }
    }
}

void ParameterLinks::end_tick(State state, ConstState graph) const {
    for (const Link& link : links_) {
        if (link.from.type != ParameterType::trigger || get_bool(graph, link.from)) continue;
        state_at<LinkedTrigger>(state, link.offset).handed_on = false;
    }
}

}  // namespace lope
