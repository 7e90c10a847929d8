#include "app/bindings.hpp"

namespace lope::sandbox {

Action action_of(const SDL_Event& event) {
    const bool key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
    const bool pad = event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP;
    for (const ActionKey& binding : action_keys) {
        if (key && binding.key == event.key.keysym.scancode) return binding.action;
        if (pad && binding.pad == event.cbutton.button) return binding.action;
    }
    return Action::none;
}

bool is_press(const SDL_Event& event) {
    return (event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_CONTROLLERBUTTONDOWN;
}

}  // namespace lope::sandbox
