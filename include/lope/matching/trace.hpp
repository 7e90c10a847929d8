#pragma once

#include <lope/matching/database.hpp>

#include <cstdint>
#include <span>

namespace lope {

/// Why a matcher searched.
enum class SearchCause : std::uint8_t { entered, tags, clip_end, sharp_change, interval };

/// A frame that a search weighed.
struct MatchCandidate {
    /// `Match::none` if there was no such frame.
    Match match{};
    /// Each feature's part of the cost, in the order of the database's `features()`. The rest is the frame's
    /// bias. Empty if there is no frame.
    std::span<const float> costs{};
};

/// One search, as `TraceEntry::match` gives it. What it refers to lasts only for that call.
struct MatchTrace {
    const MatchingDatabase& database;
    /// As the skeleton sees it.
    const Trajectory& trajectory;
    const MatchingQuery& query;
    MatchingFilter filter{};
    SearchCause cause = SearchCause::interval;

    /// What was playing, what plays on from here, and the best that is not near that.
    MatchCandidate playing{};
    MatchCandidate winner{};
    MatchCandidate runner_up{};
};

}  // namespace lope
