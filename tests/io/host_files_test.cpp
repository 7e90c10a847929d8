#include <lope/io/character.hpp>
#include <lope/io/file.hpp>

#include "support/test.hpp"

#include <map>

namespace lope::test {
namespace {

/// Loads from files that are on no disk.
Result<Character> load_from_archive(const std::map<std::string, std::string>& archive) {
    const FileReader reader = [&](const std::filesystem::path& path) -> Result<std::string> {
        const auto found = archive.find(path.generic_string());
        if (found == archive.end()) return Error{"", "archive", "has no such file"};
        return found->second;
    };
    std::optional<Result<Character>> loaded;
    with_file_reader(reader, [&] { loaded = load_character("archive/heroes/ada.json"); });
    return loaded.value();
}

}  // namespace

TEST_CASE("A character and the files that it names come from the host's own archive") {
    std::map<std::string, std::string> archive = {
        {"archive/heroes/ada.json", R"({"graph": "../graphs/walk.json", "controller": {"mass": 61}})"},
        {"archive/graphs/walk.json", R"({"default": "Walk", "states": {"Walk": {"type": "move"}}})"}};
    const Character ada = must(load_from_archive(archive));
    CHECK(ada.description().controller.mass == 61);
    CHECK(ada.description().graph.description().root.states.at(0).name == "Walk");

    archive.erase("archive/graphs/walk.json");
    CHECK(contains(refusal(load_from_archive(archive)), "walk.json: archive: has no such file"));
    // Afterwards the disk serves again.
    CHECK(load_character(source_path("examples/assets/shooter.json"), {.model_is_optional = true}));
}

}  // namespace lope::test
