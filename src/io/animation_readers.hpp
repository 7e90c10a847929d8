#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/pose/model.hpp>

#include "io/json.hpp"

#include <filesystem>
#include <optional>

// Each records its faults in the node's file. Use what it gives only if that file finishes with none.
namespace lope {

/// The "model" section of a character file. Its BVH files are relative to `data_folder`, or to the folder
/// of the JSON file if that is empty. What is odd but usable is added to `warnings`.
std::optional<Model> read_model(const JsonNode& node, const std::filesystem::path& data_folder,
                                Errors* warnings = nullptr);

/// The root of an animation file, "version" aside. `load_state_machine` reads a whole file.
std::optional<StateMachine> read_state_machine(const JsonNode& node, const Model& model);

}  // namespace lope
