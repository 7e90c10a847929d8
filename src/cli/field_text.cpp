#include "field_text.hpp"

#include <lope/core/origin.hpp>
#include <lope/core/parameters.hpp>

#include <fmt/format.h>

#include <cstring>

namespace lope::cli {
namespace {

bool holds_angle(const Field& field) {
    return std::string_view(field.info.unit).starts_with("rad");
}

std::string real_text(const Field& field, float value, Spelling spelling) {
    if (!holds_angle(field)) return fmt::format("{:g}", value);
    return fmt::format("{:g}{}", value / degree, spelling == Spelling::code ? "°" : "");
}

std::string list_text(const Field& field, const void* value, Spelling spelling) {
    std::string text;
    for (std::size_t i = 0; i < field.size / sizeof(float); ++i)
        text += (i == 0 ? "[" : ", ") + real_text(field, static_cast<const float*>(value)[i], spelling);
    return text + "]";
}

std::string name_text(std::string_view name) {
    return name.empty() ? "" : fmt::format("`{}`", name);
}

template <typename T>
std::string whole_text(const void* value) {
    T number = 0;
    std::memcpy(&number, value, sizeof(T));
    if (std::is_unsigned_v<T> && number == std::numeric_limits<T>::max()) return "All bits";
    return std::to_string(number);
}

}  // namespace

std::string key_text(const Field& field, Spelling spelling) {
    return fmt::format("{}{}", field.name,
                       spelling == Spelling::file && holds_angle(field) ? "_degrees" : "");
}

std::string type_text(const Field& field) {
    switch (field.type) {
        case FieldType::boolean:
            return "boolean";
        case FieldType::real:
            return "number";
        case FieldType::number:
            return "number†";
        case FieldType::vector2:
        case FieldType::vector3:
            return "vector";
        case FieldType::rotation:
            return "quaternion";
        case FieldType::key:
        case FieldType::text:
            return "name";
        case FieldType::choice:
            return "choice";
        case FieldType::parameter:
            return "parameter";
        default:
            return "integer";
    }
}

std::string unit_text(const Field& field, Spelling spelling) {
    const std::string unit = field.info.unit;
    if (unit == world_place) return "m";
    return spelling == Spelling::file && holds_angle(field) ? "°" + unit.substr(3) : unit;
}

std::string range_text(const Field& field, Spelling spelling) {
    std::string choices;
    for (const char* choice : field.info.choices)
        choices += (choices.empty() ? "" : ", ") + name_text(choice);
    const bool has_min = field.info.min > FieldInfo().min;
    const bool has_max = field.info.max < FieldInfo().max;
    const std::string min = real_text(field, field.info.min, spelling);
    const std::string max = real_text(field, field.info.max, spelling);
    if (has_min) return has_max ? min + " to " + max : "From " + min;
    return has_max ? "Up to " + max : choices;
}

std::string value_text(const Field& field, const void* value, Spelling spelling) {
    switch (field.type) {
        case FieldType::boolean:
            return *static_cast<const bool*>(value) ? "true" : "false";
        case FieldType::int8:
            return whole_text<std::int8_t>(value);
        case FieldType::uint8:
            return whole_text<std::uint8_t>(value);
        case FieldType::int16:
            return whole_text<std::int16_t>(value);
        case FieldType::uint16:
            return whole_text<std::uint16_t>(value);
        case FieldType::int32:
            return whole_text<std::int32_t>(value);
        case FieldType::uint32:
            return whole_text<std::uint32_t>(value);
        case FieldType::uint64:
            return whole_text<std::uint64_t>(value);
        case FieldType::real:
            return real_text(field, *static_cast<const float*>(value), spelling);
        case FieldType::number:
            return real_text(field, static_cast<const Number*>(value)->value, spelling);
        case FieldType::vector2:
        case FieldType::vector3:
        case FieldType::rotation:
            return list_text(field, value, spelling);
        case FieldType::choice:
            return name_text(field.info.choices[*static_cast<const std::uint8_t*>(value)]);
        case FieldType::text:
            return name_text(*static_cast<const std::string*>(value));
        case FieldType::parameter:
            return name_text(static_cast<const ParameterName*>(value)->name);
        default:
            return "";
    }
}

}  // namespace lope::cli
