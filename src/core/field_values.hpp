#pragma once

#include <lope/core/fields.hpp>

#include "core/internal.hpp"

#include <string>
#include <string_view>

// What code that reads field tables shares.
namespace lope {

inline const void* element(const Field& field, const void* object, std::uint32_t index = 0) {
    return static_cast<const std::byte*>(object) + field.offset + std::size_t{index} * field.size;
}

inline void* element(const Field& field, void* object, std::uint32_t index = 0) {
    return static_cast<std::byte*>(object) + field.offset + std::size_t{index} * field.size;
}

/// How many floats one element of this type consists of; zero for other types.
LOPE_INTERNAL std::uint32_t float_count(FieldType type);
LOPE_INTERNAL bool is_integer(FieldType type);
/// Whether files hold the field in degrees.
LOPE_INTERNAL bool is_angle(const Field& field);

/// The value of an integer, boolean, key or choice.
LOPE_INTERNAL std::int64_t read_integer(const Field& field, const void* value);

/// "name", "path.name" or "path.name[index]".
LOPE_INTERNAL std::string field_path(std::string_view path, const Field& field, std::uint32_t index);

/// Why one element is not allowed, or nothing. `scale` converts the numbers that the message quotes.
LOPE_INTERNAL std::string value_fault(const Field& field, const void* value, float scale = 1);

/// The first field, at any depth, of which `value_fault` would complain, or null. It allocates nothing.
const Field* first_faulty(const FieldTable& table, const void* object);

/// Calls `visit(field, element, path)` for each element that is not itself a record, at any depth.
template <typename Object, typename Visit>
void for_each_value(const FieldTable& table, Object* object, std::string_view path, const Visit& visit) {
    for (const Field& field : table.fields) {
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const std::string place = field_path(path, field, i);
            if (field.record) {
                for_each_value(field.record(), element(field, object, i), place, visit);
            } else {
                visit(field, element(field, object, i), place);
            }
        }
    }
}

}  // namespace lope
