#pragma once

#include "app/screen.hpp"

namespace lope::sandbox {

/// Plays a script through the keys and the mouse, prints a line for each step, and saves a picture taken
/// mid-stride. It fails if a step does not do its job.
Status play_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot);
/// The same for the parkour graph at the built-in course's stations: each state must do its job. The picture
/// is of a wall run.
Status play_library_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot);

}  // namespace lope::sandbox
