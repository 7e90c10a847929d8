#pragma once

#include <lope/pose/model.hpp>

#include "io/json.hpp"

#include <filesystem>
#include <optional>

namespace lope {

/// The "model" section of a character file. Its files are relative to `data_folder`, or to the folder
/// of the JSON file if that is empty. What is odd but usable is added to `warnings`.
/// Faults go to the node's file: use the model only if that finishes with none.
std::optional<Model> read_model(const JsonNode& node, const std::filesystem::path& data_folder,
                                Errors* warnings = nullptr);

}  // namespace lope
