#include "tour/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lope::sandbox {
namespace {

/// Not the tick's length, so that frames fall between ticks as they do in play.
constexpr float frame_seconds = 0.02F;

}  // namespace

void Pilot::wait(float seconds, const std::function<bool()>& done) {
    for (long frame = std::lround(seconds / frame_seconds); frame > 0 && !closed_; --frame) {
        closed_ = !screen_.poll(nullptr);
        controls_.play(frame_seconds, after_tick_);
        if (screen_.visible()) show_in_real_time();
        if (done && done()) return;
    }
}

/// A machine that has fallen behind leaves frames undrawn until it has caught up.
void Pilot::show_in_real_time() {
    due_ += static_cast<Uint64>(std::lround(1000 * frame_seconds));
    unshown_seconds_ += frame_seconds;
    if (SDL_GetTicks64() > due_ && unshown_seconds_ < 0.5F) return;
    screen_.show(std::exchange(unshown_seconds_, 0.0F));
    SDL_Delay(static_cast<Uint32>(due_ - std::min(due_, SDL_GetTicks64())));
}

void Pilot::press(SDL_Scancode key, bool down) {
    SDL_Event event{};
    event.type = down ? SDL_KEYDOWN : SDL_KEYUP;
    event.key.keysym.scancode = key;
    controls_.handle(event);
}

void Pilot::tap(SDL_Scancode key) {
    press(key, true);
    press(key, false);
}

void Pilot::click(Uint8 button, bool down) {
    SDL_Event event{};
    event.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    event.button.button = button;
    controls_.handle(event);
}

void Pilot::look_towards(float yaw, float pitch) {
    constexpr long counts_per_frame = 40;
    long right = std::lround(wrap_angle(game_.look().x() - yaw) / Controls::radians_per_count);
    long down = std::lround((game_.look().y() - pitch) / Controls::radians_per_count);
    while (right != 0 || down != 0) {
        SDL_Event event{};
        event.type = SDL_MOUSEMOTION;
        event.motion.xrel = static_cast<Sint32>(std::clamp(right, -counts_per_frame, counts_per_frame));
        event.motion.yrel = static_cast<Sint32>(std::clamp(down, -counts_per_frame, counts_per_frame));
        controls_.handle(event);
        right -= event.motion.xrel;
        down -= event.motion.yrel;
        wait(frame_seconds);
    }
    wait(0.1F);
}

}  // namespace lope::sandbox
