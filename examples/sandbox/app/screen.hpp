#pragma once

#include "app/controls.hpp"
#include "draw/camera.hpp"
#include "draw/scene.hpp"
#include "panels/panels.hpp"

namespace lope::sandbox {

/// How a picture is taken.
struct Shot {
    /// With none, `portrait` chooses.
    std::optional<Angle> angle;
    Shown shown = {.help = false};
};

/// Shows a Game in a Window. Both must outlive it.
class Screen {
public:
    Screen(Window& window, Scene scene, Game& game);

    bool visible() const { return window_.on_screen(); }
    Size size() const { return window_.size(); }
    Shown& shown() { return shown_; }
    /// Takes the waiting events, and gives those that play the game to `controls`, if there are any. False
    /// once the window has been closed.
    bool poll(Controls* controls);
    /// Draws and presents a frame from the player's camera, `seconds` after the last.
    void show(float seconds);
    /// Draws a frame at full quality, and leaves it to be read back.
    void compose(const std::function<View()>& view, Shown shown);
    Status photograph(const std::filesystem::path& path, const Shot& shot = {});

private:
    void handle(const SDL_Event& event);
    void draw(const std::function<View()>& view, Shown& shown, bool live);

    Window& window_;
    Scene scene_;
    Game& game_;
    Panels panels_;
    Camera camera_;
    Shown shown_;
};

}  // namespace lope::sandbox
