#include "tour/steps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::sandbox {
namespace {

struct Step {
    std::string_view station;
    std::string_view name;
    void (*perform)(Visit&);
    /// In place of the one that the station needs, or else of the sandbox's own.
    std::string_view character = {};
    DollMode doll = DollMode::puppet;
    bool needs_physics = false;
};

constexpr Step course_steps[] = {
    {"Slopes", "slopes", steps::slopes},
    {"Stairs", "stairs", steps::stairs},
    {"Lifts", "lifts", steps::lifts},
    {"Turntable", "turntable", steps::turntable},
    {"Crusher", "crusher", steps::crusher},
    {"Ice", "ice", steps::ice},
    {.station = "Crates", .name = "push", .perform = steps::push, .needs_physics = true},
    {.station = "Crates", .name = "carry", .perform = steps::carry, .needs_physics = true},
    {"Crates", "wobbler", steps::carry, {}, DollMode::wobbler, true},
    {.station = "Cannon", .name = "cannon", .perform = steps::cannon, .needs_physics = true},
    {"Crowd", "crowd", steps::crowd},
    {"Planet", "planet", steps::planet},
    {"Planet", "on and off", steps::planet_and_back},
    {"Runway", "jumps", steps::jumps},
    {"Runway", "dashes", steps::dashes},
    {"Runway", "animated", steps::animated},
    {"Runway", "flight", steps::flight},
    {"Wall run", "wall run", steps::wall_run},
    {"Mantle", "mantle", steps::mantle},
    {"Ladder", "ladder", steps::ladder},
    {"Pad", "pad", steps::pad},
    {"Tunnel", "slide", steps::slide},
    {"Ski", "ski", steps::ski},
    {"Steep", "steep", steps::steep},
    {"Water", "swim", steps::swim},
    {"Jetpack", "jetpack", steps::jetpack},
    {"Grapple", "grapple", steps::grapple},
    {"Runway", "shooter", steps::shooter_graph, "shooter"},
    {"Mantle", "third person", steps::third_person_graph, "third_person"},
    {"Runway", "sandbox", steps::sandbox_graph, "sandbox"},
    {"Runway", "limp", steps::limp, "sandbox", DollMode::puppet, true},
    {"Runway", "matching", steps::matching, "sandbox"},
};

Errors find_mismatches(const std::vector<Station>& stations) {
    Errors errors;
    for (const Station& station : stations) {
        if (std::ranges::count(course_steps, station.name, &Step::station) == 0)
            errors.push_back({"tour", station.name, "this station has no step"});
    }
    for (const Step& step : course_steps) {
        if (std::ranges::count(stations, step.station, &Station::name) == 0)
            errors.push_back(
                {"tour", std::string(step.name), fmt::format("there is no station {}", step.station)});
    }
    return errors;
}

/// Does what a player would in the menu.
void set_stage(Game& game, const Step& step) {
    const std::vector<Station>& stations = game.level().stations;
    const auto station = std::ranges::find(stations, step.station, &Station::name);
    game.go_to_station(static_cast<std::size_t>(station - stations.begin()));
    std::string character(step.character.empty() ? station->character : step.character);
    if (character.empty()) character = "sandbox";
    if (game.workshop().file().stem() != character) game.workshop().choose(character);
    game.settings().doll = step.doll;
}

/// Prints a line of what it found. Nothing if the window has been closed.
std::optional<Errors> play_step(Game& game, Screen& screen, Album& album, const Step& step) {
    if (step.needs_physics && !game.has_physics()) {
        fmt::print("       {:<12} skipped: built without Bullet\n", step.name);
        return Errors{};
    }
    set_stage(game, step);
    if (!game.workshop().errors().empty()) return game.workshop().errors();
    Visit visit(game, screen, album, std::string(step.name));
    visit.release();
    visit.settle();
    visit.face(0);
    step.perform(visit);
    if (visit.closed()) return std::nullopt;
    fmt::print("{} {:<12} {}\n", visit.errors().empty() ? "  ok  " : "FAILED", step.name,
               fmt::join(visit.findings(), ", "));
    std::fflush(stdout);
    return visit.errors();
}

}  // namespace

bool takes_course_tour(const Game& game) {
    const Workshop& workshop = game.workshop();
    const auto is_loaded = [&](std::string_view name) {
        std::error_code ignored;
        return std::filesystem::equivalent(workshop.file(), workshop.assets() / (std::string(name) + ".json"),
                                           ignored);
    };
    return !game.level().stations.empty() && std::ranges::any_of(shipped_graphs, is_loaded);
}

Status play_course_tour(Game& game, Screen& screen, const TourOptions& options) {
    const std::vector<Station>& stations = game.level().stations;
    Errors errors = find_mismatches(stations);
    if (!errors.empty()) return errors;
    const std::string only = options.one_station && game.station() ? stations[*game.station()].name : "";

    Album album(screen, options);
    for (const Step& step : course_steps) {
        if (!album.errors().empty()) break;
        if (!only.empty() && step.station != only) continue;
        const std::optional<Errors> faults = play_step(game, screen, album, step);
        if (!faults) return Error{"tour", "", "stopped before its end"};
        errors.insert(errors.end(), faults->begin(), faults->end());
    }
    errors.insert(errors.end(), album.errors().begin(), album.errors().end());
    if (!errors.empty()) return errors;
    fmt::print("The tour passed. {}\n", album.whereabouts());
    return success;
}

}  // namespace lope::sandbox
