#pragma once

#include <lope/core/fields.hpp>

#include <string>

// What the reference says of one field, as Markdown.
namespace lope::cli {

/// Files give angles in degrees, under keys that say so. Code gives them in radians.
enum class Spelling : std::uint8_t { file, code };

std::string key_text(const Field& field, Spelling spelling);
/// Of one element that is no record.
std::string type_text(const Field& field);
std::string unit_text(const Field& field, Spelling spelling);
std::string range_text(const Field& field, Spelling spelling);
/// Of one element that is no record. Empty for an empty name, and for a Key, which has lost its name.
std::string value_text(const Field& field, const void* value, Spelling spelling);

}  // namespace lope::cli
