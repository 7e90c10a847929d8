#include "core/field_values.hpp"
#include "io/json.hpp"
#include "io/json_writer.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <cstring>

namespace lope {
namespace {

template <typename T>
bool read_whole(const JsonNode& node, void* out) {
    constexpr auto most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), std::uint64_t{1} << 53U);
    std::int64_t value = 0;
    if (!node.read(value, std::numeric_limits<T>::min(), static_cast<std::int64_t>(most))) return false;
    *static_cast<T*>(out) = static_cast<T>(value);
    return true;
}

bool read_floats(const JsonNode& node, std::span<float> out, float scale) {
    double values[3] = {};
    if (out.size() == 1 ? !node.read(values[0]) : !node.read(std::span(values, out.size()))) return false;
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<float>(values[i]) * scale;
    return true;
}

bool read_number(const JsonNode& node, Number& out, float scale) {
    out = {};
    if (!node.is_string()) return read_floats(node, {&out.value, 1}, scale);
    node.read(out.data);
    if (!decimal_comma_fault(out.data).empty()) {
        out = {};
        return node.read(out.value);
    }
    if (out.data.empty()) node.fail("expected a number or the name of motion data, found an empty string");
    return !out.data.empty();
}

bool read_named(const JsonNode& node, const Field& field, void* out) {
    if (field.type == FieldType::choice) {
        std::size_t index = 0;
        if (!node.read(index, field.info.choices)) return false;
        *static_cast<std::uint8_t*>(out) = static_cast<std::uint8_t>(index);
        return true;
    }
    // A saved key has lost its name.
    if (field.type == FieldType::key && node.is_number()) {
        return read_whole<std::uint32_t>(node, &static_cast<Key*>(out)->hash);
    }
    std::string name;
    if (!node.read(name)) return false;
    if (field.type == FieldType::key) *static_cast<Key*>(out) = name;
    if (field.type == FieldType::text) *static_cast<std::string*>(out) = name;
    if (field.type == FieldType::parameter) *static_cast<ParameterName*>(out) = name;
    return true;
}

bool read_value(const JsonNode& node, const Field& field, void* out, float scale) {
    switch (field.type) {
        case FieldType::boolean:
            return node.read(*static_cast<bool*>(out));
        case FieldType::int8:
            return read_whole<std::int8_t>(node, out);
        case FieldType::uint8:
            return read_whole<std::uint8_t>(node, out);
        case FieldType::int16:
            return read_whole<std::int16_t>(node, out);
        case FieldType::uint16:
            return read_whole<std::uint16_t>(node, out);
        case FieldType::int32:
            return read_whole<std::int32_t>(node, out);
        case FieldType::uint32:
            return read_whole<std::uint32_t>(node, out);
        case FieldType::uint64:
            return read_whole<std::uint64_t>(node, out);
        case FieldType::real:
        case FieldType::vector2:
        case FieldType::vector3:
            return read_floats(node, {static_cast<float*>(out), float_count(field.type)}, scale);
        case FieldType::rotation:
            return node.read(*static_cast<Quaternionf*>(out));
        case FieldType::number:
            return read_number(node, *static_cast<Number*>(out), scale);
        default:
            return read_named(node, field, out);
    }
}

void read_element(const JsonNode& node, const Field& field, void* out) {
    if (field.record) {
        read_fields(node, field.record(), out);
        return;
    }
    const float scale = is_angle(field) ? degree : 1.0F;
    if (!read_value(node, field, out, scale)) return;
    std::string fault = value_fault(field, out, 1 / scale);
    if (!fault.empty()) node.fail(std::move(fault));
}

void read_initial(const JsonNode& node, ParameterDeclaration& out) {
    bool on = false;
    if (out.type == ParameterType::toggle || out.type == ParameterType::trigger) {
        if (node.read(on)) out.initial = on ? 1 : 0;
    } else if (out.type == ParameterType::vector) {
        node.read(out.initial_transform.position);
    } else if (out.type == ParameterType::transform) {
        read_fields(node, transform_fields(), &out.initial_transform);
    } else {
        node.read(out.initial);
    }
}

void read_lifetime(const JsonNode& node, float& out) {
    constexpr const char* names[] = {"one_tick", "until_consumed"};
    std::size_t index = 0;
    if (!node.is_string()) {
        if (node.read(out) && out < 0) node.fail("is below zero");
    } else if (node.read(index, names)) {
        out = index == 0 ? ParameterDeclaration::one_tick : ParameterDeclaration::until_consumed;
    }
}

}  // namespace

void read_fields(const JsonNode& node, const FieldTable& table, void* object) {
    for (const Field& field : table.fields) {
        const JsonNode member = node[field_key(field)];
        if (!member.exists()) continue;
        const std::vector<JsonNode> items = field.count > 1 ? member.items(field.count) : std::vector{member};
        for (std::uint32_t i = 0; i < items.size(); ++i)
            read_element(items[i], field, element(field, object, i));
    }
}

std::vector<ParameterDeclaration> read_parameters(const JsonNode& node) {
    std::vector<ParameterDeclaration> declarations;
    for (const auto& [name, entry] : node.members()) {
        ParameterDeclaration& declaration = declarations.emplace_back();
        declaration.name = name;
        std::size_t type = 0;
        if (!(entry.is_string() ? entry : entry.required("type")).read(type, parameter_type_names)) {
            entry.allow_any_key();
            continue;
        }
        declaration.type = static_cast<ParameterType>(type);
        if (entry.is_string()) continue;
        if (declaration.type == ParameterType::trigger)
            read_lifetime(entry["lifetime"], declaration.lifetime);
        if (declaration.type != ParameterType::event) read_initial(entry["initial"], declaration);
    }
    return declarations;
}

}  // namespace lope
