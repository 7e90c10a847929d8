#pragma once

#include <SDL.h>

#include <cstdint>

// What each key and each button of a gamepad does. Scancodes name places on the keyboard, so WASD is a cross
// in any layout.
namespace lope::sandbox {

inline constexpr SDL_GameControllerButton no_pad_button = SDL_CONTROLLER_BUTTON_INVALID;

/// A key for whichever button the motion graph binds to a parameter.
struct ButtonKey {
    SDL_Scancode key;
    const char* label;
    const char* parameter;
    SDL_GameControllerButton pad = no_pad_button;
    const char* pad_label = "";
};

inline constexpr ButtonKey button_keys[] = {
    {SDL_SCANCODE_LSHIFT, "Shift", "run", SDL_CONTROLLER_BUTTON_LEFTSTICK, "L3"},
    {SDL_SCANCODE_SPACE, "Space", "jump", SDL_CONTROLLER_BUTTON_A, "A"},
    {SDL_SCANCODE_C, "C", "crouch", SDL_CONTROLLER_BUTTON_B, "B"},
    {SDL_SCANCODE_Q, "Q", "dash", SDL_CONTROLLER_BUTTON_Y, "Y"},
    {SDL_SCANCODE_E, "E", "dodge", SDL_CONTROLLER_BUTTON_DPAD_UP, "Up"},
    {SDL_SCANCODE_G, "G", "grapple", SDL_CONTROLLER_BUTTON_LEFTSHOULDER, "LB"},
    {SDL_SCANCODE_F, "F", "jet", SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, "RB"},
    {SDL_SCANCODE_X, "X", "ski"},
    {SDL_SCANCODE_V, "V", "fly"},
    {SDL_SCANCODE_T, "T", "recall"},
    {SDL_SCANCODE_M, "M", "animated"},
};

enum class Action : std::uint8_t {
    none,
    // The game's.
    carry,
    limp,
    respawn,
    previous_station,
    next_station,
    next_graph,
    matching,
    next_doll,
    pause,
    rewind,
    step_back,
    step_forward,
    // The screen's.
    first_person,
    save_replay,
    next_view,
    help,
    hide,
    free_mouse,
};

struct ActionKey {
    Action action;
    SDL_Scancode key;
    const char* label;
    const char* help;
    SDL_GameControllerButton pad = no_pad_button;
    const char* pad_label = "";
};

inline constexpr ActionKey action_keys[] = {
    {Action::carry, SDL_SCANCODE_B, "B", "carry a crate", SDL_CONTROLLER_BUTTON_X, "X"},
    {Action::limp, SDL_SCANCODE_L, "L", "go limp, or get up", SDL_CONTROLLER_BUTTON_DPAD_DOWN, "Down"},
    {Action::respawn, SDL_SCANCODE_R, "R", "respawn"},
    {Action::previous_station, SDL_SCANCODE_LEFTBRACKET, "[", "previous station",
     SDL_CONTROLLER_BUTTON_DPAD_LEFT, "Left"},
    {Action::next_station, SDL_SCANCODE_RIGHTBRACKET, "]", "next station", SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
     "Right"},
    {Action::next_graph, SDL_SCANCODE_1, "1", "next graph"},
    {Action::matching, SDL_SCANCODE_2, "2", "motion matching"},
    {Action::next_doll, SDL_SCANCODE_3, "3", "ragdoll behaviour"},
    {Action::first_person, SDL_SCANCODE_Z, "Z", "first person", SDL_CONTROLLER_BUTTON_RIGHTSTICK, "R3"},
    {Action::pause, SDL_SCANCODE_P, "P", "pause, or resume", SDL_CONTROLLER_BUTTON_START, "Start"},
    {Action::rewind, SDL_SCANCODE_BACKSPACE, "Backspace", "hold to rewind", SDL_CONTROLLER_BUTTON_BACK,
     "Back"},
    {Action::step_back, SDL_SCANCODE_COMMA, ",", "a tick back"},
    {Action::step_forward, SDL_SCANCODE_PERIOD, ".", "a tick on"},
    {Action::save_replay, SDL_SCANCODE_F9, "F9", "save a replay"},
    {Action::next_view, SDL_SCANCODE_TAB, "Tab", "next live view"},
    {Action::help, SDL_SCANCODE_F1, "F1", "this help"},
    {Action::hide, SDL_SCANCODE_H, "H", "hide the panels"},
    {Action::free_mouse, SDL_SCANCODE_ESCAPE, "Esc", "free the mouse"},
};

/// The rest, for the help alone.
struct AxisHelp {
    const char* label;
    const char* help;
    const char* pad_label;
};

inline constexpr AxisHelp axis_help[] = {
    {"W A S D", "move", "Left stick"},
    {"Click, mouse", "look", "Right stick"},
    {"Right, left click", "aim, shoot", "LT, RT"},
    {"Wheel", "zoom", ""},
};

/// What an event's key or button is bound to, whether it goes down or comes up.
Action action_of(const SDL_Event& event);
/// Whether it is a key or a gamepad's button going down, and not a repeat.
bool is_press(const SDL_Event& event);

}  // namespace lope::sandbox
