// What a later release, or a later version of a game, does to the files of today.
#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>
#include <lope/motion/types.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/reach.hpp>
#include <lope/simulation/replay.hpp>

#include "character/fixtures.hpp"
#include "ragdoll/memory.hpp"
#include "support/test.hpp"

namespace lope::test {
namespace {

void rise_at(float speed, MotionTick& tick) {
    ControllerInput& input = tick.input();
    input.velocity = {0, speed, 0};
    input.fly = input.instant = true;
    input.gravity_scale = 0;
}

/// A type as it was first released, and with a `Percent` that is not 100, after a correction to its result.
template <int Percent>
struct Rise {
    static constexpr std::string_view type_name = "rise";
    static constexpr std::string_view help = "Goes straight up";
    float speed = 1;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Rise, speed)};
        static constexpr auto table = make_table<Rise>(list);
        return table;
    }

    struct Memory {
        float time = 0;

        static const FieldTable& fields() {
            static constexpr Field list[] = {LOPE_FIELD(Memory, time)};
            static constexpr auto table = make_table<Memory>(list);
            return table;
        }
    };

    void steer(MotionTick& tick, Memory& memory) const {
        memory.time += tick.dt();
        rise_at(speed * (Percent / 100.0F), tick);
    }
};

/// With a new setting, another default and new memory, each in front of the old.
struct LaterRise {
    static constexpr std::string_view type_name = "rise";
    static constexpr std::string_view help = "Goes straight up";
    float boost = 0;
    float speed = 2;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(LaterRise, boost), LOPE_FIELD(LaterRise, speed)};
        static constexpr auto table = make_table<LaterRise>(list);
        return table;
    }

    struct Memory {
        std::uint32_t ticks = 1000;
        float time = 0;

        static const FieldTable& fields() {
            static constexpr Field list[] = {LOPE_FIELD(Memory, ticks), LOPE_FIELD(Memory, time)};
            static constexpr auto table = make_table<Memory>(list);
            return table;
        }
    };

    void steer(MotionTick& tick, Memory& memory) const {
        ++memory.ticks;
        memory.time += tick.dt();
        rise_at(speed + boost, tick);
    }
};

constexpr std::string_view rising_graph =
    R"({"default": "Up", "states": {"Up": {"type": "rise", "speed": 3}}})";

template <typename Type = Rise<100>>
CharacterDescription riser(std::string_view graph = rising_graph, const std::string& name = "") {
    Registry registry = motion_library();
    must(registry.add(motion_state_type<Type>));
    CharacterDescription parts{must(parse_graph(graph, "graph", registry))};
    parts.name = name;
    return parts;
}

Character made(const CharacterDescription& parts) {
    return must(Character::create(parts));
}

struct StoredRun {
    std::vector<std::byte> snapshot;
    std::vector<std::byte> replay;
};

/// Each rises from the ground. `direct` is called before each tick.
template <typename Direct>
StoredRun store_run(const std::vector<Character>& cast, Tick ticks, const Direct& direct) {
    Simulation simulation = must(Simulation::create());
    for (CharacterId id = 0; id < cast.size(); ++id)
        must(simulation.add(id, cast[id], {static_cast<float>(id) * 5, 0, 0}));
    Recorder recorder;
    simulation.set_recorder(&recorder);
    for (Tick tick = 1; tick <= ticks; ++tick) {
        direct(simulation, tick);
        simulation.tick(World());
    }
    Snapshot saved;
    simulation.save(saved);
    return {must(write_snapshot(saved)), recorder.take()};
}

StoredRun store_run(const std::vector<Character>& cast, Tick ticks = 30) {
    return store_run(cast, ticks, [](Simulation& /*simulation*/, Tick /*tick*/) {});
}

/// The height of character 0 after each tick, with the warnings.
Result<std::vector<float>> replayed_heights(const StoredRun& run, const Character& character,
                                            OnMismatch on_mismatch) {
    World world;
    ReplayPlayer player = must(ReplayPlayer::create(run.replay, {&character, 1}, world, on_mismatch));
    Result<std::vector<float>> heights = std::vector<float>();
    while (!player.is_done()) {
        const Status step = player.step();
        if (!step) return step.errors();
        for (const Error& warning : step.warnings()) heights.warn(warning);
        heights->push_back(character.body(player.simulation().state(0)).position.y());
    }
    return heights;
}

float height_a_second_on(const Snapshot& snapshot) {
    Simulation simulation = must(Simulation::create());
    must(simulation.restore(snapshot));
    for (int i = 0; i < 60; ++i) simulation.tick(World());
    return simulation.character(0)->body(simulation.state(0)).position.y();
}

template <typename T>
const T& section_of(const Snapshot& snapshot, CharacterId id = 0) {
    const auto sections = snapshot.character(id)->layout().sections();
    return state_at<T>(snapshot.state(id),
                       std::ranges::find(sections, &T::fields(), &StateLayout::Section::table)->offset);
}

enum class OldTool : std::uint8_t { rope, lamp };
enum class NewTool : std::uint8_t { axe, lamp, rope };

struct OldBelt {
    OldTool tool = OldTool::lamp;
    std::int16_t charge = 300;

    static const FieldTable& fields() {
        static constexpr const char* tools[] = {"rope", "lamp"};
        static constexpr Field list[] = {LOPE_FIELD(OldBelt, tool, .choices = tools),
                                         LOPE_FIELD(OldBelt, charge)};
        static constexpr auto table = make_table<OldBelt>(list);
        return table;
    }
};

template <typename Charge>
struct NewBelt {
    std::array<NewTool, 2> tool{};
    Charge charge = 0;

    static const FieldTable& fields() {
        static constexpr const char* tools[] = {"axe", "lamp", "rope"};
        static constexpr Field list[] = {LOPE_FIELD(NewBelt, tool, .choices = tools),
                                         LOPE_FIELD(NewBelt, charge)};
        static constexpr auto table = make_table<NewBelt>(list);
        return table;
    }
};

Character with_belt(const FieldTable& belt) {
    CharacterDescription parts = riser();
    parts.game.add("belt", belt);
    return made(parts);
}

Character animated(std::string_view graph, std::string_view machine) {
    CharacterDescription parts = riser(graph, "hero");
    const Model model{.clips = {must(Clip::create_keyless("any", {.duration = 2, .loop = true}))}};
    parts.animation = must(parse_state_machine(machine, "machine", model));
    parts.model = model;
    return made(parts);
}

Character with_modules(std::vector<RagdollModule> modules) {
    CharacterDescription parts = riser();
    parts.model = mannequin().description().model;
    RigDescription rig = mannequin().description().ragdoll->description();
    rig.modules = std::move(modules);
    parts.ragdoll = must(Rig::create(parts.model->skeleton, parts.model->reference_pose, rig));
    return made(parts);
}

std::uint32_t attached_bits(const Character& character, ConstState state) {
    StateBlock copy(character.layout());
    std::ranges::copy(state, State(copy).begin());
    return core_memory(character.ragdoll_state(copy)).attached;
}

}  // namespace

TEST_CASE("files outlive a type's new setting, new default and new memory") {
    const Character first = made(riser());
    const Character later = made(riser<LaterRise>());
    CHECK(later.identity() == first.identity());
    CHECK(made(riser<LaterRise>(
                   R"({"default": "Up", "states": {"Up": {"type": "rise", "speed": 3, "boost": 1}}})"))
              .identity() != first.identity());
    const StoredRun run = store_run({first});

    const Result<Snapshot> snapshot = read_snapshot(run.snapshot, {&later, 1});
    REQUIRE(snapshot);
    CHECK(snapshot.warnings().size() == 1);
    CHECK(contains(to_string(snapshot.warnings()), "at the default: graph.states.Up.ticks"));
    CHECK(section_of<LaterRise::Memory>(*snapshot).time == within(0.5, 1e-5));
    CHECK(section_of<LaterRise::Memory>(*snapshot).ticks == 1000);
    CHECK(height_a_second_on(*snapshot) == within(3 * 1.5, 1e-4));
    CHECK(must(replayed_heights(run, later, OnMismatch::stop)).back() == within(3 * 0.5, 1e-4));
}

TEST_CASE("a replay plays to its end after a result is corrected, and keeps near its path") {
    // The game rewinds to tick 80 once, after tick 90, and pushes nobody.
    Snapshot rewind;
    const StoredRun run = store_run({made(riser())}, 150, [&](Simulation& simulation, Tick step) {
        if (step == 81) simulation.save(rewind);
        if (step == 91) must(simulation.restore(rewind));
    });
    const Character corrected = made(riser<Rise<110>>());
    CHECK(contains(refusal(replayed_heights(run, corrected, OnMismatch::stop)),
                   "tick 1, character 0: controller.position"));

    const Result<std::vector<float>> heights = replayed_heights(run, corrected, OnMismatch::play_on);
    REQUIRE(must(heights).size() == 150);
    CHECK(heights.warnings().size() == 1);
    CHECK(contains(to_string(heights.warnings()), "tick 1, character 0: controller.position"));
    for (std::size_t step = 0; step < 150; ++step) {
        // It was on the recorded path before steps 0, 60 and 120, and at the rewind.
        const std::size_t since = step % 60 + 1 - (step >= 90 && step < 120 ? 30 : 0);
        const std::size_t tick = step + 1 - (step >= 90 ? 10 : 0);
        CHECK((*heights)[step] == within((3.0 * double(tick) + 0.3 * double(since)) / 60, 1e-4));
    }
}

TEST_CASE("a retuned character opens its old snapshots") {
    constexpr std::string_view faster =
        R"({"default": "Up", "states": {"Up": {"type": "rise", "speed": 5}}})";
    const std::string name = GENERATE("hero", "");
    const StoredRun run = store_run({made(riser(rising_graph, name))});
    const std::vector cast = {made(riser(faster, "villain")), made(riser(faster, name))};
    const Result<Snapshot> snapshot = read_snapshot(run.snapshot, cast);
    REQUIRE(snapshot);
    CHECK(contains(to_string(snapshot.warnings()), "has changed since this was stored"));
    CHECK(*snapshot->character(0) == cast[1]);
    CHECK(height_a_second_on(*snapshot) == within(3 * 0.5 + 5, 1e-4));

    CHECK(contains(refusal(read_snapshot(run.snapshot, {cast.data(), 1})),
                   "is not among the characters given"));
    CharacterDescription heavy = riser(faster, name);
    heavy.controller.mass = 200;
    CHECK(contains(refusal(read_snapshot(run.snapshot, std::vector{cast[1], made(heavy)})),
                   "could be several"));
}

TEST_CASE("ragdoll modules may be added and put in another order") {
    const RagdollModule look = ragdoll_module<LookModule>("look");
    const RagdollModule hits = ragdoll_module<HitModule>("hits");
    const RagdollModule grip = ragdoll_module<GripModule>("grip");
    // The hits are attached, and later the look too, which a replay holds as a difference.
    const StoredRun run = store_run({with_modules({look, hits})}, 9, [](Simulation& simulation, Tick tick) {
        core_memory(simulation.ragdoll_state(0)).attached = tick < 5 ? 0b10 : 0b11;
    });
    const Character later = with_modules({hits, grip, look});
    CHECK(attached_bits(later, must(read_snapshot(run.snapshot, {&later, 1})).state(0)) == 0b101);
    World world;
    ReplayPlayer player = must(ReplayPlayer::create(run.replay, {&later, 1}, world, OnMismatch::stop));
    for (Tick tick = 1; tick <= 9; ++tick) {
        must(player.step());
        CHECK(attached_bits(later, player.simulation().state(0)) == (tick < 5 ? 0b001 : 0b101));
    }

    const Character without = with_modules({look, grip});
    CHECK(refusal(read_snapshot(run.snapshot, {&without, 1})) ==
          R"(character 0: ragdoll.core.attached has "hits", which is no longer there)");
}

TEST_CASE("a snapshot takes no character for another") {
    SECTION("equal definitions keep their names apart") {
        const std::vector skins = {made(riser(rising_graph, "red")), made(riser(rising_graph, "blue"))};
        const Snapshot snapshot =
            must(read_snapshot(store_run(skins).snapshot, std::vector{skins[1], skins[0]}));
        CHECK((*snapshot.character(0) == skins[0] && *snapshot.character(1) == skins[1]));
    }
    SECTION("with no names, one that the file also holds is no stand-in, nor is one with other states") {
        CharacterDescription heavy = riser();
        heavy.controller.mass = 200;
        const Character light = made(riser());
        const Character other = made(riser(R"({"default": "Down", "states": {"Down": {"type": "fall"}}})"));
        CHECK(contains(
            refusal(read_snapshot(store_run({light, made(heavy)}).snapshot, std::vector{light, other})),
            "is not among the characters given"));
    }
}

TEST_CASE("naming the state that a layer starts in anyway moves no identity") {
    const auto identity = [](const std::string& initial) {
        StateMachineDescription machine;
        machine.layer().states = {{"a", {"any"}}, {"b", {"any"}}};
        machine.layer().initial = initial;
        CharacterDescription parts = riser();
        const Model model{.clips = {must(Clip::create_keyless("any", {.duration = 2, .loop = true}))}};
        parts.animation = must(StateMachine::create(machine, model));
        parts.model = model;
        return made(parts).identity();
    };
    CHECK(identity("a") == identity(""));
    CHECK(identity("b") != identity(""));
}

TEST_CASE("states, override sets and layers may be added and put in another order") {
    const Character first = animated(
        R"({"motion_data": {"pace": 4}, "overrides": {"half": {"multiply": {"pace": 0.5}}, "old": {}},
            "default": "Up", "states": {"Gone": {"type": "fall"}, "Up": {"type": "rise", "speed": 3}}})",
        R"({"initial": "b", "states": {"gone": {"clip": "any"}, "b": {"clip": "any"}}})");
    const Character later = animated(
        R"({"motion_data": {"pace": 4}, "overrides": {"more": {"add": {"pace": 9}}, "half": {"multiply": {"pace": 0.5}}},
            "default": "Up", "states": {"Up": {"type": "rise", "speed": 3}, "New": {"type": "fall"}}})",
        R"({"layers": [{"name": "under", "states": {"x": {"empty": true}}},
            {"name": "base", "initial": "b", "states": {"b": {"clip": "any"}, "new": {"clip": "any"}}}]})");
    const StoredRun run = store_run({first}, 90, [](Simulation& simulation, Tick tick) {
        if (tick == 5) simulation.queue(0, Change::add_override("half"));
    });
    const Snapshot snapshot = must(read_snapshot(run.snapshot, {&later, 1}));
    const ConstState state = snapshot.state(0);
    CHECK(later.description().graph.current_state(later.graph_state(state)) == "Up");
    CHECK(later.motion_value(state, "pace") == 2.0F);
    const PlayingState playing = later.description().animation->playing(later.animation_state(state), 0, 1);
    CHECK(playing.name == "b");
    CHECK(playing.phase == within(1.5 / 2, 1e-4));
    CHECK(must(replayed_heights(run, later, OnMismatch::stop)).back() == within(3 * 1.5, 1e-4));

    const Character without =
        made(riser(R"({"default": "New", "states": {"New": {"type": "fall"}}})", "hero"));
    CHECK(refusal(read_snapshot(run.snapshot, {&without, 1})) ==
          R"(character 0: graph.current is "Up", which is no longer there)");
}

TEST_CASE("a game's enum may change its order, and a field may become a list") {
    const Character first = with_belt(OldBelt::fields());
    const StoredRun run = store_run({first, first}, 1, [](Simulation& simulation, Tick /*tick*/) {
        state_at<OldBelt>(simulation.game_state(0), 0).tool = OldTool::rope;
    });
    const Character later = with_belt(NewBelt<std::int32_t>::fields());
    const Snapshot snapshot = must(read_snapshot(run.snapshot, {&later, 1}));
    CHECK(section_of<NewBelt<std::int32_t>>(snapshot, 0).tool == std::array{NewTool::rope, NewTool::axe});
    CHECK(section_of<NewBelt<std::int32_t>>(snapshot, 1).tool[0] == NewTool::lamp);
    CHECK(section_of<NewBelt<std::int32_t>>(snapshot, 1).charge == 300);

    const Character narrow = with_belt(NewBelt<std::uint8_t>::fields());
    CHECK(refusal(read_snapshot(run.snapshot, {&narrow, 1})) ==
          "character 0: game.belt.charge does not fit its field");
}

TEST_CASE("a snapshot that would not open is not written") {
    Simulation simulation = must(Simulation::create());
    must(simulation.add(4, with_belt(OldBelt::fields()), {0, 0, 0}));
    simulation.game_state(4)[0] = std::byte{9};
    Snapshot saved;
    simulation.save(saved);
    CHECK(refusal(write_snapshot(saved)) == "character 4: tool is out of range");
}

}  // namespace lope::test
