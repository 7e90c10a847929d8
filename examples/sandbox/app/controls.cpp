#include "app/controls.hpp"

namespace lope::sandbox {

void Controls::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
        mouse_ -= radians_per_count * Eigen::Vector2i(event.motion.xrel, event.motion.yrel).cast<float>();
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        const bool down = event.type == SDL_MOUSEBUTTONDOWN;
        if (event.button.button == SDL_BUTTON_RIGHT) game_.set_button("aim", down);
        if (event.button.button == SDL_BUTTON_LEFT) game_.set_button("shoot", down);
    } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
        handle_key(event.key.keysym.scancode, event.type == SDL_KEYDOWN);
    }
}

// Scancodes name places on the keyboard, so WASD is a cross in any layout.
void Controls::handle_key(SDL_Scancode key, bool down) {
    held_[key] = down;
    for (const ButtonKey& button : button_keys) {
        const bool twin = button.key == SDL_SCANCODE_LSHIFT && held_[SDL_SCANCODE_RSHIFT];
        game_.set_button(button.parameter, held_[button.key] || twin);
    }
    const std::vector<Station>& stations = game_.level().stations;
    if (down && key >= SDL_SCANCODE_1 && key - SDL_SCANCODE_1 < std::ssize(stations)) {
        game_.go_to_station(static_cast<std::size_t>(key - SDL_SCANCODE_1));
    }
    if (down && key == SDL_SCANCODE_L) game_.set_limp(!(game_.doll() && game_.doll()->state().limp));
    if (down && key == SDL_SCANCODE_R) game_.respawn();
}

void Controls::play(double seconds, const std::function<void()>& after_tick) {
    const auto either = [&](SDL_Scancode a, SDL_Scancode b) { return held_[a] || held_[b] ? 1.0F : 0.0F; };
    const Vector2f keys(
        either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
        either(SDL_SCANCODE_W, SDL_SCANCODE_UP) - either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN));
    // Keys are all or nothing. Easing them rounds off a change of direction, as a thumb on a stick would.
    constexpr float half_life = 0.04F;
    stick_ = smooth_towards(stick_, apply_dead_zone(keys, 0), half_life, static_cast<float>(seconds));
    game_.advance(seconds, stick_, std::exchange(mouse_, Vector2f::Zero()), after_tick);
}

}  // namespace lope::sandbox
