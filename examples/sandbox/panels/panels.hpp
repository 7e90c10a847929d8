#pragma once

#include "game/game.hpp"
#include "panels/shown.hpp"

#include <string>

namespace lope::sandbox {

/// All of the ImGui windows.
class Panels {
public:
    /// Call it once in each ImGui frame, whether or not `shown.panels` is on.
    void show(Game& game, Shown& shown);
    /// Shows a line for a few seconds.
    void notify(std::string text, bool bad);
    /// Saves the timeline under a fresh name in the working folder, and says how that went.
    void save_replay(Game& game);

private:
    std::string toast_;
};

}  // namespace lope::sandbox
