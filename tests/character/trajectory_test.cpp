#include <lope/animation/source.hpp>
#include <lope/character/simulated.hpp>
#include <lope/controller/crowd.hpp>
#include <lope/core/origin.hpp>
#include <lope/io/graph.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>
#include <lope/trajectory/type.hpp>

#include "character/fixtures.hpp"
#include "ragdoll/memory.hpp"

#include <array>
#include <cmath>
#include <set>

namespace lope::test {
namespace {

constexpr Command onwards{.move = {0, Command::full_stick}};

Character shipped(const std::string& name) {
    static const Model model = examples::make_mannequin();
    return must(load_character(source_path("examples/assets/" + name + ".json"), {model}));
}

Character with_generator(const Character& character, const GeneratorResult& generator) {
    CharacterDescription parts = character.description();
    parts.trajectory = must(generator);
    return must(Character::create(parts));
}

/// One character in the yard, and all the places that it has been and foreseen.
struct Walk {
    Walk(Character definition, const Vector3f& start)
        : character(std::move(definition)), state(character.spawn(start)) {}

    MoveReport tick(const Command& command = {}, const std::vector<Change>& changes = {}) {
        const MoveReport report = character.tick(
            state, command, changes,
            {.world = world, .tick = ++now, .cache = &cache, .events = &events, .crowd = crowd});
        places.push_back({body().position, body_rotation(body())});
        trajectories.push_back(character.trajectory(state));
        return report;
    }

    void play(int ticks, const Command& command = {}) {
        for (int i = 0; i < ticks; ++i) tick(command);
    }

    const ControllerState& body() const { return character.body(state); }

    /// Of the trajectories from tick `first` on, against where it was at their times: in metres, or as the
    /// distance between unit facings.
    float worst_error(std::size_t first, bool past = false) const {
        float worst = 0;
        for (std::size_t i = first; i < places.size(); ++i) {
            for (const TrajectoryPoint& point : trajectories[i]) {
                const std::size_t then = i + static_cast<std::size_t>(std::lround(point.time * 60));
                if (then >= places.size() || (point.time < 0) != past) continue;
                const Vector3f facing = rotate(places[then].rotation, {0, 0, 1});
                worst = std::max({worst,
                                  distance(transform_point(places[i], point.position), places[then].position),
                                  distance(rotate(places[i].rotation, point.facing), facing)});
            }
        }
        return worst;
    }

    Character character;
    StateBlock state;
    World world = yard_world();
    ControllerCache cache;
    std::vector<Event> storage = std::vector<Event>(4096);
    EventBuffer events{storage};
    const Crowd* crowd = nullptr;
    Tick now = 0;
    std::vector<Transform> places;
    std::vector<Trajectory> trajectories;
};

/// A motion source that keeps the last point of the trajectory that it was given.
struct Watcher {
    static constexpr std::string_view type_name = "watcher";
    static constexpr std::string_view help = "For a test";
    using Memory = TrajectoryPoint;

    struct Source final : MotionSource {
        void advance(State memory, SourceTick& tick) const override {
            if (tick.context.trajectory) state_at<Memory>(memory, 0) = tick.context.trajectory->points[5];
        }
        void pose(const Moment& /*memory*/, std::span<JointTransform> /*local*/) const override {}
    };

    static const FieldTable& fields() {
        static constexpr auto table = make_table<Watcher>();
        return table;
    }
    static SourceResult create(const Model& /*model*/) { return {std::make_shared<const Source>()}; }
};

/// A game's own generator, for files to name.
struct Sidle {
    static constexpr std::string_view type_name = "sidle";
    static constexpr std::string_view help = "Goes to the left";
    float pace = 1;

    struct Generator final : TrajectoryGenerator {
        using TrajectoryGenerator::TrajectoryGenerator;
        float pace = 0;
        void predict(const TrajectoryInput& /*input*/, std::span<TrajectoryPoint> future) const override {
            for (TrajectoryPoint& point : future) point.position.x() = pace * point.time;
        }
    };

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Sidle, pace)};
        static constexpr auto table = make_table<Sidle>(list);
        return table;
    }
    GeneratorResult create(TrajectorySampling sampling, InputProfile profile) const {
        auto generator = std::make_shared<Generator>(std::move(sampling), std::move(profile));
        generator->pace = pace;
        return {generator};
    }
};

Result<Character> load_with(const std::string& trajectory, const std::string& more = "") {
    const TempFolder folder;
    std::filesystem::copy(source_path("examples/assets/basic.graph.json"), folder.path() / "g.json");
    folder.write("a.json", R"({"states": {"watch": {"source": {"type": "watcher"}}}})");
    CharacterSources sources{mannequin().description().model};
    must(sources.registry.add(trajectory_type<Sidle>));
    must(sources.registry.add(motion_source_type<Watcher>));
    const std::string text = R"({"graph": "g.json", "trajectory": )" + trajectory + more + "}";
    return load_character(folder.write("c.json", text), sources);
}

}  // namespace

TEST_CASE("the simulated trajectory is what then happens, at walls, ledges, jumps and stairs") {
    const std::string name = GENERATE("mannequin", "sandbox", "shooter", "parkour");
    const Character character = with_generator(shipped(name), make_simulated_generator());
    const auto go = [&](const Vector3f& start, Command command) {
        Walk walk(character, start);
        walk.play(10);
        walk.tick(command);
        command.pressed = 0;
        walk.play(130, command);
        CAPTURE(name, start.x(), start.z());
        CHECK(walk.worst_error(10) < 0.001F);
        return walk;
    };
    const auto highest = [](const Walk& walk) {
        float height = 0;
        for (const Transform& place : walk.places) height = std::max(height, place.position.y());
        return height;
    };
    CHECK(go({0, 0.02F, 6.5F}, {.move = {40, 120}}).body().position.z() == within(7.69, 0.002));
    CHECK(highest(go({-2.5F, 0.02F, 1.5F}, onwards)) > 0.9F);
    CHECK(go({2.5F, 1.5F, 5.7F}, onwards).body().position.y() < 0.02F);
    CHECK(highest(go({0, 0.02F, -4}, {.move = {0, 127}, .held = 1, .pressed = 1})) > 1.1F);
    go({0, 0.02F, 0}, {.move = {0, 127}, .look = {150, 0}, .held = 2, .pressed = 2});
}

TEST_CASE("with root motion, the simulated trajectory goes at the wished speed, and still knows the wall") {
    const Character character = with_generator(shipped("third_person"), make_simulated_generator());
    Walk walk(character, {0, 0.02F, 2});
    walk.play(120, onwards);
    CHECK(walk.trajectories.back().points[5].position.z() == within(1.4, 0.02));
    walk.play(110, onwards);
    CHECK(walk.body().position.z() < 7.5F);
    CHECK(walk.body().position.z() + walk.trajectories.back().points[5].position.z() == within(7.69, 0.002));

    // In the air there is none.
    Walk jump(character, {0, 0.02F, -4});
    jump.play(30, onwards);
    jump.tick({.move = {0, 127}, .pressed = 1});
    jump.play(45, onwards);
    CHECK(jump.places[50].position.y() > 0.8F);
    CHECK(jump.worst_error(30) < 0.001F);
}

TEST_CASE("a coarser step is rougher, and still stops at the wall") {
    Walk walk(with_generator(shipped("shooter"), make_simulated_generator({.step = 0.1F})), {0, 0.02F, 1});
    walk.play(10);
    walk.tick({.move = {0, 127}, .pressed = 1});
    walk.play(200, onwards);
    CHECK(walk.worst_error(10) > 0.001F);
    CHECK(walk.worst_error(10) < 0.3F);
    for (std::size_t i = 0; i < walk.places.size(); ++i)
        CHECK(walk.places[i].position.z() + walk.trajectories[i].points[5].position.z() < 7.692F);
}

TEST_CASE("simulating changes nothing, raises nothing and allocates nothing") {
    const Character plain = shipped("parkour");
    Walk real(plain, start_of(0));
    Walk simulated(with_generator(plain, make_simulated_generator({.step = 0.05F})), start_of(0));
    for (Tick tick = 1; tick <= 600; ++tick) {
        std::vector<Change> changes;
        if (const auto change = scripted_change(0, tick)) changes.push_back(*change);
        real.tick(scripted_command(0, tick), changes);
        simulated.tick(scripted_command(0, tick), changes);
    }
    const StateLayout& graph = plain.description().graph.layout();
    CHECK(graph.hash(plain.graph_state(real.state)) ==
          graph.hash(simulated.character.graph_state(simulated.state)));
    CHECK(hash_fields(ControllerState::fields(), &real.body()) ==
          hash_fields(ControllerState::fields(), &simulated.body()));
    CHECK(real.events.events().size() + real.events.dropped() ==
          simulated.events.events().size() + simulated.events.dropped());

    const std::size_t before = allocation_count();
    simulated.character.tick(simulated.state, onwards, {}, {simulated.world});
    CHECK(allocation_count() == before);
}

TEST_CASE("the simulated trajectory can mind other characters, and ignore the look's turn") {
    Crowd crowd(1);
    crowd.add(7, {}, must(Controller::create()).spawn({0, 0.01F, -3}));
    crowd.build();
    const auto reach = [&](const char* trajectory, const Command& command) {
        Walk walk(must(load_with(trajectory)), {0, 0.02F, -4});
        walk.crowd = &crowd;
        walk.play(5);
        walk.tick(command);
        return walk.trajectories.back().points[5].position;
    };
    CHECK(reach(R"({"type": "simulated", "crowd": true})", onwards).z() == within(0.39, 0.02));
    const Command turning{.move = {0, 127}, .look = {200, 0}};
    CHECK(reach(R"({"type": "simulated"})", turning).x() > 0.5F);
    CHECK(distance(reach(R"({"type": "simulated", "keep_turning": false})", turning), {0, 0, 1.39F}) < 0.03F);
}

TEST_CASE("the simulated trajectory asks the game only about the present") {
    struct Host final : MotionHost {
        std::optional<float> ask(Key /*name*/, CharacterId /*character*/, Tick tick) const override {
            return tick > 20 ? 1.0F : 0.0F;
        }
    };
    const MotionGraph graph = must(parse_graph(R"({"default": "Go", "states": {
        "Go": {"type": "move", "speed": 2, "connections": [{"to": "Stop", "all": [{"type": "host", "name": "hurt"}]}]},
        "Stop": {"type": "null"}}})",
                                               "graph"));
    Walk walk(must(Character::create({.graph = graph, .trajectory = must(make_simulated_generator())})),
              {0, 0.01F, -4});
    const Host host;
    const auto reach = [&](Tick last) {
        while (walk.now < last)
            walk.character.tick(walk.state, onwards, {}, {.world = walk.world, .tick = ++walk.now}, {&host});
        return walk.character.trajectory(walk.state).points[5].position.z();
    };
    CHECK(reach(20) == within(2, 0.001));
    CHECK(reach(21) == within(0, 0.001));
}

TEST_CASE("a motion source is told the future in the tick of the command, and a teleport is no part of it") {
    const Character character = must(load_with(R"({"type": "simulated"})", R"(, "animation": "a.json")"));
    std::uint32_t offset = 0;
    for (const StateLayout::Section& section : character.layout().sections()) {
        if (section.table == &TrajectoryPoint::fields() && section.count == 1) offset = section.offset;
    }
    Walk walk(character, {-2.5F, 0.02F, 1.5F});
    walk.play(10);
    walk.tick(onwards);
    const Vector3f told = state_at<TrajectoryPoint>(ConstState(walk.state), offset).position;
    walk.play(100, onwards);
    CHECK(told.y() > 0.3F);
    CHECK(distance(walk.places[9].position + told, walk.places[69].position) < 0.001F);
    CHECK(walk.worst_error(10) < 0.001F);

    walk.tick({}, {Change::teleport({5, 0.01F, -5})});
    CHECK(length(state_at<TrajectoryPoint>(ConstState(walk.state), offset).position) < 0.02F);
    for (const TrajectoryPoint& point : walk.trajectories.back()) CHECK(length(point.position) < 0.02F);
}

TEST_CASE("a character's past is where it was, with no lag, and a platform leaves no trail") {
    Walk walk(mannequin(), {0, 0.02F, -6});
    walk.play(150, onwards);
    CHECK(walk.worst_error(80, true) < 0.001F);

    Walk rider(mannequin(), {0, 0.52F, -4});
    must(rider.world.add(Shape::box({2, 0.2F, 2}), {.id = 1, .pose = {{0, 0.4F, -4}}}));
    rider.play(10);
    for (int i = 1; i <= 90; ++i) {
        rider.world.move(1, {{static_cast<float>(i) / 30, 0.4F, -4}}, rider.now + 1);
        rider.tick();
    }
    CHECK(rider.body().position.x() == within(3, 0.01));
    for (const TrajectoryPoint& point : rider.trajectories.back()) CHECK(length(point.position) < 0.01F);
}

TEST_CASE("a profile in the file sets the speed of the character itself, up to its state's") {
    const Character character = must(load_with(
        R"({"type": "simulated", "profile": {"bands": [{"from": 0.2, "speed": 1}, {"from": 0.7, "speed": 3}]}})"));
    const auto speed = [&](std::int8_t stick, Buttons held) {
        Walk walk(character, {0, 0.02F, -7});
        walk.play(70, {.move = {0, stick}, .held = held});
        CHECK(walk.worst_error(0) < 0.001F);
        return walk.body().velocity.z();
    };
    CHECK(speed(20, 2) == within(0, 1e-3));
    CHECK(speed(30, 2) == within(1, 1e-3));
    CHECK(speed(80, 2) == within(1, 1e-3));
    CHECK(speed(100, 2) == within(3, 1e-3));
    CHECK(speed(100, 0) == within(1.4, 1e-3));
}

TEST_CASE("each shipped graph walks a path, up the stairs and off their end, and says when it arrives") {
    const std::string name = GENERATE("mannequin", "sandbox", "shooter", "parkour", "third_person");
    CAPTURE(name);
    Walk walk(with_generator(shipped(name), make_path_follower({.speed = 3})), {0, 0.02F, 0});
    walk.tick({}, {Change::face(1), Change::add_waypoint({-2.5F, 0, 0}),
                   Change::add_waypoint({-2.5F, 0, 6.5F}), Change::add_waypoint({0, 0, 6.5F})});
    walk.play(200);
    const StateBlock saved = walk.state;
    CHECK(walk.character.waypoints(saved).size() < 3);
    walk.play(500);
    CHECK(distance(walk.body().position, {0, 0.01F, 6.5F}) < (name == "third_person" ? 0.3F : 0.03F));
    std::vector<std::uint32_t> left;
    for (const Event& event : walk.events.events()) {
        if (event.type == events::waypoint) left.push_back(event.subject);
    }
    CHECK(left == std::vector<std::uint32_t>{2, 1, 0});

    const std::uint64_t hash = walk.character.hash(walk.state);
    walk.state = saved;
    walk.play(500);
    CHECK(walk.character.hash(walk.state) == hash);
    CHECK(walk.character.fault(saved) == nullptr);
}

TEST_CASE("a path is predicted at the state's speed, can be replaced, and refuses what it cannot take") {
    Walk walk(must(load_with(R"({"type": "path", "speed": 5, "capacity": 1})")), {0, 0.02F, -7});
    CHECK(std::string(walk.tick({}, {Change::add_waypoint({NAN, 0, 0})}).refused) == "change.vector");
    walk.tick({}, {Change::add_waypoint({0, 0, 7})});
    CHECK(std::string(walk.tick({}, {Change::add_waypoint({1, 0, 0})}).refused) == "path_capacity");
    walk.play(60);
    CHECK(walk.trajectories.back().points[5].position.z() == within(1.4, 0.01));
    CHECK(walk.tick({}, {Change::clear_path(), Change::add_waypoint({2, 0, -6})}).refused == nullptr);
    walk.play(200);
    CHECK(distance(walk.body().position, {2, 0.01F, -6}) < 0.03F);
    // With no path, the stick is the player's again.
    walk.play(30, onwards);
    CHECK(walk.body().velocity.z() == within(1.4, 1e-3));
    CHECK(std::string(Walk(mannequin(), {0, 0, 0}).tick({}, {Change::clear_path()}).refused) ==
          "change.type");
}

TEST_CASE("after a teleport, a path is taken up from rest") {
    Walk walk(must(load_with(R"({"type": "path", "acceleration": 2})")), {0, 0.02F, -7});
    walk.tick({}, {Change::add_waypoint({0, 0, -3})});
    walk.play(60);
    REQUIRE(walk.body().velocity.z() == within(1.4, 0.01));
    // The waypoint is now straight along X, so it has no call to move along Z.
    walk.tick({}, {Change::teleport({3, 0.01F, -3})});
    walk.play(300);
    for (std::size_t i = 61; i < walk.places.size(); ++i)
        REQUIRE(walk.places[i].position.z() == within(-3, 0.01));
    CHECK(distance(walk.body().position, {0, 0.01F, -3}) < 0.03F);
}

TEST_CASE("a new origin changes nothing: on a rope, in a mantle, on a path") {
    const Vector3f offset(40, -24, 16);
    const auto compare = [&](const Character& character, const Vector3f& start, const auto& begin,
                             const Command& held, std::string_view state) {
        Walk stays(character, start);
        Walk moves(character, start);
        for (Walk* walk : {&stays, &moves}) {
            must(walk->world.add(Shape::box({2, 1.2F, 2}), {.id = 1, .pose = {{-6, 0.6F, -4}}}));
            walk->play(10);
            begin(*walk);
        }
        CHECK(character.description().graph.current_state(character.graph_state(moves.state)) == state);
        moves.world.shift_origin(offset);
        REQUIRE(character.shift_origin(moves.state, offset));
        float worst = 0;
        for (int i = 0; i < 90; ++i) {
            stays.tick(held);
            moves.tick(held);
            worst = std::max({worst, distance(stays.body().position + offset, moves.body().position),
                              distance(stays.trajectories.back().points[0].position,
                                       moves.trajectories.back().points[0].position)});
        }
        CAPTURE(state);
        // Rounding can end a path a tick apart, anywhere within its tolerance.
        CHECK(worst < (character.description().trajectory->steers() ? 0.02F : 0.002F));
        CHECK_FALSE(character.shift_origin(moves.state, {NAN, 0, 0}));
    };
    const Command rope{.look = {}, .held = 32};
    compare(
        shipped("parkour"), {0, 0.02F, 1},
        [&](Walk& walk) {
            walk.tick({.look = {0, 7000}});
            walk.tick({.held = 32, .pressed = 32});
            walk.play(10, rope);
        },
        rope, "Grapple");
    compare(
        shipped("third_person"), {-6, 0.02F, -5.5F},
        [](Walk& walk) {
            walk.tick({.pressed = 1});
            walk.play(10);
        },
        {}, "Mantle");
    compare(
        must(load_with(R"({"type": "path"})")), {0, 0.02F, -4},
        [](Walk& walk) {
            walk.tick({}, {Change::add_waypoint({0, 0, -3}), Change::add_waypoint({1, 0, -3})});
            walk.play(20);
        },
        {}, "Grounded/Move");
}

TEST_CASE("a new origin moves the game's places, and no other vector") {
    struct Home {
        Vector3f door = Vector3f::Zero();
        Vector3f wind = Vector3f::Zero();
        Transform bed;
    };
    static constexpr Field list[] = {LOPE_FIELD(Home, door, .unit = world_place),
                                     LOPE_FIELD(Home, wind, .unit = "m/s"),
                                     LOPE_FIELD(Home, bed, .unit = world_place)};
    static constexpr auto table = make_table<Home>(list);
    CharacterDescription parts{must(parse_graph(
        R"({"parameters": {"foe": "vector", "push": "vector", "seat": "transform"}, "default": "A", "states": {
            "A": {"type": "move", "face": "target", "face_target": "foe"},
            "B": {"type": "move_to", "target": "foe"}}})",
        "graph"))};
    parts.game.add("home", table);
    const Character character = must(Character::create(parts));
    StateBlock state = character.spawn({0, 0, 0});
    const Vector3f offset(1, 2, 3);
    REQUIRE(character.shift_origin(state, offset));

    const Home& home = state_at<Home>(character.game_state(state), 0);
    CHECK(home.door == offset);
    CHECK(home.bed.position == offset);
    CHECK(home.wind == Vector3f::Zero());
    const Parameters& names = parts.graph.parameters();
    CHECK(get_vector(character.parameter_state(state), names.find("foe")) == offset);
    CHECK(get_vector(character.parameter_state(state), names.find("push")) == Vector3f::Zero());
    CHECK(get_transform(character.parameter_state(state), names.find("seat")).position == offset);
}

TEST_CASE("a new origin moves the place that a ragdoll remembers, once") {
    StateBlock state = mannequin().spawn({0, 0, 0});
    REQUIRE(mannequin().shift_origin(state, {1, 2, 3}));
    CHECK(core_memory(mannequin().ragdoll_state(state)).place.position == Vector3f(1, 2, 3));
}

TEST_CASE("a file chooses the generator, its times and the model's yaw, and may name the game's own") {
    Walk walk(
        must(load_with(R"({"type": "sidle", "pace": 2, "times": [-0.5, 0, 2], "model_yaw_degrees": 90})")),
        {0, 0.02F, 0});
    walk.tick();
    REQUIRE(walk.trajectories[0].size == 3);
    CHECK(distance(walk.trajectories[0].points[2].position, {0, 0, 4}) < 1e-5F);

    std::set<std::uint64_t> identities;
    for (const char* each :
         {"{}", R"({"face": "look"})", R"({"type": "path"})", R"({"type": "path", "speed": 2})",
          R"({"type": "simulated"})", R"({"times": [1]})"}) {
        CHECK(identities.insert(must(load_with(each)).identity()).second);
    }

    Registry registry;
    must(registry.add(trajectory_type<Sidle>));
    for (const char* word :
         {"simulated", "keep_turning", "braking", "hysteresis", "model_yaw_degrees", "sidle"})
        CHECK(character_schema(registry).find(word) != std::string::npos);
}

TEST_CASE("each fault of a file's trajectory is named") {
    const auto [text, fault] = GENERATE(table<std::string, std::string>({
        {R"({"type": "simulate"})",
         R"(trajectory.type: unknown trajectory "simulate"; did you mean "simulated"?)"},
        {R"({"type": "path", "step": 1})", R"(trajectory.step: unknown key "step")"},
        {R"({"type": "simulated", "step": -1})", "trajectory.step: -1 is below the least, 0"},
        {R"({"times": [1, 0]})", "trajectory.times[1]: is not later than the one before"},
        {R"({"times": 3})", "trajectory.times: expected"},
        {R"({"profile": {}})", "trajectory.profile.bands: is missing"},
        {R"({"profile": {"bands": [{"from": 0.5}]}})", "trajectory.profile.bands[0].speed: is missing"},
        {R"({"profile": {"bands": [{"from": 2, "speed": 1}]}})",
         "trajectory.profile.bands[0].from: 2 is above"},
        {R"({"profile": {"bands": [], "hysteresis": 3}})",
         "trajectory.profile.hysteresis: is not from 0 to 1"},
        {R"("spring")", "trajectory: expected"},
    }));
    const Result<Character> character = load_with(text);
    CHECK(contains(refusal(character), fault));
    CHECK(character.errors().size() == 1);
}

}  // namespace lope::test
