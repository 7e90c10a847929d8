#pragma once

#include <lope/simulation/replay.hpp>

#include "game/workshop.hpp"
#include "world/level.hpp"

namespace lope::sandbox {

/// What a replay at `path` has to say, for its level and its character to be found again.
std::vector<ReplayNote> replay_notes(const std::filesystem::path& path, const Level& level,
                                     const Workshop& workshop);

/// Plays a replay of the sandbox to its end, and returns how many ticks matched. The first that does not is
/// the error. `data` is where the character's model files are.
Result<std::size_t> check_replay(const std::filesystem::path& path, const std::filesystem::path& assets,
                                 const std::filesystem::path& data);

}  // namespace lope::sandbox
