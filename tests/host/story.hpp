#pragma once

#include <lope/simulation/jobs.hpp>

#include "host/digest.hpp"

#include <filesystem>

namespace lope::test {

/// What a story computed, by subject, so that a difference says where to look.
struct Digests {
    Digest states;
    Digest events;
    Digest poses;
    Digest views;
    Digest ragdolls;
    Digest bytes;
    /// The host's own arithmetic, which its flags are meant to change.
    Digest own;
};

/// A minute of play that uses every module but the physics back ends. It does no arithmetic that a compiler's
/// flags could change, other than for `own`. On failure it prints why, and exits.
Digests play_story(const std::filesystem::path& assets, JobSystem* jobs);

}  // namespace lope::test
