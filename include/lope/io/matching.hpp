#pragma once

#include <lope/core/api.hpp>
#include <lope/matching/database.hpp>

#include <filesystem>
#include <string>

// docs/matching-data.md gives the format.
namespace lope {

/// What a database's description needs from outside.
struct DatabaseSources {
    /// The skeleton, and the clips that takes may name, if the file has no "model" of its own.
    const Model* model = nullptr;
    /// The folder that its takes and its model's files are in. If empty, the description's own.
    std::filesystem::path data_folder{};
    MatchingProgress progress{};
};

/// Loads a baked database, or builds the one that a JSON file describes.
LOPE_IO_API Result<MatchingDatabase> load_database(const std::filesystem::path& path,
                                                   const DatabaseSources& sources = {});

/// Reads a JSON description and its takes, to be changed or built. Lists every fault by its JSON path.
LOPE_IO_API Result<MatchingDescription> load_matching_description(const std::filesystem::path& path,
                                                                  const DatabaseSources& sources = {});

/// Lope's own: whether a file is a description: JSON that is named *.matching.json, or has "takes".
LOPE_IO_API bool is_matching_description(const std::filesystem::path& path);

/// A JSON Schema of descriptions.
LOPE_IO_API std::string matching_schema();

}  // namespace lope
