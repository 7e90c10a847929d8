#pragma once

#include "app/screen.hpp"

namespace lope::sandbox {

/// Plays a script through the keys and the mouse, prints a line for each step, and saves a picture taken
/// mid-stride. It fails if a step does not do its job. It suits any level.
Status play_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot);

struct TourOptions {
    /// For the first picture alone, unless there is a folder for them all.
    std::filesystem::path screenshot;
    std::filesystem::path screenshots;
    /// Leaves out the steps that are not at the station where the game is.
    bool one_station = false;
};

/// Whether the game is on the built-in course, with one of the characters that `play_course_tour` uses.
bool takes_course_tour(const Game& game);
/// As `play_tour`, but at each station of the built-in course, and with each of the shipped graphs.
Status play_course_tour(Game& game, Screen& screen, const TourOptions& options);

}  // namespace lope::sandbox
