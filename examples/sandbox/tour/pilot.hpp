#pragma once

#include "app/screen.hpp"

namespace lope::sandbox {

/// Plays a Game for a script, through the same keys and mouse as a player.
class Pilot {
public:
    /// `after_tick` is called after each of the game's ticks.
    Pilot(Game& game, Screen& screen, std::function<void()> after_tick)
        : game_(game), screen_(screen), controls_(game), after_tick_(std::move(after_tick)) {}

    /// Plays frames for that long, or until `done`. Off screen, none is drawn.
    void wait(float seconds, const std::function<bool()>& done = {});
    void press(SDL_Scancode key, bool down);
    void tap(SDL_Scancode key);
    void click(Uint8 button, bool down);
    /// Moves the mouse there, over some frames.
    void look_towards(float yaw, float pitch = 0);
    /// Whether the window has been closed, after which nothing plays.
    bool closed() const { return closed_; }

private:
    void show_in_real_time();

    Game& game_;
    Screen& screen_;
    Controls controls_;
    std::function<void()> after_tick_;
    Uint64 due_ = SDL_GetTicks64();  ///< ms
    float unshown_seconds_ = 0;
    bool closed_ = false;
};

}  // namespace lope::sandbox
