#pragma once

#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>

#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Writing JSON and JSON Schemas. The functions here mirror the readers in json.hpp.
namespace lope {

/// A tree to be written. Objects keep their keys in the order they were set.
class JsonValue {
public:
    using Member = std::pair<std::string, JsonValue>;

    /// An empty object.
    JsonValue() = default;
    JsonValue(bool value) : kind_(Kind::literal), text_(value ? "true" : "false") {}
    /// Numbers must be finite. Each gets the fewest digits that read back as the same.
    JsonValue(float value);
    JsonValue(double value);
    template <std::integral T>
    JsonValue(T value) : kind_(Kind::literal), text_(std::to_string(value)) {}
    JsonValue(std::string text) : kind_(Kind::string), text_(std::move(text)) {}
    JsonValue(std::string_view text) : JsonValue(std::string(text)) {}
    JsonValue(const char* text) : JsonValue(std::string(text)) {}

    static JsonValue object(std::initializer_list<Member> members);
    static JsonValue array(std::initializer_list<JsonValue> items = {});

    /// For an object. Replaces a member with the same key.
    JsonValue& set(std::string_view key, JsonValue value);
    /// The same, but leaves out an empty object, array or string.
    JsonValue& set_if_any(std::string_view key, JsonValue value);
    /// For an array.
    JsonValue& push(JsonValue value);

    bool empty() const { return text_.empty() && members_.empty(); }
    /// An array's have no keys.
    const std::vector<Member>& members() const { return members_; }
    /// A string as it is, and anything else on one line.
    std::string plain() const;
    /// A whole file: indented, with what is short enough kept on one line.
    std::string text() const;

private:
    enum class Kind : std::uint8_t { object, array, string, literal };

    void write_line(std::string& out) const;
    void write_block(std::string& out, std::size_t indent) const;

    Kind kind_ = Kind::object;
    std::string text_;
    std::vector<Member> members_;
};

/// Appends a JSON string.
void write_quoted(std::string& out, std::string_view text);

/// A field's key in files: its name, with "_degrees" for an angle.
std::string field_key(const Field& field);
/// One field of `object`, whether or not it has its default.
JsonValue write_field(const Field& field, const void* object);
/// Sets a member of `out` for each field that differs from the struct's default.
void write_fields(JsonValue& out, const FieldTable& table, const void* object);
/// The fewest degrees' digits that read back as these radians, or failing that as the next float towards
/// zero.
float to_file_degrees(float radians);
JsonValue write_parameters(std::span<const ParameterDeclaration> declarations);

// JSON Schema, draft 7.

/// `{"type": type, "description": help}`
JsonValue plain_schema(const char* type, std::string_view help = {});
JsonValue choice_schema(std::span<const char* const> names);
JsonValue array_schema(JsonValue item);
/// An object whose keys the author chooses.
JsonValue map_schema(JsonValue member);
/// An object with these members, and no others.
JsonValue object_schema(JsonValue properties, std::initializer_list<const char*> required = {});
/// Refers to one of a file's `definitions`.
JsonValue reference_schema(std::string_view name);
/// The properties for `object_schema` that `read_fields` reads, with their units, ranges and defaults.
JsonValue field_schemas(const FieldTable& table);
/// What `read_parameters` reads.
JsonValue parameters_schema();
/// A whole schema, which allows "$schema" and "version" as well as `properties`.
JsonValue file_schema(std::string_view title, int version, const JsonValue& properties,
                      std::initializer_list<const char*> required, JsonValue definitions = {});

}  // namespace lope
