#pragma once

#include "diagram/chart.hpp"
#include "game/report.hpp"

namespace lope::sandbox {

/// What became of a link in a tick.
struct LinkFate {
    enum class Kind : std::uint8_t { untested, refused, muted, taken };

    Kind kind = Kind::untested;
    /// Never empty.
    std::string reason;
};

/// Nothing if the verdict is of another layer, or of a link that a reload has since changed.
std::optional<std::size_t> find_link(const Chart& chart, const Verdict& verdict);

/// One for each link. `before` and `after` are the paths of the current state as the tick began and ended.
std::vector<LinkFate> link_fates(const Chart& chart, std::span<const Verdict> verdicts,
                                 std::string_view before, std::string_view after);

}  // namespace lope::sandbox
