#pragma once

#include <lope/character/character.hpp>
#include <lope/core/api.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

/// The files' side of hot reload. `Simulation::redefine` is the other; docs/character.md shows both.
namespace lope {

/// How a file stood at some time. One that was missing has a stamp too.
struct FileStamp {
    std::filesystem::path path{};
    std::filesystem::file_time_type modified = (std::filesystem::file_time_type::min)();
    std::uintmax_t size = 0;

    /// As it stands now. It follows a symbolic link, and opens nothing.
    LOPE_IO_API static FileStamp of(const std::filesystem::path& path);
    bool is_stale() const { return *this != of(path); }

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Calls `load`, and lists each file that Lope's loaders read or tried to read within it, on this thread.
/// Each is stamped before it is read, so one that is saved meanwhile is stale.
LOPE_IO_API std::vector<FileStamp> files_read_by(const std::function<void()>& load);

/// Writes the motion data and the controller's settings in which `edited` differs from `loaded` into the
/// character file at `path`, as that now stands. An entry of motion data that this file does not override
/// goes to its graph's file. No other text changes, and each file is replaced whole or not at all. If either
/// does not parse, or is read-only, neither is written.
LOPE_IO_API Status save_edits(const std::filesystem::path& path, const Character& loaded,
                              const Character& edited);

}  // namespace lope
