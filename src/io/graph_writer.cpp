#include <lope/io/graph.hpp>
#include <lope/motion/conditions/basic.hpp>

#include "io/json.hpp"
#include "io/json_writer.hpp"

namespace lope {
namespace {

template <typename Item, typename Write>
JsonValue write_each(const std::vector<Item>& items, const Write& write) {
    JsonValue list = JsonValue::array();
    for (const Item& item : items) list.push(write(item));
    return list;
}

void write_settings(JsonValue& out, const TypedSettings& part) {
    if (part.settings.table()) write_fields(out, *part.settings.table(), part.settings.data());
}

JsonValue write_motion_part(const TypedSettings& part) {
    JsonValue out = JsonValue::object({{"type", part.type}});
    write_settings(out, part);
    return out;
}

JsonValue write_motion_condition(const MotionCondition& condition) {
    JsonValue out;
    if (condition.test.type.empty()) {
        return out.set_if_any("all", write_each(condition.all, write_motion_condition))
            .set_if_any("any", write_each(condition.any, write_motion_condition));
    }
    if (condition.test.type != ParameterCondition::type_name) return write_motion_part(condition.test);
    write_settings(out, condition.test);
    const bool only_named = out.members().size() == 1 && out.members()[0].first == "parameter";
    return only_named ? out.members()[0].second : out;
}

JsonValue write_connection(const MotionConnection& connection) {
    JsonValue out = JsonValue::object({{"to", connection.to}});
    out.set_if_any("all", write_each(connection.all, write_motion_condition));
    out.set_if_any("any", write_each(connection.any, write_motion_condition));
    if (connection.muted) out.set("muted", true);
    return out;
}

JsonValue write_motion_node(JsonValue out, const MotionNode& node) {
    JsonValue states;
    for (const MotionNode& child : node.states) {
        const bool is_state = !child.state.type.empty();
        states.set(child.name,
                   write_motion_node(is_state ? write_motion_part(child.state) : JsonValue(), child));
    }
    return out.set_if_any("behaviours", write_each(node.behaviours, write_motion_part))
        .set_if_any("connections", write_each(node.connections, write_connection))
        .set_if_any("entries", write_each(node.entries, write_connection))
        .set_if_any("default", node.default_state)
        .set_if_any("states", std::move(states));
}

JsonValue write_motion_data(const std::vector<MotionValue>& values) {
    JsonValue out;
    for (const MotionValue& entry : values) out.set(entry.name, entry.value);
    return out;
}

}  // namespace

std::string to_json(const MotionGraph& graph) {
    const MotionGraphDescription& description = graph.description();
    JsonValue buttons;
    for (const ButtonBinding& binding : description.buttons) buttons.set(binding.parameter, binding.button);
    JsonValue overrides;
    for (const OverrideSet& set : description.overrides) {
        overrides.set(set.name, JsonValue()
                                    .set_if_any("set", write_motion_data(set.set))
                                    .set_if_any("multiply", write_motion_data(set.multiply))
                                    .set_if_any("add", write_motion_data(set.add)));
    }
    JsonValue out = JsonValue::object({{"version", 1}});
    out.set_if_any("parameters", write_parameters(description.parameters))
        .set_if_any("buttons", std::move(buttons))
        .set_if_any("motion_data", write_motion_data(description.motion_data))
        .set_if_any("overrides", std::move(overrides));
    if (description.override_capacity != MotionGraphDescription().override_capacity) {
        out.set("override_capacity", description.override_capacity);
    }
    return write_motion_node(std::move(out), description.root).text();
}

Status save_graph(const std::filesystem::path& path, const MotionGraph& graph) {
    return write_json_file(path, to_json(graph));
}

}  // namespace lope
