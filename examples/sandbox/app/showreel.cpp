#include "app/showreel.hpp"

#include "draw/film.hpp"
#include "tour/pilot.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

/// Of the pilot's, which last a fiftieth of a second.
constexpr int frames_between_shots = 3;

class Showreel : Pilot {
public:
    Showreel(Game& game, Screen& screen) : Pilot(game, screen, {}), game_(game), screen_(screen) {}

    Status save(const std::filesystem::path& path) {
        wall_run();
        if (game_.has_physics()) knock_down();
        crowd();
        return path.extension() == ".png" ? film_.save_strip(path, 8)
                                          : film_.save_gif(path, {2 * frames_between_shots, 8});
    }

private:
    void wall_run() {
        go_to("Wall run");
        press(SDL_SCANCODE_W, true);
        press(SDL_SCANCODE_LSHIFT, true);
        wait(0.8F);
        press(SDL_SCANCODE_SPACE, true);
        const auto alongside = [&] { return portrait(game_, Angle{140 * degree, -5 * degree, 4.6F}); };
        roll(1.1F, alongside);
        press(SDL_SCANCODE_SPACE, false);
        tap(SDL_SCANCODE_SPACE);
        roll(0.3F, alongside);
        press(SDL_SCANCODE_W, false);
        press(SDL_SCANCODE_LSHIFT, false);
    }

    void knock_down() {
        go_to("Cannon");
        press(SDL_SCANCODE_W, true);
        wait(4, [&] { return game_.body().triggers.contains(game_.level().cannon->trigger); });
        wait(0.4F);
        press(SDL_SCANCODE_W, false);
        // The second ball is the heavy one.
        wait(6, [&] { return game_.props().state().shots == 2; });
        const View still = portrait(game_, Angle{-75 * degree, -10 * degree, 5});
        const auto beside = [&]() -> const View& { return still; };
        roll(1.7F, beside);
        press(SDL_SCANCODE_BACKSPACE, true);
        roll(1.7F, beside);
        press(SDL_SCANCODE_BACKSPACE, false);
    }

    void crowd() {
        go_to("Crowd");
        press(SDL_SCANCODE_W, true);
        wait(2.5F);
        const View still = portrait(game_, Angle{20 * degree, -24 * degree, 8});
        roll(1.2F, [&]() -> const View& { return still; });
    }

    void go_to(std::string_view name) {
        const std::vector<Station>& stations = game_.level().stations;
        game_.go_to_station(
            static_cast<std::size_t>(std::ranges::find(stations, name, &Station::name) - stations.begin()));
        wait(0.5F);
    }

    void roll(float seconds, const std::function<View()>& view) {
        wait(seconds, [&] {
            if (frame_++ % frames_between_shots != 0) return false;
            screen_.compose(view, {.panels = false, .help = false, .trajectory = false});
            film_.shoot(screen_.size());
            return false;
        });
    }

    Game& game_;
    Screen& screen_;
    Film film_{{560, 315}};
    int frame_ = 0;
};

}  // namespace

Status film_showreel(Game& game, Screen& screen, const std::filesystem::path& path) {
    return Showreel(game, screen).save(path);
}

}  // namespace lope::sandbox
