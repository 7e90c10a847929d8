#pragma once

#include <lope/core/error.hpp>

#include <string>
#include <vector>

namespace lope::cli {

struct ReplayOptions {
    std::string file;
    std::string scenario;
    std::string level;
    std::vector<std::string> characters;
    /// Where character files' models are, if not beside them.
    std::string data;
};

/// Writes the scenario's replay.
Status record(const ReplayOptions& options);
/// Plays a replay, and fails at the first tick that differs.
Status replay(const ReplayOptions& options);

}  // namespace lope::cli
