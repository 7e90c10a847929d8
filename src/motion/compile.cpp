#include <lope/animation/context.hpp>
#include <lope/motion/behaviours/feed.hpp>

#include "core/field_values.hpp"
#include "core/suggest.hpp"
#include "motion/definition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace lope {
namespace {

std::string joined(std::string_view outer, char separator, std::string_view inner) {
    return outer.empty() ? std::string(inner) : fmt::format("{}{}{}", outer, separator, inner);
}

std::string_view parent_path(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

/// Goes on after a fault, so that one run finds them all.
class GraphCompiler {
public:
    GraphCompiler(const Registry& registry, Errors& errors) : registry_(registry), errors_(errors) {}

    MotionDefinition compile(const MotionGraphDescription& description) && {
        add_cursor(description.override_capacity);
        add_parameters(description.parameters);
        add_buttons(description.buttons);
        if (description.motion_data.size() > Graph::max_data) {
            fail("motion_data", fmt::format("has over {} entries", Graph::max_data));
            return {};
        }
        for (const MotionValue& entry : description.motion_data) graph_.data_names.push_back(entry.name);

        // Connections may lead anywhere, so every node needs its index first.
        add_node(description.root, "", {});
        for (std::size_t i = 0; i < sources_.size() && !has_enough(); ++i)
            fill_node(*sources_[i], static_cast<Index>(i));
        if (graph_.connections.size() > Graph::max_connections) {
            fail("states", fmt::format("there are over {} connections", Graph::max_connections));
        }
        if (graph_.behaviours.size() > Graph::max_behaviours) {
            fail("states", fmt::format("there are over {} behaviours", Graph::max_behaviours));
        }

        graph_.data = blank_data(graph_);
        fail("", assign_data(graph_, description.motion_data, description.overrides, graph_.data));
        if (errors_.empty()) plan_ticks(graph_);
        return std::move(graph_);
    }

private:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    bool has_enough() const { return errors_.size() >= enough_faults; }

    void fail(std::string place, std::string cause) {
        errors_.push_back({"", std::move(place), std::move(cause)});
    }

    void fail(std::string_view place, Errors errors) {
        std::ranges::move(located(std::move(errors), "", place), std::back_inserter(errors_));
    }

    void add_cursor(std::uint32_t override_capacity) {
        if (override_capacity > Graph::max_overrides) {
            fail("override_capacity",
                 fmt::format("{} is above the most, {}", override_capacity, Graph::max_overrides));
            override_capacity = 0;
        }
        graph_.layout.add("", MotionCursor::fields());
        graph_.overrides_offset = graph_.layout.add("overrides", ActiveOverride::fields(), override_capacity);
    }

    void add_parameters(const std::vector<ParameterDeclaration>& declarations) {
        Result<Parameters> parameters = Parameters::create(declarations);
        if (!parameters) {
            fail("", parameters.errors());
            // Stand-ins keep each use of a sound parameter from being reported as well.
            std::vector<ParameterDeclaration> plain;
            for (const ParameterDeclaration& declaration : declarations) {
                if (plain.size() == Parameters::capacity) break;
                const auto is_twin = [&](const auto& other) { return Key(other.name) == declaration.name; };
                if (declaration.name.empty() || std::ranges::any_of(plain, is_twin)) continue;
                plain.push_back({declaration.name, declaration.type});
            }
            parameters = Parameters::create(std::move(plain));
        }
        if (parameters) graph_.parameters = *std::move(parameters);
        for (const ParameterDeclaration& declaration : declarations) {
            if (declaration.type == ParameterType::event && declaration.name.starts_with("lope.")) {
                fail("parameters." + declaration.name,
                     "starts with \"lope.\", which is kept for Lope's own events");
            }
        }
        graph_.parameters_offset = graph_.layout.add("parameters", graph_.parameters.layout());
    }

    void add_buttons(const std::vector<ButtonBinding>& bindings) {
        std::vector<std::string> known;
        for (const auto& declaration : graph_.parameters.declarations()) known.push_back(declaration.name);
        for (const ButtonBinding& binding : bindings) {
            if (has_enough()) return;
            const std::string place = "buttons." + binding.parameter;
            const Parameter parameter = graph_.parameters.find(binding.parameter);
            const auto is_twin = [&](const auto& other) { return other.parameter.index == parameter.index; };
            if (!parameter) {
                fail(place, unknown_name("parameter", binding.parameter, known));
            } else if (parameter.type != ParameterType::toggle && parameter.type != ParameterType::trigger) {
                fail(place, "a button drives only a switch or a trigger");
            } else if (binding.button >= button_count) {
                fail(place, fmt::format("{} is above the most, {}", binding.button, button_count - 1));
            } else if (std::ranges::any_of(graph_.buttons, is_twin)) {
                fail(place, "already has a button");
            } else {
                graph_.buttons.push_back({parameter, static_cast<Buttons>(1U << binding.button)});
            }
        }
    }

    void add_node(const MotionNode& source, const std::string& path, std::vector<Index> lineage) {
        const auto index = static_cast<Index>(graph_.nodes.size());
        lineage.push_back(index);
        sources_.push_back(&source);
        indices_.emplace(path, index);
        Graph::Node& node = graph_.nodes.emplace_back();
        node.path = path;
        node.lineage = graph_.add_list(lineage);

        const std::string place = joined(node_place(path), '.', "states");
        for (const MotionNode& child : source.states) {
            const std::string child_path = joined(path, '/', child.name);
            if (lineage.size() > Graph::max_depth || graph_.nodes.size() == Graph::max_nodes) {
                fail(place, fmt::format("a graph has at most {} states and sub-graphs, at most {} deep",
                                        Graph::max_nodes - 1, Graph::max_depth));
                break;
            }
            if (child.name.empty() || child.name.find('/') != std::string::npos) {
                fail(joined(place, '.', child.name), R"(a name cannot be empty, or hold a "/")");
            } else if (indices_.contains(child_path)) {
                fail(joined(place, '.', child.name), "is declared twice");
            } else {
                add_node(child, child_path, lineage);
            }
        }
        graph_.nodes[index].end = static_cast<Index>(graph_.nodes.size());
    }

    void fill_node(const MotionNode& source, Index index) {
        Graph::Node& node = graph_.nodes[index];
        const std::string place = node_place(node.path);
        const bool is_state = !source.state.type.empty();
        if (is_state) {
            node.state = make_part<MotionStateType>(source.state, place);
            if (node.path.empty()) fail("type", "the root is a sub-graph, and has no type");
            if (!source.states.empty() || !source.entries.empty() || !source.default_state.empty()) {
                fail(place, "has a type, so it is a state, which has no states, entries or default");
            }
        } else if (source.states.empty()) {
            const bool meant_as_state = !node.path.empty() && source.default_state.empty();
            fail(joined(place, '.', meant_as_state ? "type" : "states"),
                 meant_as_state ? "is missing" : "is empty");
        } else if (source.default_state.empty()) {
            fail(joined(place, '.', "default"), "is missing");
        } else {
            node.default_state =
                find_node(source.default_state, node.path, false, joined(place, '.', "default"));
        }
        node.entries = add_connections(source.entries, index, false, joined(place, '.', "entries"));
        node.connections =
            add_connections(source.connections, index, true, joined(place, '.', "connections"));

        node.behaviours.begin = static_cast<std::uint32_t>(graph_.behaviours.size());
        for (std::size_t i = 0; i < source.behaviours.size() && !has_enough(); ++i) {
            const std::string at = joined(place, '.', fmt::format("behaviours[{}]", i));
            const MotionBehaviourType* type =
                graph_.behaviours.emplace_back(make_part<MotionBehaviourType>(source.behaviours[i], at)).type;
            if (type && type->fits == (is_state ? Fits::sub_graphs : Fits::states)) {
                fail(at, fmt::format(R"("{}" fits only {})", type->name, is_state ? "sub-graphs" : "states"));
            }
        }
        node.behaviours.end = static_cast<std::uint32_t>(graph_.behaviours.size());
    }

    /// Looks in the sub-graph at `scope`, and then, if `outwards`, in each around it.
    Index find_node(const std::string& name, std::string_view scope, bool outwards,
                    const std::string& place) {
        if (name.empty()) {
            fail(place, "is missing");
            return Graph::none;
        }
        std::vector<std::string> prefixes{joined(scope, '/', "")};
        while (outwards && !scope.empty()) {
            scope = parent_path(scope);
            prefixes.push_back(joined(scope, '/', ""));
        }
        for (const std::string& prefix : prefixes) {
            if (const auto found = indices_.find(prefix + name); found != indices_.end())
                return found->second;
        }
        fail(place, unknown_name("state", name, names_within(prefixes)) + hint(name, prefixes));
        return Graph::none;
    }

    std::vector<std::string> names_within(const std::vector<std::string>& prefixes) const {
        std::vector<std::string> names;
        for (const std::string& prefix : prefixes) {
            for (const Graph::Node& node : graph_.nodes) {
                if (node.path.size() > prefix.size() && node.path.starts_with(prefix)) {
                    names.push_back(node.path.substr(prefix.size()));
                }
            }
        }
        return names;
    }

    /// For a name that is spelt right, but lacks its sub-graph.
    std::string hint(const std::string& name, const std::vector<std::string>& prefixes) const {
        const std::vector<std::string> known = names_within(prefixes);
        if (nearest_name(name, known)) return {};
        for (const std::string& path : known) {
            if (path.ends_with('/' + name)) return fmt::format(R"(; did you mean "{}"?)", path);
        }
        return {};
    }

    Graph::Range add_connections(const std::vector<MotionConnection>& sources, Index owner, bool outwards,
                                 const std::string& place) {
        const std::string_view path = graph_.nodes[owner].path;
        const std::string_view scope = outwards ? parent_path(path) : path;
        const auto begin = static_cast<std::uint32_t>(graph_.connections.size());
        for (std::size_t i = 0; i < sources.size() && !has_enough(); ++i) {
            const MotionConnection& source = sources[i];
            const std::string at = fmt::format("{}[{}]", place, i);
            const Graph::Connection connection{find_node(source.to, scope, outwards, at + ".to"), owner,
                                               static_cast<std::uint32_t>(graph_.conditions.size()),
                                               source.muted};
            conditions_seen_ = 0;
            add_group(source.all, source.any, at);
            if (conditions_seen_ > Graph::max_conditions) {
                fail(at, fmt::format("has over {} conditions", Graph::max_conditions));
            }
            graph_.connections.push_back(connection);
            graph_.destination_names.push_back(source.to);
        }
        return {begin, static_cast<std::uint32_t>(graph_.connections.size())};
    }

    void add_group(const std::vector<MotionCondition>& all, const std::vector<MotionCondition>& any,
                   const std::string& place) {
        const std::size_t outer = graph_.conditions.size();
        graph_.conditions.emplace_back();
        add_conditions(all, place + ".all");
        if (!any.empty()) {
            const std::size_t inner = graph_.conditions.size();
            graph_.conditions.push_back({.any = true});
            add_conditions(any, place + ".any");
            close(inner);
        }
        close(outer);
    }

    void add_conditions(const std::vector<MotionCondition>& sources, const std::string& place) {
        for (std::size_t i = 0; i < sources.size() && ++conditions_seen_ <= Graph::max_conditions; ++i) {
            const MotionCondition& source = sources[i];
            const std::string at = fmt::format("{}[{}]", place, i);
            if (source.all.empty() && source.any.empty()) {
                graph_.conditions.push_back({make_part<MotionConditionType>(source.test, at)});
                close(graph_.conditions.size() - 1);
            } else {
                if (!source.test.type.empty()) fail(at, "is both a test and a group");
                add_group(source.all, source.any, at);
            }
        }
    }

    void close(std::size_t condition) {
        graph_.conditions[condition].end = static_cast<std::uint32_t>(graph_.conditions.size());
    }

    template <typename Kind>
    Graph::Part<Kind> make_part(const TypedSettings& source, const std::string& place) {
        const std::string type_place = joined(place, '.', "type");
        const Result<const Kind*> found = registry_.find<Kind>(source.type);
        if (!found) {
            fail(type_place, source.type.empty() ? "is missing" : found.errors().front().cause);
            return {};
        }
        const Kind& type = **found;
        if (source.settings.table() && source.settings.table() != &type.settings()) {
            fail(type_place, fmt::format(R"(the settings are not those of "{}")", type.name));
            return {};
        }
        Graph::Part<Kind> part{&type, Record(type.settings(), source.settings.data())};
        bind_settings(type, part.settings.data(), place);
        if (type.memory) part.memory = graph_.layout.add(place, type.memory());
        return part;
    }

    void bind_settings(const MotionType& type, void* settings, const std::string& place) {
        const std::size_t faults_before = errors_.size();
        for_each_value(
            type.settings(), settings, place, [&](const Field& field, void* value, const auto& at) {
                check_setting(within_controller_limits(field), value, is_angle(field) ? at + "_degrees" : at);
            });
        fail(place, graph_.parameters.bind(type.settings(), settings));
        if (type.prepare && errors_.size() == faults_before) {
            fail(place, type.prepare(settings, graph_.parameters));
        }
    }

    void check_setting(const Field& field, void* value, const std::string& place) {
        std::string fault = value_fault(field, value, is_angle(field) ? 1 / degree : 1);
        if (!fault.empty()) fail(place, std::move(fault));
        if (field.type == FieldType::number) bind_number(*static_cast<Number*>(value), field, place);
    }

    void bind_number(Number& number, const Field& field, std::string place) {
        number.slot = Number::literal;
        if (number.data.empty()) return;
        const auto found = std::ranges::find(graph_.data_names, number.data);
        if (found == graph_.data_names.end()) {
            fail(place, unknown_name("motion data", number.data, graph_.data_names));
        } else if (is_angle(field) != names_angle(number.data)) {
            fail(place, fmt::format(R"(cannot use "{}": angles, and only angles, have names that end in {})",
                                    number.data, R"("_degrees")"));
        } else {
            number.slot = static_cast<std::uint32_t>(found - graph_.data_names.begin());
            graph_.data_uses.push_back({number.slot, field, std::move(place)});
        }
    }

    const Registry& registry_;
    Errors& errors_;
    MotionDefinition graph_;
    std::vector<const MotionNode*> sources_;  ///< One for each node.
    std::map<std::string, Index> indices_;    ///< By path.
    std::size_t conditions_seen_ = 0;         ///< In the connection at hand.
};

}  // namespace

std::string node_place(std::string_view path) {
    std::string place = path.empty() ? "" : "states.";
    for (const char letter : path) place += letter == '/' ? ".states." : std::string(1, letter);
    return place;
}

MotionDefinition compile_graph(const MotionGraphDescription& description, const Registry& registry,
                               Errors& errors) {
    return GraphCompiler(registry, errors).compile(description);
}

}  // namespace lope
