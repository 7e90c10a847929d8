#include <lope/animation/source.hpp>
#include <lope/io/animation.hpp>

#include "io/file.hpp"
#include "io/json.hpp"

#include <algorithm>

namespace lope {
namespace {

constexpr std::size_t most_transition_conditions = 64;
constexpr std::size_t most_state_warps = 64;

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
    for (const JsonNode& item : node["when"].items(most_transition_conditions))
        transition.when(read_transition_condition(item));
    if (float exit_time = 0; node["exit_time"].read(exit_time)) transition.exit_time = exit_time;
    node["to_self"].read(transition.to_self);
    read_fields(node, transition.fade);
    return transition;
}

TypedSettings read_motion_source(const JsonNode& node, const Registry& registry) {
    TypedSettings part;
    if (node.required("type").read(part.type) && part.type.empty()) node["type"].fail("is empty");
    if (const Result<const MotionSourceType*> type = registry.find<MotionSourceType>(part.type)) {
        part.settings = Record((*type)->settings());
        read_fields(node, (*type)->settings(), part.settings.data());
    } else {
        // Making the machine reports the type. Nothing is known of its settings.
        node.allow_any_key();
    }
    return part;
}

AnimationState read_animation_state(const std::string& name, const JsonNode& node, const Registry& registry) {
    AnimationState state{name};
    read_fields(node, state.playback);
    if (const JsonNode blend = node["blend"]; blend.exists()) {
        BlendSpace& space = state.blend.emplace();
        read_fields(blend, space.control);
        for (const JsonNode& item : blend.required("points").items())
            read_fields(item, space.points.emplace_back());
    }
    if (node["source"].exists()) state.source = read_motion_source(node["source"], registry);
    node["empty"].read(state.empty);
    for (const JsonNode& item : node["warps"].items(most_state_warps))
        read_fields(item, state.warps.emplace_back());
    return state;
}

AnimationLayer read_animation_layer(const std::string& name, const JsonNode& node, const Registry& registry) {
    AnimationLayer layer{name};
    read_fields(node, layer.settings);
    for (const auto& [joint, weight] : node["mask"].members(Skeleton::capacity))
        weight.read(layer.mask.emplace_back(MaskEntry{joint}).weight);
    if (node["mask"].is_object() && node["mask"].members().empty())
        node["mask"].fail("is empty; leave it out for the whole body");
    for (const auto& [state, entry] : node.required("states").members()) {
        layer.states.push_back(read_animation_state(state, entry, registry));
    }
    // Not "the first listed": tools sort the keys of an object.
    const JsonNode initial = layer.states.size() > 1 ? node.required("initial") : node["initial"];
    if (initial.read(layer.initial) && layer.initial.empty()) initial.fail("is empty");
    for (const JsonNode& item : node["transitions"].items())
        layer.transitions.push_back(read_transition(item));
    return layer;
}

bool lies_within(std::string_view inner, std::string_view outer) {
    return inner.starts_with(outer) &&
           (inner.size() == outer.size() || inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

/// Whether a fault that making the machine found only follows from one that reading found.
bool follows_from(const Error& made, const Error& read) {
    if (read.place == "top level" || lies_within(made.place, read.place)) return true;
    // What could not be read leaves its owner with the default: a state plays the clip of its name, and a
    // transition has no condition.
    const std::string_view owner = std::string_view(read.place).substr(0, read.place.rfind('.'));
    if (made.place == owner || made.place == std::string(owner) + ".clip") return true;
    if (made.cause.ends_with("no condition and no exit time")) return lies_within(read.place, made.place);
    return made.cause == "is missing" && made.place.substr(0, made.place.rfind('.')) == owner;
}

/// `make` takes the description, and gives a Result. Doing so even for a faulty file finds the rest of its
/// faults.
template <typename T, typename Make>
Result<T> read_machine(const Result<JsonFile>& file, const Registry& registry, const Make& make) {
    if (!file) return file.errors();
    file->check_version(1);
    const JsonNode root = file->root();
    // A newer file's other faults would be no faults at all.
    if (!file->ok()) {
        root.allow_any_key();
        return file->finish();
    }
    const std::string base = AnimationLayer{}.name;
    StateMachineDescription description{read_parameters(root["parameters"])};
    const bool has_layers = root["layers"].exists();
    for (const JsonNode& entry : root["layers"].items()) {
        std::string name;
        entry.required("name").read(name);
        description.layers.push_back(read_animation_layer(name, entry, registry));
    }
    if (!has_layers) description.layers.push_back(read_animation_layer(base, root, registry));
    Errors errors = file->finish();
    if (errors.size() == most_json_errors) return errors;
    const Errors read_errors = errors;

    // The paths of a lone base layer are those of the short form.
    const bool needs_prefix =
        has_layers && description.layers.size() == 1 && description.layers[0].name == base;
    const auto placed = [&](Error error) {
        if (needs_prefix && !error.place.starts_with("parameters")) error.place = "layers[0]." + error.place;
        error.file = file->name();
        return error;
    };
    const Result<T> made = make(std::move(description));
    for (const Error& fault : made.errors()) {
        if (errors.size() == most_json_errors) break;
        const Error error = placed(fault);
        const auto causes = [&](const Error& read) { return follows_from(error, read); };
        if (std::ranges::none_of(read_errors, causes)) errors.push_back(error);
    }
    if (!errors.empty()) return errors;
    Result<T> result = *made;
    for (const Error& warning : made.warnings()) result.warn(placed(warning));
    return result;
}

Result<StateMachine> read_whole_machine(const Result<JsonFile>& file, const Model& model,
                                        const Registry& registry) {
    return read_machine<StateMachine>(file, registry, [&](StateMachineDescription description) {
        return StateMachine::create(std::move(description), model, registry);
    });
}

}  // namespace

Result<StateMachine> load_state_machine(const std::filesystem::path& path, const Model& model,
                                        const Registry& registry) {
    return read_whole_machine(JsonFile::load(path), model, registry);
}

Result<StateMachine> parse_state_machine(std::string_view text, std::string_view file, const Model& model,
                                         const Registry& registry) {
    return read_whole_machine(JsonFile::parse(text, text_path(file)), model, registry);
}

Result<StateMachineDescription> load_state_machine_description(const std::filesystem::path& path,
                                                               const Registry& registry) {
    const auto check = [&](StateMachineDescription description) -> Result<StateMachineDescription> {
        const Status checked = StateMachine::check_description(description, registry);
        if (!checked) return checked.errors();
        Result<StateMachineDescription> result = std::move(description);
        for (const Error& warning : checked.warnings()) result.warn(warning);
        return result;
    };
    return read_machine<StateMachineDescription>(JsonFile::load(path), registry, check);
}

}  // namespace lope
