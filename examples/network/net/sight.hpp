#pragma once

#include <lope/character/view.hpp>

#include "network/game/game.hpp"

#include <map>

namespace lope::network {

/// What a client draws: a view of its own agent, which is predicted, and of each other that it knows of.
class Sight {
public:
    struct Figure {
        Character character;
        CharacterView view;
        Vitals vitals;
        /// Whether it has only just shot.
        bool firing = false;
    };

    /// After a reconciliation, before any further tick.
    void correct(const Game& game);
    /// `others` is the first snapshot after the time `seen`, or the last that there is.
    void update(const Game& game, const ViewInput& own, const Snapshot& others, double seen);

    const std::map<CharacterId, Figure>& figures() const { return figures_; }

private:
    void show(const Character& character, ConstState state, const TickScene& scene, const ViewInput& input);

    std::map<CharacterId, Figure> figures_;
};

}  // namespace lope::network
