#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/character/library.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/model.hpp>

#include <filesystem>
#include <string>
#include <string_view>

// docs/animation.md and docs/import.md give the formats.
namespace lope {

/// Reads an animation file, whose states play the clips of `model`. Lists every fault by its JSON path.
/// `registry` holds the types of motion source that the file may name.
Result<StateMachine> load_state_machine(const std::filesystem::path& path, const Model& model,
                                        const Registry& registry = character_library());
/// The same for text. `name` stands for the file in errors.
Result<StateMachine> parse_state_machine(std::string_view text, std::string_view name, const Model& model,
                                         const Registry& registry = character_library());
/// Reads one with no model, and checks all that needs none.
Result<StateMachineDescription> load_machine_description(const std::filesystem::path& path,
                                                         const Registry& registry = character_library());

/// The text of a file that loads as the same machine. It leaves out the settings that have their defaults.
/// The description is one that `StateMachine::check` accepts, as for `to_graphviz`.
std::string to_json(const StateMachineDescription& machine);
/// Checks it, and writes that text. A file that is there is replaced whole, or left as it was.
Status save_state_machine(const std::filesystem::path& path, const StateMachineDescription& machine,
                          const Registry& registry = character_library());
/// A drawing for Graphviz's `dot`, with a cluster for each layer.
std::string to_graphviz(const StateMachineDescription& machine);
/// A JSON Schema of the files that may name these types of motion source.
std::string state_machine_schema(const Registry& registry = character_library());

/// Reads only the "model" section of a character file. The files that it names are relative to
/// `data_folder`, or to the character file's folder if that is empty. A baked file is read whole.
Result<Model> load_model(const std::filesystem::path& path, const std::filesystem::path& data_folder = {});

}  // namespace lope
