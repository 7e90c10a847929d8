#include <lope/io/scenario.hpp>

#include "support/test.hpp"

#include <fmt/format.h>

#include <limits>

namespace lope::test {
namespace {

Result<Scenario> scenario_from(std::string_view members) {
    const TempFolder folder;
    folder.write("tile.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
    return load_scenario(folder.write("case.json", fmt::format("{{{}}}", members)));
}

ScenarioPlayer player_from(std::string_view members) {
    return must(ScenarioPlayer::create(must(scenario_from(members))));
}

const ControllerState& play_until(ScenarioPlayer& player, Tick tick) {
    while (player.last_tick() < tick) player.step();
    return player.body(0);
}

TEST_CASE("A scenario's times become ticks, with halves rounded up, and cues are put in order") {
    const Scenario scenario = must(scenario_from(R"("tick_rate": 4, "duration": 0.625, "characters": [
        {"position": [0, 0, 0], "script": [{"at": 0.125, "jump": 1}, {"at": 0.12, "jump": 2}, {"at": 0, "jump": 3}]}])"));
    CHECK(scenario.ticks == 3);
    std::vector<std::pair<Tick, float>> cues;
    for (const Scenario::Cue& cue : scenario.characters.at(0).script)
        cues.emplace_back(cue.tick, cue.jump.value());
    CHECK(cues == std::vector<std::pair<Tick, float>>{{1, 2.0F}, {1, 3.0F}, {2, 1.0F}});
}

TEST_CASE("A scenario's characters take any controller setting, and its levels lie beside it") {
    const Scenario scenario =
        must(scenario_from(R"("duration": 1, "gravity": 3, "about": "x", "expect": {"a": [{}]},
        "world": [{"mesh": {"file": "tile.obj"}}],
        "characters": [{"position": [0, 0, 0]},
                       {"position": [1, 0, 0], "gravity": 5, "max_slope_degrees": 30, "air": {"drag": 2}}])"));
    CHECK(scenario.ticks == 60);
    CHECK(std::get<TriangleMesh>(scenario.world.at(0).shape).triangles.size() == 2);
    CHECK(scenario.characters.at(0).settings.gravity == 3);
    const ControllerSettings& settings = scenario.characters.at(1).settings;
    CHECK(settings.gravity == 5);
    CHECK(settings.max_slope == within(pi / 6, 1e-6));
    CHECK(settings.air.drag == 2);
    CHECK(settings.air.acceleration == ControllerSettings().air.acceleration);
}

TEST_CASE("A scenario's cues act in the tick after their time") {
    ScenarioPlayer player = player_from(R"("tick_rate": 50, "duration": 4, "gravity": 10,
        "world": [{"box": [40, 2, 40], "position": [0, -1, 0]}],
        "characters": [{"position": [0, 0.01, 0], "script": [
            {"at": 0.5, "velocity": [2, 0, 0]}, {"at": 1, "height": 0.6}, {"at": 1.5, "velocity": [0, 0, 0], "jump": 5},
            {"at": 3, "teleport": [-4, 0.01, 7], "jump": 5}]}])");
    CHECK(play_until(player, 25).position.x() == within(0, 1e-5));
    CHECK(play_until(player, 26).position.x() == within(0.04, 1e-4));
    CHECK(play_until(player, 50).height == 1.8F);
    CHECK(play_until(player, 51).height == 0.6F);
    CHECK(play_until(player, 75).grounded);
    CHECK(distance(play_until(player, 100).position, {2, 1.26F, 0}) < 0.005F);
    CHECK(distance(play_until(player, 155).position, {-4, 0.01F, 7}) < 0.005F);
}

TEST_CASE("One character's overflow does not hide what another had refused") {
    Scenario scenario = must(scenario_from(R"("duration": 1, "characters_collide": false,
        "world": [{"box": [40, 2, 40], "position": [0, -1, 0]}],
        "characters": [{"position": [0, 0.01, 0], "script": [{"at": 0, "velocity": [100000, 0, 0]}]},
                       {"position": [0, 0.01, 5], "script": [{"at": 0, "jump": 1}]}])"));
    scenario.characters.at(1).script.at(0).jump = std::numeric_limits<float>::infinity();
    const MoveReport report = must(ScenarioPlayer::create(scenario)).step();
    CHECK(report.overflow);
    CHECK(report.refused != nullptr);
}

TEST_CASE("Each motion of a scenario's collider replaces the one before") {
    ScenarioPlayer player = player_from(R"("duration": 4,
        "world": [{"box": [6, 2, 6], "position": [0, -1, 0], "motion": [
            {"at": 2, "spin": [0, 1.5707963, 0]}, {"at": 1, "velocity": [3, 1, 0]}, {"at": 3}]}],
        "characters": [{"position": [1, 0.01, 0]}])");
    CHECK(distance(play_until(player, 60).position, {1, 0.01F, 0}) < 0.002F);
    CHECK(distance(play_until(player, 120).position, {4, 1.01F, 0}) < 0.002F);
    CHECK(distance(play_until(player, 180).position, {3, 1.01F, -1}) < 0.002F);
    CHECK(distance(play_until(player, 240).position, {3, 1.01F, -1}) < 0.002F);
}

TEST_CASE("A scenario's characters block each other unless it says otherwise") {
    for (const bool collide : {true, false}) {
        ScenarioPlayer player =
            player_from(fmt::format(R"("characters_collide": {}, {})", collide, R"("duration": 2,
            "world": [{"box": [40, 2, 40], "position": [0, -1, 0]}],
            "characters": [{"position": [0, 0.01, 0], "script": [{"at": 0, "velocity": [2, 0, 0]}]},
                           {"position": [2, 0.01, 0]}])"));
        CHECK(play_until(player, 120).position.x() == within(collide ? 1.4 : 4, 0.03));
    }
}

TEST_CASE("A bad scenario is refused with its file, the place and the cause") {
    const auto says = [](std::string_view members, std::string_view fault) {
        CHECK(contains(refusal(scenario_from(members)), fmt::format("case.json: {}", fault)));
    };
    says(R"("characters": [])", "duration: is missing");
    says(R"("duration": -1, "characters": [])", "duration: must be from 0");
    says(R"("duration": 1, "tick_rate": 0, "characters": [])", "tick_rate: must be from 1");
    says(R"("duration": 1, "version": 2, "characters": [])", "version: 2 is newer");

    const std::pair<const char*, const char*> objects[] = {
        {R"({})", ": needs exactly one of"},
        {R"({"box": [1, 1, 1], "sphere": 1})", ": needs exactly one of"},
        {R"({"box": [1, 1]})", ".box: expected 3 numbers"},
        {R"({"box": [1, -1, 1]})", ".box: must be above zero"},
        {R"({"sphere": 0})", ".sphere: must be above zero"},
        {R"({"sphere": 1, "rotation": [0, 90, 0, 0]})", ".rotation: expected a unit quaternion"},
        {R"({"sphere": 1, "motion": [{"velocity": [1, 0, 0]}]})", ".motion[0].at: is missing"},
        {R"({"mesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0, 1]]}})",
         ".mesh.triangles[0][2]: expected"},
        {R"({"mesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0]]}})", ".mesh.triangles[0]: expected 3"},
    };
    for (const auto& [object, fault] : objects)
        says(fmt::format(R"("duration": 1, "characters": [], "world": [{}])", object),
             fmt::format("world[0]{}", fault));

    const std::pair<const char*, const char*> characters[] = {
        {R"({})", "position: is missing"},
        {R"({"position": [0, 1e30, 0]})", "position: has a part larger"},
        {R"({"position": [0, 0, 0], "radius": 0})", "radius: "},
        {R"({"position": [0, 0, 0], "script": [{"at": 0, "height": 0.5}]})",
         "script[0].height: must be from 0.6"},
        {R"({"position": [0, 0, 0], "script": [{"at": 0, "jump": "high"}]})", "script[0].jump: expected"},
        {R"({"position": [0, 0, 0], "script": [{"at": 0, "fly": 1}]})", "script[0].fly: "},
    };
    for (const auto& [character, fault] : characters)
        says(fmt::format(R"("duration": 1, "characters": [{}])", character),
             fmt::format("characters[0].{}", fault));
}

TEST_CASE("A scenario built in code is checked when its player is made") {
    CHECK(contains(refusal(ScenarioPlayer::create({.world = {{SphereGeometry{0}}}})), "world[0].radius: "));
    CHECK(contains(refusal(ScenarioPlayer::create({.characters = {{.settings = {.height = 0.2F}}}})),
                   "characters[0].height: "));
}

}  // namespace
}  // namespace lope::test
