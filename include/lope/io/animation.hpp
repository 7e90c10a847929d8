#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/character/library.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/model.hpp>

#include <filesystem>
#include <string>
#include <string_view>

// docs/animation.md and docs/import.md give the formats.
namespace lope {

/// Reads an animation file, whose states play the clips of `model`. Lists every fault by its JSON path.
/// `registry` holds the types of motion source that the file may name.
LOPE_IO_API Result<StateMachine> load_state_machine(const std::filesystem::path& path, const Model& model,
                                                    const Registry& registry = character_library());
/// The same for text. `file` names it in errors.
LOPE_IO_API Result<StateMachine> parse_state_machine(std::string_view text, std::string_view file,
                                                     const Model& model,
                                                     const Registry& registry = character_library());
/// Reads one with no model, and checks all that needs none.
LOPE_IO_API Result<StateMachineDescription> load_state_machine_description(
    const std::filesystem::path& path, const Registry& registry = character_library());

/// The text of a file that loads as the same machine. It leaves out the settings that have their defaults.
/// The description is one that `StateMachine::check_description` accepts, as for `to_graphviz`.
LOPE_IO_API std::string to_json(const StateMachineDescription& machine);
/// Checks it, and writes that text. A file that is there is replaced whole, or left as it was.
LOPE_IO_API Status save_state_machine(const std::filesystem::path& path,
                                      const StateMachineDescription& machine,
                                      const Registry& registry = character_library());
/// A drawing for Graphviz's `dot`, with a cluster for each layer.
LOPE_IO_API std::string to_graphviz(const StateMachineDescription& machine);
/// A JSON Schema of the files that may name these types of motion source.
LOPE_IO_API std::string state_machine_schema(const Registry& registry = character_library());

/// Reads only the "model" section of a character file. The files that it names are relative to
/// `data_folder`, or to the character file's folder if that is empty. A baked file is read whole.
LOPE_IO_API Result<Model> load_model(const std::filesystem::path& path,
                                     const std::filesystem::path& data_folder = {});

}  // namespace lope
