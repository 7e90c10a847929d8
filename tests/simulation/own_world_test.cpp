#include <lope/controller/surfaces.hpp>
#include <lope/simulation/replay.hpp>

#include "simulation/arena.hpp"
#include "support/allocations.hpp"
#include "support/test.hpp"

// What a host with its own collision needs of a Simulation.
namespace lope::test {
namespace {

/// Character 1 passes through the floor, and character 2 stands on a belt.
class PersonalRules final : public CollisionRules {
public:
    PersonalRules() { belt_.velocity = {0, 0, -1}; }

    Filter filter(CharacterId id, Tick /*tick*/) const override {
        return id == 1 ? Filter{.ignore = ignored_} : Filter{};
    }
    std::span<const Processor* const> processors(CharacterId id, Tick /*tick*/) const override {
        return std::span(processors_).first(id == 2 ? 1 : 0);
    }

private:
    Conveyor belt_;
    std::array<const Processor*, 1> processors_{&belt_};
    std::array<ColliderId, 1> ignored_{0};
};

struct RestoreLog final : TickPhases {
    void before_move(Simulation& simulation) override { lift_tick = simulation.last_tick(); }
    void after_restore(const Simulation& simulation) override {
        restored.push_back(lift_tick = simulation.last_tick());
    }

    Tick lift_tick = 0;
    std::vector<Tick> restored;
};

}  // namespace

TEST_CASE("Collision rules give each character its own filter and processors") {
    Arena arena;
    for (int i = 0; i < 30; ++i) arena.tick();
    const PersonalRules rules;
    arena.simulation.set_rules(&rules);
    for (int i = 0; i < 60; ++i) arena.tick();

    const Simulation& simulation = arena.simulation;
    CHECK(simulation.body(0)->grounded);
    CHECK(simulation.body(0)->position.z() == 0);
    CHECK(simulation.body(1)->position.y() == within(-9.81 / 2, 0.2));
    CHECK(simulation.body(2)->position.z() == within(-1, 0.02));
    CHECK(simulation.body(4) == nullptr);
    // A view predicts with the same.
    CHECK(simulation.scene(1, arena.world).filter.ignore.size() == 1);
    CHECK(simulation.scene(2, arena.world).processors.size() == 1);
}

TEST_CASE("A replay of a game with collision rules needs the same rules") {
    const PersonalRules rules;
    Arena arena;
    Recorder recorder;
    arena.simulation.set_rules(&rules);
    arena.simulation.set_recorder(&recorder);
    arena.play(30);

    const bool has_rules = GENERATE(false, true);
    World world = arena_world();
    ReplayPlayer player = must(ReplayPlayer::create(recorder.take(), shooters(), world, OnMismatch::stop));
    player.set_rules(has_rules ? &rules : nullptr);
    bool matched = true;
    while (!player.is_done()) matched = static_cast<bool>(player.step());
    CHECK(matched == has_rules);
}

TEST_CASE("A host is told of each restore, so that its own lift goes back too") {
    Arena arena;
    RestoreLog log;
    arena.simulation.set_phases(&log);
    arena.play(10);
    const Snapshot saved = arena.snapshot();
    arena.play(20);
    must(arena.history.roll_back(arena.simulation, arena.world, 5));
    CHECK(log.lift_tick == 30);
    must(arena.simulation.restore(saved));
    CHECK(log.lift_tick == 10);
    CHECK(log.restored == std::vector<Tick>{25, 10});
}

TEST_CASE("A history that has seen one busy tick has room for it in every other") {
    Arena arena(4, {.ticks = 16});
    const auto busy_tick = [&] {
        for (const CharacterId id : arena.simulation.ids()) {
            arena.simulation.set_command(id, {.look = {100, 0}});
            arena.simulation.queue(id, Change::face(1));
        }
        arena.tick();
    };
    for (int i = 0; i < 40; ++i) arena.tick();
    busy_tick();
    const std::size_t before = allocation_count();
    for (int i = 0; i < 40; ++i) busy_tick();
    CHECK(allocation_count() == before);
}

TEST_CASE("A hash covers the saved world's movers as a snapshot's does, and allocates nothing") {
    Arena arena(1);
    arena.play(5);
    arena.world.move(lift, {lift_top(5)}, 6);
    const Snapshot saved = arena.snapshot();
    REQUIRE_FALSE(saved.movers().empty());
    const std::size_t before = allocation_count();
    const std::uint64_t hash = arena.simulation.hash();
    CHECK(allocation_count() == before);
    CHECK(hash == saved.hash());

    must(arena.simulation.restore(saved));
    arena.simulation.set_saved_world(nullptr);
    CHECK(arena.simulation.hash() != hash);
    CHECK(arena.simulation.hash() == arena.snapshot().hash());
}

TEST_CASE("A tick's report names the misspelt parameter") {
    Arena arena;
    arena.simulation.queue(2, Change::set_bool("run", true));
    arena.simulation.queue(2, Change::set_float("sped", 1));
    const TickReport report = arena.tick();
    CHECK(report.character == 2);
    CHECK(report.move.name == Key("sped"));
}

}  // namespace lope::test
