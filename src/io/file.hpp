#pragma once

#include <lope/core/error.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace lope {

/// A path as errors quote it, and a path from the UTF-8 text in a file.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path text_path(std::string_view text);

/// Such as ".glb".
std::string lower_case_extension(const std::filesystem::path& path);

/// The bytes of a file of at most 1 GiB.
Result<std::string> read_file(const std::filesystem::path& path);

/// Text without its byte-order mark. UTF-16 is refused by name.
Result<std::string_view> plain_text(std::string_view bytes, std::string_view file);

}  // namespace lope
