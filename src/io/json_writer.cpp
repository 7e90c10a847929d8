#include "io/json_writer.hpp"

#include "core/field_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::size_t json_line_width = 110;

/// A parser takes "-0" for the whole number zero.
std::string with_signed_zero(std::string number) {
    return number == "-0" ? "-0.0" : std::move(number);
}

JsonValue write_real(const Field& field, float value) {
    return is_angle(field) ? to_file_degrees(value) : value;
}

/// A record holds only what differs from `usual`, unless that is null.
JsonValue write_element(const Field& field, const void* value, const void* usual);

JsonValue write_member(const Field& field, const void* object, const void* usual) {
    const auto one = [&](std::uint32_t i) {
        return write_element(field, element(field, object, i), usual ? element(field, usual, i) : nullptr);
    };
    if (field.count == 1) return one(0);
    // A list of records has room for more than it uses, and a reader leaves the rest as they usually are.
    std::uint32_t used = field.count;
    while (field.record != nullptr && used > 0 && one(used - 1).text() == JsonValue().text()) --used;
    JsonValue items = JsonValue::array();
    for (std::uint32_t i = 0; i < used; ++i) items.push(one(i));
    return items;
}

void write_members(JsonValue& out, const FieldTable& table, const void* object, const void* usual) {
    for (const Field& field : table.fields) {
        if (usual != nullptr && write_field(field, object).text() == write_field(field, usual).text())
            continue;
        out.set(field_key(field), write_member(field, object, usual));
    }
}

JsonValue write_element(const Field& field, const void* value, const void* usual) {
    if (field.record) {
        JsonValue record;
        write_members(record, field.record(), value, usual);
        return record;
    }
    if (float_count(field.type) > 1) {
        JsonValue parts = JsonValue::array();
        for (const float part : std::span(static_cast<const float*>(value), float_count(field.type))) {
            parts.push(field.type == FieldType::rotation ? JsonValue(part) : write_real(field, part));
        }
        return parts;
    }
    switch (field.type) {
        case FieldType::boolean:
            return *static_cast<const bool*>(value);
        case FieldType::real:
            return write_real(field, *static_cast<const float*>(value));
        case FieldType::choice:
            return field.info.choices[static_cast<std::size_t>(read_integer(field, value))];
        case FieldType::text:
            return *static_cast<const std::string*>(value);
        case FieldType::parameter:
            return static_cast<const ParameterName*>(value)->name;
        case FieldType::number: {
            const auto& number = *static_cast<const Number*>(value);
            return number.data.empty() ? write_real(field, number.value) : JsonValue(number.data);
        }
        default:
            return read_integer(field, value);
    }
}

JsonValue write_declaration(const ParameterDeclaration& declaration) {
    const ParameterType type = declaration.type;
    const char* name = parameter_type_names[static_cast<std::size_t>(type)];
    JsonValue entry = JsonValue::object({{"type", name}});
    JsonValue place;
    write_fields(place, transform_fields(), &declaration.initial_transform);
    if (type == ParameterType::transform) {
        entry.set_if_any("initial", place);
    } else if (type == ParameterType::vector) {
        if (!place.empty() && place.members()[0].first == "position")
            entry.set("initial", place.members()[0].second);
    } else if (type != ParameterType::event && declaration.initial != 0) {
        const bool is_flag = type == ParameterType::toggle || type == ParameterType::trigger;
        entry.set("initial", is_flag ? JsonValue(true) : JsonValue(declaration.initial));
    }
    if (type == ParameterType::trigger && declaration.lifetime != ParameterDeclaration::one_tick) {
        entry.set("lifetime", declaration.lifetime > 0 ? JsonValue(declaration.lifetime) : "until_consumed");
    }
    return entry.members().size() > 1 ? entry : name;
}

}  // namespace

void write_quoted(std::string& out, std::string_view text) {
    out += '"';
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') out += '\\';
        if (static_cast<unsigned char>(letter) < 0x20) {
            out += fmt::format("\\u{:04x}", static_cast<int>(letter));
        } else {
            out += letter;
        }
    }
    out += '"';
}

JsonValue::JsonValue(float value) : kind_(Kind::literal), text_(with_signed_zero(fmt::format("{}", value))) {
    // Readers go by way of a double. Only these two round to a neighbour that way, and the largest looks too
    // large.
    if (std::abs(value) == 7.038531e-26F || std::abs(value) == std::numeric_limits<float>::max()) {
        text_ = fmt::format("{}", static_cast<double>(value));
    }
}

JsonValue::JsonValue(double value)
    : kind_(Kind::literal), text_(with_signed_zero(fmt::format("{}", value))) {}

JsonValue JsonValue::object(std::initializer_list<Member> members) {
    JsonValue value;
    value.members_ = members;
    return value;
}

JsonValue JsonValue::array(std::initializer_list<JsonValue> items) {
    JsonValue value;
    value.kind_ = Kind::array;
    for (const JsonValue& item : items) value.push(item);
    return value;
}

JsonValue& JsonValue::set(std::string_view key, JsonValue value) {
    const auto found = std::ranges::find(members_, key, &Member::first);
    if (found == members_.end()) {
        members_.emplace_back(key, std::move(value));
    } else {
        found->second = std::move(value);
    }
    return *this;
}

JsonValue& JsonValue::set_if_any(std::string_view key, JsonValue value) {
    return value.empty() ? *this : set(key, std::move(value));
}

JsonValue& JsonValue::push(JsonValue value) {
    members_.emplace_back("", std::move(value));
    return *this;
}

std::string JsonValue::plain() const {
    if (kind_ == Kind::string) return text_;
    std::string out;
    write_line(out);
    return out;
}

std::string JsonValue::text() const {
    std::string out;
    write_block(out, 0);
    return out + '\n';
}

void JsonValue::write_line(std::string& out) const {
    if (kind_ == Kind::literal) out += text_;
    if (kind_ == Kind::string) write_quoted(out, text_);
    if (kind_ != Kind::object && kind_ != Kind::array) return;
    out += kind_ == Kind::object ? '{' : '[';
    for (const Member& member : members_) {
        if (&member != &members_.front()) out += ", ";
        if (kind_ == Kind::object) {
            write_quoted(out, member.first);
            out += ": ";
        }
        member.second.write_line(out);
    }
    out += kind_ == Kind::object ? '}' : ']';
}

void JsonValue::write_block(std::string& out, std::size_t indent) const {
    const std::size_t start = out.size();
    write_line(out);
    if (members_.empty() || out.size() - (out.rfind('\n') + 1) < json_line_width) return;
    out.resize(start + 1);
    for (const Member& member : members_) {
        out += &member == &members_.front() ? "\n" : ",\n";
        out.append(indent + 2, ' ');
        if (kind_ == Kind::object) {
            write_quoted(out, member.first);
            out += ": ";
        }
        member.second.write_block(out, indent + 2);
    }
    out += '\n';
    out.append(indent, ' ');
    out += kind_ == Kind::object ? '}' : ']';
}

std::string field_key(const Field& field) {
    return fmt::format("{}{}", field.name, is_angle(field) ? "_degrees" : "");
}

JsonValue write_field(const Field& field, const void* object) {
    return write_member(field, object, nullptr);
}

void write_fields(JsonValue& out, const FieldTable& table, const void* object) {
    const Record usual(table);
    write_members(out, table, object, usual.data());
}

float to_file_degrees(float radians) {
    constexpr float most = std::numeric_limits<float>::max();
    float guess = std::min(std::abs(radians) / degree, most);
    for (int i = 0; i < 2; ++i) guess = std::nextafter(guess, 0.0F);
    // Several neighbours may give the same radians, and one of them is what someone wrote.
    float best = guess;
    for (int i = 0; i < 5 && guess * degree <= std::abs(radians); ++i, guess = std::nextafter(guess, most)) {
        const bool shorter = fmt::formatted_size("{}", guess) < fmt::formatted_size("{}", best);
        if (guess * degree > best * degree || shorter) best = guess;
    }
    return std::copysign(best, radians);
}

JsonValue write_parameters(std::span<const ParameterDeclaration> declarations) {
    JsonValue out;
    for (const ParameterDeclaration& declaration : declarations) {
        out.set(declaration.name, write_declaration(declaration));
    }
    return out;
}

}  // namespace lope
