#include <lope/io/character.hpp>
#include <lope/io/replay.hpp>
#include <lope/io/scenario.hpp>

#include "io/json.hpp"
#include "io/json_writer.hpp"
#include "mannequin/mannequin.hpp"
#include "samples/samples.hpp"
#include "support/test.hpp"

#include <algorithm>

// JSON gives an object's keys no order, and formatters sort them.
namespace lope::test {
namespace {

void write_keys_reversed(const JsonNode& node, std::string& out) {
    if (!node.is_object() && !node.is_array()) return node.write(out, {});
    std::vector<std::pair<std::string, JsonNode>> children;
    if (node.is_object()) {
        children = node.members();
        std::ranges::reverse(children);
    } else {
        for (const JsonNode& item : node.items()) children.emplace_back("", item);
    }
    out += node.is_object() ? '{' : '[';
    for (const auto& child : children) {
        if (&child != children.data()) out += ',';
        if (node.is_object()) {
            write_quoted(out, child.first);
            out += ':';
        }
        write_keys_reversed(child.second, out);
    }
    out += node.is_object() ? '}' : ']';
}

void reverse_keys_in(const TempFolder& folder) {
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        if (entry.path().extension() != ".json") continue;
        const JsonFile file = must(JsonFile::load(entry.path()));
        std::string text;
        write_keys_reversed(file.root(), text);
        folder.write(entry.path().filename().string(), text);
    }
}

/// It presses eight buttons, and has a ledge to fall from.
std::string busy_scenario(const std::string& character, const std::string& answers) {
    return R"({"duration": 4, "world": [{"box": [40, 1, 16], "position": [0, -0.5, 0]}], "characters": [{
        "character": ")" +
           character + R"(", "position": [0, 0.01, 0], "host": )" + answers + R"(, "script": [
        {"at": 0.2, "move": [0, 1]}, {"at": 0.6, "hold": 1}, {"at": 0.9, "tap": 0}, {"at": 2, "hold": [2, 3]},
        {"at": 2.4, "tap": 4, "move": [0.6, 0.8]}, {"at": 3, "release": [2, 3], "tap": [5, 6, 7]}]}]})";
}

/// In the world.
std::vector<Vector3f> joint_places(const ScenarioPlayer& player) {
    const Character& character = *player.character(0);
    std::vector<JointTransform> memory(character.pose_memory());
    const std::span<JointTransform> pose = character.pose(player.state(0), memory);
    REQUIRE_FALSE(pose.empty());
    if (const std::optional<Model>& model = character.description().model)
        local_to_model(model->skeleton, pose, pose);
    std::vector<Vector3f> places;
    for (const JointTransform& joint : pose)
        places.push_back(transform_point(character.place_of(player.state(0)), joint.position));
    return places;
}

}  // namespace

TEST_CASE(
    "a character moves and poses the same, and plays its replays, with the keys of all its files reversed") {
    const auto [source, character, answers] = GENERATE(table<std::string, std::string, std::string>({
        {"examples/assets", "parkour.json", R"({"health": 1})"},
        {"examples/assets", "sandbox.json", "{}"},
        {"examples/assets", "third_person.json", "{}"},
        {"tests/formats/0.1", "walker.json", R"({"go": 1})"},
    }));
    INFO(character);
    const TempFolder folder;
    std::filesystem::copy(source_path(source), folder.path());
    const CharacterSources sources{.model = examples::make_mannequin()};
    const std::filesystem::path scenario = folder.write("a.json", busy_scenario(character, answers));
    const std::filesystem::path replay = folder.path() / "a.replay";
    must(record_scenario(scenario, replay, sources));
    ScenarioPlayer before = must(ScenarioPlayer::create(must(load_scenario(scenario, sources))));

    reverse_keys_in(folder);
    // A replay starts from a stored state, and holds no poses.
    ScenarioPlayer after = must(ScenarioPlayer::create(must(load_scenario(scenario, sources))));
    while (before.last_tick() < 240) {
        before.step();
        after.step();
        INFO("tick " << before.last_tick());
        const bool looks_the_same = joint_places(before) == joint_places(after);
        REQUIRE(looks_the_same);
    }
    const Result<std::size_t> ticks = verify_replay(replay, {}, sources);
    CHECK(must(ticks) == 240);
    CHECK(contains(to_string(ticks.warnings()), "has changed since this was stored"));
    CHECK_FALSE(contains(to_string(ticks.warnings()), "unknown here"));
}

TEST_CASE("a character with no model takes its figure from the database whose name sorts first") {
    const TempFolder folder;
    folder.write("walk.bvh", samples::walk_bvh(31));
    folder.write("graph.json", R"({"default": "a", "states": {"a": {"type": "move"}}})");
    // They differ in their reference poses alone.
    const auto describe = [&](const std::string& name, const std::string& ankle_height) {
        folder.write(name,
                     R"({"takes": [{"file": "walk.bvh"}], "model": {"file": "walk.bvh", "ankle_height": )" +
                         ankle_height + "}}");
    };
    describe("low.json", "0.05");
    describe("high.json", "0.15");
    const auto hip_height = [&](const std::string& databases) {
        const Character character = must(load_character(
            folder.write("a.json", R"({"graph": "graph.json", "databases": )" + databases + "}")));
        return character.description().model.value_or(Model()).reference_pose.at(0).position.y();
    };
    const float low = hip_height(R"({"a": "low.json"})");
    CHECK(hip_height(R"({"b": "high.json"})") == within(low + 0.1, 1e-5));
    CHECK(hip_height(R"({"a": "low.json", "b": "high.json"})") == low);
    CHECK(hip_height(R"({"b": "high.json", "a": "low.json"})") == low);
}

}  // namespace lope::test
