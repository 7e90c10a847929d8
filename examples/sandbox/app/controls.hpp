#pragma once

#include "app/bindings.hpp"
#include "game/game.hpp"

#include <bitset>

namespace lope::sandbox {

/// Turns keys, the mouse and a gamepad into a Game's input. A person's events and the tour's both come
/// through here.
class Controls {
public:
    static constexpr float radians_per_count = 0.0025F;

    explicit Controls(Game& game) : game_(game) {}

    void handle(const SDL_Event& event);
    /// Plays one frame, with what has been handled since the last.
    void play(double seconds, const std::function<void()>& after_tick = {});

private:
    void note_held(const SDL_Event& event);
    void set_buttons();
    void act(Action action);
    void go_to_station(std::ptrdiff_t offset);
    void rewind(double seconds);
    Vector2f stick(SDL_GameControllerAxis x, SDL_GameControllerAxis y) const;

    Game& game_;
    std::bitset<SDL_NUM_SCANCODES> keys_;
    std::bitset<SDL_BUTTON_RIGHT + 1> mouse_buttons_;
    std::bitset<SDL_CONTROLLER_BUTTON_MAX> pad_buttons_;
    /// From -1 to 1.
    std::array<float, SDL_CONTROLLER_AXIS_MAX> pad_axes_{};
    Vector2f mouse_ = Vector2f::Zero();
    Vector2f eased_keys_ = Vector2f::Zero();
    /// While it rewinds, the part of a tick that it has yet to go back.
    std::optional<double> rewinding_;
};

}  // namespace lope::sandbox
