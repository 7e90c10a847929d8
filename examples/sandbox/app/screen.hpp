#pragma once

#include "app/controls.hpp"
#include "draw/camera.hpp"
#include "draw/scene.hpp"
#include "panels/panels.hpp"

namespace lope::sandbox {

/// Shows a Game in a Window. Both must outlive it.
class Screen {
public:
    Screen(Window& window, Scene scene, Game& game);

    bool visible() const { return window_.on_screen(); }
    /// Takes the waiting events, and gives those that play the game to `controls`, if there are any. False
    /// once the window has been closed.
    bool poll(Controls* controls);
    /// Draws a frame from the orbit camera, `seconds` after the last.
    void show(float seconds);
    /// Saves a picture of the figure from the front.
    Status photograph(const std::filesystem::path& path);

private:
    void handle(const SDL_Event& event);
    void draw(const View& view, bool live);

    Window& window_;
    Scene scene_;
    Game& game_;
    Panels panels_;
    Camera camera_;
    Shown shown_;
};

}  // namespace lope::sandbox
