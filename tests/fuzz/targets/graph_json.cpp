#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>

#include "fuzz/targets/text_uses.hpp"

// Motion graphs and state machines: the JSON files that name no others.
namespace lope::fuzz {
namespace {

constexpr std::string_view layered_machine_text = R"({"parameters": {"speed": "float", "side": "float",
    "go": {"type": "trigger", "lifetime": 0.1}, "ledge": "transform"},
  "layers": [
    {"name": "legs", "initial": "move", "fade_capacity": 2, "states": {
        "move": {"blend": {"x": "speed", "sync": "markers",
          "points": [{"clip": "walk", "x": 1}, {"clip": "run", "x": 3}]}},
        "strafe": {"blend": {"x": "side", "y": "speed", "sync": "markers", "points": [{"clip": "walk", "x": 0, "y": 1},
          {"clip": "run", "x": 2, "y": 0}, {"clip": "walk", "x": -2, "y": 0}]}},
        "mantle": {"rate": 1.5, "warps": [{"target": "ledge", "event": "climb"}]}, "wait": {}},
      "transitions": [{"from": "*", "to": "mantle", "duration": 0.1, "when": ["go"]},
        {"from": "move", "to": "strafe", "sync": "markers", "when": [{"parameter": "side", "is": ">", "value": 1}]},
        {"from": "mantle", "to": "wait", "exit_time": 0.5}, {"from": "wait", "to": "move", "exit_time": 0.2}]},
    {"name": "head", "mask": {"Head": 1}, "weight": 0.5, "initial": "none",
      "states": {"none": {"empty": true}, "idle": {"wrap": "clamp"}},
      "transitions": [{"from": "none", "to": "idle", "when": ["speed"]}]}]})";

bool play_graph_text(std::string_view text) {
    const Result<MotionGraph> graph = parse_graph(text, "graph.json");
    if (!loaded(graph)) return false;
    const std::string saved = to_json(*graph);
    const Result<MotionGraph> again = parse_graph(saved, "saved.json");
    expect(again && to_json(*again) == saved, "a graph loads as it was saved " + to_string(again.errors()));
    expect(to_graphviz(*graph).ends_with("}\n"), "a graph is drawn");
    if (const Result<Character> character = Character::create({*graph}); loaded(character))
        drive_character(*character);
    return true;
}

bool play_machine_text(std::string_view text) {
    static const MotionGraph graph = *parse_graph(
        R"({"default": "a", "states": {"a": {"type": "move", "behaviours": [{"type": "root_motion"}]}}})",
        "");
    const Model& model = write_companions();
    const Result<StateMachine> machine = parse_state_machine(text, "animation.json", model);
    if (!loaded(machine)) return false;
    const std::string saved = to_json(machine->description());
    const Result<StateMachine> again = parse_state_machine(saved, "saved.json", model);
    expect(again && to_json(again->description()) == saved,
           "a machine loads as it was saved " + to_string(again.errors()));
    expect(to_graphviz(machine->description()).ends_with("}\n"), "a machine is drawn");
    const Result<Character> character =
        Character::create({.graph = graph, .model = model, .animation = *machine});
    if (loaded(character)) drive_character(*character);
    return true;
}

bool play_graph_json(Input input) {
    const std::string_view text = as_text(input);
    const bool is_graph = text.find(R"("default")") != std::string_view::npos;
    return is_graph ? play_graph_text(text) : play_machine_text(text);
}

std::vector<Bytes> graph_json_seeds() {
    std::vector<Bytes> seeds{tight_json(layered_machine_text),
                             tight_json(as_text(read_file("examples/assets/locomotion.animation.json")))};
    for (const std::filesystem::path& path : files_in("examples/assets", ".graph.json"))
        seeds.push_back(tight_json(as_text(read_file(path))));
    // Each type of state alone, so that it runs from the first tick.
    const Registry library = motion_library();
    for (const TypeInfo* type : library.types()) {
        const std::string text =
            R"({"default":"a","states":{"a":{"type":")" + std::string(type->name) + "\"}}}";
        if (type->kind == "state" && parse_graph(text, "")) seeds.push_back(as_bytes(text));
    }
    return seeds;
}

const Target graph_json_target("graph_json", play_graph_json, graph_json_seeds);

}  // namespace
}  // namespace lope::fuzz
