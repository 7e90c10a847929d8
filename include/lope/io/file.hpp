#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

// How Lope reads and writes every file. Any thread may call these; of two that write one file, the later
// wins.
namespace lope {

/// Gives a file's bytes from the host's own store, such as an archive. The path has no "." or ".." that could
/// be taken out.
using FileReader = std::function<Result<std::string>(const std::filesystem::path& path)>;

/// Calls `load`. Within it, on this thread, Lope's loaders get every file from `reader`, and none from the
/// disk:
///
///     lope::with_file_reader(read_from_archive, [&] { hero = lope::load_character("heroes/ada.json"); });
LOPE_IO_API void with_file_reader(const FileReader& reader, const std::function<void()>& load);

/// The file appears whole or not at all, even if the program or the machine stops. One that is replaced keeps
/// its permissions, and a link its target. A folder, a pipe or a device is refused.
LOPE_IO_API Status write_file(const std::filesystem::path& path, std::string_view text);
LOPE_IO_API Status write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// Adds bytes to the end of a file that is being written.
using AppendBytes = std::function<void(std::string_view)>;

/// The same, for what is long or slow to make. `make` is called once the file is known to be writable. If it
/// fails, its errors are the result, and an older file stays as it was.
LOPE_IO_API Status write_file(const std::filesystem::path& path,
                              const std::function<Status(const AppendBytes&)>& make);

}  // namespace lope
