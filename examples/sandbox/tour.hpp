#pragma once

#include "screen.hpp"

namespace lope::sandbox {

/// Plays a script through the keys and the mouse, prints a line for each step, and saves a picture taken
/// mid-stride. It fails if a step does not do its job.
Status play_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot);

}  // namespace lope::sandbox
