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
    app.add_option("--data", options.data, "Where the character's model files are")
        ->type_name("DIR")
        ->needs(character);
    app.add_flag("--tour", options.tour, "Play a scripted tour and check it, as happens with no display");
    app.add_flag("--library-tour", options.library_tour,
                 "Play the tour of the stations, by default as parkour")
        ->excludes("--level");
    CLI::Option* screenshot =
        app.add_option("--screenshot", options.screenshot, "Play the tour, and save its PNG here");
    screenshot->type_name("FILE")->capture_default_str();
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    options.tour = options.tour || options.library_tour || screenshot->count() > 0;
    if (options.library_tour && options.character.empty()) options.character = "parkour";
    if (options.character == "parkour" && options.level.empty()) options.library_tour = true;
    return std::nullopt;
}

}  // namespace lope::sandbox
