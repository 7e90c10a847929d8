#include "io/graph_reader.hpp"

#include <lope/io/graph.hpp>
#include <lope/motion/conditions/basic.hpp>

#include "io/file.hpp"

#include <algorithm>

namespace lope {
namespace {

template <typename Kind>
TypedSettings read_part(const JsonNode& node, std::string type, const Registry& registry) {
    TypedSettings part;
    part.type = std::move(type);
    if (const Result<const Kind*> kind = registry.find<Kind>(part.type)) {
        part.settings = Record((*kind)->settings());
        read_fields(node, (*kind)->settings(), part.settings.data());
    } else if (!part.type.empty()) {
        // Making the graph reports the type. Nothing is known of its settings.
        node.allow_any_key();
    }
    return part;
}

std::string read_text(const JsonNode& node) {
    std::string text;
    node.read(text);
    return text;
}

std::vector<MotionCondition> read_motion_conditions(const JsonNode& list, const Registry& registry);

template <typename Group>
void read_group(const JsonNode& node, const Registry& registry, Group& group) {
    group.all = read_motion_conditions(node["all"], registry);
    group.any = read_motion_conditions(node["any"], registry);
    if (node["any"].is_empty_array()) node["any"].fail("is empty, so it could never hold");
}

std::vector<MotionCondition> read_motion_conditions(const JsonNode& list, const Registry& registry) {
    std::vector<MotionCondition> conditions;
    for (const JsonNode& node : list.items()) {
        MotionCondition& condition = conditions.emplace_back();
        if (node.is_string()) {
            condition = ParameterCondition{{read_text(node)}};
        } else if (node["type"].exists()) {
            condition.test = read_part<MotionConditionType>(node, read_text(node["type"]), registry);
        } else if (node["all"].exists() || node["any"].exists()) {
            read_group(node, registry, condition);
            if (node["all"].is_empty_array()) node["all"].fail("is empty");
        } else {
            condition.test =
                read_part<MotionConditionType>(node, std::string(ParameterCondition::type_name), registry);
        }
    }
    return conditions;
}

std::vector<MotionConnection> read_connections(const JsonNode& list, const Registry& registry) {
    std::vector<MotionConnection> connections;
    for (const JsonNode& node : list.items()) {
        MotionConnection& connection = connections.emplace_back();
        node.required("to").read(connection.to);
        node["muted"].read(connection.muted);
        read_group(node, registry, connection);
    }
    return connections;
}

MotionNode read_motion_node(const JsonNode& node, const Registry& registry, bool is_root) {
    MotionNode result;
    if (!is_root && (node["type"].exists() || !node["states"].exists())) {
        result.state = read_part<MotionStateType>(node, read_text(node.required("type")), registry);
    } else {
        node.required("default").read(result.default_state);
        result.entries = read_connections(node["entries"], registry);
        for (const auto& [name, child] : node.required("states").members()) {
            result.states.push_back(read_motion_node(child, registry, false));
            result.states.back().name = name;
        }
    }
    result.connections = read_connections(node["connections"], registry);
    for (const JsonNode& item : node["behaviours"].items()) {
        result.behaviours.push_back(
            read_part<MotionBehaviourType>(item, read_text(item.required("type")), registry));
    }
    return result;
}

std::vector<ButtonBinding> read_buttons(const JsonNode& node) {
    std::vector<ButtonBinding> buttons;
    for (const auto& [name, entry] : node.members()) {
        std::int64_t button = 0;
        entry.read(button, 0, button_count - 1);
        buttons.push_back({name, static_cast<std::uint32_t>(button)});
    }
    return buttons;
}

/// A parameter whose type could not be read stands in as a float, which its uses may not want.
bool is_echo_of_type(const Error& made, const Error& read) {
    constexpr std::string_view section = "parameters.";
    if (!read.place.starts_with(section)) return false;
    std::string name = read.place.substr(section.size());
    if (name.ends_with(".type")) name.resize(name.rfind('.'));
    return made.place == "buttons." + name || made.cause.ends_with('"' + name + "\" is of type float");
}

/// Whether a fault that making the graph found is only the echo of one that reading found.
bool is_echo(const Error& made, const Error& read) {
    const auto within = [](std::string_view inner, std::string_view outer) {
        return inner.starts_with(outer) &&
               (inner.size() == outer.size() || inner[outer.size()] == '.' || inner[outer.size()] == '[');
    };
    if (read.place == "top level" || within(made.place, read.place) ||
        read.place == made.place + "_degrees") {
        return true;
    }
    if (is_echo_of_type(made, read)) return true;
    // Conditions that could not be read leave a connection with none.
    if (made.cause.starts_with("connections with no conditions")) return true;
    // A key is missing because one beside it is misspelt, or is an empty list.
    const auto parent = [](std::string_view place) { return place.substr(0, place.rfind('.') + 1); };
    if (made.cause != "is missing" || parent(made.place) != parent(read.place)) return false;
    return read.cause.starts_with("unknown key") || read.cause.starts_with("is empty");
}

Result<MotionGraph> read_graph(const Result<JsonFile>& file, const Registry& registry) {
    if (!file) return file.errors();
    file->check_version(1);
    // A newer file's other faults would be no faults at all.
    if (!file->ok()) {
        file->root().allow_any_key();
        return file->finish();
    }
    const JsonNode root = file->root();
    MotionGraphDescription description{read_parameters(root["parameters"]),
                                       read_motion_data(root["motion_data"]), read_buttons(root["buttons"]),
                                       read_motion_node(root, registry, true),
                                       read_overrides(root["overrides"])};
    if (std::int64_t capacity = 0; root["override_capacity"].read(capacity, 0, 255)) {
        description.override_capacity = static_cast<std::uint32_t>(capacity);
    }
    Errors errors = file->finish();
    if (errors.size() == most_json_errors) return errors;
    const Errors read_errors = errors;

    // Making the graph even from a faulty file finds the rest of its faults.
    const Result<MotionGraph> made = MotionGraph::create(description, registry);
    for (const Error& error : located(made.errors(), file->name())) {
        if (errors.size() == most_json_errors) break;
        const auto echoes = [&](const Error& read) { return is_echo(error, read); };
        if (std::ranges::none_of(read_errors, echoes)) errors.push_back(error);
    }
    if (!errors.empty()) return errors;
    Result<MotionGraph> graph = *made;
    for (Error& warning : located(made.warnings(), file->name())) graph.warn(std::move(warning));
    return graph;
}

}  // namespace

std::vector<MotionValue> read_motion_data(const JsonNode& node) {
    std::vector<MotionValue> values;
    for (const auto& [name, entry] : node.members()) {
        values.push_back({name});
        entry.read(values.back().value);
    }
    return values;
}

std::vector<OverrideSet> read_overrides(const JsonNode& node) {
    std::vector<OverrideSet> sets;
    for (const auto& [name, entry] : node.members()) {
        sets.push_back({name, read_motion_data(entry["set"]), read_motion_data(entry["multiply"]),
                        read_motion_data(entry["add"])});
    }
    return sets;
}

Result<MotionGraph> load_graph(const std::filesystem::path& path, const Registry& registry) {
    return read_graph(JsonFile::load(path), registry);
}

Result<MotionGraph> parse_graph(std::string_view text, std::string_view file, const Registry& registry) {
    return read_graph(JsonFile::parse(text, text_path(file)), registry);
}

}  // namespace lope
