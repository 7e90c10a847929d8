#include <lope/io/check.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/scenario.hpp>
#include <lope/motion/builder.hpp>
#include <lope/motion/types.hpp>

#include "core/field_values.hpp"
#include "io/file.hpp"
#include "io/json.hpp"
#include "io/json_writer.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace lope::test {
namespace {

/// A game's own type, with a setting of each kind.
struct Everything {
    static constexpr std::string_view type_name = "everything";
    static constexpr std::string_view help = "Has a setting of each kind";

    Transform place{{1, 2, 3}};
    std::string text = "usual";
    Number speed = 2.0F;
    Number spin = 1.0F;
    ParameterName flag;
    Vector2f tilt = Vector2f::Zero();
    Key key;
    std::array<std::int16_t, 2> pair{5, 6};
    Compare is = Compare::less;
    bool on = true;

    static const FieldTable& fields() {
        using S = Everything;
        static constexpr Field list[] = {
            LOPE_FIELD(S, place),
            LOPE_FIELD(S, text),
            LOPE_FIELD(S, speed, .unit = "m/s", .min = 0, .max = 9, .help = "How fast"),
            LOPE_FIELD(S, spin, .unit = "rad/s", .max = pi),
            LOPE_FIELD(S, flag),
            LOPE_FIELD(S, tilt, .unit = "rad"),
            LOPE_FIELD(S, key),
            LOPE_FIELD(S, pair),
            LOPE_FIELD(S, is, .choices = compare_names),
            LOPE_FIELD(S, on),
        };
        static constexpr auto table = make_table<S>(list);
        return table;
    }
};

Registry with_everything() {
    Registry registry = motion_library();
    must(registry.add(motion_state_type<Everything>));
    return registry;
}

// All that a graph holds as text, by a way that shares nothing with the writer.

void dump(std::string& out, const FieldTable& table, const void* object) {
    for_each_value(table, object, "", [&](const Field& field, const void* value, const std::string& place) {
        out += " " + place + "=";
        if (field.type == FieldType::text) {
            out += *static_cast<const std::string*>(value);
        } else if (field.type == FieldType::parameter) {
            out += static_cast<const ParameterName*>(value)->name;
        } else if (field.type == FieldType::number) {
            const auto& number = *static_cast<const Number*>(value);
            out += fmt::format("{:a}/{}", number.value, number.data);
        } else {
            for (const unsigned char byte : std::span(static_cast<const unsigned char*>(value), field.size))
                out += fmt::format("{:02x}", byte);
        }
    });
}

void dump(std::string& out, const TypedSettings& part) {
    out += " <" + part.type;
    if (part.settings.table()) dump(out, *part.settings.table(), part.settings.data());
}

template <typename Group>
void dump_group(std::string& out, const Group& group) {
    for (const auto* list : {&group.all, &group.any}) {
        out += "(";
        for (const MotionCondition& condition : *list) {
            dump(out, condition.test);
            dump_group(out, condition);
        }
        out += ")";
    }
}

void dump(std::string& out, const MotionNode& node) {
    out += fmt::format("\n[{} {}", node.name, node.default_state);
    dump(out, node.state);
    for (const TypedSettings& behaviour : node.behaviours) dump(out, behaviour);
    for (const auto* list : {&node.connections, &node.entries}) {
        out += "|";
        for (const MotionConnection& connection : *list) {
            out += fmt::format(" to {} {}", connection.to, connection.muted);
            dump_group(out, connection);
        }
    }
    for (const MotionNode& child : node.states) dump(out, child);
    out += "]";
}

std::string meaning_of(const MotionGraph& graph) {
    const MotionGraphDescription& all = graph.description();
    std::string out = std::to_string(all.override_capacity);
    const auto values = [&](const std::vector<MotionValue>& list) {
        out += "|";
        for (const auto& [name, value] : list) out += fmt::format(" {}={:a}", name, value);
    };
    for (const ParameterDeclaration& each : all.parameters) {
        out += fmt::format("\n{} {} {:a} {:a}", each.name, static_cast<int>(each.type), each.initial,
                           each.lifetime);
        dump(out, transform_fields(), &each.initial_transform);
    }
    for (const auto& [name, button] : all.buttons) out += fmt::format(" {}={}", name, button);
    values(all.motion_data);
    for (const OverrideSet& set : all.overrides) {
        out += set.name;
        for (const auto* list : {&set.set, &set.multiply, &set.add}) values(*list);
    }
    dump(out, all.root);
    return out;
}

constexpr const char* awkward_graph = R"({
    "$schema": "graph.schema.json",
    "parameters": {"t": {"type": "trigger", "lifetime": 0.12}, "u": {"type": "trigger", "lifetime": "until_consumed"},
        "s": {"type": "switch", "initial": true}, "n": {"type": "int", "initial": -2147483648}, "e": "event",
        "f": {"type": "float", "initial": 0.1}, "v": {"type": "vector", "initial": [1, -0.0, 1e-20]},
        "p": {"type": "transform", "initial": {"rotation": [0.1, 0.2, 0.3, 0.93]}}},
    "buttons": {"t": 15}, "motion_data": {"2": 3, "spin_degrees": 33.3}, "override_capacity": 0,
    "overrides": {"none": {}, "all": {"set": {"2": 1}, "multiply": {"2": 0.3}, "add": {"spin_degrees": -7}}},
    "connections": [{"to": "In/Deep", "muted": true}],
    "default": "Say \"hi\" \\ & é\n", "states": {
        "Say \"hi\" \\ & é\n": {"type": "everything", "place": {"position": [0, 0, 0]}, "text": "", "speed": "2",
            "spin_degrees": 180, "flag": "s", "tilt_degrees": [0.1, -359.99], "key": "stone", "pair": [-7], "is": ">=",
            "on": false, "connections": [{"to": "In", "all": ["t", {"parameter": "f", "is": "<", "other": "n"}],
                "any": [{"type": "completed", "is": false}, {"all": ["u"], "any": ["s", {"parameter": "n", "is": "=="}]}]}]},
        "In": {"default": "Deep", "behaviours": [{"type": "root_motion", "fade_in": "2"}],
            "entries": [{"to": "Deep", "all": [{"type": "host", "name": "health", "is": "<", "value": 20}]}],
            "states": {"Deep": {"type": "everything", "spin_degrees": "spin_degrees"}}}}})";

constexpr const char* scripted_graph = R"({
    "parameters": {"go": "switch", "hop": "trigger", "count": "int"}, "buttons": {"go": 2, "hop": 3},
    "motion_data": {"pace": 2}, "overrides": {"slow": {"multiply": {"pace": 0.5}}}, "default": "Still", "states": {
        "Still": {"type": "move", "speed": 0, "connections": [{"to": "Walk", "all": ["go"]}]},
        "Walk": {"type": "move", "speed": "pace", "connections": [
            {"to": "Hurt", "all": [{"type": "host", "name": "health", "is": "<", "value": 20}]}]},
        "Hurt": {"type": "move", "speed": 0, "connections": [
            {"to": "Done", "all": ["hop", {"parameter": "count", "is": "==", "value": 3}]}]},
        "Done": {"type": "move", "speed": 0}}})";

Result<Scenario> scripted(std::string_view actor) {
    const TempFolder folder;
    folder.write("hero.graph.json", scripted_graph);
    folder.write("hero.json",
                 R"({"graph": "hero.graph.json", "motion_data": {"pace": 4}, "controller": {"height": 1.5},
                                  "overrides": {"fast": {"add": {"pace": 2}}}})");
    return load_scenario(folder.write(
        "play.json", fmt::format(R"({{"duration": 9, "characters": [{{{}}}], {}}})", actor,
                                 R"("world": [{"box": [90, 2, 90], "position": [0, -1, 0], "surface": 7},
                     {"box": [90, 2, 90], "trigger": true, "layers": 4}])")));
}

TEST_CASE("A graph that is saved loads with the same meaning, bit for bit") {
    std::vector graphs{must(parse_graph(awkward_graph, "", with_everything()))};
    for (const auto& file : std::filesystem::directory_iterator(source_path("examples/assets"))) {
        if (file.path().string().ends_with(".graph.json")) graphs.push_back(must(load_graph(file.path())));
    }
    REQUIRE(graphs.size() > 1);
    const TempFolder folder;
    for (const MotionGraph& graph : graphs) {
        must(save_graph(folder.path() / "saved.json", graph));
        const MotionGraph again = must(load_graph(folder.path() / "saved.json", with_everything()));
        CHECK(meaning_of(again) == meaning_of(graph));
        CHECK(to_json(again) == to_json(graph));
    }
    CHECK(contains(to_json(graphs[0]), R"("tilt_degrees": [0.1, -359.99])"));
    CHECK(contains(to_json(graphs[0]), R"("Deep": {"type": "everything", "spin_degrees": "spin_degrees"})"));
}

TEST_CASE("Any degrees that were read are written so as to give the same radians") {
    int faults = 0;
    for (int i = -3000; i <= 3000; ++i) {
        const float radians = static_cast<float>(i * 0.123457) * degree;
        if (to_file_degrees(radians) * degree != radians) ++faults;
    }
    CHECK(faults == 0);
}

TEST_CASE("A save that fails leaves what was there, and no draft") {
    const TempFolder folder;
    const std::filesystem::path old = folder.write("old.json", "old");
    MotionGraphBuilder builder;
    builder.state("caf\xE9", Everything{});
    CHECK(contains(refusal(save_graph(old, must(builder.build(with_everything())))),
                   "it would not load again"));
    const MotionGraph sound = must(parse_graph(scripted_graph, ""));
    CHECK(
        contains(refusal(save_graph(folder.path() / "absent/new.json", sound)), "new.json: cannot write: "));
    CHECK(contains(refusal(save_graph(folder.path(), sound)), "is not a file"));
    CHECK(must(read_file(old)) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("A drawing has clusters, conditions, escaped names, and red only for what is muted") {
    const std::string dot = to_graphviz(must(parse_graph(awkward_graph, "", with_everything())));
    CHECK(contains(dot, R"(n1 [label="Say \"hi\" \\ &amp; é\n\n[everything]"];)"));
    CHECK(contains(dot, "subgraph cluster2 {\n  label=\"In\\n+ root_motion\""));
    CHECK(contains(
        dot, R"dot(n1 -> n2 [label="1. t\nand f < n\nand (not completed\nor (u and (s or not n)))"];)dot"));
    CHECK(contains(dot, R"(n2 -> n3 [label="1. host(name health) < 20", style=dashed];)"));
    CHECK(contains(dot, R"(any -> n3 [label="1. ", color=red, fontcolor=red];)"));
    CHECK(dot.find(" color=red") == dot.rfind(" color=red"));
}

TEST_CASE("A schema gives a game's own settings with their units, ranges and defaults") {
    const JsonValue fields = field_schemas(Everything::fields());
    CHECK(fields.members().at(2).second.plain() ==
          R"({"type": ["number", "string"], "minimum": 0, "maximum": 9, "minLength": 1, )"
          R"("description": "How fast (m/s). May name motion data", "default": 2})");
    CHECK(fields.members().at(3).first == "spin_degrees");
    CHECK(contains(fields.members().at(3).second.plain(), R"("maximum": 180,)"));
    const std::string schema = graph_schema(with_everything());
    CHECK(contains(schema, R"({"const": "everything", "description": "Has a setting of each kind"})"));
    must(JsonFile::parse(schema, "graph"));
    must(JsonFile::parse(character_schema(), "character"));
}

TEST_CASE("A scenario plays a whole character's stick, look, buttons, changes and host") {
    ScenarioPlayer player = must(ScenarioPlayer::create(must(scripted(R"(
        "character": "hero.json", "position": [0, 0.01, 0], "face_degrees": 90, "host": {"health": 100}, "script": [
            {"at": 0, "move": [0, 1]}, {"at": 1, "hold": "go"}, {"at": 2, "add_override": ["fast", "slow"]},
            {"at": 3, "look_degrees": [0, 10], "remove_override": "slow"},
            {"at": 4, "host": {"health": 5}, "turn_degrees": [-30, 0]},
            {"at": 5, "tap": 3}, {"at": 6, "set": {"count": 3}, "turn_degrees": [0, 0]},
            {"at": 7, "tap": "hop", "teleport": [5, 0.01, 5]}])"))));
    const auto after = [&](Tick seconds) {
        while (player.last_tick() < 60 * seconds) REQUIRE(player.step().refused == nullptr);
        const Character& hero = *player.character(0);
        return std::string(hero.description().graph.current_state(hero.graph_state(player.state(0))));
    };
    const ControllerState& body = player.body(0);
    CHECK(after(1) == "Still");
    CHECK(body.height == 1.5F);
    CHECK(body.ground.surface == 7);
    CHECK(body.triggers.contains(1));
    CHECK(after(2) == "Walk");
    CHECK(distance(body.velocity, {4, 0, 0}) < 0.01F);
    after(3);
    CHECK(distance(body.velocity, {3, 0, 0}) < 0.01F);
    after(4);
    CHECK(distance(body.velocity, {0, 0, 6}) < 0.01F);
    CHECK(body.look_pitch == within(10 * degree, 1e-4));
    CHECK(after(7) == "Hurt");
    CHECK(body.look_yaw == within(-60 * degree, 2e-4));
    CHECK(after(8) == "Done");
    CHECK(distance(body.position, {5, 0.01F, 5}) < 0.01F);
}

TEST_CASE("A script's names are checked against its character") {
    const std::string faults = refusal(scripted(R"("graph": "hero.graph.json", "position": [0, 0, 0],
        "motion_data": {"pase": 1}, "script": [{"at": 0, "tap": "hopp", "set": {"cuont": 1, "go": true},
        "add_override": "fast", "block": "count", "move": [2, 0], "velocity": [1, 0, 0], "host": {"mana": 1}}])"));
    for (const char* fault :
         {R"(host: needs a value for "health")",
          R"(motion_data.pase: unknown motion data "pase"; did you mean "pace"?)",
          R"(script[0].tap: unknown button "hopp"; did you mean "hop"?)",
          R"(script[0].set.cuont: unknown parameter)", "script[0].set.go: follows its button",
          R"(script[0].add_override: unknown override set "fast")",
          "script[0].block: unknown switch or trigger", "script[0].move: has a part larger than 1",
          "script[0].velocity: unknown key", "script[0].host.mana: unknown question"}) {
        CHECK(contains(faults, fmt::format("play.json: characters[0].{}", fault)));
    }
    CHECK(contains(refusal(scripted(R"("graph": "absent.json", "position": [0, 0, 0])")),
                   "absent.json: cannot read"));
}

TEST_CASE("A check tells each kind of file by its name or its keys") {
    const TempFolder folder;
    const auto kind = [&](const char* name, std::string_view text) {
        const Result<std::string> result = check_file(folder.write(name, text), {.model_is_optional = true});
        return result ? *result + to_string(result.warnings()) : to_string(result.errors());
    };
    CHECK(kind("a.json", scripted_graph) == "a motion graph");
    CHECK(kind("b.json", R"({"graph": "a.json"})") == "a character");
    CHECK(kind("c.json", R"({"duration": 1, "characters": []})") == "a scenario");
    CHECK(kind("d.OBJ", "v 0 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\n") == "a level");
    CHECK(contains(kind("e.json", R"({"states": {"A": {"type": "move"}}})"), "e.json: default: is missing"));
    CHECK(contains(kind("f.graph.json", "{}"), "states: is missing"));
    CHECK(contains(kind("g.json", "[]"), "has none of the keys"));
    CHECK(contains(
        kind("h.json", R"({"default": "A", "states": {"A": {"type": "move"}, "B": {"type": "move"}}})"),
        "states.B: nothing leads to it"));
    CHECK(
        contains(kind("i.json", R"({"duration": 1, "characters": [{"position": [0, 0, 0], "height": 0.2}]})"),
                 "characters[0].height: "));
    CHECK(contains(kind("j.txt", "words"), "j.txt: "));
}

}  // namespace
}  // namespace lope::test
