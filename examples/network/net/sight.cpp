#include "sight.hpp"

#include <lope/simulation/poses.hpp>

#include "protocol.hpp"

namespace lope::network {

void Sight::correct(const Game& game) {
    for (const CharacterId id : game.simulation.ids()) {
        const auto figure = figures_.find(id);
        if (figure == figures_.end()) continue;
        figure->second.view.correct(game.simulation.state(id), game.simulation.scene(id, game.world));
    }
}

void Sight::update(const Game& game, const ViewInput& own, const Snapshot& others, double seen) {
    const Simulation& simulation = game.simulation;
    std::erase_if(figures_, [&](const auto& figure) {
        const Character* now = simulation.character(figure.first);
        if (!now) now = others.character(figure.first);
        return now == nullptr || *now != figure.second.character;
    });
    for (const CharacterId id : simulation.ids())
        show(*simulation.character(id), simulation.state(id), simulation.scene(id, game.world), own);

    const ViewInput between{.fraction = static_cast<float>(seen + 1 - others.tick()),
                            .pose_interval = pose_interval(others.ids().size())};
    for (const CharacterId id : others.ids()) {
        if (simulation.character(id)) continue;
        show(*others.character(id), others.state(id),
             {game.world, simulation.settings().dt, others.tick(), id}, between);
    }
}

void Sight::show(const Character& character, ConstState state, const TickScene& scene,
                 const ViewInput& input) {
    if (!figures_.contains(scene.character))
        figures_.emplace(scene.character, Figure{character, *CharacterView::create(character)});
    Figure& figure = figures_.at(scene.character);
    figure.view.update(state, scene, input);
    figure.vitals = vitals_of(character, state);
    figure.firing = figure.vitals.shot_in != 0 && scene.tick - figure.vitals.shot_in < ticks_per_update;
}

}  // namespace lope::network
