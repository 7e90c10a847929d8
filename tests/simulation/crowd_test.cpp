#include <lope/simulation/poses.hpp>

#include "simulation/arena.hpp"

#include <fmt/format.h>

#include <atomic>
#include <thread>

namespace lope::test {
namespace {

/// Hands out the pieces last first.
class Threads final : public JobSystem {
public:
    explicit Threads(int count) : count_(count) {}

    void parallel_for(std::size_t count, const Job& job) override {
        ++calls;
        std::atomic<std::size_t> next = 0;
        std::vector<std::thread> threads(static_cast<std::size_t>(count_));
        for (std::thread& thread : threads) {
            thread = std::thread([&] {
                for (std::size_t taken = next++; taken < count; taken = next++) job(count - 1 - taken);
            });
        }
        for (std::thread& thread : threads) thread.join();
    }

    int calls = 0;

private:
    int count_;
};

/// Notes each phase, with how many characters had moved by then.
class Diary final : public TickPhases {
public:
    void before_move(Simulation& simulation) override {
        note(simulation, "before");
        for (const CharacterId id : simulation.ids())
            simulation.queue(id, Change::teleport({static_cast<float>(id), 5, 0}));
    }
    void after_move(Simulation& simulation) override {
        note(simulation, "after");
        refused = !simulation.set_command(0, {}) && !simulation.restore({}) &&
                  simulation.tick(World()).move.refused != nullptr;
    }
    void act(Simulation& simulation, CharacterId id, const Command& command) override {
        note(simulation, fmt::format("act {} with {}", id, command.game[0]));
        if (id == 1) simulation.remove(1);
        if (id == 1) simulation.remove(2);
    }
    void after_act(Simulation& simulation) override { note(simulation, "end"); }

    std::vector<std::string> lines;
    bool refused = false;

private:
    void note(const Simulation& simulation, const std::string& phase) {
        const auto has_moved = [&](CharacterId id) {
            return shooter().body(simulation.state(id)).position.y() > 4;
        };
        lines.push_back(fmt::format("{}: {}", phase, std::ranges::count_if(simulation.ids(), has_moved)));
    }
};

}  // namespace

TEST_CASE("everyone has moved before anyone acts, and an act may remove characters") {
    Arena arena;
    Diary diary;
    arena.simulation.set_phases(&diary);
    arena.simulation.set_command(3, {.game = {7}});
    arena.tick();
    CHECK(diary.lines == std::vector<std::string>{"before: 0", "after: 4", "act 0 with 0: 4",
                                                  "act 1 with 0: 4", "act 3 with 7: 2", "end: 2"});
    CHECK(diary.refused);
    CHECK_FALSE(arena.simulation.raise({}));
}

TEST_CASE("a change that an act queues is in the snapshot, and happens once") {
    Arena arena(2);
    for (int i = 0; i < 30; ++i) arena.tick();
    arena.simulation.set_command(0, {.pressed = shoot_button});
    arena.tick();
    CHECK(arena.simulation.events().back().type == shot);
    CHECK(arena.simulation.events().back().tick == 31);
    const Snapshot saved = arena.snapshot();
    for (int i = 0; i < 2; ++i) {
        must(arena.simulation.restore(saved));
        arena.tick();
        // 64 N·s on 70 kg, less a tick's friction at 20 m/s².
        CHECK(arena.body(1).dynamic_velocity.z() == within(64.0 / 70 - 20.0 / 60, 0.01));
    }
}

TEST_CASE("states, events and poses are the same on any number of threads") {
    const auto run = [](JobSystem* jobs) {
        Arena arena(50);
        arena.simulation.set_jobs(jobs);
        Poses poses;
        std::uint64_t hash = 0;
        for (int i = 0; i < 120; ++i) {
            arena.play(1);
            poses.update(arena.simulation, jobs);
            hash = hash_events(arena.simulation.events(), hash ^ arena.simulation.hash());
            for (const CharacterId id : arena.simulation.ids()) {
                const Transform joint{poses.pose(id)[2].position, poses.pose(id)[2].rotation};
                hash = hash_fields(transform_fields(), &joint, hash);
            }
        }
        return hash;
    };
    const std::uint64_t expected = run(nullptr);
    for (const int count : {1, 4}) {
        Threads threads(count);
        CHECK(run(&threads) == expected);
        CHECK(threads.calls == 2 * 120);
    }
}

TEST_CASE("poses take turns evenly, and each is exact for its tick") {
    for (const auto& [count, interval] :
         {std::pair(1U, 1U), {49, 1}, {50, 2}, {99, 2}, {100, 4}, {149, 4}, {150, 6}, {2000, 6}}) {
        CHECK(pose_interval(count) == interval);
    }
    Arena arena(24);
    Poses poses(6);
    CHECK(poses.update(arena.simulation) == 24);
    std::vector<JointTransform> memory(shooter().pose_memory());
    for (Tick tick = 1; tick <= 30; ++tick) {
        arena.play(1);
        CHECK(poses.update(arena.simulation) == 4);
        const Tick posed = poses.tick(5).value_or(0);
        CHECK(tick - posed < 6);
        if (posed > 0) CHECK(poses.pose(5)[3].rotation == arena.history.pose(5, posed, memory)[3].rotation);
    }
    arena.simulation.remove(0);
    must(arena.simulation.add(99, shooter(), {5, 0, 7}));
    poses.update(arena.simulation);
    CHECK(poses.pose(0).empty());
    CHECK(poses.tick(99) == 30);
    const std::size_t allocations = allocation_count();
    arena.simulation.tick(arena.world);
    poses.update(arena.simulation);
    CHECK(allocation_count() == allocations);
}

TEST_CASE("a character's own settings change how it alone moves") {
    Arena arena(2);
    for (int i = 0; i < 30; ++i) arena.tick();
    arena.simulation.queue(0, Change::set_controller("mass", 140));
    arena.simulation.queue(0, Change::set_controller("gravity", 0));
    arena.simulation.queue(0, Change::set_controller("height", 1.25));
    arena.simulation.queue(0, Change::set_controller("radius", 0.5));
    arena.simulation.queue(0, Change::set_controller("layers", 0x80000001));
    arena.simulation.queue(0, Change::impulse({0, 280, 0}));
    const std::size_t allocations = allocation_count();
    for (int i = 0; i < 30; ++i) arena.simulation.tick(arena.world);
    CHECK(allocation_count() == allocations);
    CHECK(arena.body(0).position.y() == within(1.01, 0.02));
    CHECK(arena.body(0).height == 1.25F);
    CHECK(arena.body(0).radius == 0.5F);
    CHECK(shooter().controller_settings(arena.simulation.state(0)).layers == 0x80000001);
    CHECK(shooter().controller_settings(arena.simulation.state(1)).mass == 70);

    for (const Change& change :
         {Change::set_controller("skin", 0.02), Change::set_controller("mass", 0),
          Change::set_controller("mass", NAN), Change::set_controller("radius", 1),
          Change::set_controller("layers", -1), Change::set_controller("layers", 0.5)}) {
        arena.simulation.queue(1, change);
        CHECK(arena.tick().move.refused != nullptr);
    }
    CharacterDescription parts = shooter().description();
    parts.own_settings = {"ground.fricton"};
    parts.game.add("vitals", Vitals::fields());
    const std::string errors = refusal(Character::create(parts));
    CHECK(contains(errors, "ground.friction"));
    CHECK(contains(errors, "game.vitals: is added twice"));
}

TEST_CASE("a character's file opts settings in") {
    const TempFolder folder;
    folder.write("g.json", R"({"default": "Fall", "states": {"Fall": {"type": "fall"}}})");
    const auto load = [&](const std::string& list) {
        return load_character(folder.write("c.json", R"({"graph": "g.json", "own_settings": )" + list + "}"));
    };
    const Character character = must(load(R"(["gravity", "ground.friction", "mass"])"));
    StateBlock state = character.spawn(Vector3f::Zero());
    const std::array changes = {Change::set_controller("gravity", 2), Change::set_controller("radius", 0.25),
                                Change::set_controller("ground.friction", 3)};
    CHECK(character.tick(state, {}, changes, {World(), 0.5F, 1}).refused == nullptr);
    CHECK(character.body(state).position.y() == within(-0.25, 1e-4));
    CHECK(character.controller_settings(state).ground.friction == 3);

    const std::string errors = refusal(load(R"(["gravty"])"));
    CHECK(contains(errors, "c.json: own_settings"));
    CHECK(contains(errors, "gravity"));
    CHECK(contains(refusal(load("[3]")), "own_settings[0]"));
    CHECK(contains(refusal(load(R"("gravity")")), "own_settings"));
    CHECK(contains(character_schema(), R"("ground.friction")"));
}

TEST_CASE("a snapshot with more changes than a simulation has room for is refused") {
    Arena arena(2);
    arena.simulation.set_command(0, {.pressed = shoot_button});
    arena.tick();
    CHECK(must(Simulation::create({.max_changes = 1})).restore(arena.snapshot()));
    CHECK(contains(refusal(must(Simulation::create({.max_changes = 0})).restore(arena.snapshot())),
                   "more changes for character 1 than max_changes"));
}

TEST_CASE("a new origin moves characters, colliders and queued teleports together") {
    Arena arena(2);
    for (int i = 0; i < 30; ++i) arena.tick();
    arena.simulation.queue(1, Change::teleport({5, 0.01F, 0}));
    CHECK_FALSE(arena.simulation.shift_origin({1e7F + 8, 0, 0}));
    CHECK(arena.simulation.shift_origin({64, 32, 0}));
    for (int i = 0; i < 30; ++i) arena.tick();
    CHECK(distance(arena.body(0).position, {61, 32.01F, 0}) < 1e-3F);
    CHECK(distance(arena.body(1).position, {69, 32.01F, 0}) < 1e-3F);
    CHECK(arena.history.oldest() == 30);
}

TEST_CASE("an identity follows what a tick reads, and nothing else") {
    const auto identity_with = [](const auto& edit) {
        CharacterDescription parts = shooter().description();
        edit(parts);
        return must(Character::create(parts)).identity();
    };
    using Parts = CharacterDescription;
    CHECK(identity_with([](Parts& parts) { parts.ragdoll.reset(); }) == shooter().identity());
    CHECK(identity_with([](Parts& parts) {
              parts.model->strip_keys();
              parts.animation = must(StateMachine::create(parts.animation->description(), *parts.model));
          }) == shooter().identity());
    CHECK(identity_with([](Parts& parts) { parts.controller.air.drag = 1; }) != shooter().identity());
    CHECK(identity_with([](Parts& parts) {
              parts.motion_data = {{"walk_speed", 3}};
          }) != shooter().identity());
    CHECK(identity_with([](Parts& parts) {
              StateMachineDescription machine = parts.animation->description();
              machine.layers[0].transitions[0].fade.duration += 0.5F;
              parts.animation = must(StateMachine::create(machine, *parts.model));
          }) != shooter().identity());
}

}  // namespace lope::test
