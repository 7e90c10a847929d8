#pragma once

#include "game/game.hpp"
#include "panels/shown.hpp"
#include "panels/widgets.hpp"

/// The panels that keep next to nothing between frames. Those with no Area fill the current window.
namespace lope::sandbox::ui {

/// The stations' menu and the live views' tabs.
void show_top_bar(Game& game, Shown& shown, const Area& area);
/// What the player is doing, and unless `brief`, the switches and sliders.
void show_side_panel(Game& game, Shown& shown, const Area& area, bool brief);
/// True if a replay is asked for.
bool show_timeline(Game& game, const Area& area);

void show_matching(Game& game);
/// `seconds` is how much they span.
void show_plots(const Game& game, float& seconds);

// Each of these floats over the scene, and takes the room that it needs out of `area`.
void show_help(const Game& game, Area& area);
void show_station(const Game& game, Area& area);
/// What the controller has to say of the shown tick's move.
void show_notes(const Game& game, Area& area);
void show_errors(const Workshop& workshop, Area& area);

}  // namespace lope::sandbox::ui
