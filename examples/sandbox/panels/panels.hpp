#pragma once

#include "game/game.hpp"
#include "panels/shown.hpp"

#include <memory>
#include <string>

namespace lope::sandbox {

/// All of the ImGui windows.
class Panels {
public:
    Panels();
    Panels(const Panels&) = delete;
    Panels& operator=(const Panels&) = delete;
    ~Panels();

    /// Call it once in each ImGui frame, whether or not `shown.panels` is on, and before the scene is drawn:
    /// it may go to another of the timeline's ticks.
    void show(Game& game, Shown& shown);
    /// Shows a line for a few seconds.
    void notify(std::string text, bool bad);
    /// Saves the timeline under a fresh name in the working folder, and says how that went.
    void save_replay(Game& game);

private:
    struct Memory;

    std::unique_ptr<Memory> memory_;
};

}  // namespace lope::sandbox
