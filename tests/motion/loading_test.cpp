#include <lope/motion/states/air.hpp>
#include <lope/motion/states/move.hpp>

#include "motion/runner.hpp"

namespace lope::test {
namespace {

/// A game's own state, with its own memory.
struct Rocket {
    static constexpr std::string_view type_name = "rocket";
    static constexpr std::string_view help = "Climbs until the tank is empty";

    struct Memory {
        float burnt = 0;

        static const FieldTable& fields() {
            static constexpr Field list[] = {LOPE_FIELD(Memory, burnt, .unit = "s")};
            static constexpr auto table = make_table<Memory>(list);
            return table;
        }
    };

    Number tank = 1.0F;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Rocket, tank, .unit = "s", .min = 0)};
        static constexpr auto table = make_table<Rocket>(list);
        return table;
    }

    bool can_enter(const MotionTick& tick, const Memory& memory) const {
        return memory.burnt < tick.value(tank);
    }

    void update(MotionTick& tick, Memory& memory) const {
        tick.input().fly = true;
        memory.burnt += tick.dt();
        if (memory.burnt < tick.value(tank)) return;
        tick.complete();
        tick.raise({"tank_empty"});
    }
};

template <Fits Place>
struct Picky {
    static constexpr std::string_view type_name = Place == Fits::states ? "on_state" : "on_sub_graph";
    static constexpr std::string_view help = "Fits one kind of node";
    static constexpr Fits fits = Place;

    static const FieldTable& fields() {
        static constexpr auto table = make_table<Picky>();
        return table;
    }
};

Result<MotionGraph> parse_with_own_types(std::string_view text) {
    Registry registry = motion_library();
    must(registry.add(motion_state_type<Rocket>));
    must(registry.add(motion_behaviour_type<Picky<Fits::states>>));
    must(registry.add(motion_behaviour_type<Picky<Fits::sub_graphs>>));
    return parse_graph(text, "", registry);
}

std::string faults_of(std::string_view text) {
    return refusal(parse_with_own_types(text));
}

/// The faults of a graph whose one state is this.
std::string state_faults(const std::string& state) {
    return faults_of(R"({"parameters": {"speed": "float"}, "default": "A", "states": {"A": )" + state + "}}");
}

std::string connection_faults(const std::string& connection) {
    return state_faults(R"({"type": "move", "connections": [)" + connection + "]}");
}

}  // namespace

TEST_CASE("every type of the library is registered, with sound tables") {
    CHECK(motion_library().types().size() == 56);
    const MotionGraph graph = must(load_graph(source_path("examples/assets/basic.graph.json")));
    for (const auto& section : graph.layout().sections()) CHECK(check_table(*section.table).empty());
}

TEST_CASE("a game's own state gets JSON, motion data, validation and rollback") {
    Runner runner(must(parse_with_own_types(R"({
        "motion_data": {"fuel": 1}, "default": "Walk", "states": {
            "Walk": {"type": "move", "connections": [{"to": "Fly"}]},
            "Fly": {"type": "rocket", "tank": "fuel",
                    "connections": [{"to": "Walk", "all": [{"type": "completed"}]}]}}})")));
    runner.dt = 0.125F;
    runner.data = must(runner.graph.make_data(std::vector<MotionValue>{{"fuel", 0.5F}}));
    runner.tick();
    const StateBlock saved = runner.state;
    for (int replay = 0; replay < 2; ++replay) {
        runner.state = saved;
        for (int i = 0; i < 3; ++i) CHECK(runner.tick().fly);
        REQUIRE(runner.events.events().size() == 1);
        CHECK(runner.events.events()[0].type == Key("tank_empty"));
        CHECK_FALSE(runner.tick().fly);
    }
    StateBlock other = saved;
    state_at<float>(State(other), runner.graph.layout().sections().back().offset) += 1;
    CHECK(runner.graph.layout().first_difference(saved, other) == "states.Fly.burnt");
    CHECK(state_faults(R"({"type": "rocket", "tank": -1})") == "states.A.tank: -1 is below the least, 0");
}

TEST_CASE("loading lists every fault once, by its path") {
    CHECK(faults_of(R"({
        "parameters": {"jump": "trigger", "speed": "float", "count": {"type": "int", "initial": 0.5}},
        "buttons": {"jmup": 0, "speed": 1, "jump": 16},
        "motion_data": {"walk_speed": -1},
        "default": "Grounded",
        "states": {
            "Grounded": {"states": {
                "Move": {"type": "move", "sped": 1, "speed": "walk_sped", "run_speed": "walk_speed",
                         "connections": [{"to": "Fal", "any": ["jump", {"all": [{"parameter": "sped"}]}]}]}}},
            "Fall": {"type": "fal", "anything": 1},
            "Jump": {"type": "jump", "height": "high", "air": {"turn_speed_degrees": -90}}}})") ==
          R"(states.Grounded.states.Move.sped: unknown key "sped"; did you mean "speed"?
buttons.jump: expected a whole number from 0 to 15, found 16
states.Grounded.default: is missing
states.Jump.air.turn_speed_degrees: -90 is below the least, 0
parameters.count: its initial value is not a 32-bit whole number
buttons.jmup: unknown parameter "jmup"; did you mean "jump"?
buttons.speed: a button drives only a switch or a trigger
states.Grounded.states.Move.speed: unknown motion data "walk_sped"; did you mean "walk_speed"?
states.Grounded.states.Move.connections[0].to: unknown state "Fal"; did you mean "Fall"?
states.Grounded.states.Move.connections[0].any[1].all[0].parameter: unknown parameter "sped"; did you mean "speed"?
states.Fall.type: unknown state "fal"; did you mean "fall"?
states.Jump.height: unknown motion data "high"
motion_data.walk_speed: -1 is below the least, 0, for states.Grounded.states.Move.run_speed)");
}

TEST_CASE("a value of the wrong shape is one fault") {
    CHECK(faults_of("[]") == "top level: expected an object, found array");
    CHECK(faults_of("{}") == "default: is missing\nstates: is missing");
    CHECK(faults_of(R"({"version": 2, "nodes": []})") ==
          "version: 2 is newer than this Lope reads, which is 1");
    CHECK(state_faults("7") == "states.A: expected an object, found number");
    CHECK(state_faults(R"({"tpye": "move"})") ==
          R"(states.A.tpye: unknown key "tpye"; did you mean "type"?)");
    CHECK(state_faults(R"({"default": "B", "states": {}})") == "states.A.states: is empty");
    CHECK(state_faults(R"({"type": "move", "default": "B"})") ==
          R"(states.A.default: unknown key "default")");
    CHECK(connection_faults(R"({"too": "A"})") ==
          R"(states.A.connections[0].too: unknown key "too"; did you mean "to"?)");
    CHECK(connection_faults(R"({"to": "A", "any": []})") ==
          "states.A.connections[0].any: is empty, so it could never hold");
    CHECK(connection_faults(R"({"to": "A", "all": [{"all": []}]})") ==
          "states.A.connections[0].all[0].all: is empty");
    CHECK(connection_faults(R"({"to": "A", "all": [{}]})") ==
          "states.A.connections[0].all[0].parameter: is missing");
    CHECK(connection_faults(R"({"to": "A", "all": [{"tpye": "grounded"}]})") ==
          R"(states.A.connections[0].all[0].tpye: unknown key "tpye"; did you mean "type"?)");
    CHECK(contains(refusal(load_graph("absent.json")), "absent.json: "));
}

TEST_CASE("a misspelt type of parameter is one fault, however often the parameter is used") {
    const std::string declaration = GENERATE(R"("triger")", R"({"type": "triger"})");
    const std::string faults = faults_of(R"({"parameters": {"jump": )" + declaration + R"(},
        "buttons": {"jump": 0}, "behaviours": [{"type": "block", "parameter": "jump"}],
        "default": "A", "states": {"A": {"type": "move", "run": "jump"}}})");
    CHECK(faults.starts_with("parameters.jump"));
    CHECK_FALSE(contains(faults, "\n"));
}

TEST_CASE("settings that fit their table but not their type are refused") {
    CHECK(state_faults(R"({"type": "move", "run": "speed"})") ==
          R"(states.A.run: expected a parameter of type switch, but "speed" is of type float)");
    CHECK(contains(state_faults(R"({"type": "jump", "air": {"face": "direction"}})"), "states.A.air.face: "));
}

TEST_CASE("a destination in another sub-graph is suggested with its path") {
    CHECK(faults_of(R"({"default": "A", "states": {
        "A": {"type": "move", "connections": [{"to": "Jump"}]},
        "Airborne": {"default": "Jump", "states": {"Jump": {"type": "jump"}}}}})") ==
          R"(states.A.connections[0].to: unknown state "Jump"; did you mean "Airborne/Jump"?)");
}

TEST_CASE("a behaviour goes only where it fits") {
    CHECK(faults_of(
              R"({"behaviours": [{"type": "on_state"}, {"type": "on_sub_graph"}], "default": "A", "states": {
        "A": {"type": "move", "behaviours": [{"type": "on_state"}, {"type": "on_sub_graph"}]}}})") ==
          "behaviours[0]: \"on_state\" fits only states\n"
          "states.A.behaviours[1]: \"on_sub_graph\" fits only sub-graphs");
}

TEST_CASE("states that nothing leads to are warnings") {
    const Result<MotionGraph> graph = parse_with_own_types(R"({"default": "A", "states": {
        "A": {"type": "move", "connections": [{"to": "B", "muted": true}, {"to": "C/Y"}]},
        "B": {"default": "X", "states": {"X": {"type": "move"}}},
        "C": {"default": "X", "states": {"X": {"type": "move"}, "Y": {"type": "move"}}}}})");
    REQUIRE(graph);
    CHECK(to_string(graph.warnings()) ==
          "states.B: nothing leads to it\nstates.C.states.X: nothing leads to it");
    CHECK(load_graph(source_path("examples/assets/basic.graph.json")).warnings().empty());
}

TEST_CASE("characters share a graph and differ in their motion data") {
    const MotionGraph graph = must(parse_with_own_types(R"({
        "motion_data": {"pace": 2, "turn_degrees": 90}, "default": "A",
        "states": {"A": {"type": "move", "speed": "pace", "turn_speed_degrees": "turn_degrees"}}})"));
    Runner plain(graph);
    Runner quick(graph);
    quick.data = must(graph.make_data(std::vector<MotionValue>{{"pace", 5}}));
    const Command forward{.move = {0, Command::full_stick}};
    CHECK(distance(plain.tick(forward).velocity, {0, 0, 2}) < 1e-6F);
    CHECK(distance(quick.tick(forward).velocity, {0, 0, 5}) < 1e-6F);
    CHECK(quick.tick().turn_speed == within(pi / 2, 1e-6));

    CHECK(refusal(
              graph.make_data(std::vector<MotionValue>{{"pase", 1}, {"turn_degrees", -45}, {"pace", NAN}})) ==
          "motion_data.pase: unknown motion data \"pase\"; did you mean \"pace\"?\n"
          "motion_data.turn_degrees: -45 is below the least, 0, for states.A.turn_speed_degrees\n"
          "motion_data.pace: is not a finite number");
    CHECK(contains(faults_of(R"({"motion_data": {"turn": 90}, "default": "A",
                                 "states": {"A": {"type": "move", "turn_speed_degrees": "turn"}}})"),
                   "only angles, have names that end in \"_degrees\""));
}

TEST_CASE("a description in C++ is held to the same rules, and to the limits") {
    MotionGraphDescription description;
    description.root.default_state = "A";
    description.root.states = {
        {"A", MoveState{.speed = -1.0F}}, {"A", MoveState{}}, {"B/C", MoveState{}}, {"D", FallState{}}};
    description.root.states[3].state.type = "move";
    CHECK(refusal(MotionGraph::create(description)) ==
          "states.A: is declared twice\n"
          "states.B/C: a name cannot be empty, or hold a \"/\"\n"
          "states.A.speed: -1 is below the least, 0\n"
          "states.D.type: the settings are not those of \"move\"");

    description.root.states = {{"A", MoveState{}}};
    SECTION("depth") {
        for (int i = 0; i < 16; ++i) description.root = {.default_state = "A", .states = {description.root}};
        for (MotionNode* node = &description.root; !node->states.empty(); node = node->states.data())
            node->name = "A";
        CHECK(contains(refusal(MotionGraph::create(description)), "at most 16 deep"));
    }
    SECTION("connections") {
        description.root.connections.resize(2049, {"A"});
        CHECK(contains(refusal(MotionGraph::create(description)), "over 2048 connections"));
    }
}

}  // namespace lope::test
