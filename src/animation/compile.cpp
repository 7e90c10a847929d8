#include "animation/binder.hpp"
#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lope {
namespace {

class LayerBinder {
public:
    /// `prefix` is empty, or the layer's path with a final dot.
    LayerBinder(MachineBinder& binder, const AnimationLayer& layer, std::string prefix)
        : binder_(binder), layer_(layer), prefix_(std::move(prefix)) {}

    BoundLayer bind() {
        bound_.name = layer_.name;
        bound_.key = layer_.name;
        bind_settings();
        bind_mask();
        if (layer_.states.empty() || layer_.states.size() > StateMachine::state_capacity) {
            fail("states", fmt::format("a layer has 1 to {}, not {}", StateMachine::state_capacity,
                                       layer_.states.size()));
            return {};
        }
        if (layer_.transitions.size() > StateMachine::transition_capacity) {
            fail("transitions", fmt::format("a layer has at most {}", StateMachine::transition_capacity));
            return {};
        }
        for (const AnimationState& state : layer_.states) {
            if (binder_.errors.size() >= enough_faults) return {};
            add_state(state);
        }
        if (!layer_.initial.empty()) bound_.initial = find_state(layer_.initial, "initial").value_or(0);
        for (const Transition& transition : layer_.transitions) {
            if (binder_.errors.size() >= enough_faults) return {};
            add_transition(transition);
        }
        refuse_endless_chains();
        warn_of_the_unreachable();
        return std::move(bound_);
    }

private:
    void fail(const std::string& place, std::string cause) {
        binder_.fail(prefix_ + place, std::move(cause));
    }

    void bind_settings() {
        LayerSettings& settings = bound_.settings = layer_.settings;
        binder_.bind_fields(LayerSettings::fields(), &settings, prefix_.substr(0, prefix_.size() - 1));
        binder_.expect_number(settings.weight_parameter, ParameterType::toggle, prefix_ + "weight_parameter");
        bound_.moves_root = settings.root_motion == LayerRoot::automatic
                                ? settings.blend == LayerBlend::override && layer_.mask.empty()
                                : settings.root_motion == LayerRoot::use;
        StateLayout& layout = binder_.definition.layout;
        bound_.head_at = layout.add(binder_.section_prefix + "layer", LayerHead::fields());
        const std::uint32_t slots = std::min<std::uint32_t>(settings.fade_capacity, most_fades - 1) + 1;
        bound_.fades_at = layout.add(binder_.section_prefix + "fades", Fade::fields(), slots);
    }

    void bind_mask() {
        for (const MaskEntry& entry : layer_.mask) {
            if (&*std::ranges::find(layer_.mask, entry.joint, &MaskEntry::joint) != &entry) {
                fail("mask." + entry.joint, "is listed twice");
            }
            if (entry.weight >= 0 && entry.weight <= 1) continue;
            fail("mask." + entry.joint, fmt::format("expected 0 to 1, found {}", entry.weight));
        }
        // A server's model may have no skeleton, and then nothing is posed.
        if (layer_.mask.empty() || binder_.model == nullptr || binder_.model->skeleton.size() == 0) return;
        const Skeleton& skeleton = binder_.model->skeleton;
        std::vector<std::string> known;
        for (const Joint& joint : skeleton.joints()) {
            known.push_back(joint.name);
            const auto entry = std::ranges::find(layer_.mask, joint.name, &MaskEntry::joint);
            const float above = joint.parent < 0 ? 0.0F : bound_.mask[static_cast<std::size_t>(joint.parent)];
            bound_.mask.push_back(entry != layer_.mask.end() ? entry->weight : above);
        }
        for (const MaskEntry& entry : layer_.mask) {
            if (!skeleton.find(entry.joint) && binder_.errors.size() < enough_faults)
                fail("mask." + entry.joint, unknown_name("joint", entry.joint, known));
        }
    }

    void add_state(const AnimationState& state) {
        const std::string place = "states." + state.name;
        if (state.name.empty() || state.name == any_state) fail(place, "a state cannot have this name");
        const auto twin = std::ranges::find(bound_.states, Key(state.name), &BoundState::key);
        if (twin != bound_.states.end()) {
            fail(place, twin->name == state.name ? "is declared twice"
                                                 : fmt::format("has the same hash as \"{}\"", twin->name));
        }
        indices_.emplace(state.name, static_cast<std::uint16_t>(names_.size()));
        names_.push_back(state.name);
        if (!state.warps.empty() && !bound_.moves_root) {
            fail(place + ".warps", "would do nothing, since the layer's root motion is not used");
        }
        const std::size_t faults = binder_.errors.size();
        bound_.states.push_back(bind_state(binder_, state, layer_.settings.blend, prefix_ + place));
        is_known_.push_back(binder_.model != nullptr && binder_.errors.size() == faults);
        for (const Timeline& timeline : bound_.states.back().timelines) {
            for (const Key curve : timeline.curves) {
                if (std::ranges::count(bound_.curves, curve) == 0) bound_.curves.push_back(curve);
            }
        }
    }

    std::optional<std::uint16_t> find_state(const std::string& name, const std::string& place) {
        if (const auto found = indices_.find(name); found != indices_.end()) return found->second;
        fail(place, unknown_name("state", name, names_));
        is_whole_ = false;
        return std::nullopt;
    }

    void add_transition(Transition transition) {
        const auto index = static_cast<std::uint16_t>(bound_.transitions.size());
        const std::string place = fmt::format("transitions[{}]", index);
        const bool from_any = transition.from == any_state;
        std::optional<std::uint16_t> from;
        if (!from_any) from = find_state(transition.from, place + ".from");
        const std::optional<std::uint16_t> to = find_state(transition.to, place + ".to");
        binder_.fail(prefix_ + place, check_fields(Crossfade::fields(), &transition.fade));
        if (const float exit_time = transition.exit_time.value_or(0.0F);
            !(exit_time >= 0 && exit_time <= 1)) {
            fail(place + ".exit_time",
                 fmt::format("expected a fraction of the clip from 0 to 1, found {}", exit_time));
        }
        for (std::size_t i = 0; i < transition.conditions.size() && binder_.has_parameters; ++i) {
            binder_.fail(fmt::format("{}{}.when[{}]", prefix_, place, i),
                         lope::bind(transition.conditions[i], binder_.definition.parameters));
        }
        if (from_any && is_unconditional(transition))
            fail(place, "from any state, it needs a condition or an exit time");
        check_sync(transition.fade.sync, from, to, place + ".sync");
        const Gate gate(transition.conditions);
        if (to && from) {
            BoundState& source = bound_.states[*from];
            if (source.is_stepping_stone) {
                binder_.warnings.push_back(
                    {"", prefix_ + place, "is never taken: an earlier one always holds"});
            }
            source.transitions.push_back(index);
            source.gates.push_back(gate);
            source.is_stepping_stone = source.is_stepping_stone || is_unconditional(transition);
        } else if (to && from_any) {
            bound_.from_any_state.push_back(index);
            bound_.gates.push_back({gate, transition.to_self ? SharedGate::no_state : *to});
        }
        bound_.transitions.push_back(
            {std::move(transition), from.value_or(BoundTransition::from_any), to.value_or(0), gate});
    }

    void check_sync(Sync sync, std::optional<std::uint16_t> from, std::optional<std::uint16_t> to,
                    const std::string& place) {
        if (sync == Sync::none) return;
        std::vector<const BoundState*> ends;
        for (const std::optional<std::uint16_t>& end : {from, to}) {
            // An empty state may be a stepping stone, and then the states on either side are what is
            // synchronised.
            if (!end || !is_known_[*end] || bound_.states[*end].is_empty()) continue;
            const BoundState& state = bound_.states[*end];
            if (!state.is_cycle()) {
                fail(place, fmt::format("\"{}\" does not loop", state.name));
            } else if (sync == Sync::markers && state.markers.empty()) {
                fail(place, fmt::format("\"{}\" has no markers", state.name));
            } else {
                ends.push_back(&state);
            }
        }
        if (sync != Sync::markers || ends.size() < 2) return;
        const auto is_shared = [&](const PhaseMarker& marker) {
            return std::ranges::count(ends[1]->markers, marker.name, &PhaseMarker::name) > 0;
        };
        if (!std::ranges::all_of(ends[0]->markers, is_shared)) {
            fail(place, fmt::format(R"("{}" has a marker that "{}" lacks)", ends[0]->name, ends[1]->name));
        }
    }

    std::optional<std::size_t> next_stone(std::size_t state) const {
        for (const std::uint16_t index : bound_.states[state].transitions) {
            const BoundTransition& transition = bound_.transitions[index];
            if (is_unconditional(transition.settings)) return transition.destination;
        }
        return std::nullopt;
    }

    /// Stepping stones that lead back to themselves would never let a state be shown.
    void refuse_endless_chains() {
        for (std::size_t start = 0; start < names_.size(); ++start) {
            std::vector<std::size_t> chain = {start};
            // Each cycle is reported once, from its first state.
            while (chain.size() <= names_.size()) {
                const std::optional<std::size_t> next = next_stone(chain.back());
                if (!next || *next < start) break;
                chain.push_back(*next);
                if (*next != start) continue;
                std::string route;
                for (const std::size_t state : chain) route += (route.empty() ? "" : " -> ") + names_[state];
                fail("transitions", route + " is a cycle with no condition and no exit time");
                break;
            }
        }
    }

    void warn_of_the_unreachable() {
        if (!is_whole_) return;
        std::vector<bool> reached(names_.size());
        std::vector<std::uint16_t> open = {bound_.initial};
        for (const std::uint16_t index : bound_.from_any_state)
            open.push_back(bound_.transitions[index].destination);
        while (!open.empty()) {
            const std::uint16_t state = open.back();
            open.pop_back();
            if (reached[state]) continue;
            reached[state] = true;
            for (const std::uint16_t index : bound_.states[state].transitions) {
                open.push_back(bound_.transitions[index].destination);
            }
        }
        for (std::size_t i = 0; i < names_.size(); ++i) {
            if (reached[i]) continue;
            binder_.warnings.push_back(
                {"", prefix_ + "states." + names_[i], "is unreachable, unless it is played by force"});
        }
    }

    MachineBinder& binder_;
    const AnimationLayer& layer_;
    std::string prefix_;
    BoundLayer bound_;
    std::vector<std::string> names_;
    std::map<std::string_view, std::uint16_t> indices_;
    /// For each state, whether its clips were found.
    std::vector<bool> is_known_;
    /// Whether every name of a state was found.
    bool is_whole_ = true;
};

void bind_layers(MachineBinder& binder) {
    MachineDefinition& definition = binder.definition;
    const std::vector<AnimationLayer>& layers = definition.description.layers;
    if (layers.empty() || layers.size() > StateMachine::layer_capacity) {
        return binder.fail("layers", fmt::format("a machine has 1 to {}, not {}",
                                                 StateMachine::layer_capacity, layers.size()));
    }
    // A file may spell a lone base layer at its top level.
    const bool is_plain = layers.size() == 1 && layers[0].name == AnimationLayer{}.name;
    for (const AnimationLayer& layer : layers) {
        const std::string place = fmt::format("layers[{}]", definition.layers.size());
        if (layer.name.empty()) {
            binder.fail(place + ".name", "a layer needs a name");
        } else if (std::ranges::count(definition.layers, Key(layer.name), &BoundLayer::key) > 0) {
            binder.fail(place + ".name", fmt::format("\"{}\" is declared twice", layer.name));
        }
        binder.section_prefix = is_plain ? "" : "layers." + layer.name + ".";
        definition.layers.push_back(LayerBinder(binder, layer, is_plain ? "" : place + ".").bind());
        definition.layers.back().index = static_cast<std::uint32_t>(definition.layers.size() - 1);
    }
}

std::vector<JointTransform> reference_pose_of(const Model& model) {
    if (model.reference_pose.size() == model.skeleton.size()) return model.reference_pose;
    std::vector<JointTransform> rest;
    for (const Joint& joint : model.skeleton.joints()) rest.push_back(joint.rest);
    return rest;
}

}  // namespace

void MachineBinder::fail(const std::string& place, Errors inner) {
    for (Error& error : located(std::move(inner), "", place)) errors.push_back(std::move(error));
}

void MachineBinder::bind_fields(const FieldTable& table, void* settings, const std::string& place) {
    fail(place, check_fields(table, settings));
    if (has_parameters) fail(place, definition.parameters.bind(table, settings));
}

void MachineBinder::expect_number(const ParameterName& setting, ParameterType last,
                                  const std::string& place) {
    if (!setting.handle || setting.handle.type <= last) return;
    fail(place, fmt::format("\"{}\" is {}", setting.name,
                            last == ParameterType::integer ? "neither a float nor an int"
                                                           : "not a float, an int or a switch"));
}

Result<std::shared_ptr<MachineDefinition>> compile_machine(StateMachineDescription description,
                                                           const Model* model, const Registry& registry) {
    auto definition = std::make_shared<MachineDefinition>();
    definition->description = std::move(description);
    MachineBinder binder{model, registry, *definition};
    if (Result<Parameters> parameters = Parameters::create(definition->description.parameters)) {
        definition->parameters = *std::move(parameters);
    } else {
        binder.errors = parameters.errors();
        binder.has_parameters = false;
    }
    if (model) definition->reference_pose = reference_pose_of(*model);
    definition->parameters_at = definition->layout.add("parameters", definition->parameters.layout());
    definition->parameters_size = static_cast<std::uint32_t>(definition->parameters.layout().size());
    definition->head_at = definition->layout.add("machine", MachineHead::fields());
    definition->inertia_layout = make_inertia_layout(definition->reference_pose.size());
    bind_layers(binder);
    if (!binder.errors.empty()) return std::move(binder.errors);
    find_layer_parts(*definition);
    Result<std::shared_ptr<MachineDefinition>> result = std::move(definition);
    for (Error& warning : binder.warnings) result.warn(std::move(warning));
    return result;
}

}  // namespace lope
