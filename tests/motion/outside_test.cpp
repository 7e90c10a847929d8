// What reaches a graph from outside it, and what it tells: overrides, the host, and the trace.
#include <lope/motion/builder.hpp>
#include <lope/motion/conditions/host.hpp>

#include "motion/runner.hpp"

namespace lope::test {
namespace {

/// Shows its settings in the controller's input.
struct Gauge {
    static constexpr std::string_view type_name = "gauge";
    static constexpr std::string_view help = "Wishes its speed along +X";

    Number speed;
    Number turn_speed;
    ParameterName shut;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Gauge, speed, .unit = "m/s", .min = 0, .max = 20),
                                         LOPE_FIELD(Gauge, turn_speed, .unit = "rad/s", .min = 0),
                                         LOPE_FIELD(Gauge, shut)};
        static constexpr auto table = make_table<Gauge>(list);
        return table;
    }

    bool can_enter(const MotionTick& tick) const { return !get_bool(tick.parameter_state(), shut.handle); }
    std::string explain(const MotionTick& /*tick*/) const { return shut.name + " shuts it"; }
    void steer(MotionTick& tick) const {
        tick.input().velocity.x() = tick.value(speed);
        tick.input().turn_speed = tick.value(turn_speed);
    }
};

struct BadlyNamed {
    static constexpr std::string_view type_name = "badly_named";
    static constexpr std::string_view help = "Has a setting that a state's own key would hide";

    float connections = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(BadlyNamed, connections)};
        static constexpr auto table = make_table<BadlyNamed>(list);
        return table;
    }
};

Registry with_gauge() {
    Registry registry = motion_library();
    must(registry.add(motion_state_type<Gauge>));
    return registry;
}

Result<MotionGraph> paced(const std::string& more) {
    return parse_graph(R"({"motion_data": {"pace": 4, "turn_degrees": 90}, "default": "A",
        "states": {"A": {"type": "gauge", "speed": "pace", "turn_speed_degrees": "turn_degrees"}}, )" +
                           more + "}",
                       "", with_gauge());
}

constexpr const char* pace_sets = R"("override_capacity": 3, "overrides": {
    "wounded": {"multiply": {"pace": 0.5, "turn_degrees": 2}}, "potion": {"add": {"pace": 3}},
    "stuck": {"set": {"pace": 1}}, "cursed": {"add": {"pace": -100}}, "wild": {"multiply": {"pace": 3e38}}})";

struct Health final : MotionHost {
    float health = 100;

    std::optional<float> ask(Key name, CharacterId /*character*/, Tick /*tick*/) const override {
        return name == Key("health") ? std::optional(health) : std::nullopt;
    }
};

struct Lines final : Trace {
    std::string text;

    void add(const TraceEntry& entry) override { text += to_string(entry) + "\n"; }
};

/// The trace of the next tick, which must change nothing.
std::string traced_tick(Runner& runner) {
    const StateBlock before = runner.state;
    runner.tick();
    const StateBlock plain = std::exchange(runner.state, before);
    Lines lines;
    runner.trace = &lines;
    runner.tick();
    runner.trace = nullptr;
    CHECK(runner.graph.layout().first_difference(plain, runner.state).empty());
    return lines.text;
}

}  // namespace

TEST_CASE("override sets stack in the order they are added, and come off in any order") {
    Runner runner(must(paced(pace_sets)));
    const MotionGraph& graph = runner.graph;
    const auto with = [&](Key set) {
        CHECK(graph.add_override(runner.state, set) == OverrideResult::done);
        return runner.tick().velocity.x();
    };
    const auto without = [&](Key set) {
        CHECK(graph.remove_override(runner.state, set) == OverrideResult::done);
        return runner.tick().velocity.x();
    };
    runner.tick();
    StateBlock untouched = runner.state;
    CHECK(graph.add_override(untouched, "wild") == OverrideResult::done);
    CHECK(graph.remove_override(untouched, "wild") == OverrideResult::done);
    CHECK(graph.layout().hash(untouched) == graph.layout().hash(runner.state));

    CHECK(with("wounded") == 2);
    CHECK(runner.tick().turn_speed == within(pi, 1e-5));
    CHECK(graph.motion_value(runner.state, "turn_degrees").value_or(0) == within(180, 1e-4));
    const StateBlock saved = runner.state;
    CHECK(with("potion") == 5);
    CHECK(with("wounded") == 2.5F);
    CHECK(graph.add_override(runner.state, "stuck") == OverrideResult::full);
    CHECK(graph.add_override(runner.state, "stuk") == OverrideResult::unknown);
    CHECK(without("wounded") == 5);
    CHECK(without("wounded") == 7);
    CHECK(without("wounded") == 7);
    CHECK(with("stuck") == 1);
    runner.state = saved;
    CHECK(runner.tick().velocity.x() == 2);
}

TEST_CASE("overridden data stays within the range of the settings that use it") {
    Runner runner(must(paced(pace_sets)));
    CHECK(runner.graph.add_override(runner.state, "cursed") == OverrideResult::done);
    CHECK(runner.tick().velocity.x() == 0);
    CHECK(runner.graph.remove_override(runner.state, "cursed") == OverrideResult::done);
    for (int i = 0; i < 3; ++i)
        CHECK(runner.graph.add_override(runner.state, "wild") == OverrideResult::done);
    CHECK(runner.tick().velocity.x() == 20);
}

TEST_CASE("a character's override sets join the graph's, and replace their namesakes") {
    Runner runner(must(paced(pace_sets)));
    const std::vector<OverrideSet> sets{{.name = "potion", .add = {{"pace", 1}}},
                                        {.name = "mounted", .multiply = {{"pace", 2}}}};
    runner.data = must(runner.graph.make_data(std::vector<MotionValue>{{"pace", 8}}, sets));
    for (const Key set : {"potion", "mounted", "wounded"})
        CHECK(runner.graph.add_override(runner.state, set, runner.data) == OverrideResult::done);
    CHECK(runner.tick().velocity.x() == 9);
}

TEST_CASE("bad override sets are refused by path") {
    CHECK(refusal(paced(R"("override_capacity": 256,
        "overrides": {"a": {"set": {"pace": 21}, "add": {"pase": 1}, "multipy": {}}})")) ==
          R"(overrides.a.multipy: unknown key "multipy"; did you mean "multiply"?
override_capacity: expected a whole number from 0 to 255, found 256
overrides.a.set.pace: 21 is above the most, 20, for states.A.speed
overrides.a.add.pase: unknown motion data "pase"; did you mean "pace"?)");
}

TEST_CASE("a speed that the controller would refuse does not load, whatever its table allows") {
    MotionGraphBuilder builder;
    builder.data("spin_degrees", 1e9F);
    builder.state("A", Gauge{.turn_speed = 2e6F}).to("B");
    builder.state("B", Gauge{.turn_speed = "spin_degrees"});
    const std::string faults = refusal(builder.build(with_gauge()));
    CHECK(contains(faults, "states.A.turn_speed_degrees: 1.14592e+08 is above the most"));
    CHECK(contains(faults, "motion_data.spin_degrees: 1e+09 is above the most"));
}

TEST_CASE("names that would be taken for something else are refused") {
    Registry registry;
    CHECK(contains(refusal(registry.add(motion_state_type<BadlyNamed>)),
                   R"(has a setting named "connections")"));
    must(registry.add(motion_behaviour_type<BadlyNamed>));
    CHECK(refusal(paced(R"("parameters": {"lope.land": "event", "land": "event"})")) ==
          R"(parameters.lope.land: starts with "lope.", which is kept for Lope's own events)");
    CHECK(events::land != Key("land"));
}

TEST_CASE("the host answers a named question, and one that it does not know is reported") {
    MotionGraphBuilder builder;
    builder.state("Well", Gauge{}).to("Limp").when(HostCondition{"health", Compare::less, 20.0F});
    builder.state("Limp", Gauge{}).to("Well").when(HostCondition{"helth", Compare::equal, 0.0F});
    Runner runner(must(builder.build(with_gauge())));
    runner.tick();
    CHECK(runner.unanswered == std::string("health"));

    Health host;
    runner.host = &host;
    CHECK(traced_tick(runner) == "Well -> Limp: health 100.0 is not < 20.0\n");
    CHECK(runner.unanswered == nullptr);
    host.health = 19;
    CHECK(traced_tick(runner) == "Well -> Limp: taken\nLimp -> Well: the host does not know \"helth\"\n");
    CHECK(runner.current() == "Limp");
    CHECK(runner.unanswered == std::string("helth"));
}

TEST_CASE("a trace gives every connection and entry that was tested, and why it was not taken") {
    Runner runner(must(parse_graph(R"({
        "parameters": {"speed": {"type": "float", "initial": 3.1}, "a": "switch", "b": "switch", "go": "trigger",
                       "shut": {"type": "switch", "initial": true}},
        "connections": [{"to": "Air", "all": ["go"]}],
        "default": "Grounded", "states": {
            "Grounded": {"default": "Move", "connections": [{"to": "Air", "muted": true}], "states": {
                "Move": {"type": "gauge", "connections": [
                    {"to": "Slide", "all": ["shut", {"parameter": "speed", "is": ">", "value": 4}]},
                    {"to": "Slide", "any": ["a", {"all": ["shut", "b"]}]},
                    {"to": "Slide"}, {"to": "Vault"}]},
                "Slide": {"type": "gauge", "shut": "shut"}}},
            "Vault": {"default": "Up", "states": {"Up": {"type": "gauge", "shut": "shut"}}},
            "Air": {"default": "Fall", "entries": [{"to": "Jump", "muted": true}, {"to": "Jump", "all": ["a"]}],
                    "states": {"Jump": {"type": "gauge"}, "Fall": {"type": "gauge"}}}}})",
                                   "", with_gauge())));
    CHECK(traced_tick(runner) == R"((default) -> Grounded: taken
Grounded/(default) -> Move: taken
(any state) -> Air: go is not set
Grounded -> Air: muted
Grounded/Move -> Slide: speed 3.1 is not > 4.0
Grounded/Move -> Slide: none holds (a is off; b is off)
Grounded/Move -> Slide: Grounded/Slide refuses entry: shut shuts it
Grounded/Move -> Vault: nothing in Vault can be entered
Vault/(default) -> Up: Vault/Up refuses entry: shut shuts it
)");
    const std::size_t before = allocation_count();
    runner.tick();
    CHECK(allocation_count() == before);
    runner.set("go");
    CHECK(traced_tick(runner) == R"((any state) -> Air: taken
Air/(entry) -> Jump: muted
Air/(entry) -> Jump: a is off
Air/(default) -> Fall: taken
(any state) -> Air: Air is already active
)");
}

TEST_CASE("a trace names a cycle") {
    MotionGraphBuilder builder;
    builder.parameter("on", ParameterType::toggle);
    builder.state("A", Gauge{}).to("B").when("on");
    builder.state("B", Gauge{}).to("A").when("on");
    Runner runner(must(builder.build(with_gauge())));
    runner.tick();
    runner.set("on");
    CHECK(traced_tick(runner) ==
          "A -> B: taken\nB -> A: taken\nA -> B: it would go round in a circle: A -> B -> A\n");
}

TEST_CASE("a builder adds to a graph that is already made, and its handles outlast what is added") {
    MotionGraphBuilder builder(must(paced(pace_sets)).description());
    builder.parameter("n", ParameterType::integer, 2);
    auto link = must(builder.find("A")).to("Deep");
    auto deep = builder.sub_graph("Deep");
    for (const char* name : {"One", "Two", "Three"}) deep.state(name, Gauge{});
    deep.entry("Three").muted();
    deep.entry("Two").when("n", Compare::equal, 2);
    link.when("n", Compare::greater, 1);
    Runner runner(must(builder.build(with_gauge())));
    runner.tick();
    CHECK(runner.current() == "Deep/Two");
    CHECK(refusal(builder.find("Deep/Thre")) == R"(Deep/Thre: unknown state "Thre"; did you mean "Three"?)");
}

}  // namespace lope::test
