#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"
#include "options.hpp"
#include "screen.hpp"
#include "tour.hpp"

#include <fmt/core.h>

#include <chrono>

namespace lope::sandbox {
namespace {

void print_warnings(const Errors& warnings) {
    for (const Error& warning : warnings) fmt::print(stderr, "warning: {}\n", warning.message());
}

/// The build links the assets beside the program's folder, so that no path is compiled in.
std::filesystem::path asset_path(const char* name) {
    const std::unique_ptr<char, decltype(&SDL_free)> folder(SDL_GetBasePath(), SDL_free);
    return (std::filesystem::path(folder ? folder.get() : "") / "../assets" / name).lexically_normal();
}

/// A bare name that is no file here is one of the assets.
std::string character_path(const std::string& name) {
    std::error_code ignored;
    const bool bare =
        name.find_first_of("./\\") == std::string::npos && !std::filesystem::is_regular_file(name, ignored);
    return bare ? asset_path((name + ".json").c_str()).string() : name;
}

Result<Game> load_game(const Options& options) {
    const std::string file =
        options.character.empty() ? asset_path("sandbox.json").string() : character_path(options.character);
    const Result<Character> character =
        load_character(file, {.model = examples::make_mannequin(), .data_folder = options.data});
    if (!character) return character.errors();
    print_warnings(character.warnings());

    Result<Level> level = open_level(options.level, character->description().controller);
    if (!level) return level.errors();
    print_warnings(level.warnings());

    Result<Game> game = Game::create(*std::move(level), *character);
    print_warnings(located(game.warnings(), file));
    return game;
}

void play_by_hand(Game& game, Screen& screen) {
    Controls controls(game);
    auto last = std::chrono::steady_clock::now();
    while (screen.poll(&controls)) {
        const auto now = std::chrono::steady_clock::now();
        const double seconds = std::chrono::duration<double>(now - last).count();
        last = now;
        controls.play(seconds);
        screen.show(static_cast<float>(seconds));
    }
}

Status run_sandbox(const Options& options) {
    // Files come first, so that a bad one is told of before any window opens.
    Result<Game> game = load_game(options);
    if (!game) return game.errors();
    const Result<std::unique_ptr<Window>> opened = Window::open();
    if (!opened) return opened.errors();
    Window& window = **opened;
    const Result<Renderer> renderer = Renderer::create(game->level().mesh);
    if (!renderer) return renderer.errors();

    Screen screen(window, *renderer, *game);
    if (!screen.visible()) fmt::print("There is no display, so the tour plays off screen.\n");
    if (options.tour || !screen.visible()) {
        return (options.library_tour ? play_library_tour : play_tour)(*game, screen, options.screenshot);
    }
    play_by_hand(*game, screen);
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
