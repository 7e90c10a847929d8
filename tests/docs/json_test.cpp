// The manual's JSON loads. The build puts each block in json/, in the working folder, as <page>-<line>.json.
#include <lope/io/check.hpp>

#include "io/file.hpp"
#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

// NOLINTBEGIN(readability-container-size-empty): a failed comparison prints the faults.

namespace lope::test {
namespace {

/// The rest of the file that a block is part of, by how the block starts.
struct Surroundings {
    std::string_view start;
    std::string_view before;
    std::string_view after;
};

constexpr std::string_view in_character = R"({"graph": "basic.graph.json", )";
constexpr std::string_view in_graph = R"({
    "parameters": {"wall_normal": "vector", "stamina": "float", "winded": "switch"},
    "default": "Move", "states": {"Move": {"type": "move"}, "WallRun": {"type": "wall_run"}}, )";

constexpr Surroundings all_surroundings[] = {
    {"{\n", "", ""},
    {R"({"graph")", R"({"duration": 2, "characters": [)", "]}"},
    {R"("behaviours")", in_graph, "}"},
    {R"("connections")", in_graph, "}"},
    {R"("databases")", in_character, "}"},
    {R"("overrides")", in_character, "}"},
    {R"("ragdoll")", in_character, "}"},
    {R"("trajectory")", in_character, "}"},
    {"\"model\": {\n  \"unit\"", "{", "}"},
    {R"("states")", R"({"parameters": {"crouched": "switch", "ledge": "transform"}, )", "}"},
};

/// Seven seconds of a biped that stands, in centimetres.
std::string standing_capture() {
    const auto joint = [](const std::string& name, std::string_view offset, const std::string& inside) {
        return fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 0\n{}}}\n", name, offset, inside);
    };
    const auto leg = [&](const std::string& side, std::string_view hip) {
        const std::string toe = joint(side + "ToeBase", "0 -6 14", "");
        return joint(side + "UpLeg", hip,
                     joint(side + "Leg", "0 -44 1", joint(side + "Foot", "0 -44 -1", toe)));
    };
    std::string text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n" +
                       joint("Head", "0 70 0", "") + leg("Left", "9 0 0") + leg("Right", "-9 0 0") +
                       "}\nMOTION\nFrames: 210\nFrame Time: 0.033333\n";
    for (int frame = 0; frame < 210; ++frame) text += "0 96 0\n";
    return text;
}

/// Loads blocks beside the files that they name.
class BlockLoader {
public:
    BlockLoader() {
        std::filesystem::copy(source_path("examples/assets"), folder_.path());
        for (const char* name : {"stand.bvh", "walk.bvh", "run.bvh"}) folder_.write(name, standing_capture());
    }

    /// Its faults. Nothing for a part of a file whose surroundings are not listed.
    std::optional<std::string> load(const std::string& name, std::string_view block) const {
        const std::string_view text = block.substr(std::min(block.find_first_not_of('\n'), block.size()));
        for (const Surroundings& around : all_surroundings) {
            if (!text.starts_with(around.start)) continue;
            const auto path = folder_.write(name, fmt::format("{}{}{}", around.before, block, around.after));
            return to_string(check_file(path, {.model = examples::make_mannequin()}).errors());
        }
        return std::nullopt;
    }

private:
    TempFolder folder_;
};

TEST_CASE("The manual's JSON blocks load") {
    const BlockLoader loader;
    int loaded = 0;
    for (const auto& entry : std::filesystem::directory_iterator("json")) {
        const auto faults = loader.load(entry.path().filename().string(), must(read_file(entry.path())));
        if (!faults) continue;
        CHECK(*faults == std::string());
        ++loaded;
    }
    CHECK(loaded >= 15);
}

TEST_CASE("A fault planted in a JSON block is found") {
    const BlockLoader loader;
    const auto faults = [&](std::string_view block) { return loader.load("page.json", block).value_or(""); };
    CHECK(contains(faults("\n{\n\"graph\": \"basic.graph.json\", \"controler\": {}}"), "controler"));
    CHECK(contains(faults("\n\n{\n\"graph\" \"basic.graph.json\"}"), "line 4"));
    CHECK(contains(faults(R"("trajectory": {"type": "sprung"})"), "sprung"));
}

}  // namespace
}  // namespace lope::test
// NOLINTEND(readability-container-size-empty)
