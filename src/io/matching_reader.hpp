#pragma once

#include <lope/io/matching.hpp>

#include "io/json.hpp"

#include <optional>

namespace lope {

/// As `load_database`, but a description that lacks a model is checked as far as it can be, and gives none.
Result<std::optional<MatchingDatabase>> load_database_if_modelled(const std::filesystem::path& path,
                                                                  const DatabaseSources& sources);

/// Attaches a character file's "databases" to its model. With no model, the first by name that has a skeleton
/// of its own makes one. Faults go to the node's file.
void read_databases(const JsonNode& node, const std::filesystem::path& data_folder, bool model_is_optional,
                    std::optional<Model>& model, Errors& warnings);

}  // namespace lope
