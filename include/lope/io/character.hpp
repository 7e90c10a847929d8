#pragma once

#include <lope/character/character.hpp>
#include <lope/character/library.hpp>
#include <lope/core/api.hpp>

#include <filesystem>
#include <optional>
#include <string>

// docs/character.md gives the format.
namespace lope {

/// What a character file needs from outside.
struct CharacterSources {
    /// The model, if the file has no "model" section of its own.
    std::optional<Model> model{};
    /// The folder that the "model" section's files are in. If empty, the character file's own.
    std::filesystem::path data_folder{};
    /// The types that the graph and the state machine may name.
    Registry registry = character_library();
    /// With no model at all, a file's animation and ragdoll are checked as far as they can be, and left out
    /// with a warning. Otherwise they are faults.
    bool model_is_optional = false;
};

/// Reads a character file and the files that it names, and lists the faults of all of them.
LOPE_IO_API Result<Character> load_character(const std::filesystem::path& path,
                                             CharacterSources sources = {});

/// A JSON Schema of character files, with the registry's trajectory generators beside Lope's own.
LOPE_IO_API std::string character_schema(const Registry& registry = {});

}  // namespace lope
