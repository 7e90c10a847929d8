#pragma once

#include <lope/input/smoothing.hpp>

#include "game/game.hpp"

#include <SDL.h>

#include <bitset>

namespace lope::sandbox {

/// A key for whichever button the motion graph binds to a parameter.
struct ButtonKey {
    SDL_Scancode key;
    const char* label;
    const char* parameter;
};

inline constexpr ButtonKey button_keys[] = {
    {SDL_SCANCODE_LSHIFT, "Shift", "run"}, {SDL_SCANCODE_SPACE, "Space", "jump"},
    {SDL_SCANCODE_C, "C", "crouch"},       {SDL_SCANCODE_Q, "Q", "dash"},
    {SDL_SCANCODE_E, "E", "dodge"},        {SDL_SCANCODE_G, "G", "grapple"},
    {SDL_SCANCODE_F, "F", "jet"},          {SDL_SCANCODE_X, "X", "ski"},
    {SDL_SCANCODE_V, "V", "fly"},          {SDL_SCANCODE_T, "T", "recall"},
    {SDL_SCANCODE_M, "M", "animated"},
};

/// Turns keys and the mouse into a Game's input. A person's events and the tour's both come through here.
class Controls {
public:
    static constexpr float radians_per_count = 0.0025F;

    explicit Controls(Game& game) : game_(game) {}

    void handle(const SDL_Event& event);
    /// Plays one frame, with what has been handled since the last.
    void play(double seconds, const std::function<void()>& after_tick = {});

private:
    void handle_key(SDL_Scancode key, bool down);

    Game& game_;
    std::bitset<SDL_NUM_SCANCODES> held_;
    Vector2f mouse_ = Vector2f::Zero();
    Vector2f stick_ = Vector2f::Zero();
};

}  // namespace lope::sandbox
