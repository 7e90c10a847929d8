#include <lope/io/graph.hpp>

#include "character/fixtures.hpp"

#include <array>
#include <cstring>
#include <set>

namespace lope::test {
namespace {

/// One character in the yard.
struct RagdollActor {
    explicit RagdollActor(Character definition = mannequin(), const Vector3f& start = {0, 0.02F, -4})
        : character(std::move(definition)), state(character.spawn(start)) {}

    MoveReport tick(const Command& command = {}, const std::vector<Change>& changes = {}) {
        return character.tick(state, command, changes, {world});
    }

    void play(int ticks, const Command& command = {}) {
        for (int i = 0; i < ticks; ++i) tick(command);
    }

    const ControllerState& body() const { return character.body(state); }

    std::string animation() const {
        return std::string(
            character.description().animation->current_state(character.animation_state(state)));
    }

    Character character;
    StateBlock state;
    World world = yard_world();
};

/// Plays the script on a block, and gives the hash after each tick.
std::vector<std::uint64_t> play_script(const Character& character, State state, Tick first, Tick last,
                                       ControllerCache* cache, bool with_changes = true) {
    static const World world = yard_world();
    std::vector<std::uint64_t> hashes;
    for (Tick tick = first; tick <= last; ++tick) {
        const std::optional<Change> change = with_changes ? scripted_change(0, tick) : std::nullopt;
        character.tick(state, scripted_command(0, tick),
                       change ? std::span(&*change, 1) : std::span<const Change>(),
                       {.world = world, .tick = tick, .cache = cache});
        hashes.push_back(character.hash(state));
    }
    return hashes;
}

void check_replays(const Character& character) {
    ControllerCache warm;
    StateBlock state = character.spawn(start_of(0));
    play_script(character, state, 1, 280, &warm);
    const StateBlock saved = state;
    const std::vector<std::uint64_t> original = play_script(character, state, 281, 900, &warm);
    CHECK(std::set(original.begin(), original.end()).size() == original.size());

    // The host's own memory, filled by memcpy.
    alignas(state_alignment) std::array<std::byte, 4096> memory{};
    REQUIRE(character.layout().size() <= memory.size());
    const auto replay = [&](ControllerCache* cache, bool with_changes = true) {
        std::memcpy(memory.data(), ConstState(saved).data(), character.layout().size());
        return play_script(character, memory, 281, 900, cache, with_changes);
    };
    ControllerCache fresh;
    CHECK(replay(&warm) == original);
    CHECK(replay(&fresh) == original);
    CHECK(replay(nullptr) == original);
    CHECK(character.layout().first_difference(memory, state).empty());
    CHECK(replay(&warm, false).back() != original.back());
}

/// The mannequin's model and the basic controller, with a graph and a state machine that share parameters.
Result<Character> make_linked(ParameterType machine_count = ParameterType::integer) {
    CharacterDescription parts{must(parse_graph(R"({
        "parameters": {"wave": {"type": "trigger", "lifetime": 0.5}, "count": "int", "aim": "vector", "seat": "transform"},
        "default": "A", "states": {"A": {"type": "move"}}})",
                                                ""))};
    StateMachineDescription machine;
    machine.parameters = {{"own"},
                          {"seat", ParameterType::transform},
                          {"aim", ParameterType::vector},
                          {"count", machine_count},
                          {"wave", ParameterType::trigger}};
    machine.layer().states = {{"idle"}, {"walk"}};
    machine.layer().transition("idle", "walk").when({"wave"});
    machine.layer().transition("walk", "idle").when({"wave"});
    parts.model = mannequin().description().model;
    parts.animation = must(StateMachine::create(machine, *parts.model));
    return Character::create(parts);
}

}  // namespace

TEST_CASE("every part of a character's block, and a change, has a sound table") {
    for (const auto& section : mannequin().layout().sections()) CHECK(check_table(*section.table).empty());
    CHECK(check_table(Change::fields()).empty());
}

TEST_CASE("the mannequin stands, walks, runs and jumps, and its animation follows") {
    RagdollActor actor;
    const MotionGraph& graph = actor.character.description().graph;
    actor.play(30);
    CHECK(actor.animation() == "idle");
    Command command{.move = {0, Command::full_stick}};
    actor.play(60, command);
    CHECK(actor.animation() == "walk");
    CHECK(actor.body().velocity.z() == within(1.4, 0.01));
    command.held = graph.button_mask("run");
    actor.play(30, command);
    CHECK(actor.animation() == "run");
    actor.tick({.pressed = graph.button_mask("jump")});
    actor.play(20);
    CHECK(actor.animation() == "fall");
    CHECK(graph.current_state(actor.character.graph_state(actor.state)) == "Airborne/Jump");
    actor.play(90);
    CHECK(actor.animation() == "idle");
}

TEST_CASE("a change plays a state by force, and one that names nothing is refused") {
    RagdollActor actor(must(make_linked()));
    CHECK(actor.tick({}, {Change::play("walk", "base", 1, 0.5F)}).refused == nullptr);
    const PlayingState walk =
        actor.character.description().animation->playing(actor.character.animation_state(actor.state), 1);
    CHECK(walk.name == "walk");
    CHECK(walk.weight == within(1.0 / 60, 1e-6));
    CHECK((walk.phase > 0.5F && walk.phase < 0.55F));
    for (const Change& change :
         {Change::play("swim"), Change::play("idle", "arms"), Change::play("idle", {}, -1)}) {
        CHECK(actor.tick({}, {change}).refused == std::string("change.play"));
    }
    CHECK(actor.animation() == "walk");
}

TEST_CASE(
    "root motion moves the character in the tick that made it, and a warp brings it to a place in the "
    "world") {
    CharacterDescription parts{
        must(parse_graph(R"({"default": "A", "states": {"A": {"type": "root_motion"}}})", ""))};
    const ClipTracks tracks = {.root = {{}, {1, {{0, 0, 0.6F}}}}};
    parts.model = {.clips = {must(Clip::create_keyless("step", {1, false, 0, tracks}))}};
    const Vector3f goal = {0.5F, 0, -3};
    StateMachineDescription machine{
        {{"goal", ParameterType::transform, 0, {goal, axis_angle(Vector3f::UnitY(), 1)}}}};
    machine.layer().states = {
        {.name = "step", .warps = {{.target = "goal", .from = 0.5F, .vertical = false}}}};
    parts.animation = must(StateMachine::create(machine, *parts.model));
    RagdollActor actor(must(Character::create(parts)));
    actor.tick();
    CHECK(actor.body().position.z() == within(-4 + 0.01, 1e-4));
    actor.play(59);
    CHECK(distance(flatten(actor.body().position, Vector3f::UnitY()), goal) < 0.001F);
    CHECK(actor.body().facing == within(1, 1e-3));
}

TEST_CASE("the trajectory leads with the stick, trails the walk, and forgets it on a teleport") {
    RagdollActor actor;
    actor.play(10);
    const Command forward{.move = {0, Command::full_stick}};
    actor.tick(forward);
    // The spring falls short of 1.4 m by the speed that it lacks, times its half-life over ln 2.
    const float reach = 1.4F - (1.4F - actor.body().velocity.z()) * 0.1F / 0.693147F;
    CHECK(distance(actor.character.trajectory(actor.state).points[5].position, {0, 0, reach}) < 0.001F);
    actor.play(120, forward);
    CHECK(distance(actor.character.trajectory(actor.state).points[0].position, {0, 0, -1.4F}) < 0.001F);

    actor.tick({}, {Change::teleport({5, 0.01F, -5}), Change::face(2)});
    actor.play(5);
    CHECK(distance(actor.character.place_of(actor.state).position, {5, 0, -5}) < 0.02F);
    CHECK(actor.body().facing == within(2, 1e-5));
    CHECK(actor.body().look_yaw == within(2, 1e-5));
    for (const TrajectoryPoint& point : actor.character.trajectory(actor.state))
        CHECK(length(point.position) < 0.02F);
}

TEST_CASE("a change of up turns gravity, and leaves the feet where a teleport puts them") {
    RagdollActor actor;
    actor.tick({}, {Change::teleport({0, 50, 0}), Change::set_up({0, 0, 2})});
    actor.play(59);
    CHECK(distance(up_direction(actor.body()), {0, 0, 1}) < 1e-5F);
    CHECK(distance(actor.body().position, {0, 50, -9.81F / 2}) < 0.01F);
    CHECK(actor.tick({}, {Change::set_up(Vector3f::Zero())}).refused == std::string("change.vector"));
}

TEST_CASE("pushes add up, by mass, and a bad one spoils no other") {
    RagdollActor actor(mannequin(), {0, 5, -4});
    const MoveReport report = actor.tick(
        {}, {Change::impulse({140, 0, 0}), Change::impulse({NAN, 0, 0}), Change::add_velocity({1, 0, 0})});
    CHECK(report.refused == std::string("change.vector"));
    CHECK(actor.body().velocity.x() == within(3, 1e-3));

    actor.tick(
        {}, {Change::add_velocity({9, 0, 0}), Change::teleport({0, 5, -4}), Change::add_velocity({0, 0, 1})});
    CHECK(actor.body().velocity.x() == within(0, 1e-3));
    CHECK(actor.body().velocity.z() == within(1, 1e-3));
}

TEST_CASE("a push or a teleport that is too large spoils no other change") {
    RagdollActor actor;
    const MoveReport report = actor.tick({}, {Change::teleport({3, 5, -4}), Change::impulse({140, 0, 0}),
                                              Change::impulse({1e9F, 0, 0}), Change::teleport({1e9F, 0, 0})});
    CHECK(report.refused == std::string("change.vector"));
    CHECK(distance(actor.body().position, {3, 5, -4}) < 0.1F);
    CHECK(actor.body().velocity.x() == within(2, 1e-3));
}

TEST_CASE("changes that fit nothing, and a tick of no length, are refused and change nothing") {
    RagdollActor actor;
    RagdollActor twin;
    const auto refused = [&](const Change& change) {
        twin.tick();
        const char* name = actor.tick({}, {change}).refused;
        return std::string(name ? name : "");
    };
    CHECK(refused(Change::set_float("absent", 1)) == "change.name");
    CHECK(refused(Change::set_vector("run", {1, 0, 0})) == "change.type");
    CHECK(refused(Change::block("speed")) == "change.type");
    CHECK(refused(Change::face(INFINITY)) == "change.real");
    CHECK(refused({.name = "run", .type = static_cast<ChangeType>(200)}) == "change.type");
    for (const float dt : {0.0F, -1.0F, NAN}) {
        CHECK(actor.character.tick(actor.state, {.pressed = 1}, {}, {actor.world, dt}).refused ==
              std::string("dt"));
    }
    CHECK(actor.character.layout().first_difference(actor.state, twin.state).empty());
}

TEST_CASE("the graph's parameters reach the state machine, and a buffered trigger does so once") {
    RagdollActor actor(must(make_linked()));
    actor.tick({}, {Change::set_int("count", 16777217), Change::set_vector("aim", {1, 2, 3}),
                    Change::set_transform("seat", {{4, 5, 6}}), Change::set_float("own", 7),
                    Change::set_bool("wave", true)});
    const StateMachine& machine = *actor.character.description().animation;
    const ConstState values = machine.parameter_state(actor.character.animation_state(actor.state));
    CHECK(get_int(values, machine.parameters().find("count")) == 16777217);
    CHECK(get_vector(values, machine.parameters().find("aim")) == Vector3f(1, 2, 3));
    CHECK(get_transform(values, machine.parameters().find("seat")).position == Vector3f(4, 5, 6));
    CHECK(get_float(values, machine.parameters().find("own")) == 7);
    for (int i = 0; i < 3; ++i, actor.tick()) CHECK(actor.animation() == "walk");
    // Its 0.5 s end with the 31st tick, and the very next sets it again.
    actor.play(27);
    actor.tick({}, {Change::set_bool("wave", true)});
    CHECK(actor.animation() == "idle");

    CHECK(refusal(make_linked(ParameterType::real)) ==
          R"(animation: its parameter "count" is of type float, but the graph's is of type int)");
}

TEST_CASE("a character needs only a graph, and its other parts must agree") {
    CharacterDescription parts{mannequin().description().graph};
    RagdollActor bare(must(Character::create(parts)));
    bare.play(30, {.move = {0, Command::full_stick}});
    CHECK(bare.body().velocity.z() == within(1.4, 0.01));
    CHECK(bare.character.pose(bare.state, {}).empty());

    parts.model = mannequin().description().model;
    const Character statue = must(Character::create(parts));
    std::vector<JointTransform> memory(statue.pose_memory());
    CHECK(statue.pose(statue.spawn({0, 0, 0}), memory)[0].position ==
          parts.model->reference_pose[0].position);
    CHECK(mannequin().pose(mannequin().spawn({0, 0, 0}), std::span(memory).first(1)).empty());

    parts = mannequin().description();
    parts.model.reset();
    parts.controller.mass = -1;
    const std::string faults = refusal(Character::create(parts));
    CHECK(contains(faults, "controller.mass: "));
    CHECK(contains(faults, "animation: needs a model\nragdoll: needs a model"));
}

TEST_CASE("driving the ragdoll is in the snapshot, and not in the hash") {
    const StateBlock server = mannequin().spawn({0, 0, 0});
    StateBlock client = server;
    state_at<float>(mannequin().ragdoll_state(client), 0) = 3;
    CHECK(mannequin().layout().first_difference(server, client).starts_with("ragdoll."));
    CHECK(mannequin().hash(server) == mannequin().hash(client));
}

TEST_CASE("a tick and a pose allocate nothing, and a pose changes nothing") {
    const Character& character = mannequin();
    const World world = yard_world();
    StateBlock state = character.spawn(start_of(0));
    std::vector<JointTransform> memory(character.pose_memory());
    ControllerCache cache;
    std::array<Event, 32> storage;
    std::size_t joints = 0;
    const std::size_t allocations = allocation_count();
    for (Tick tick = 1; tick <= 900; ++tick) {
        EventBuffer events(storage);
        const std::optional<Change> change = scripted_change(0, tick);
        character.tick(
            state, scripted_command(0, tick), change ? std::span(&*change, 1) : std::span<const Change>(),
            {.world = world, .tick = tick, .cache = tick < 600 ? &cache : nullptr, .events = &events});
        joints += character.pose(state, memory).size();
        character.trajectory(state);
    }
    CHECK(allocation_count() == allocations);
    CHECK(joints == 900 * character.description().model->skeleton.size());

    StateBlock unposed = character.spawn(start_of(0));
    CHECK(play_script(character, unposed, 1, 900, nullptr).back() == character.hash(state));
}

TEST_CASE("a copied state replays to the same hashes, with game code's changes, whatever the cache") {
    check_replays(mannequin());
}

TEST_CASE("so does the motion-captured character", "[data]") {
    check_replays(must(load_character(source_path("examples/assets/accad.json"),
                                      {.data_folder = data_path("data/mocap/accad-male1")})));
}

TEST_CASE("a character file's faults, and those of the files it names, each name their file and place") {
    const TempFolder folder;
    const auto faults = [&](const std::string& text, std::optional<Model> model = {}) {
        std::string all = refusal(load_character(folder.write("c.json", text), {std::move(model)}));
        const std::string prefix = (folder.path() / "").string();
        for (std::size_t at = all.find(prefix); at != std::string::npos; at = all.find(prefix))
            all.erase(at, prefix.size());
        return all;
    };
    folder.write("good.json",
                 R"({"motion_data": {"pace": 1}, "default": "A", "states": {"A": {"type": "move"}}})");
    folder.write("bad.json", R"({"default": "B", "states": {"A": {"type": "move"}}})");
    folder.write("a.json", R"({"states": {"idle": {}}})");

    CHECK(faults("{}") == "c.json: graph: is missing");
    CHECK(faults(R"({"graph": ""})") == "c.json: graph: is not the name of a file");
    CHECK(faults(R"({"graph": "good.json\u0000.old"})")
              .starts_with("c.json: graph: is not the name of a file"));
    CHECK(faults(R"({"graph": "absent.json"})").starts_with("absent.json: "));
    CHECK(contains(faults(R"({"graph": "bad.json"})"), "bad.json: default: unknown state \"B\""));
    CHECK(faults(R"({"graph": "good.json", "motion_data": {"pase": 2}, "controller": {"raduis": 1},
                     "trajectory": {"move_half_life": -1}, "animation": "a.json"})") ==
          R"(c.json: controller.raduis: unknown key "raduis"; did you mean "radius"?
c.json: motion_data.pase: unknown motion data "pase"; did you mean "pace"?
c.json: trajectory.move_half_life: -1 is below the least, 0
c.json: animation: needs a model, but there is no "model" and none was supplied)");
    CHECK(contains(faults(R"({"graph": "good.json", "animation": "absent.json"})"), "\nabsent.json: "));
    CHECK(faults(R"({"graph": "good.json", "controller": {"radius": 1, "height": 1}})")
              .starts_with("c.json: controller"));
    CHECK(contains(faults(R"({"graph": "good.json", "ragdoll": {"joints": {"head": "Hed"}}})",
                          examples::make_mannequin()),
                   "c.json: ragdoll"));
}

}  // namespace lope::test
