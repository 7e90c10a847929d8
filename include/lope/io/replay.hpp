#pragma once

#include <lope/core/api.hpp>
#include <lope/io/character.hpp>

#include <cstddef>
#include <filesystem>
#include <vector>

// Replays as files. docs/layouts.md gives the format.
namespace lope {

/// Plays a scenario of whole characters, and writes its replay, whole or not at all. Returns how many ticks
/// that is.
LOPE_IO_API Result<std::size_t> record_scenario(const std::filesystem::path& scenario,
                                                const std::filesystem::path& replay,
                                                const CharacterSources& sources = {});

/// Where a replay's world and characters are. What is left empty comes from its notes.
struct ReplayFiles {
    /// Gives both.
    std::filesystem::path scenario{};
    /// A mesh, which is collider 0.
    std::filesystem::path level{};
    std::vector<std::filesystem::path> characters{};
};

/// Plays a replay to its end, and returns how many ticks matched. The first that does not is the error.
LOPE_IO_API Result<std::size_t> verify_replay(const std::filesystem::path& replay, ReplayFiles files = {},
                                              const CharacterSources& sources = {});

}  // namespace lope
