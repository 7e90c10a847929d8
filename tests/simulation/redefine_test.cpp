#include <lope/simulation/replay.hpp>

#include "simulation/arena.hpp"

namespace lope::test {
namespace {

/// The shooter with the parkour graph, and so with another layout.
const Character& traceur() {
    static const Character character = [] {
        CharacterDescription parts = shooter().description();
        parts.graph = must(load_character(source_path("examples/assets/parkour.json"), {parts.model}))
                          .description()
                          .graph;
        return must(Character::create(parts));
    }();
    return character;
}

/// Character 2 changes its graph after tick 40, by way of a third, and again after tick 50.
void play_with_swaps(Arena& arena, bool with_push) {
    arena.play(34);
    if (with_push) arena.simulation.queue(2, Change::add_velocity({3, 0, 0}));
    arena.play(6);
    CharacterDescription plain = shooter().description();
    plain.graph = mannequin().description().graph;
    plain.overrides.clear();
    static const Character between = must(Character::create(plain));
    REQUIRE(arena.simulation.redefine(2, between));
    REQUIRE(arena.simulation.redefine(2, traceur()));
    vitals_of(arena.simulation, 2).health = 55;
    arena.play(10);
    REQUIRE(arena.simulation.redefine(2, shooter()));
    arena.play(10);
}

TEST_CASE("Redefining a character as what it is changes nothing, and keeps its inputs") {
    Arena plain;
    Arena reloaded;
    const Character twin = must(Character::create(shooter().description()));
    CHECK_FALSE(reloaded.simulation.redefine(99, twin));
    for (int tick = 0; tick < 120; ++tick) {
        plain.play(1);
        reloaded.give_inputs();
        for (const CharacterId id : {1U, 2U})
            reloaded.simulation.redefine(id, tick % 2 == 0 ? twin : shooter());
        reloaded.tick();
        REQUIRE(reloaded.simulation.hash() == plain.simulation.hash());
    }
}

TEST_CASE("A rollback redefines again, so that a correction from before comes through") {
    Arena late;
    play_with_swaps(late, false);
    const std::uint64_t unpushed = late.simulation.hash();
    CHECK(must(late.history.roll_back(late.simulation, late.world, 30)).ticks == 30);
    CHECK(late.simulation.hash() == unpushed);

    Arena timely;
    play_with_swaps(timely, true);
    REQUIRE(timely.simulation.hash() != unpushed);
    REQUIRE(late.history.amend(2, 35, Change::add_velocity({3, 0, 0})));
    must(late.history.roll_back(late.simulation, late.world));
    CHECK(late.simulation.hash() == timely.simulation.hash());
}

TEST_CASE("A replay plays through a change of definition") {
    Arena arena;
    Recorder recorder;
    arena.simulation.set_recorder(&recorder);
    play_with_swaps(arena, false);

    World world = arena_world();
    const Character cast[] = {shooter(), traceur()};
    ReplayPlayer player = must(ReplayPlayer::create(recorder.take(), cast, world, OnMismatch::stop));
    while (!player.is_done()) must(player.step());
    CHECK(player.simulation().last_tick() == 60);
    CHECK(shooter().hash(player.simulation().state(2)) == shooter().hash(arena.simulation.state(2)));
}

}  // namespace
}  // namespace lope::test
