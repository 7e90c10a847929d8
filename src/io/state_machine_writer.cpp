#include <lope/animation/source.hpp>
#include <lope/io/animation.hpp>

#include "io/dot_label.hpp"
#include "io/file.hpp"
#include "io/json.hpp"
#include "io/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

// A state machine as JSON and as a drawing, and the schema of its files.
namespace lope {
namespace {

template <typename T>
JsonValue changed_fields(const T& object, JsonValue out = {}) {
    write_fields(out, T::fields(), &object);
    return out;
}

template <typename T>
JsonValue list_of_fields(const std::vector<T>& objects) {
    JsonValue list = JsonValue::array();
    for (const T& object : objects) list.push(changed_fields(object));
    return list;
}

bool asks_if_on(const Comparison& condition) {
    return condition.is == Compare::not_equal && condition.value == 0 && condition.other.name.empty();
}

JsonValue write_transition(const Transition& transition) {
    JsonValue out = changed_fields(transition.fade,
                                   JsonValue::object({{"from", transition.from}, {"to", transition.to}}));
    if (transition.exit_time) out.set("exit_time", *transition.exit_time);
    if (transition.to_self) out.set("to_self", true);
    JsonValue when = JsonValue::array();
    for (const Comparison& condition : transition.conditions) {
        when.push(asks_if_on(condition) ? JsonValue(condition.parameter.name) : changed_fields(condition));
    }
    return out.set_if_any("when", std::move(when));
}

JsonValue write_animation_state(const AnimationState& state) {
    JsonValue out = changed_fields(state.playback);
    if (state.blend)
        out.set("blend",
                changed_fields(state.blend->control).set("points", list_of_fields(state.blend->points)));
    if (const TypedSettings& source = state.source; !source.type.empty()) {
        JsonValue settings = JsonValue::object({{"type", source.type}});
        if (source.settings.table()) write_fields(settings, *source.settings.table(), source.settings.data());
        out.set("source", std::move(settings));
    }
    if (state.empty) out.set("empty", true);
    return out.set_if_any("warps", list_of_fields(state.warps));
}

JsonValue write_animation_layer(const AnimationLayer& layer, JsonValue start) {
    JsonValue mask;
    for (const MaskEntry& entry : layer.mask) mask.set(entry.joint, entry.weight);
    JsonValue states;
    for (const AnimationState& state : layer.states) states.set(state.name, write_animation_state(state));
    JsonValue transitions = JsonValue::array();
    for (const Transition& transition : layer.transitions) transitions.push(write_transition(transition));
    const bool needs_initial = layer.initial.empty() && layer.states.size() > 1;
    return changed_fields(layer.settings, std::move(start))
        .set_if_any("mask", std::move(mask))
        .set_if_any("initial", needs_initial ? layer.states[0].name : layer.initial)
        .set("states", std::move(states))
        .set_if_any("transitions", std::move(transitions));
}

/// A line for each member.
std::string member_lines(const JsonValue& object) {
    std::string text;
    for (const auto& [key, value] : object.members()) text += fmt::format("\n{} {}", key, value.plain());
    return text;
}

std::string state_label(const AnimationState& state) {
    std::string label = state.name;
    if (!state.playback.clip.empty()) label += "\n[" + state.playback.clip + "]";
    if (!state.source.type.empty()) label += "\n[source " + state.source.type + "]";
    if (state.blend) {
        const BlendControl& control = state.blend->control;
        label += fmt::format("\n[{} clips by {}{}{}]", state.blend->points.size(), control.x.name,
                             control.y.name.empty() ? "" : ", ", control.y.name);
    }
    for (const Warp& warp : state.warps) label += "\nwarps to " + warp.target.name;
    return label;
}

std::string comparison_label(const Comparison& condition) {
    const std::string& name = condition.parameter.name;
    if (asks_if_on(condition)) return name;
    const bool is_literal = condition.other.name.empty();
    if (is_literal && condition.is == Compare::equal && condition.value == 0) return "not " + name;
    return fmt::format("{} {} {}", name, compare_names[static_cast<std::size_t>(condition.is)],
                       is_literal ? JsonValue(condition.value).plain() : condition.other.name);
}

std::string transition_label(const Transition& transition, std::ptrdiff_t order) {
    std::string tests;
    const auto add = [&](const std::string& test) { tests += (tests.empty() ? "" : "\nand ") + test; };
    for (const Comparison& condition : transition.conditions) add(comparison_label(condition));
    if (transition.exit_time) add("after " + JsonValue(*transition.exit_time).plain());
    return fmt::format("{}. {}{}", order, tests.empty() ? "at once" : tests,
                       member_lines(changed_fields(transition.fade)));
}

/// Graphviz knows nodes by number, so that a name is only ever a label.
std::string draw_layer(const AnimationLayer& layer, std::size_t index) {
    std::map<std::string_view, std::size_t> numbers;
    for (const AnimationState& state : layer.states) numbers.emplace(state.name, numbers.size());
    const auto node = [&](const std::string& name) {
        if (name == any_state) return fmt::format("any{}", index);
        return fmt::format("n{}_{}", index, name.empty() ? 0 : numbers[name]);
    };
    std::string title =
        fmt::format("{}. {}{}", index + 1, layer.name, member_lines(changed_fields(layer.settings)));
    for (const MaskEntry& entry : layer.mask) title += fmt::format("\nmask {} {}", entry.joint, entry.weight);
    std::string out = fmt::format(
        "  subgraph cluster{} {{\n  label={}; style=\"rounded,filled\"; fillcolor=\"#00000010\";\n", index,
        dot_label(title));
    out += fmt::format(
        "  start{0} [shape=point, width=0.15, fillcolor=black];\n  start{0} -> {1} [style=dashed];\n", index,
        node(layer.initial));
    if (std::ranges::count(layer.transitions, any_state, &Transition::from) > 0) {
        out += fmt::format("  {} [shape=ellipse, label=\"any state\"];\n", node(any_state));
    }
    for (const AnimationState& state : layer.states) {
        out += fmt::format("  {} [label={}{}];\n", node(state.name), dot_label(state_label(state)),
                           state.empty ? ", style=\"rounded,dashed\"" : "");
    }
    std::map<std::string_view, std::ptrdiff_t> exits;
    for (const Transition& each : layer.transitions) {
        out += fmt::format("  {} -> {} [label={}];\n", node(each.from), node(each.to),
                           dot_label(transition_label(each, ++exits[each.from])));
    }
    return out + "  }\n";
}

JsonValue any_of_schema(JsonValue forms) {
    return JsonValue().set("anyOf", std::move(forms));
}

JsonValue fraction_schema(std::string_view help) {
    return plain_schema("number", help).set("minimum", 0).set("maximum", 1);
}

JsonValue source_schema(const Registry& registry) {
    JsonValue forms = JsonValue::array();
    for (const TypeInfo* type : registry.types()) {
        if (type->kind != MotionSourceType::kind_name) continue;
        const JsonValue name = JsonValue::object({{"const", type->name}, {"description", type->help}});
        forms.push(object_schema(field_schemas(type->settings()).set("type", name), {"type"}));
    }
    return forms.empty() ? JsonValue(false) : any_of_schema(std::move(forms));
}

JsonValue animation_state_schema(const Registry& registry) {
    const JsonValue points = array_schema(object_schema(field_schemas(BlendPoint::fields()), {"clip"}))
                                 .set("minItems", 1)
                                 .set("maxItems", BlendSpace::capacity);
    return object_schema(
        field_schemas(ClipPlayback::fields())
            .set("blend",
                 object_schema(field_schemas(BlendControl::fields()).set("points", points), {"x", "points"}))
            .set("source", source_schema(registry))
            .set("empty", plain_schema("boolean", "Play nothing, and let the layers below show"))
            .set("warps", array_schema(object_schema(field_schemas(Warp::fields()), {"target"}))));
}

JsonValue transition_schema() {
    const JsonValue condition =
        any_of_schema(JsonValue::array({plain_schema("string", "A parameter that is not zero"),
                                        object_schema(field_schemas(Comparison::fields()), {"parameter"})}));
    return object_schema(
        field_schemas(Crossfade::fields())
            .set("from", plain_schema("string", "A state, or * for any"))
            .set("to", plain_schema("string", "A state"))
            .set("when", array_schema(condition))
            .set("exit_time", fraction_schema("The fraction of the source from which it holds"))
            .set("to_self", plain_schema("boolean", "Whether it may restart the current state")),
        {"from", "to"});
}

}  // namespace

std::string to_json(const StateMachineDescription& machine) {
    JsonValue out =
        JsonValue::object({{"version", 1}}).set_if_any("parameters", write_parameters(machine.parameters));
    if (machine.layers.size() == 1 && machine.layers[0].name == AnimationLayer{}.name) {
        return write_animation_layer(machine.layers[0], std::move(out)).text();
    }
    JsonValue layers = JsonValue::array();
    for (const AnimationLayer& layer : machine.layers)
        layers.push(write_animation_layer(layer, JsonValue::object({{"name", layer.name}})));
    return out.set("layers", std::move(layers)).text();
}

Status save_state_machine(const std::filesystem::path& path, const StateMachineDescription& machine,
                          const Registry& registry) {
    const Status checked = StateMachine::check_description(machine, registry);
    if (!checked) return located(checked.errors(), path_text(path));
    return write_json_file(path, to_json(machine));
}

std::string to_graphviz(const StateMachineDescription& machine) {
    std::string out =
        "digraph animation {\n  rankdir=LR; fontname=Helvetica;\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n"
        "  edge [fontname=Helvetica, fontsize=10];\n";
    for (std::size_t i = 0; i < machine.layers.size(); ++i) out += draw_layer(machine.layers[i], i);
    return out + "}\n";
}

std::string state_machine_schema(const Registry& registry) {
    JsonValue layer = field_schemas(LayerSettings::fields());
    layer
        .set("mask", map_schema(fraction_schema("The weight of this joint and those below it"))
                         .set("minProperties", 1))
        .set("states", map_schema(reference_schema("state")).set("minProperties", 1))
        .set("initial", plain_schema("string", "The state to start in; needed if there are several"))
        .set("transitions", array_schema(reference_schema("transition")));
    JsonValue named = layer;
    named.set("name", plain_schema("string", "Unique among the layers"));
    const JsonValue definitions = JsonValue::object({{"layer", object_schema(named, {"name", "states"})},
                                                     {"state", animation_state_schema(registry)},
                                                     {"transition", transition_schema()}});
    // The top level is either a list of layers or the only one.
    JsonValue forbidden;
    for (const auto& member : layer.members()) forbidden.set(member.first, false);
    const auto needing = [](const char* key) { return JsonValue().set("required", JsonValue::array({key})); };
    layer.set("parameters", parameters_schema())
        .set("layers", array_schema(reference_schema("layer")).set("minItems", 1));
    return file_schema("Lope animation state machine", 1, layer, {}, definitions)
        .set("if", needing("layers"))
        .set("then", JsonValue().set("properties", std::move(forbidden)))
        .set("else", needing("states"))
        .text();
}

}  // namespace lope
