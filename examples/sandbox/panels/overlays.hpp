#pragma once

#include "game/game.hpp"

namespace lope::sandbox {

/// What is drawn.
struct Shown {
    bool panel = true;
    /// The ragdoll's pose, or else the animated one.
    bool physical = true;
    bool figure = true;
    bool trajectory = true;
    bool capsule = false;
    bool skeleton = false;
    bool bodies = false;
};

void draw_overlays(DebugDraw& draw, const Game& game, const Stance& stance, const Shown& shown);

}  // namespace lope::sandbox
