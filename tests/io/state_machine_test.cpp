#include <lope/animation/source.hpp>
#include <lope/io/animation.hpp>

#include "io/json.hpp"
#include "support/test.hpp"

namespace lope::test {
namespace {

struct Sway {
    static constexpr std::string_view type_name = "sway";
    static constexpr std::string_view help = "Rocks";
    float frequency = 1;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Sway, frequency, .min = 0)};
        static constexpr auto table = make_table<Sway>(list);
        return table;
    }

    static SourceResult create(const Model& /*model*/) { return Error{"", "", "is only for reading"}; }
};

Registry with_sway() {
    Registry registry;
    must(registry.add(motion_source_type<Sway>));
    return registry;
}

Model keyless_model() {
    Model model{must(Skeleton::create({{"hips"}, {"spine", 0}}))};
    for (const char* name : {"idle", "walk"})
        model.clips.push_back(must(Clip::create_keyless(name, {1, true})));
    return model;
}

/// Every key has a value that is not its default.
constexpr const char* every_animation_key = R"({
    "version": 1,
    "parameters": {"go": "trigger", "pace": {"type": "float", "initial": 2}, "side": "float", "ledge": "transform"},
    "layers": [
        {"name": "legs", "states": {"idle": {}}},
        {
            "name": "arms \"&\" hands",
            "blend": "additive", "weight": 0.5, "weight_parameter": "pace", "weight_half_life": 0.1,
            "root_motion": "use", "fade_capacity": 5, "mask": {"spine": 0.25}, "initial": "none",
            "states": {
                "one": {"clip": "walk", "wrap": "clamp", "rate": -2, "rate_parameter": "pace", "match_speed": true,
                        "min_rate": -3, "max_rate": 4, "reference": "idle",
                        "warps": [{"target": "ledge", "from": 0.1, "to": 0.7, "horizontal": false, "yaw": false},
                                  {"target": "ledge", "event": "up", "vertical": false}]},
                "mix": {"blend": {"x": "pace", "y": "side", "half_life": 0.3, "sync": "markers", "points": [
                    {"clip": "idle", "in_step": false}, {"clip": "walk", "x": 1.5, "y": -1, "rate": 2}]}},
                "own": {"source": {"type": "sway", "frequency": 3}},
                "none": {"empty": true}
            },
            "transitions": [
                {"from": "*", "to": "mix", "duration": 4, "offset": 0.1, "easing": "ease_out", "sync": "phase",
                 "interruption": "source", "inertial": true, "mute_source": true, "exit_time": 0.5, "to_self": true,
                 "when": ["go", {"parameter": "pace", "is": ">", "value": 1}, {"parameter": "pace", "is": "<", "other": "side"}]},
                {"from": "mix", "to": "one", "exit_time": 0},
                {"from": "one", "to": "own"}
            ]
        }
    ]
})";

std::string without_spaces(std::string text) {
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    return text;
}

}  // namespace

TEST_CASE("An animation file sets every field, and saving gives the same file back") {
    const TempFolder folder;
    const Registry registry = with_sway();
    const StateMachineDescription machine =
        must(load_state_machine_description(folder.write("a.json", every_animation_key), registry));
    REQUIRE(machine.layers.size() == 2);
    const AnimationLayer& arms = machine.layers[1];
    CHECK((arms.settings.blend == LayerBlend::additive && arms.mask[0].weight == 0.25F &&
           arms.initial == "none"));
    CHECK((arms.states[0].playback.rate == -2 && arms.states[0].warps[1].event == "up"));
    CHECK((arms.states[1].blend->points[1].y == -1 && arms.states[3].empty));
    CHECK(static_cast<const Sway*>(arms.states[2].source.settings.data())->frequency == 3);
    CHECK((arms.transitions[0].fade.interruption == Interruption::source && arms.transitions[0].to_self));
    CHECK((arms.transitions[1].exit_time == 0.0F && !arms.transitions[2].exit_time));

    must(save_state_machine(folder.path() / "b.json", machine, registry));
    const StateMachineDescription saved =
        must(load_state_machine_description(folder.path() / "b.json", registry));
    CHECK(without_spaces(to_json(saved)) == without_spaces(every_animation_key));
    CHECK(contains(refusal(save_state_machine(folder.path() / "c.json", machine)), "unknown source"));
    CHECK_FALSE(std::filesystem::exists(folder.path() / "c.json"));
}

TEST_CASE("A machine of one base layer is saved in the short form") {
    const char* text = R"({"version":1,"states":{"idle":{}}})";
    CHECK(without_spaces(to_json(must(parse_state_machine(text, "a", keyless_model())).description())) ==
          text);
}

TEST_CASE("A saved machine names the state that it starts in, since tools sort keys") {
    StateMachineDescription machine;
    machine.layer().states = {{"walk"}, {"idle"}};
    CHECK(without_spaces(to_json(machine)) ==
          R"({"version":1,"initial":"walk","states":{"walk":{},"idle":{}}})");
}

TEST_CASE("A drawing of a machine has its layers, states and conditions, with names escaped") {
    const TempFolder folder;
    const std::string dot = to_graphviz(
        must(load_state_machine_description(folder.write("a.json", every_animation_key), with_sway())));
    for (const char* part :
         {"subgraph cluster1", R"(arms \"&amp;\" hands)", "start1 -> n1_3", "[2 clips by pace, side]",
          R"(any1 -> n1_1 [label="1. go\nand pace > 1\nand pace < side\nand after 0.5\nduration 4)",
          R"(n1_0 -> n1_2 [label="1. at once"])"}) {
        CHECK(contains(dot, part));
    }
}

TEST_CASE("The animation schema is JSON, and lists the registry's sources") {
    const std::string text = state_machine_schema(with_sway());
    const JsonFile schema = must(JsonFile::parse(text, "schema"));
    const JsonNode state = schema.root()["definitions"]["state"]["properties"];
    CHECK(state["source"]["anyOf"].items().at(0)["properties"]["frequency"].exists());
    CHECK(state["blend"]["properties"]["points"]["items"]["properties"]["in_step"].exists());
}

TEST_CASE("A faulty animation file gives one line with the file, the place and the cause") {
    const auto [text, message] = GENERATE(table<const char*, const char*>({
        {"[]", "top level: expected an object, found array"},
        {"{}", "states: is missing"},
        {R"({"version": 2, "states": {"idle": {}}, "new": 1})", "version: 2 is newer"},
        {R"({"layers": []})", "layers: a machine has 1 to 32, not 0"},
        {R"({"layers": {"a": {"states": {"idle": {}}}}})", "layers: expected an array, found object"},
        {R"({"layers": [{"name": "a", "states": {"idle": {}}}], "initial": "idle"})", "initial: unknown key"},
        {R"({"layers": [{"name": "base", "states": {"x": {}}}]})", "layers[0].states.x.clip: unknown clip"},
        {R"({"layers": [{"states": {"idle": {}}}]})", "layers[0].name: is missing"},
        {R"({"layers": [{"name": "a", "states": {"idle": {}}}, {"name": "a", "states": {"idle": {}}}]})",
         R"(layers[1].name: "a" is declared twice)"},
        {R"({"states": {"walk": {}, "idle": {}}})", "initial: is missing"},
        {R"({"states": {"walk": {}, "idle": {}}, "initial": ""})", "initial: is empty"},
        {R"({"states": {"wlak": {}}})", R"(states.wlak.clip: unknown clip "wlak"; did you mean "walk"?)"},
        {R"({"states": {"x": {"emtpy": true}}})",
         R"(states.x.emtpy: unknown key "emtpy"; did you mean "empty"?)"},
        {R"({"states": {"idle": {"rate": -2000}}})", "states.idle.rate: "},
        {R"({"states": {"idle": {}}, "mask": {}})", "mask: is empty"},
        {R"({"states": {"idle": {}}, "mask": {"spin": 1}})", "mask.spin: unknown joint"},
        {R"({"states": {"x": {"source": {"type": "swya", "k": 1}}}})",
         "states.x.source.type: unknown source"},
        {R"({"parameters": {"s": "float"}, "states": {"x": {"blend": {"x": "s"}}}})",
         "states.x.blend.points: is missing"},
        {R"({"states": {"idle": {}}, "transitions": [{"from": "idle"}]})", "transitions[0].to: is missing"},
        {R"({"states": {"idle": {}}, "transitions": [{"from": "idle", "to": "idle", "wen": []}]})",
         "transitions[0].wen: unknown key"},
        {R"({"states": {"idle": {}}, "transitions": [{"from": "*", "to": "idle", "when": ["x"]}]})",
         "transitions[0].when[0].parameter: unknown parameter"},
    }));
    const Result<StateMachine> machine = parse_state_machine(text, "a.json", keyless_model(), with_sway());
    CHECK(contains(refusal(machine), std::string("a.json: ") + message));
    CHECK(machine.errors().size() == 1);
}

TEST_CASE(
    "With no model, faults of reading and of meaning are listed together, and clips are not looked for") {
    const TempFolder folder;
    const auto load = [&](const char* text) {
        return load_state_machine_description(folder.write("a.json", text));
    };
    const Result<StateMachineDescription> faulty = load(
        R"({"states": {"swim": {"wrap": "lop"}}, "transitions": [{"from": "swim", "to": "swum", "exit_time": 2}]})");
    CHECK(faulty.errors().size() == 3);
    CHECK(contains(refusal(faulty), "transitions[0].to: unknown state \"swum\"; did you mean \"swim\"?"));
    CHECK(contains(to_string(load(R"({"initial": "swim", "states": {"swim": {}, "dive": {}}})").warnings()),
                   "a.json: states.dive: is unreachable"));
}

}  // namespace lope::test
