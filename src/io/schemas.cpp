#include <lope/character/puppet.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/io/character.hpp>
#include <lope/io/graph.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/trajectory/spring.hpp>

#include "core/field_values.hpp"
#include "io/json_writer.hpp"
#include "io/trajectory_reader.hpp"

namespace lope {
namespace {

JsonValue list_schema(std::string_view definition) {
    return array_schema(reference_schema(definition));
}

JsonValue own_settings_schema() {
    const ControllerSettings settings;
    JsonValue paths = JsonValue::array();
    for_each_value(ControllerSettings::fields(), static_cast<const void*>(&settings), "",
                   [&](const Field& /*field*/, const void* /*value*/, const std::string& path) {
                       paths.push(path.c_str());
                   });
    return array_schema(JsonValue::object({{"enum", paths}}))
        .set("description",
             "The controller's settings that each character holds, besides radius, height and mass");
}

JsonValue has_key_schema(const char* key) {
    return JsonValue::object({{"required", JsonValue::array({key})}});
}

/// A choice by `if` lets an editor offer, and a validator fault, the settings of just the type that is named.
JsonValue branch_schema(JsonValue test, JsonValue then, JsonValue otherwise = {}) {
    return JsonValue::object({{"if", std::move(test)}, {"then", std::move(then)}})
        .set_if_any("else", std::move(otherwise));
}

/// Any type of one kind, with its settings and the `shared` keys.
JsonValue part_schema(const Registry& registry, std::string_view kind, const JsonValue& shared = {}) {
    JsonValue names = JsonValue::array();
    JsonValue branches = JsonValue::array();
    for (const TypeInfo* type : registry.types()) {
        if (type->kind != kind) continue;
        const JsonValue name = JsonValue::object({{"const", type->name}});
        JsonValue properties = field_schemas(type->settings());
        properties.set("type", JsonValue(name).set("description", type->help));
        for (const auto& [key, schema] : shared.members()) properties.set(key, schema);
        names.push(type->name);
        branches.push(branch_schema(has_key_schema("type").set("properties", JsonValue().set("type", name)),
                                    object_schema(std::move(properties))));
    }
    if (names.empty()) return false;
    return has_key_schema("type")
        .set("type", "object")
        .set("properties", JsonValue().set("type", JsonValue().set("enum", std::move(names))))
        .set("allOf", std::move(branches));
}

JsonValue motion_condition_schema(const Registry& registry) {
    const JsonValue members = list_schema("condition").set("minItems", 1);
    const JsonValue is_group =
        JsonValue().set("anyOf", JsonValue::array({has_key_schema("all"), has_key_schema("any")}));
    const JsonValue untyped =
        branch_schema(is_group, object_schema(JsonValue::object({{"all", members}, {"any", members}})),
                      object_schema(field_schemas(ParameterCondition::fields()), {"parameter"}));
    return branch_schema(plain_schema("string"),
                         plain_schema("string", "A switch that is on, or a set trigger"),
                         branch_schema(has_key_schema("type"), part_schema(registry, "condition"), untyped));
}

JsonValue motion_data_schema(std::string_view help) {
    return map_schema(plain_schema("number")).set("description", help);
}

JsonValue overrides_schema() {
    return map_schema(object_schema(JsonValue::object({{"set", motion_data_schema("New values")},
                                                       {"multiply", motion_data_schema("Factors")},
                                                       {"add", motion_data_schema("What to add")}})))
        .set("description", "Named changes to the motion data, which the game adds and removes");
}

/// With no "type", it is a spring.
JsonValue trajectory_schema(const Registry& registry) {
    const JsonValue shared = shared_trajectory_schemas();
    JsonValue spring = field_schemas(SpringSettings::fields());
    for (const auto& [key, schema] : shared.members()) spring.set(key, schema);
    return branch_schema(has_key_schema("type"),
                         part_schema(with_trajectory_types(registry), "trajectory", shared),
                         object_schema(std::move(spring)));
}

}  // namespace

std::string graph_schema(const Registry& registry) {
    const JsonValue shared = JsonValue::object(
        {{"connections",
          list_schema("connection").set("description", "Outbound, in the order they are tested")},
         {"behaviours", list_schema("behaviour")}});
    JsonValue sub_graph = shared;
    sub_graph.set("states", map_schema(reference_schema("node")).set("minProperties", 1))
        .set("default", plain_schema("string", "Where entering leads if no entry is valid"))
        .set("entries", list_schema("connection").set("description", "Tested on entering"));
    const JsonValue connection = JsonValue::object({{"to", plain_schema("string", "A name or a path")},
                                                    {"all", list_schema("condition")},
                                                    {"any", list_schema("condition").set("minItems", 1)},
                                                    {"muted", plain_schema("boolean", "Never taken")}});
    const JsonValue definitions = JsonValue::object({
        {"node", branch_schema(has_key_schema("states"), object_schema(sub_graph, {"states", "default"}),
                               part_schema(registry, "state", shared))},
        {"connection", object_schema(connection, {"to"})},
        {"condition", motion_condition_schema(registry)},
        {"behaviour", part_schema(registry, "behaviour")},
    });
    JsonValue top = sub_graph;
    top.set("parameters", parameters_schema())
        .set("buttons",
             map_schema(plain_schema("integer").set("minimum", 0).set("maximum", button_count - 1)))
        .set("motion_data", motion_data_schema("The values that a character has unless it is given others"))
        .set("overrides", overrides_schema())
        .set("override_capacity",
             plain_schema("integer", "How many override sets a character can have at once")
                 .set("minimum", 0)
                 .set("maximum", 255));
    return file_schema("Lope motion graph", 1, top, {"states", "default"}, definitions).text();
}

std::string character_schema(const Registry& registry) {
    const JsonValue properties = JsonValue::object({
        {"name",
         plain_schema("string", "What snapshots and replays know it by; by default, this file's name")},
        {"graph", plain_schema("string", "A motion graph's file, relative to this one")},
        {"motion_data", motion_data_schema("The entries that differ from the graph's own")},
        {"overrides", overrides_schema()},
        {"controller", object_schema(field_schemas(ControllerSettings::fields()))},
        {"own_settings", own_settings_schema()},
        {"trajectory", trajectory_schema(registry)},
        {"model", plain_schema("object", "The skeleton and the clips")},
        {"databases", map_schema(plain_schema("string", "A matching database's description or baked file"))},
        {"animation", plain_schema("string", "A state machine's file, relative to this one")},
        {"ragdoll",
         branch_schema(plain_schema("string"), plain_schema("string", "A rig's file, relative to this one"),
                       object_schema(field_schemas(HumanoidSettings::fields())))},
        {"puppet", object_schema(field_schemas(PuppetSettings::fields()))},
        {"wobbler", object_schema(field_schemas(WobblerSettings::fields()))},
    });
    return file_schema("Lope character", 1, properties, {"graph"}).text();
}

}  // namespace lope
