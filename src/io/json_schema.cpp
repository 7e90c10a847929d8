#include "core/field_values.hpp"
#include "io/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

JsonValue properties_with(const FieldTable& table, const void* defaults);

JsonValue real_schema(const Field& field) {
    JsonValue schema = plain_schema("number");
    const auto shown = [&](float bound) { return is_angle(field) ? to_file_degrees(bound) : bound; };
    if (field.info.min > FieldInfo().min) schema.set("minimum", shown(field.info.min));
    if (field.info.max < FieldInfo().max) schema.set("maximum", shown(field.info.max));
    return schema;
}

JsonValue whole_schema(const Field& field) {
    const FieldType type = field.type;
    const bool is_signed = type == FieldType::int8 || type == FieldType::int16 || type == FieldType::int32;
    const auto count = static_cast<double>(std::uint64_t{1} << std::min(8 * field.size, 53U));
    return plain_schema("integer")
        .set("minimum", std::max<double>(field.info.min, is_signed ? -count / 2 : 0))
        .set("maximum", std::min<double>(field.info.max, (is_signed ? count / 2 : count) - 1));
}

JsonValue tuple_schema(JsonValue item, std::uint32_t count) {
    return array_schema(std::move(item)).set("minItems", count).set("maxItems", count);
}

JsonValue element_schema(const Field& field, const void* defaults) {
    if (field.record) return object_schema(properties_with(field.record(), element(field, defaults)));
    if (is_integer(field.type)) return whole_schema(field);
    if (float_count(field.type) > 1) return tuple_schema(real_schema(field), float_count(field.type));
    switch (field.type) {
        case FieldType::boolean:
            return plain_schema("boolean");
        case FieldType::real:
            return real_schema(field);
        case FieldType::choice:
            return choice_schema(field.info.choices);
        case FieldType::number:
            return real_schema(field).set("type", JsonValue::array({"number", "string"})).set("minLength", 1);
        case FieldType::key:
            return JsonValue::object({{"type", JsonValue::array({"string", "integer"})}});
        default:
            return plain_schema("string");
    }
}

std::string field_help(const Field& field) {
    std::string unit = field.info.unit;
    if (is_angle(field)) unit = "degrees" + unit.substr(3);
    std::string help = field.info.help;
    if (!unit.empty()) help += help.empty() ? unit : fmt::format(" ({})", unit);
    if (field.type == FieldType::number)
        help += help.empty() ? "May name motion data" : ". May name motion data";
    return help;
}

JsonValue properties_with(const FieldTable& table, const void* defaults) {
    JsonValue properties;
    for (const Field& field : table.fields) {
        JsonValue schema = element_schema(field, defaults);
        if (field.count > 1) schema = array_schema(std::move(schema)).set("maxItems", field.count);
        schema.set_if_any("description", field_help(field));
        if (!field.record) schema.set_if_any("default", write_field(field, defaults));
        properties.set(field_key(field), std::move(schema));
    }
    return properties;
}

JsonValue declaration_schema(const char* type, JsonValue properties) {
    return object_schema(std::move(properties.set("type", JsonValue::object({{"const", type}}))), {"type"});
}

}  // namespace

JsonValue plain_schema(const char* type, std::string_view help) {
    return JsonValue::object({{"type", type}}).set_if_any("description", help);
}

JsonValue choice_schema(std::span<const char* const> names) {
    JsonValue list = JsonValue::array();
    for (const char* name : names) list.push(name);
    return JsonValue::object({{"enum", list}});
}

JsonValue array_schema(JsonValue item) {
    return plain_schema("array").set("items", std::move(item));
}

JsonValue map_schema(JsonValue member) {
    return plain_schema("object").set("additionalProperties", std::move(member));
}

JsonValue object_schema(JsonValue properties, std::initializer_list<const char*> required) {
    JsonValue names = JsonValue::array();
    for (const char* name : required) names.push(name);
    return plain_schema("object")
        .set("properties", std::move(properties))
        .set_if_any("required", std::move(names))
        .set("additionalProperties", false);
}

JsonValue reference_schema(std::string_view name) {
    return JsonValue::object({{"$ref", fmt::format("#/definitions/{}", name)}});
}

JsonValue field_schemas(const FieldTable& table) {
    return properties_with(table, Record(table).data());
}

JsonValue parameters_schema() {
    static constexpr const char* lifetimes[] = {"one_tick", "until_consumed"};
    const auto starting = [](JsonValue initial) { return JsonValue().set("initial", std::move(initial)); };
    const JsonValue lifetime = JsonValue::object(
        {{"anyOf",
          JsonValue::array({plain_schema("number", "s").set("minimum", 0), choice_schema(lifetimes)})}});
    const JsonValue forms = JsonValue::array({
        choice_schema(parameter_type_names),
        declaration_schema("float", starting(plain_schema("number"))),
        declaration_schema("int", starting(plain_schema("integer"))),
        declaration_schema("switch", starting(plain_schema("boolean"))),
        declaration_schema("trigger", starting(plain_schema("boolean")).set("lifetime", lifetime)),
        declaration_schema("vector", starting(tuple_schema(plain_schema("number"), 3))),
        declaration_schema("transform", starting(object_schema(field_schemas(transform_fields())))),
        declaration_schema("event", {}),
    });
    return map_schema(JsonValue::object({{"anyOf", forms}}));
}

JsonValue file_schema(std::string_view title, int version, const JsonValue& properties,
                      std::initializer_list<const char*> required, JsonValue definitions) {
    JsonValue all = JsonValue::object(
        {{"$schema", plain_schema("string")},
         {"version", plain_schema("integer", "Of this format").set("minimum", 1).set("maximum", version)}});
    for (const auto& [key, value] : properties.members()) all.set(key, value);
    JsonValue schema =
        JsonValue::object({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}});
    const JsonValue body = object_schema(std::move(all), required);
    for (const auto& [key, value] : body.members()) schema.set(key, value);
    return schema.set_if_any("definitions", std::move(definitions));
}

}  // namespace lope
