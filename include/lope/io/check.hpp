#pragma once

#include <lope/core/api.hpp>
#include <lope/io/character.hpp>

#include <filesystem>
#include <string>

namespace lope {

/// Loads any file that Lope reads, and those that it names, and says what it is, such as "a motion graph".
/// The extension tells which kind it is, or for JSON the keys.
LOPE_IO_API Result<std::string> check_file(const std::filesystem::path& path,
                                           const CharacterSources& sources = {});

/// Graphviz text for a motion graph's file, an animation's, or the graph of a character's.
LOPE_IO_API Result<std::string> draw_file(const std::filesystem::path& path,
                                          const CharacterSources& sources = {});

}  // namespace lope
