#include <lope/io/animation.hpp>

#include "io/json.hpp"

namespace lope {
namespace {

/// `"jump"` is short for `{"parameter": "jump"}`.
Comparison read_transition_condition(const JsonNode& node) {
    Comparison condition;
    if (node.is_string()) {
        node.read(condition.parameter.name);
    } else {
        read_fields(node, condition);
    }
    return condition;
}

Transition read_transition(const JsonNode& node) {
    Transition transition;
    node.required("from").read(transition.from);
    node.required("to").read(transition.to);
    for (const JsonNode& item : node["when"].items()) transition.when(read_transition_condition(item));
    node["duration"].read(transition.duration);
    if (float exit_time = 0; node["exit_time"].read(exit_time)) transition.exit_time = exit_time;
    node["offset"].read(transition.offset);
    node["sync"].read(transition.sync);
    node["to_self"].read(transition.to_self);
    return transition;
}

StateMachineDescription read_machine_description(const JsonNode& node) {
    StateMachineDescription description;
    description.parameters = read_parameters(node["parameters"]);
    for (const auto& [name, entry] : node.required("states").members()) {
        read_fields(entry, description.states.emplace_back(AnimationState{name}).playback);
    }
    node["initial"].read(description.initial);
    for (const JsonNode& item : node["transitions"].items()) {
        description.transitions.push_back(read_transition(item));
    }
    if (std::int64_t capacity = 0; node["fade_capacity"].read(capacity, 0, 0xFFFFFFFF)) {
        description.fade_capacity = static_cast<std::uint32_t>(capacity);
    }
    return description;
}

}  // namespace

Result<StateMachine> load_state_machine(const std::filesystem::path& path, const Model& model) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    file->check_version(1);
    StateMachineDescription description = read_machine_description(file->root());
    // What was misread would only be refused again, in other words.
    if (Errors errors = file->finish(); !errors.empty()) return errors;
    Result<StateMachine> machine = StateMachine::create(std::move(description), model);
    if (!machine) return located(machine.errors(), file->name());
    return machine;
}

}  // namespace lope
