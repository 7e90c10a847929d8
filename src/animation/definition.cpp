#include "animation/definition.hpp"

#include "animation/fade_stack.hpp"
#include "core/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::uint32_t largest_fade_capacity = 64;
/// In m/s. A clip that is slower stands still, and has no speed to match.
constexpr float least_travel_speed = 0.01F;

/// Resolves a description's names, and gathers every fault on the way.
class RulesBuilder {
public:
    RulesBuilder(const Model& model, Parameters parameters) : model_(model) {
        rules.parameters = std::move(parameters);
    }

    AnimationRules rules;
    std::vector<Clip> clips;
    Errors errors;

    void add_state(AnimationState state) {
        const std::string place = "states." + state.name;
        if (state.name.empty() || state.name == any_state) fail(place, "a state cannot have this name");
        if (std::find(names_.begin(), names_.end(), state.name) != names_.end()) {
            fail(place, "is declared twice");
        }
        names_.push_back(state.name);
        ClipPlayback& playback = state.playback;
        if (playback.clip.empty()) playback.clip = state.name;
        check_rate(playback, place);
        const ClipTiming timing = add_clip(playback, place);
        rules.states.push_back({std::move(state.name), std::move(playback), timing, {}});
    }

    std::optional<std::uint16_t> find_state(const std::string& name, const std::string& place) {
        const auto found = std::find(names_.begin(), names_.end(), name);
        if (found != names_.end()) return static_cast<std::uint16_t>(found - names_.begin());
        fail(place, unknown_name("state", name, names_));
        return std::nullopt;
    }

    void add_transition(Transition transition, const std::string& place) {
        const bool from_any = transition.from == any_state;
        std::optional<std::uint16_t> from;
        if (!from_any) from = find_state(transition.from, place + ".from");
        const std::optional<std::uint16_t> to = find_state(transition.to, place + ".to");
        check_numbers(transition, place);
        for (std::size_t i = 0; i < transition.conditions.size(); ++i) {
            fail(fmt::format("{}.when[{}]", place, i), bind(transition.conditions[i], rules.parameters));
        }
        if (from_any && is_unconditional(transition)) {
            fail(place, "from any state, it needs a condition or an exit time");
        }
        for (const std::optional<std::uint16_t>& end : {from, to}) {
            if (!transition.sync || !end || clips.size() < names_.size()) continue;
            if (!rules.states[*end].timing.loop) {
                fail(place + ".sync", fmt::format("\"{}\" does not loop", names_[*end]));
            }
        }
        if (!to) return;
        if (from) {
            rules.states[*from].transitions.push_back({std::move(transition), *to});
        } else if (from_any) {
            rules.from_any_state.push_back({std::move(transition), *to});
        }
    }

    /// Stepping stones that lead back to themselves would never let a state be shown.
    void refuse_endless_chains() {
        for (std::size_t start = 0; start < names_.size(); ++start) {
            std::vector<std::size_t> chain = {start};
            // Each cycle is reported once, from its first state.
            while (chain.size() <= names_.size()) {
                const std::vector<BoundTransition>& ways = rules.states[chain.back()].transitions;
                const auto way = std::find_if(ways.begin(), ways.end(), [](const BoundTransition& each) {
                    return is_unconditional(each.settings);
                });
                if (way == ways.end() || way->destination < start) break;
                chain.push_back(way->destination);
                if (way->destination != start) continue;
                std::string route;
                for (const std::size_t state : chain) route += (route.empty() ? "" : " -> ") + names_[state];
                fail("transitions", route + " is a cycle with no condition and no exit time");
                break;
            }
        }
    }

private:
    void fail(std::string place, std::string cause) {
        errors.push_back({"", std::move(place), std::move(cause)});
    }

    void fail(const std::string& place, Errors inner) {
        for (Error& error : located(std::move(inner), "", place)) errors.push_back(std::move(error));
    }

    void check_rate(ClipPlayback& playback, const std::string& place) {
        fail(place, validate(ClipPlayback::fields(), &playback));
        fail(place, rules.parameters.bind(ClipPlayback::fields(), &playback));
        if (playback.min_rate > playback.max_rate) fail(place + ".min_rate", "is above max_rate");
        const ParameterName& parameter = playback.rate_parameter;
        if (parameter.handle && parameter.handle.type > ParameterType::integer) {
            fail(place + ".rate_parameter",
                 fmt::format("\"{}\" is neither a float nor an int", parameter.name));
        }
        if (playback.match_speed && parameter.name.empty()) {
            fail(place + ".match_speed", "needs a rate_parameter that holds the ground speed");
        }
    }

    ClipTiming add_clip(const ClipPlayback& playback, const std::string& place) {
        const Clip* clip = model_.find_clip(playback.clip);
        if (!clip) {
            std::vector<std::string> known;
            known.reserve(model_.clips.size());
            for (const Clip& each : model_.clips) known.push_back(each.name());
            fail(place + ".clip", unknown_name("clip", playback.clip, known));
            return {};
        }
        if (clip->joint_count() != model_.skeleton.size()) {
            fail(place + ".clip", fmt::format("\"{}\" has {} joints, but the skeleton has {}", clip->name(),
                                              clip->joint_count(), model_.skeleton.size()));
        }
        ClipTiming timing = clip->timing();
        if (playback.match_speed && timing.speed < least_travel_speed) {
            fail(place + ".match_speed", fmt::format("the clip \"{}\" does not travel", clip->name()));
        }
        if (playback.wrap != Wrap::as_clip) timing.loop = playback.wrap == Wrap::loop;
        clips.push_back(*clip);
        return timing;
    }

    void check_numbers(const Transition& transition, const std::string& place) {
        if (!(transition.duration >= 0 && std::isfinite(transition.duration))) {
            fail(place + ".duration",
                 fmt::format("expected 0 seconds or more, found {}", transition.duration));
        }
        const auto check_fraction = [&](const char* name, float value) {
            if (value >= 0 && value <= 1) return;
            fail(place + name, fmt::format("expected a fraction of the clip from 0 to 1, found {}", value));
        };
        check_fraction(".exit_time", transition.exit_time.value_or(0.0F));
        check_fraction(".offset", transition.offset);
    }

    const Model& model_;
    std::vector<std::string> names_;
};

}  // namespace

Result<StateMachine> StateMachine::create(StateMachineDescription description, const Model& model) {
    if (description.states.empty() || description.states.size() > state_capacity) {
        return Error{"", "states",
                     fmt::format("a machine has 1 to {}, not {}", state_capacity, description.states.size())};
    }
    Result<Parameters> parameters = Parameters::create(std::move(description.parameters));
    if (!parameters) return parameters.errors();

    RulesBuilder builder(model, *std::move(parameters));
    for (AnimationState& state : description.states) builder.add_state(std::move(state));
    if (!description.initial.empty()) {
        builder.rules.initial = builder.find_state(description.initial, "initial").value_or(0);
    }
    for (std::size_t i = 0; i < description.transitions.size(); ++i) {
        builder.add_transition(std::move(description.transitions[i]), fmt::format("transitions[{}]", i));
    }
    builder.refuse_endless_chains();
    if (description.fade_capacity < 2 || description.fade_capacity > largest_fade_capacity) {
        builder.errors.push_back(
            {"", "fade_capacity",
             fmt::format("expected 2 to {}, found {}", largest_fade_capacity, description.fade_capacity)});
    }
    if (!builder.errors.empty()) return std::move(builder.errors);

    auto definition = std::make_shared<Definition>();
    definition->rules = std::move(builder.rules);
    definition->clips = std::move(builder.clips);
    definition->fade_capacity = description.fade_capacity;
    StateLayout& layout = definition->layout;
    definition->parameters_at = layout.add("parameters", definition->rules.parameters.layout());
    definition->counts_at = layout.add("stack", FadeCounts::fields());
    definition->fades_at = layout.add("fades", Fade::fields(), description.fade_capacity);
    StateMachine machine;
    machine.definition_ = std::move(definition);
    return machine;
}

}  // namespace lope
