#pragma once

#include "game/game.hpp"
#include "panels/overlays.hpp"

#include <string>

namespace lope::sandbox {

/// The ImGui windows: what the character is doing, its settings, and the keys.
class Panel {
public:
    explicit Panel(Game& game) : game_(game), settings_(game.character().description().controller) {}

    void show(Shown& shown);

private:
    void show_ragdoll(Shown& shown);
    void show_settings();

    Game& game_;
    /// As the sliders have them, which the character may have refused.
    ControllerSettings settings_;
    std::string refusal_;
};

}  // namespace lope::sandbox
