#include "app/controls.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

void choose_next_graph(Workshop& workshop) {
    const auto at =
        std::ranges::find(shipped_graphs, workshop.file().stem().string()) - std::begin(shipped_graphs);
    workshop.choose(std::string(shipped_graphs[at + 1 < std::ssize(shipped_graphs) ? at + 1 : 0]));
}

/// SDL tells of the pads that are there at the start in the same way as of later ones.
void attend_to_pads(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
    if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
    }
}

DollMode next_doll(DollMode mode) {
    if (mode == DollMode::off) return DollMode::puppet;
    return mode == DollMode::puppet ? DollMode::wobbler : DollMode::off;
}

}  // namespace

void Controls::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
        mouse_ -= radians_per_count * Eigen::Vector2i(event.motion.xrel, event.motion.yrel).cast<float>();
        return;
    }
    attend_to_pads(event);
    note_held(event);
    set_buttons();

    const Action action = action_of(event);
    const bool steps = action == Action::step_back || action == Action::step_forward;
    if (is_press(event) || (steps && event.type == SDL_KEYDOWN)) act(action);
    const bool released = event.type == SDL_KEYUP || event.type == SDL_CONTROLLERBUTTONUP;
    if (rewinding_ && ((action == Action::rewind && released) || event.type == SDL_CONTROLLERDEVICEREMOVED)) {
        rewinding_.reset();
        game_.resume();
    }
}

void Controls::note_held(const SDL_Event& event) {
    const auto set = [](auto& bits, std::size_t index, bool down) {
        if (index < bits.size()) bits[index] = down;
    };
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        set(keys_, event.key.keysym.scancode, event.type == SDL_KEYDOWN);
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        set(mouse_buttons_, event.button.button, event.type == SDL_MOUSEBUTTONDOWN);
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP) {
        set(pad_buttons_, event.cbutton.button, event.type == SDL_CONTROLLERBUTTONDOWN);
    } else if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.axis < pad_axes_.size()) {
        pad_axes_[event.caxis.axis] = static_cast<float>(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX;
    } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        pad_buttons_.reset();
        pad_axes_ = {};
    }
}

/// All at once, since another graph may bind them to other bits.
void Controls::set_buttons() {
    const MotionGraph& graph = game_.character().description().graph;
    Buttons down = 0;
    for (const ButtonKey& button : button_keys) {
        const bool twin = button.key == SDL_SCANCODE_LSHIFT && keys_[SDL_SCANCODE_RSHIFT];
        const bool on_pad = button.pad != no_pad_button && pad_buttons_[static_cast<std::size_t>(button.pad)];
        if (keys_[button.key] || twin || on_pad) down |= graph.button_mask(button.parameter);
    }
    constexpr float pulled = 0.4F;
    if (mouse_buttons_[SDL_BUTTON_RIGHT] || pad_axes_[SDL_CONTROLLER_AXIS_TRIGGERLEFT] > pulled)
        down |= graph.button_mask("aim");
    if (mouse_buttons_[SDL_BUTTON_LEFT] || pad_axes_[SDL_CONTROLLER_AXIS_TRIGGERRIGHT] > pulled)
        down |= graph.button_mask("shoot");
    game_.set_buttons(down);
}

void Controls::act(Action action) {
    switch (action) {
        case Action::carry:
            return game_.toggle_carry();
        case Action::limp:
            return game_.set_limp(game_.doll() != nullptr && !game_.doll()->state().limp);
        case Action::respawn:
            game_.resume();
            return game_.respawn();
        case Action::previous_station:
            return go_to_station(-1);
        case Action::next_station:
            return go_to_station(1);
        case Action::next_graph:
            return choose_next_graph(game_.workshop());
        case Action::matching:
            return game_.workshop().set_matching(!game_.workshop().matching());
        case Action::next_doll:
            game_.settings().doll = next_doll(game_.settings().doll);
            return;
        case Action::pause:
            return game_.playback() == Playback::live ? game_.pause() : game_.resume();
        case Action::rewind:
            rewinding_ = 0;
            return game_.pause();
        case Action::step_back:
            return game_.step(-1);
        case Action::step_forward:
            return game_.step(1);
        default:
            return;
    }
}

void Controls::go_to_station(std::ptrdiff_t offset) {
    const std::ptrdiff_t count = std::ssize(game_.level().stations);
    if (count == 0) return;
    const std::ptrdiff_t before_first = offset > 0 ? -1 : 0;
    const std::ptrdiff_t from =
        game_.station() ? static_cast<std::ptrdiff_t>(*game_.station()) : before_first;
    game_.go_to_station(static_cast<std::size_t>((from + offset + count) % count));
}

void Controls::rewind(double seconds) {
    *rewinding_ += std::min(seconds, double{Timeline::seconds}) / game_.dt();
    const double ticks = std::floor(*rewinding_);
    *rewinding_ -= ticks;
    game_.step(-static_cast<int>(ticks));
}

/// Right and up.
Vector2f Controls::stick(SDL_GameControllerAxis x, SDL_GameControllerAxis y) const {
    return apply_dead_zone({pad_axes_[static_cast<std::size_t>(x)], -pad_axes_[static_cast<std::size_t>(y)]},
                           0.18F);
}

void Controls::play(double seconds, const std::function<void()>& after_tick) {
    if (rewinding_) rewind(seconds);
    set_buttons();
    const auto either = [&](SDL_Scancode a, SDL_Scancode b) { return keys_[a] || keys_[b] ? 1.0F : 0.0F; };
    const Vector2f keys(
        either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
        either(SDL_SCANCODE_W, SDL_SCANCODE_UP) - either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN));
    // Keys are all or nothing. Easing them rounds off a change of direction, as a thumb on a stick would.
    constexpr float half_life = 0.04F;
    eased_keys_ =
        smooth_towards(eased_keys_, apply_dead_zone(keys, 0), half_life, static_cast<float>(seconds));
    const Vector2f move = eased_keys_ + stick(SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY);

    const Vector2f fastest_look(-200 * degree, 130 * degree);  // A second.
    const Vector2f thumb = apply_curve(stick(SDL_CONTROLLER_AXIS_RIGHTX, SDL_CONTROLLER_AXIS_RIGHTY), 2);
    const Vector2f look = std::exchange(mouse_, Vector2f::Zero()) +
                          static_cast<float>(seconds) * thumb.cwiseProduct(fastest_look);
    game_.advance(seconds, move, look, after_tick);
}

}  // namespace lope::sandbox
