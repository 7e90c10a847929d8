#pragma once

#include <string>
#include <string_view>

// Names come from files, and a baked file's may be any bytes.
namespace lope::cli {

/// In quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view name);
/// For a terminal: with "?" for each control character.
std::string printable(std::string_view name);

}  // namespace lope::cli
