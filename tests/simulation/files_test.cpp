#include <lope/io/graph.hpp>
#include <lope/io/replay.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/simulation/replay.hpp>

#include "io/file.hpp"
#include "simulation/arena.hpp"
#include "simulation/stored.hpp"

#include <cstdlib>
#include <fstream>
#include <random>

namespace lope::test {
namespace {

using FileBytes = std::vector<std::byte>;

FileBytes bytes_in(const std::filesystem::path& path) {
    const std::string text = must(read_file(path));
    const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

std::string_view as_text(const FileBytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The first fault, or how many ticks matched.
std::string play_back(const FileBytes& replay, std::span<const Character> characters, World world) {
    Result<ReplayPlayer> player = ReplayPlayer::create(replay, characters, world, OnMismatch::stop);
    if (!player) return to_string(player.errors());
    int ticks = 0;
    for (; !player->is_done(); ++ticks) {
        if (const Status step = player->step(); !step) return to_string(step.errors());
    }
    return std::to_string(ticks);
}

FileBytes arena_replay(Tick ticks) {
    Arena arena;
    arena.play(100);
    Recorder recorder;
    arena.simulation.set_recorder(&recorder);
    arena.play(ticks);
    return recorder.take();
}

// Two releases of a game's struct.
struct OldPurse {
    std::uint8_t coins = 0;
    std::uint8_t keys = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(OldPurse, coins), LOPE_FIELD(OldPurse, keys)};
        static constexpr auto table = make_table<OldPurse>(list);
        return table;
    }
};

struct NewPurse {
    float luck = 0.5F;
    std::int32_t coins = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(NewPurse, luck), LOPE_FIELD(NewPurse, coins)};
        static constexpr auto table = make_table<NewPurse>(list);
        return table;
    }
};

Character faller(const FieldTable& purse) {
    CharacterDescription parts{
        must(parse_graph(R"({"default": "Fall", "states": {"Fall": {"type": "fall"}}})", "fall"))};
    parts.game.add("purse", purse);
    return must(Character::create(parts));
}

/// Half a second of free fall from 10 m, with 200 coins.
Simulation fall(const Character& character, Recorder* recorder = nullptr) {
    Simulation simulation = must(Simulation::create());
    must(simulation.add(7, character, {1, 10, 3}));
    state_at<OldPurse>(simulation.game_state(7), 0) = {200, 2};
    simulation.set_recorder(recorder);
    for (int i = 0; i < 30; ++i) simulation.tick(World());
    simulation.set_recorder(nullptr);
    return simulation;
}

/// Damages one chunk, and mends its checksum.
FileBytes mutated(const FileBytes& file, std::mt19937& dice) {
    FileBytes result(file.begin(), file.begin() + 9);
    std::vector<FileBytes> chunks;
    for (std::span<const std::byte> rest = std::span(file).subspan(9); !rest.empty();) {
        const std::span<const std::byte> content = *read_chunk(rest);
        chunks.emplace_back(content.begin(), content.end());
    }
    FileBytes& victim = chunks[dice() % chunks.size()];
    // Half of all go to the end, since most of a first chunk is names.
    const std::size_t reach = dice() % 2 == 0 ? victim.size() : std::min<std::size_t>(victim.size(), 200);
    victim[victim.size() - 1 - dice() % reach] ^= std::byte{1} << (dice() % 8);
    for (const FileBytes& chunk : chunks) write_chunk(chunk, result);
    return result;
}

constexpr const char* folder_variable = "LOPE_TEST_FOLDER";

}  // namespace

TEST_CASE("carry on from a stored snapshot", "[.child]") {
    const char* folder = std::getenv(folder_variable);
    if (!folder) return;
    Arena arena(0, {}, true);
    must(arena.simulation.restore(
        must(read_snapshot(bytes_in(std::filesystem::path(folder) / "start"), shooters()))));
    std::ofstream out(std::filesystem::path(folder) / "hashes");
    while (arena.simulation.last_tick() < 3600) {
        arena.play(1);
        out << hash_events(arena.simulation.events(), arena.simulation.hash()) << '\n';
    }
}

#ifdef __linux__
TEST_CASE("a new process that loads tick 1,800 gives the plain run's bits and events") {
    Arena arena;
    arena.play(1800);
    const TempFolder folder;
    folder.write("start", as_text(must(write_snapshot(arena.snapshot()))));
    const std::string program = std::filesystem::read_symlink("/proc/self/exe").string();
    const std::string command = std::string(folder_variable) + "='" + folder.path().string() + "' '" +
                                program + "' '[child]' >/dev/null";
    // NOLINTNEXTLINE(bugprone-command-processor, cert-env33-c, concurrency-mt-unsafe)
    REQUIRE(std::system(command.c_str()) == 0);
    std::ifstream in(folder.path() / "hashes");
    int matches = 0;
    for (std::uint64_t hash = 0; in >> hash;) {
        arena.play(1);
        matches += hash == hash_events(arena.simulation.events(), arena.simulation.hash()) ? 1 : 0;
    }
    CHECK(matches == 1800);
}
#endif

TEST_CASE(
    "a stored snapshot keeps every field, and is refused if it is cut, damaged or of other definitions") {
    Arena arena;
    arena.play(290);
    arena.simulation.set_command(0, {.pressed = shoot_button});
    arena.tick();
    arena.simulation.ragdoll_state(2)[0] ^= std::byte{1};
    const Snapshot saved = arena.snapshot();
    FileBytes file = must(write_snapshot(saved));
    const Result<Snapshot> loaded = read_snapshot(file, std::vector{mannequin(), shooter()});
    REQUIRE(loaded);
    CHECK(loaded.warnings().empty());
    CHECK(loaded->hash() == saved.hash());
    CHECK(shooter().layout().first_difference(loaded->state(2), saved.state(2)).empty());
    CHECK(first_difference(*loaded, saved).empty());
    vitals_of(arena.simulation, 3).health = 1;
    CHECK(first_difference(*loaded, arena.snapshot()) == "character 3: game.vitals.health");

    CHECK(contains(refusal(read_snapshot(file, {&mannequin(), 1})), "is not among the characters given"));
    CHECK(refusal(read_snapshot(std::span(file).first(file.size() - 1), shooters())) == "is cut short");
    CHECK(refusal(read_snapshot({}, shooters())) == "is not a Lope snapshot");
    file[100] ^= std::byte{4};
    CHECK(refusal(read_snapshot(file, shooters())) == "is damaged");
    file[8] = std::byte{2};
    CHECK(contains(refusal(read_snapshot(file, shooters())), "version 2, from a later release"));
}

TEST_CASE("snapshots and replays open in a release that has added, dropped and widened fields") {
    const Character older = faller(OldPurse::fields());
    const Character newer = faller(NewPurse::fields());
    Recorder recorder;
    Snapshot saved;
    fall(older, &recorder).save(saved);
    const Result<Snapshot> loaded = read_snapshot(must(write_snapshot(saved)), {&newer, 1});
    REQUIRE(loaded);
    const auto& purse = state_at<NewPurse>(newer.game_state(loaded->state(7)), 0);
    CHECK(purse.coins == 200);
    CHECK(purse.luck == 0.5F);
    CHECK(contains(to_string(loaded.warnings()), "unknown here: game.purse.keys"));
    CHECK(contains(to_string(loaded.warnings()), "at the default: game.purse.luck"));
    CHECK(play_back(recorder.take(), {&newer, 1}, World()) == "30");
}

TEST_CASE("a replay needs none of the game's code, through spawns, removals and a rollback") {
    Arena arena;
    arena.play(100);
    Recorder recorder;
    arena.simulation.set_recorder(&recorder);
    arena.play(300);
    FileBytes replay = recorder.take();
    arena.simulation.remove(1);
    must(arena.simulation.add(20, shooter(), {5, 1, 5}));
    for (int i = 0; i < 16; ++i) arena.simulation.queue(20, Change::impulse({0, 10, 0}));
    arena.play(50);
    REQUIRE(arena.history.amend(0, 445, Change::impulse({0, 300, 0})));
    must(arena.history.roll_back(arena.simulation, arena.world));
    arena.play(50);
    const FileBytes more = recorder.take();
    replay.insert(replay.end(), more.begin(), more.end());

    World world = arena_world(true);
    ReplayPlayer player = must(ReplayPlayer::create(replay, shooters(), world, OnMismatch::stop));
    int ticks = 0;
    while (!player.is_done() && player.step()) ++ticks;
    CHECK(ticks == 406);
    CHECK(player.simulation().last_tick() == 500);
    CHECK(shooter().body(player.simulation().state(20)).position == arena.body(20).position);

    CharacterDescription parts = shooter().description();
    parts.game = {};
    const Character gameless = must(Character::create(parts));
    CHECK(play_back(replay, {&gameless, 1}, arena_world()) == "406");
}

TEST_CASE("a replay that goes another way names the first tick and the field") {
    const Character character = faller(OldPurse::fields());
    Recorder recorder;
    fall(character, &recorder);
    const FileBytes replay = recorder.take();
    // The skin meets a floor 0.5 m down after 0.316 s, which is in tick 19.
    World world;
    must(world.add(Shape::box({10, 1, 10}), {.pose = {{0, 9, 0}}}));
    const std::string outcome = play_back(replay, {&character, 1}, std::move(world));
    CHECK(contains(outcome, "tick 19, character 7: controller.position (and "));

    CharacterDescription parts = character.description();
    parts.controller.gravity = 5;
    const Character lighter = must(Character::create(parts));
    CHECK(contains(play_back(replay, {&lighter, 1}, World()), "tick 1, character 7: controller.position"));
    CHECK(contains(play_back(replay, {}, World()), "is not among the characters given"));
    CHECK(play_back({replay.begin(), replay.end() - 3}, {&character, 1}, World()) == "tick 30: is cut short");
    CHECK(play_back(arena_replay(2), shooters(), yard_world()) ==
          "tick 101, collider 1: is not in the world");
}

TEST_CASE("a replay follows the origin as it shifts") {
    Arena arena;
    Recorder recorder;
    arena.simulation.set_recorder(&recorder);
    arena.play(60);
    for (int round = 0; round < 2; ++round) {
        REQUIRE(arena.simulation.shift_origin({100.1F, 7.3F, 0}));
        REQUIRE(arena.simulation.shift_origin({-30.7F, 0, 0.9F}));
        for (int i = 0; i < 30; ++i) {
            for (const CharacterId id : arena.simulation.ids())
                arena.simulation.set_command(id, {.move = {0, 60}});
            arena.tick();
        }
    }
    REQUIRE(
        std::ranges::any_of(arena.simulation.ids(), [&](CharacterId id) { return arena.body(id).grounded; }));
    CHECK(play_back(recorder.take(), shooters(), arena_world()) == "120");
}

TEST_CASE("a replay says when the game added or removed a collider, and the host can do so again") {
    const bool adds = GENERATE(true, false);
    const auto edit = [&](World& world) {
        if (adds) must(world.add(Shape::box({10, 1, 10}), {.id = 5, .pose = {{0, 9, 0}}}));
        if (!adds) world.remove(0);
    };
    const auto make_world = [&] {
        World world;
        must(world.add(Shape::box({10, 1, 10}), {.pose = {{0, adds ? 0.0F : 9.0F, 0}}}));
        return world;
    };
    const Character character = faller(OldPurse::fields());
    World world = make_world();
    Recorder recorder;
    Simulation simulation = must(Simulation::create());
    must(simulation.add(7, character, {1, 10, 3}));
    simulation.set_saved_world(&world);
    simulation.set_recorder(&recorder);
    for (Tick tick = 1; tick <= 30; ++tick) {
        if (tick == 10) edit(world);
        simulation.tick(world);
    }
    const FileBytes replay = recorder.take();
    const std::string outcome = play_back(replay, {&character, 1}, make_world());
    CHECK(contains(outcome, "tick 19, character 7: controller.position"));
    CHECK(contains(outcome, "tick 10: the game added or removed colliders"));

    World again = make_world();
    ReplayPlayer player = must(ReplayPlayer::create(replay, {&character, 1}, again, OnMismatch::stop));
    for (Tick tick = 1; tick <= 30; ++tick) {
        if (tick == 10) edit(again);
        must(player.step());
    }
}

TEST_CASE("damaged files with sound checksums crash nothing") {
    const Character character = faller(OldPurse::fields());
    Recorder recorder;
    Snapshot saved;
    fall(character, &recorder).save(saved);
    const FileBytes snapshot = must(write_snapshot(saved));
    const FileBytes replay = recorder.take();
    std::mt19937 dice(4);
    int loaded = 0;
    int matched = 0;
    for (int trial = 0; trial < 300; ++trial) {
        loaded += read_snapshot(mutated(snapshot, dice), {&character, 1}) ? 1 : 0;
        matched += play_back(mutated(replay, dice), {&character, 1}, World()) == "30" ? 1 : 0;
    }
    CHECK(loaded > 10);
    CHECK(loaded < 290);
    CHECK(matched < 60);
}

TEST_CASE("a scenario's replay has its moving colliders, changes and answers, and notices an edit") {
    const TempFolder folder;
    folder.write("graph.json", R"({"default": "Wait", "states": {
        "Wait": {"type": "move", "speed": 1, "connections": [{"to": "Go", "all": [{"type": "host", "name": "go"}]}]},
        "Go": {"type": "move", "speed": 4}}})");
    const auto write_scenario = [&](const std::string& wall) {
        return folder.write("walk.json", R"({"duration": 2, "world": [
            {"box": [20, 1, 20], "position": [0, -0.5, 0], "motion": [{"at": 0, "velocity": [0.5, 0, 0]}]},
            {"box": [20, 4, 1], "position": [0, 0, )" +
                                             wall + R"(]}],
          "characters": [{"graph": "graph.json", "position": [0, 0.01, 0], "host": {"go": 0}, "script": [
            {"at": 0, "move": [0, 1]}, {"at": 0.25, "impulse": [100, 0, 0]}, {"at": 0.5, "host": {"go": 1}}]}]})");
    };
    const std::filesystem::path scenario = write_scenario("9");
    const std::filesystem::path replay = folder.path() / "walk.replay";
    CHECK(must(record_scenario(scenario, replay)) == 120);
    CHECK(must(verify_replay(replay)) == 120);
    // At 1 m/s it would never come near this wall.
    write_scenario("4");
    CHECK(contains(refusal(verify_replay(replay)), "character 0: controller.position"));
    CHECK(contains(refusal(verify_replay(scenario)), "walk.json: is not a Lope replay"));
    const auto empty = folder.write(
        "empty.replay", as_text(Recorder(std::vector{ReplayNote{"scenario", "walk.json"}}).take()));
    CHECK(contains(refusal(verify_replay(empty)), "holds no ticks"));
    CHECK(contains(refusal(record_scenario(scenario, scenario)), "would replace the scenario"));
    CHECK(contains(refusal(record_scenario(source_path("examples/assets/steps.scenario.json"), replay)),
                   "bare controller"));
}

}  // namespace lope::test
