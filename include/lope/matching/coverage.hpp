#pragma once

#include <lope/core/api.hpp>
#include <lope/matching/database.hpp>

namespace lope {

/// What a database has near one speed, going forwards or standing.
struct SpeedCoverage {
    /// rad/s, between the entries of `seconds`.
    static constexpr float turn_step = 45 * degree;

    /// m/s.
    float speed = 0;
    /// s. The longest that a clip stays near this speed. It is infinite for a loop that always does.
    float longest = 0;
    /// Of frames at each turn rate, from four steps right to four steps left. The ends include all beyond
    /// them.
    std::array<float, 9> seconds{};
};

struct MatchingCoverage {
    /// From standing up to the fastest that there is.
    std::vector<SpeedCoverage> speeds{};
    /// m/s. The fastest that it goes in the other directions.
    float leftwards = 0;
    float rightwards = 0;
    float backwards = 0;
};

/// Of the frames that are not excluded and have all of `tags`. There are at most 64 speeds, `speed_step` m/s
/// apart, and none if that is not above zero.
LOPE_API MatchingCoverage measure_coverage(const MatchingDatabase& database, float speed_step = 0.5F,
                                           std::uint32_t tags = 0);

/// A table, and then in words the speeds that no clip holds for a second, and the turn rates that have under
/// a tenth of one. Each line ends with a line break.
LOPE_API std::string to_string(const MatchingCoverage& coverage);

}  // namespace lope
