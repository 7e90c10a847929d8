#pragma once

#include "game/game.hpp"
#include "panels/shown.hpp"

namespace lope::sandbox {

/// The debug lines that `shown` asks for, as of the shown tick.
void draw_overlays(DebugDraw& draw, const Game& game, const Shown& shown);

}  // namespace lope::sandbox
