#include <lope/io/animation.hpp>
#include <lope/io/check.hpp>
#include <lope/io/file.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/import.hpp>
#include <lope/io/level.hpp>
#include <lope/io/rig.hpp>

#include "samples/samples.hpp"
#include "support/test.hpp"

#include <clocale>
#include <locale>

namespace lope::test {
namespace {

/// The members of each kind of JSON file, and what `check_file` calls it.
const std::vector<std::pair<std::string, std::string>> json_kinds = {
    {R"("default": "a", "states": {"a": {"type": "move"}})", "a motion graph"},
    {R"("initial": "a", "states": {"a": {}})", "an animation state machine"},
    {R"("graph": "graph.json", "trajectory": {"profile": {"bands": [{"from": 0, "speed": 1}]}})",
     "a character"},
    {R"("model": {"file": "walk.bvh", "clips": {"a": {"frames": [0.0, 2.0]}}})", "a model"},
    {R"("model": {"file": "walk.bvh"}, "takes": [{"file": "walk.bvh"}])",
     "a matching database's description"},
    {R"("bodies": [{"name": "Hips", "mass": 1}])", "a ragdoll's rig"},
    {R"("duration": 1, "characters": [{"position": [0, 0, 0]}])", "a scenario"},
};

struct SavedFolder : TempFolder {
    SavedFolder() {
        write("graph.json", "{" + json_kinds[0].first + "}");
        write("walk.bvh", samples::walk_bvh(31));
    }
};

struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
};

void check_numbers_in_every_format() {
    const TempFolder folder;
    const MotionGraph graph =
        must(parse_graph(R"({"motion_data": {"a": 1.5},)" + json_kinds[0].first + "}", "a.json"));
    CHECK(graph.description().motion_data[0].value == 1.5F);
    CHECK(contains(to_json(graph), R"("a": 1.5)"));
    CHECK(must(parse_obj("v 1.5 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3", "a.obj")).vertices[0].x() == 1.5F);
    CHECK(must(parse_bvh(samples::walk_bvh(2), "a.bvh")).skeleton.joints()[1].rest.position.x() == 0.1F);
#ifdef LOPE_HAS_TINYGLTF
    const Imported figure = must(import_file(folder.write("a.glb", samples::figure_gltf().glb())));
    CHECK(figure.skeleton.joints()[1].rest.position.y() == 0.9F);
#endif
}

}  // namespace

TEST_CASE_METHOD(SavedFolder, "each kind of JSON file loads as a Windows editor saves it") {
    for (const auto& [members, kind] : json_kinds) {
        const std::string text =
            "\xEF\xBB\xBF// Caf\xC3\xA9\r\n{\"version\": 1.0, /* and */\r\n" + members + "}\r\n";
        CHECK(must(check_file(write("a.json", text))) == kind);
    }
}

TEST_CASE_METHOD(SavedFolder, "each kind of JSON file is refused in one line if it is of a later version") {
    const auto refused_as_newer = [&](const std::string& members) {
        const std::filesystem::path path =
            write("a.json", R"({"novelty": [1], )" + members + R"(, "version": 2})");
        return refusal(check_file(path)) ==
               path.string() + ": version: 2 is newer than this Lope reads, which is 1";
    };
    for (const auto& [members, kind] : json_kinds) {
        INFO(kind);
        CHECK(refused_as_newer(members));
    }
    CHECK(refused_as_newer(R"("all": "new")"));
}

TEST_CASE("a path in a file may have spaces, accents and either slash") {
    const TempFolder folder;
    const std::filesystem::path inner = folder.path() / u8"mes donn\u00E9es";
    std::filesystem::create_directory(inner);
    must(write_file(inner / u8"\u6B69\u304F 1.bvh", samples::walk_bvh(3)));
    const auto model = [&](const std::string& name, const std::filesystem::path& data = {}) {
        return load_model(folder.write("a.json", R"({"model": {"file": ")" + name + R"("}})"), data);
    };
    for (const char* slash : {"/", "\\\\"}) {
        const std::string name =
            "mes donn\xC3\xA9"
            "es" +
            std::string(slash) + "\\u6B69\\u304F 1.bvh";
        CHECK(must(model(name)).clips.at(0).name() == "\xE6\xAD\xA9\xE3\x81\x8F 1");
        CHECK(model(name, folder.path()));
    }
    CHECK(contains(refusal(model(R"(takes\run.bvh)")),
                   "model.file: is not the name of a file, since it holds an escape"));
}

TEST_CASE("a decimal comma is named in a vector, in a pair, and in BVH") {
    const TempFolder folder;
    CHECK(contains(refusal(check_file(folder.write(
                       "a.json", R"({"duration": 1, "characters": [{"position": [0, 1,5, 0]}]})"))),
                   "position: expected 3 numbers, found 4; does one have a decimal comma?"));
    CHECK(contains(
        refusal(load_model(folder.write(
            "a.json", R"({"model": {"clips": {"a": {"duration": 1, "curves": {"b": [[0,5, 1]]}}}}})"))),
        "curves.b[0]: expected two numbers: a time and a value; does one have a decimal comma?"));
    std::string take = samples::walk_bvh(1);
    take.replace(take.find("0.0333333"), 9, "0,03");
    CHECK(contains(refusal(parse_bvh(take, "a.bvh")), R"("0,03" has a decimal comma; write "0.03")"));
}

TEST_CASE("numbers keep their points when the host's C++ locale has a decimal comma") {
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    check_numbers_in_every_format();
    std::locale::global(before);
}

// The test `io-locale` builds that locale, and runs this.
TEST_CASE("numbers keep their points when the host's C locale has a decimal comma", "[.][locale]") {
    REQUIRE(std::setlocale(LC_NUMERIC, "de_DE") != nullptr);
    REQUIRE(std::string(std::localeconv()->decimal_point) == ",");
    check_numbers_in_every_format();
    std::setlocale(LC_NUMERIC, "C");
}

TEST_CASE("a name that is not UTF-8 is drawn as text, and is not saved in a file that would not load") {
    const TempFolder folder;
    StateMachineDescription machine;
    machine.layers.emplace_back().states.push_back({"caf\xE9"});
    CHECK(contains(to_graphviz(machine), "label=\"caf\xC3\xA9\""));
    CHECK(
        contains(refusal(save_state_machine(folder.path() / "a.json", machine)), "it would not load again"));
    const RigDescription rig{.bodies = {{.name = "caf\xE9", .joint = "a"}}};
    CHECK(contains(refusal(save_rig(folder.path() / "a.json", rig)), "it would not load again"));
    CHECK(is_empty(folder.path()));
}

}  // namespace lope::test
