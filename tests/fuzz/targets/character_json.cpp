#include <lope/io/animation.hpp>
#include <lope/io/matching.hpp>
#include <lope/io/rig.hpp>
#include <lope/io/scenario.hpp>

#include "fuzz/targets/text_uses.hpp"

#include <algorithm>

// Characters with their models and trajectories, rigs, matching descriptions and scenarios.
namespace lope::fuzz {
namespace {

constexpr std::string_view more_character_seeds[] = {
    R"({"graph": "graph.json", "ragdoll": "rig.json", "trajectory": {"type": "simulated"},
        "model": {"file": "walk.bvh", "capture": false}, "databases": {"all": "takes.json"}})",
    R"({"graph": "graph.json", "trajectory": {"type": "path"}, "controller": {"step_height": 0.3}})",
    R"({"duration": 1, "tick_rate": 30, "gravity": 9.8, "characters_collide": true, "world": [
        {"mesh": {"file": "ground.obj"}}, {"sphere": 0.5, "position": [1, 0, 0], "trigger": true, "layers": 3},
        {"mesh": {"vertices": [[0, 0, 1], [2, 0, 1], [0, 2, 1]], "triangles": [[0, 1, 2]]}, "rotation": [0, 0, 0, 1]},
        {"box": [2, 0.2, 2], "motion": [{"at": 0.1, "velocity": [1, 0, 0], "spin": [0, 1, 0]}]}],
      "characters": [
        {"position": [0, 0.2, 0], "radius": 0.3,
         "script": [{"at": 0, "velocity": [2, 0, 0], "jump": 4, "height": 1}, {"at": 0.2, "teleport": [0, 1, 0]}]},
        {"graph": "graph.json", "position": [1, 0.2, 0], "face_degrees": 9, "motion_data": {"walk_speed": 2},
         "host": {"tired": 1}, "script": [{"at": 0, "move": [0, 1], "hold": "run", "turn_degrees": [90, 0]},
           {"at": 0.1, "tap": ["jump"], "set": {"speed": 2}, "impulse": [0, 9, 0], "look_degrees": [5, 5]}]}]})",
    R"({"duration": 0.5, "characters": [{"character": "walker.json", "position": [0, 0, 0],
        "script": [{"at": 0, "add_override": "slow", "block": "jump"}]}]})",
};

bool play_scenario_file(const std::filesystem::path& path) {
    const Result<Scenario> scenario = load_scenario(path);
    if (!loaded(scenario)) return false;
    Result<ScenarioPlayer> player = ScenarioPlayer::create(*scenario);
    if (!loaded(player)) return false;
    while (player->last_tick() < std::min<Tick>(scenario->ticks, 12)) player->step();
    for (std::size_t i = 0; i < player->size(); ++i)
        expect(is_finite(player->body(i).position), "a scenario's characters stay finite");
    return true;
}

bool play_takes_file(const std::filesystem::path& path) {
    const Result<MatchingDatabase> database = load_database(path);
    if (!loaded(database)) return false;
    const Match match = database->search(database->query(0, database->trajectory(0)));
    expect(match.frame == Match::none || match.frame < database->frames().size(), "a match is a frame");
    return true;
}

bool play_character_json(Input input) {
    const std::string_view text = as_text(input);
    // With neither, no path can lead out of the scratch folder.
    if (text.find_first_of("/\\") != std::string_view::npos) return false;
    const Model& model = write_companions();
    const std::filesystem::path path = write_scratch_file("input.json", input);
    const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
    if (has(R"("characters")")) return play_scenario_file(path);
    if (has(R"("takes")")) return play_takes_file(path);
    if (has(R"("bodies")")) {
        const Result<Rig> rig = load_rig(path, model.skeleton, model.reference_pose);
        if (!loaded(rig)) return false;
        const std::filesystem::path saved = path.parent_path() / "saved.json";
        expect(save_rig(saved, rig->description()) && load_rig(saved, model.skeleton, model.reference_pose),
               "a rig loads as it was saved");
        return true;
    }
    const Result<Character> character = load_character(path);
    if (!loaded(character)) return false;
    if (const std::optional<Model>& own = character->description().model) sample_clips(*own);
    drive_character(*character);
    return true;
}

std::vector<Bytes> character_json_seeds() {
    write_companions();
    const std::filesystem::path folder = write_scratch_file("input.json", {}).parent_path();
    std::vector<Bytes> seeds;
    for (const char* name : {"walker.json", "takes.json", "rig.json"})
        seeds.push_back(read_file(folder / name));
    for (const std::string_view text : more_character_seeds) seeds.push_back(tight_json(text));
    return seeds;
}

const Target character_json_target("character_json", play_character_json, character_json_seeds);

}  // namespace
}  // namespace lope::fuzz
