#include <lope/io/character.hpp>
#include <lope/io/reload.hpp>

#include "support/test.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace lope::test {
namespace {

std::string text_on_disk(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::string graph_with_data(const std::string& data) {
    return R"({"default": "Go", "states": {"Go": {"type": "move"}}, /* "motion_data": {} */ "motion_data": )" +
           data + "}";
}

/// A character's two files, and an edit of what they held.
struct EditedFiles {
    explicit EditedFiles(std::string_view text)
        : graph(folder.write("g.json", graph_with_data(R"({"pace": 1.40, "leap": 1e0})"))),
          file(folder.write("hero.json", text)),
          loaded(must(load_character(file))),
          parts(loaded.description()) {}

    Status save() const { return save_edits(file, loaded, must(Character::create(parts))); }

    TempFolder folder;
    std::filesystem::path graph;
    std::filesystem::path file;
    Character loaded;
    CharacterDescription parts;
};

TEST_CASE("A load that fails lists the files that could mend it") {
    const TempFolder folder;
    const std::filesystem::path file =
        folder.write("hero.json", R"({"graph": "g.json", "model": {"file": "m.bvh"}})");
    const std::vector<FileStamp> stamps = files_read_by([&] { CHECK_FALSE(load_character(file)); });
    std::vector<std::string> names;
    for (const FileStamp& stamp : stamps) names.push_back(stamp.path.filename().string());
    CHECK(names == std::vector<std::string>{"hero.json", "g.json", "m.bvh"});
    CHECK(std::ranges::none_of(stamps, &FileStamp::is_stale));
    folder.write("g.json", "");
    CHECK(stamps[1].is_stale());
    std::filesystem::last_write_time(file, stamps[0].modified - std::chrono::seconds(10));
    CHECK(stamps[0].is_stale());
}

TEST_CASE("Saving changes only the edited values' text, in the files that they came from") {
    const auto text = [](const std::string& leap, const std::string& mass, const std::string& added) {
        return "\xEF\xBB\xBF// {\"controller\": \r\n{\"motion_data\" : {\"l\\u0065ap\":" + leap +
               "},\r\n\t\"controller\": {\r\n\t\t\"air\": {}, \"skin\": 0.020,\r\n\t\t\"mass\": " + mass +
               " // kg, \"}\"" + added + "\r\n\t},\r\n\t\"graph\": \"g.json\"}\r\n";
    };
    EditedFiles files(text("2", "70", ""));
    files.parts.motion_data = {{"leap", 0.1F}, {"pace", 3}};
    files.parts.controller.mass = 62.5F;
    files.parts.controller.max_slope = 30 * degree;
    files.parts.controller.ground.friction = 7;
    must(files.save());
    // The comma goes before the comment.
    CHECK(text_on_disk(files.file) ==
          text("0.1", "62.5,", "\r\n\t\t\"max_slope_degrees\": 30,\r\n\t\t\"ground\": {\"friction\": 7}"));
    CHECK(text_on_disk(files.graph) == graph_with_data(R"({"pace": 3, "leap": 1e0})"));
    CHECK(must(load_character(files.file)).description().controller.max_slope == 30 * degree);
}

TEST_CASE("Saving edits a file as it now stands") {
    EditedFiles files(R"({"graph": "g.json"})");
    files.parts.controller.push_characters = true;
    files.parts.controller.air.drag = 0.5F;
    SECTION("with a value that someone else has set") {
        files.folder.write("hero.json", R"({"controller": {"air": { }, "mass": 9/**/}, "graph": "g.json"})");
        must(files.save());
        CHECK(
            text_on_disk(files.file) ==
            R"({"controller": {"air": {"drag": 0.5 }, "mass": 9, "push_characters": true/**/}, "graph": "g.json"})");
    }
    SECTION("through a symbolic link") {
        const std::filesystem::path real = files.folder.path() / "real.json";
        std::filesystem::rename(files.file, real);
        std::error_code unsupported;
        std::filesystem::create_symlink(real, files.file, unsupported);
        if (unsupported) return;
        must(files.save());
        CHECK(is_symlink(files.file));
        CHECK(text_on_disk(real) ==
              R"({"graph": "g.json", "controller": {"air": {"drag": 0.5}, "push_characters": true}})");
    }
}

TEST_CASE("A save that is refused writes neither file") {
    EditedFiles files(R"({"graph": "g.json"})");
    files.parts.controller.mass = 50;
    files.parts.motion_data = {{"pace", 3}};
    std::string expected;
    SECTION("broken") {
        files.folder.write("g.json", "{\n\"motion_data\": {,}}");
        expected = "g.json: line 2";
    }
    SECTION("of another shape") {
        files.folder.write("g.json", graph_with_data("[]"));
        expected = "g.json: motion_data.pace: cannot be set";
    }
    SECTION("read-only") {
        std::filesystem::permissions(files.graph, std::filesystem::perms::owner_read);
        expected = "g.json: cannot write: it is read-only";
    }
    const std::string graph = text_on_disk(files.graph);
    CHECK(contains(refusal(files.save()), expected));
    CHECK(text_on_disk(files.graph) == graph);
    CHECK(text_on_disk(files.file) == R"({"graph": "g.json"})");
}

}  // namespace
}  // namespace lope::test
