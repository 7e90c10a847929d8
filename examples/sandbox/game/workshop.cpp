#include "game/workshop.hpp"

#include <lope/io/character.hpp>

#include "game/doll.hpp"
#include "mannequin/mannequin.hpp"

namespace lope::sandbox {

Result<Workshop> Workshop::open(const std::string& name, std::filesystem::path assets,
                                std::filesystem::path data) {
    std::error_code ignored;
    const bool bare =
        name.find_first_of("./\\") == std::string::npos && !std::filesystem::is_regular_file(name, ignored);
    const std::filesystem::path file = bare ? assets / (name + ".json") : std::filesystem::path(name);
    const Result<Character> loaded =
        load_character(file, {.model = examples::make_mannequin(), .data_folder = std::move(data)});
    if (!loaded) return loaded.errors();
    const Result<Character> equipped = with_ragdoll(*loaded);
    if (!equipped) return located(equipped.errors(), file.string());

    Workshop workshop(*equipped);
    workshop.file_ = file;
    workshop.assets_ = std::move(assets);
    workshop.warnings_ = loaded.warnings();
    for (const Error& warning : located(equipped.warnings(), file.string()))
        workshop.warnings_.push_back(warning);
    return workshop;
}

void Workshop::choose(const std::string& name) {
    Result<Workshop> other = open(name, assets_);
    errors_ = other.errors();
    if (!other) return;
    other->choices_ = choices_ + 1;
    *this = *std::move(other);
}

}  // namespace lope::sandbox
