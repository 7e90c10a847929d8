#include "app/log.hpp"
#include "app/options.hpp"
#include "app/showreel.hpp"
#include "game/replay_file.hpp"
#include "tour/tour.hpp"

#include <fmt/format.h>

#include <chrono>

namespace lope::sandbox {
namespace {

void print_warnings(const Errors& warnings) {
    for (const Error& warning : warnings) fmt::print(stderr, "warning: {}\n", warning.message());
}

/// Found from the program's own file, in the build folder as in an installation, so that either can move.
std::filesystem::path asset_folder() {
    const std::unique_ptr<char, decltype(&SDL_free)> folder(SDL_GetBasePath(), SDL_free);
    const std::string_view utf8 = folder ? folder.get() : "";
    const std::filesystem::path programs = std::u8string(utf8.begin(), utf8.end());
    return (programs / "../share/lope/assets").lexically_normal();
}

Result<std::size_t> find_station(const Level& level, const std::string& name) {
    std::string names;
    for (std::size_t index = 0; index < level.stations.size(); ++index) {
        if (SDL_strcasecmp(level.stations[index].name.c_str(), name.c_str()) == 0) return index;
        names += (names.empty() ? "" : ", ") + level.stations[index].name;
    }
    return Error{"--station", "", fmt::format("there is no \"{}\". There are: {}", name, names)};
}

Result<std::unique_ptr<Game>> load_game(const Options& options) {
    Result<Workshop> workshop = Workshop::open(options.character.empty() ? "sandbox" : options.character,
                                               asset_folder(), options.data);
    if (!workshop) return workshop.errors();
    print_warnings(workshop->warnings());

    Result<Level> level = open_level(options.level, workshop->character().description().controller);
    if (!level) return level.errors();
    print_warnings(level.warnings());
    Result<std::unique_ptr<Game>> game = Game::create(*std::move(level), *std::move(workshop));
    if (!game || options.station.empty()) return game;
    const Result<std::size_t> station = find_station((*game)->level(), options.station);
    if (!station) return station.errors();
    (*game)->go_to_station(*station);
    return game;
}

void play_by_hand(Game& game, Screen& screen, bool logs) {
    Controls controls(game);
    Log log;
    const auto write_log = [&] {
        if (logs) log.write(game, screen.shown());
    };
    auto last = std::chrono::steady_clock::now();
    while (screen.poll(&controls)) {
        const auto now = std::chrono::steady_clock::now();
        const double seconds = std::chrono::duration<double>(now - last).count();
        last = now;
        controls.play(seconds, write_log);
        screen.show(static_cast<float>(seconds));
        write_log();
    }
}

Status play_fitting_tour(Game& game, Screen& screen, const Options& options) {
    if (takes_course_tour(game))
        return play_course_tour(game, screen,
                                {options.screenshot, options.screenshots, !options.station.empty()});
    if (!options.screenshots.empty())
        return Error{"--screenshots", "",
                     "this character gets the short tour, whose one picture is for --screenshot"};
    return play_tour(game, screen, options.screenshot);
}

Status verify(const Options& options) {
    const Result<std::size_t> ticks = check_replay(options.replay, asset_folder(), options.data);
    if (!ticks) return ticks.errors();
    print_warnings(ticks.warnings());
    fmt::print("{}: {} ticks match\n", options.replay, *ticks);
    return success;
}

Status run_sandbox(const Options& options) {
    if (!options.replay.empty()) return verify(options);
    // Files come first, so that a bad one is told of before any window opens.
    const Result<std::unique_ptr<Game>> loaded = load_game(options);
    if (!loaded) return loaded.errors();
    Game& game = **loaded;
    const Result<std::unique_ptr<Window>> opened =
        options.film.empty() ? Window::open() : Window::open(showreel_window);
    if (!opened) return opened.errors();
    Window& window = **opened;
    Result<Scene> scene = Scene::create(game);
    if (!scene) return scene.errors();

    Screen screen(window, *std::move(scene), game);
    if (!options.film.empty()) return film_showreel(game, screen, options.film);
    if (!screen.visible()) fmt::print("There is no display, so the tour plays off screen.\n");
    if (options.tour || !screen.visible()) return play_fitting_tour(game, screen, options);
    play_by_hand(game, screen, options.log);
    return success;
}

}  // namespace
}  // namespace lope::sandbox

int main(int argc, char** argv) {
    using namespace lope::sandbox;
    Options options;
    if (const std::optional<int> status = read_options(argc, argv, options)) return *status;
    const lope::Status status = run_sandbox(options);
    if (status) return 0;
    std::fflush(stdout);
    std::fprintf(stderr, "%s\n", lope::to_string(status.errors()).c_str());
    return 1;
}
