#include <lope/character/simulated.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>

#include "properties/definitions.hpp"

namespace lope::test {
namespace {

InputProfile random_profile(Roll& roll) {
    if (roll.chance(0.7F)) return {};
    std::vector<InputBand> bands(2);
    for (InputBand& band : bands) {
        for (const Leaf& leaf : leaves_of(InputBand::fields())) roll.redraw(leaf.field, leaf.in(&band));
    }
    const Result<InputProfile> profile = InputProfile::create(bands);
    return profile ? *profile : InputProfile();
}

template <typename Settings>
GeneratorResult random_generator(Roll& roll, const Settings& start,
                                 GeneratorResult (*make)(const Settings&, TrajectorySampling, InputProfile)) {
    const auto settings = roll.settings<Settings>(
        start, 0.5F, [&](const Settings& each) { return make(each, {}, {}).errors().size(); });
    return make(settings, {}, random_profile(roll));
}

GeneratorResult random_trajectory(Roll& roll) {
    const std::uint32_t kind = roll.below(16);
    if (kind < 4) return random_generator(roll, PathSettings(), make_path_follower);
    if (kind > 4) return random_generator(roll, SpringSettings(), make_spring_generator);
    // It runs the whole graph once for each step, so short ones would take all of the tests' time.
    return make_simulated_generator({roll.between(0.1F, 0.5F), roll.chance(0.5F), roll.chance(0.5F)});
}

}  // namespace

ControllerSettings random_controller(const Case& trial) {
    Roll roll(trial, trial.setup + 5);
    return roll.settings<ControllerSettings>({}, 0.3F, [](const ControllerSettings& settings) {
        return Controller::create(settings).errors().size() + (settings.collides_with % 2 == 0 ? 1 : 0);
    });
}

Result<Character> random_character(const Case& trial, const Registry& registry) {
    Roll roll(trial, trial.setup + 6);
    const Result<MotionGraph> graph = MotionGraph::create(random_graph(trial, registry), registry);
    if (!graph) return graph.errors();
    const GeneratorResult trajectory = random_trajectory(roll);
    if (!trajectory) return trajectory.errors();
    CharacterDescription parts{
        .graph = *graph, .controller = random_controller(trial), .trajectory = *trajectory};
    parts.own_settings.clear();
    for (const Leaf& leaf : leaves_of(ControllerSettings::fields())) parts.own_settings.push_back(leaf.path);
    if (!trial.layers.empty()) {
        const Model& model = parts.model.emplace(random_model(trial));
        const Result<StateMachine> machine =
            StateMachine::create(random_machine(trial, model, registry), model, registry);
        if (!machine) return machine.errors();
        parts.animation = *machine;
    }
    return Character::create(std::move(parts));
}

}  // namespace lope::test
