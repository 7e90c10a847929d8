#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/model.hpp>

#include <filesystem>

// docs/animation.md gives both formats.
namespace lope {

/// Reads an animation file, whose states play the clips of `model`.
Result<StateMachine> load_state_machine(const std::filesystem::path& path, const Model& model);

/// Reads only the "model" section of a character file. The BVH files that it names are relative to
/// `data_folder`, or to the character file's folder if that is empty.
Result<Model> load_model(const std::filesystem::path& path, const std::filesystem::path& data_folder = {});

}  // namespace lope
