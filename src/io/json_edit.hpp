#pragma once

#include "io/json_writer.hpp"

#include <span>
#include <string>

namespace lope {

/// Sets the member that `keys` lead to, in the text of a file that JsonFile parses. Members that are missing
/// are added, in the style of their neighbours, and no other byte changes. False, with nothing changed, if
/// something on the way is not an object.
bool set_member(std::string& text, std::span<const std::string> keys, const JsonValue& value);

}  // namespace lope
