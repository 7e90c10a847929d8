#include "app/controls.hpp"
#include "play.hpp"

namespace lope::sandbox {
namespace {

/// A gamepad that SDL itself reports, as it would a real one.
class VirtualPad {
public:
    explicit VirtualPad(Game& game) : controls_(game) {
        SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
        REQUIRE(SDL_Init(SDL_INIT_GAMECONTROLLER) == 0);
        index_ = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
        joystick_ = SDL_JoystickOpen(index_);
        REQUIRE(joystick_ != nullptr);
        push(SDL_CONTROLLER_AXIS_TRIGGERLEFT, -1);
        push(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -1);
        play(0.1);
    }
    VirtualPad(const VirtualPad&) = delete;
    VirtualPad& operator=(const VirtualPad&) = delete;
    ~VirtualPad() { SDL_Quit(); }

    void push(SDL_GameControllerAxis axis, float value) {
        SDL_JoystickSetVirtualAxis(joystick_, axis, static_cast<Sint16>(value * SDL_JOYSTICK_AXIS_MAX));
    }
    void press(SDL_GameControllerButton button, bool down) {
        SDL_JoystickSetVirtualButton(joystick_, button, down ? 1 : 0);
    }
    void unplug() const { SDL_JoystickDetachVirtual(index_); }

    void play(double seconds) {
        for (long frame = std::lround(50 * seconds); frame > 0; --frame) {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls_.handle(event);
            controls_.play(0.02);
        }
    }

private:
    Controls controls_;
    int index_ = 0;
    SDL_Joystick* joystick_ = nullptr;
};

}  // namespace

TEST_CASE("A gamepad walks, looks, aims and jumps, and lets go of all when it is unplugged") {
    const auto game = game_at("Turntable");
    VirtualPad pad(*game);
    pad.push(SDL_CONTROLLER_AXIS_LEFTY, 0.15F);
    pad.play(0.3);
    CHECK(game->speed() == 0);

    // Half way from the dead zone's edge to the rim, towards the player.
    pad.push(SDL_CONTROLLER_AXIS_LEFTY, 0.59F);
    pad.play(0.5);
    const Vector3f ahead = rotate(look_rotation(game->body()), Vector3f::UnitZ());
    CHECK(dot(game->body().velocity, ahead) == Approx(-0.7).margin(0.02));

    const float yaw = game->body().look_yaw;
    pad.push(SDL_CONTROLLER_AXIS_RIGHTX, 1);
    pad.play(0.4);
    pad.push(SDL_CONTROLLER_AXIS_RIGHTX, 0);
    pad.push(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1);
    pad.play(0.2);
    CHECK(wrap_angle(game->body().look_yaw - yaw) == Approx(-80 * degree).margin(0.5 * degree));
    CHECK(game->graph_state() == "Grounded/Aim/Strafe");

    pad.press(SDL_CONTROLLER_BUTTON_A, true);
    pad.play(0.1);
    CHECK(game->graph_state() == "Airborne/Jump");
    pad.unplug();
    pad.play(2);
    CHECK(game->graph_state() == "Grounded/Move");
    CHECK(game->speed() == 0);
}

TEST_CASE("Holding a gamepad's Back button rewinds at the speed of play, and letting go resumes") {
    const auto game = game_at("Turntable");
    VirtualPad pad(*game);
    pad.play(1);
    const Tick present = game->simulation().last_tick();
    pad.press(SDL_CONTROLLER_BUTTON_BACK, true);
    pad.play(0.5);
    CHECK(present - game->simulation().last_tick() == Approx(30).margin(1));
    pad.press(SDL_CONTROLLER_BUTTON_BACK, false);
    pad.play(0.1);
    CHECK(game->playback() == Playback::live);
    CHECK(game->timeline().at_end());
    CHECK(game->simulation().last_tick() < present);
}

}  // namespace lope::sandbox
