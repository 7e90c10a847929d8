#include <lope/animation/source.hpp>

#include "properties/definitions.hpp"

#include <algorithm>

namespace lope::test {
namespace {

/// Grows one layer. Each part is drawn again until a machine takes it, or else left out.
class LayerGrower {
public:
    LayerGrower(const std::vector<ParameterDeclaration>& parameters, const Model& model,
                const Registry& registry)
        : parameters_(parameters), model_(model), registry_(registry) {}

    void draw_settings(Roll& roll) {
        layer.settings = roll.settings<LayerSettings>({}, 0.4F, [&](const LayerSettings& settings) {
            return count_faults({.settings = settings, .states = {{"idle"}}});
        });
        if (roll.chance(0.3F))
            layer.mask = {{"Spine", roll.real(1, {.min = 0, .max = 1})}, {"LeftArm", roll.between(0, 1)}};
    }

    void add_state(Roll& roll, Seed seed) {
        if (std::ranges::count(seeds_, seed) > 0) return;
        for (int tries = 0; tries < 4; ++tries) {
            AnimationState state = draw_state(roll, name_for("state", seed));
            if (count_faults(state) > 0) continue;
            layer.states.push_back(std::move(state));
            seeds_.push_back(seed);
            return;
        }
    }

    void add_transition(Roll& roll) {
        if (seeds_.empty()) return;
        const AnimationState& from = layer.states[roll.choose(seeds_)];
        const AnimationState& to = layer.states[roll.choose(seeds_)];
        Transition transition{.from = roll.chance(0.2F) ? any_state : from.name, .to = to.name};
        transition.to_self = roll.chance(0.3F);
        if (roll.chance(0.3F)) transition.exit_time = roll.real(0.5F, {.min = 0, .max = 1});
        for (std::uint32_t left = roll.pick(std::array{0U, 1U, 1U, 1U, 2U}); left > 0; --left) {
            const std::string name = roll.parameter(static_cast<ParameterType>(roll.below(4)));
            transition.conditions.push_back(
                {name, static_cast<Compare>(roll.below(6)), roll.chance(0.5F) ? 0.0F : 1.0F});
        }
        layer.transitions.push_back(transition);
        for (int tries = 0; tries < 3; ++tries) {
            layer.transitions.back().fade = random_fade(roll);
            if (count_faults(layer) == 0) return;
        }
        layer.transitions.pop_back();
    }

    AnimationLayer layer;

private:
    std::size_t count_faults(const AnimationLayer& alone) const {
        return StateMachine::create({parameters_, {alone}}, model_, registry_).errors().size();
    }

    std::size_t count_faults(const AnimationState& state) const {
        return count_faults({.settings = layer.settings, .mask = layer.mask, .states = {state}});
    }

    /// Draws a struct within a state.
    template <typename T>
    void draw(Roll& roll, const AnimationState& state, T& part, float share) const {
        part = roll.settings<T>(T(part), share, [&](const T& drawn) {
            part = drawn;
            return count_faults(state);
        });
    }

    void draw_blend(Roll& roll, AnimationState& state) const {
        BlendSpace& space = state.blend.emplace();
        space.control.x = roll.parameter(ParameterType::real);
        const bool is_flat = roll.chance(0.5F);
        if (is_flat) space.control.y = roll.parameter(ParameterType::real);
        for (std::uint32_t left = 1 + roll.below(6); left > 0; --left) {
            BlendPoint& point = space.points.emplace_back();
            for (const Leaf& leaf : leaves_of(BlendPoint::fields())) roll.redraw(leaf.field, leaf.in(&point));
            if (!is_flat) point.y = 0;
            if (roll.chance(0.5F)) point.in_step = true;
        }
        draw(roll, state, space.control, 0.4F);
    }

    void draw_source(Roll& roll, AnimationState& state) const {
        const MotionSourceType& type = *roll.pick(types_of<MotionSourceType>(registry_));
        state.source.type = type.name;
        state.source.settings = roll.settings(Record(type.settings()), 0.2F, [&](const void* drawn) {
            state.source.settings = Record(type.settings(), drawn);
            return count_faults(state);
        });
    }

    AnimationState draw_state(Roll& roll, const std::string& name) const {
        roll.texts.clear();
        for (const Clip& clip : model_.clips) roll.texts.push_back(clip.name());
        AnimationState state{.name = name};
        const std::uint32_t kind = roll.below(10);
        if (kind == 0) return {.name = name, .empty = true};
        if (kind == 1) {
            draw_source(roll, state);
        } else if (kind < 5) {
            draw_blend(roll, state);
        } else {
            state.playback.clip = roll.pick(roll.texts);
        }
        if (kind == 5) {
            roll.texts.insert(roll.texts.end(), 8, "range");
            draw(roll, state, state.warps.emplace_back(Warp{roll.parameter(ParameterType::transform)}), 0.4F);
        }
        if (count_faults(state) == 0) draw(roll, state, state.playback, 0.3F);
        return state;
    }

    const std::vector<ParameterDeclaration>& parameters_;
    const Model& model_;
    const Registry& registry_;
    /// One for each state.
    Seeds seeds_;
};

}  // namespace

Crossfade random_fade(Roll& roll) {
    Crossfade fade;
    for (const Leaf& leaf : leaves_of(Crossfade::fields())) {
        if (roll.chance(0.6F)) roll.redraw(leaf.field, leaf.in(&fade));
    }
    return fade;
}

StateMachineDescription random_machine(const Case& trial, const Model& model, const Registry& registry) {
    Roll setup(trial, trial.setup + 4);
    StateMachineDescription machine{.parameters = random_parameters(setup)};
    const Seeds layers = trial.layers.empty() ? Seeds{0} : trial.layers;
    std::vector<LayerGrower> growers;
    for (const Seed seed : layers) {
        Roll roll(trial, seed);
        growers.emplace_back(machine.parameters, model, registry).draw_settings(roll);
    }
    for (const Seed seed : trial.states) {
        Roll roll(trial, seed);
        growers[roll.choose(layers)].add_state(roll, seed);
    }
    for (const Seed seed : trial.transitions) {
        Roll roll(trial, seed);
        growers[roll.choose(layers)].add_transition(roll);
    }
    for (LayerGrower& grower : growers) {
        grower.layer.name = name_for("layer", static_cast<Seed>(machine.layers.size()));
        if (grower.layer.states.empty()) grower.layer.states = {{"idle"}};
        machine.layers.push_back(std::move(grower.layer));
    }
    return machine;
}

}  // namespace lope::test
