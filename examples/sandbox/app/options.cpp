#include "app/options.hpp"

#include <CLI/CLI.hpp>

namespace lope::sandbox {

std::optional<int> read_options(int argc, const char* const* argv, Options& options) {
    CLI::App app("Walk a Lope character around a level.", "lope-sandbox");
    app.add_option("--level", options.level, "An OBJ or glTF level, in metres with +Y up")->type_name("FILE");
    CLI::Option* character =
        app.add_option("--character", options.character,
                       "A character's file, or a shipped one's name, such as shooter or parkour");
    character->type_name("FILE|NAME");
    app.add_option("--data", options.data, "Where the character's model files are")->type_name("DIR");
    app.add_option("--station", options.station, "Start at this station of the built-in course")
        ->type_name("NAME")
        ->excludes("--level");
    app.add_flag("--log", options.log, "Print a line whenever the character's state changes");
    app.add_option("--replay", options.replay, "Check a replay that the sandbox saved")->type_name("FILE");
    app.add_flag("--tour", options.tour, "Play a scripted tour and check it, as happens with no display");
    CLI::Option* screenshot =
        app.add_option("--screenshot", options.screenshot, "Play the tour, and save its PNG here");
    screenshot->type_name("FILE")->capture_default_str();
    app.add_option("--screenshots", options.screenshots, "Play the tour, and save a PNG of each station here")
        ->type_name("DIR")
        ->excludes("--level");
    app.add_option("--film", options.film, "Film a short scene as a GIF, or for a .png as a strip of frames")
        ->type_name("FILE")
        ->excludes("--level")
        ->excludes(character);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    options.tour = options.tour || screenshot->count() > 0 || !options.screenshots.empty();
    return std::nullopt;
}

}  // namespace lope::sandbox
