#pragma once

#include <lope/core/error.hpp>

#include <string>

namespace lope::cli {

struct RunOptions {
    std::string scenario;
    /// Empty for none.
    std::string trace;
    /// Where character files' models are, if not beside them.
    std::string data;
    /// The engine that holds the scenario's world: builtin, jolt or bullet.
    std::string backend = "builtin";
    bool explain = false;
};

/// Plays a scenario, and prints where each character ended up.
Status run(const RunOptions& options);

}  // namespace lope::cli
