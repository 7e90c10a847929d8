#include "character/parameter_links.hpp"

#include <fmt/core.h>

namespace lope {

Result<ParameterLinks> ParameterLinks::create(const Parameters& graph, const Parameters& machine) {
    ParameterLinks result;
    Errors errors;
    for (const ParameterDeclaration& declaration : machine.declarations()) {
        const Link link{graph.find(declaration.name), machine.find(declaration.name)};
        if (!link.from) continue;
        if (link.from.type != link.to.type) {
            errors.push_back(
                {"", "animation",
                 fmt::format(R"(its parameter "{}" is of type {}, but the graph's is of type {})",
                             declaration.name, parameter_type_names[static_cast<std::size_t>(link.to.type)],
                             parameter_type_names[static_cast<std::size_t>(link.from.type)])});
        }
        result.links_.push_back(link);
    }
    if (!errors.empty()) return errors;
    return result;
}

ParameterLinks::Triggers ParameterLinks::set_triggers(ConstState graph) const {
    Triggers set;
    for (std::size_t i = 0; i < links_.size(); ++i) {
        if (links_[i].from.type == ParameterType::trigger) set[i] = get_bool(graph, links_[i].from);
    }
    return set;
}

void ParameterLinks::copy(ConstState graph, State machine, const Triggers& already_set) const {
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const auto [from, to] = links_[i];
        switch (from.type) {
            case ParameterType::real:
                set_float(machine, to, get_float(graph, from));
                break;
            case ParameterType::integer:
            case ParameterType::toggle:
                set_int(machine, to, get_int(graph, from));
                break;
            case ParameterType::trigger:
                if (!already_set[i] && get_bool(graph, from)) set_bool(machine, to, true);
                break;
            case ParameterType::vector:
                set_vector(machine, to, get_vector(graph, from));
                break;
            case ParameterType::transform:
                set_transform(machine, to, get_transform(graph, from));
                break;
            case ParameterType::event:
                break;
        }
    }
}

}  // namespace lope
