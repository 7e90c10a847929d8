#pragma once

#include <lope/core/error.hpp>

#include "io/limits.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace lope {

/// A path as errors quote it, and a path from UTF-8 text.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path text_path(std::string_view text);
/// A path that a file holds. Either slash divides it, so that it means the same on every system.
std::filesystem::path portable_path(std::string text);
/// The same for each way to spell one file's path.
std::filesystem::path file_identity(const std::filesystem::path& path);

/// Such as ".glb".
std::string lower_case_extension(const std::filesystem::path& path);

/// Whether files now come from a host's `with_file_reader`, so that the disk knows nothing of them.
bool host_reads_files();

/// The bytes of a regular file. One of over `most` is refused unread.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t most = most_file_bytes);

/// Text without its byte-order mark. UTF-16 is refused by name, as is text of over `most` bytes.
Result<std::string_view> plain_text(std::string_view bytes, std::string_view file,
                                    std::size_t most = most_file_bytes);

}  // namespace lope
