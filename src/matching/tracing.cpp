#include "matching/matcher.hpp"

#include <fmt/format.h>

#include <string>

namespace lope {
namespace {

/// "walk 1.25 s".
std::string frame_name(const MatchingDatabase& database, std::uint32_t index) {
    if (index == Match::none) return "nothing";
    const MatchingFrame& frame = database.frames()[index];
    return fmt::format("{} {:.2f} s", database.clips()[frame.clip].clip.name(), frame.time);
}

/// "0.120 (LeftFoot position 0.010, ...)".
std::string cost_text(const MatchingDatabase& database, const MatchCandidate& candidate) {
    std::string text = fmt::format("{:.3f} (", candidate.match.cost);
    for (std::size_t i = 0; i < candidate.costs.size(); ++i)
        text +=
            fmt::format("{}{} {:.3f}", i > 0 ? ", " : "", database.features()[i].name, candidate.costs[i]);
    const float bias = database.frames()[candidate.match.frame].bias;
    return text + (bias != 0 ? fmt::format(", bias {:.3f})", bias) : ")");
}

std::string search_text(const MatchTrace& search) {
    constexpr const char* causes[] = {"entered", "tags changed", "clip ending", "sharp change", "interval"};
    std::string text = causes[static_cast<std::size_t>(search.cause)];
    if (search.winner.match.frame == Match::none) return text + "; the filter allows no frame";
    text += search.winner.match.frame == search.playing.match.frame ? "; continues at " : "; jumps at ";
    text += cost_text(search.database, search.winner);
    if (search.runner_up.match.frame == Match::none) return text + "; no runner-up";
    return text + fmt::format("; runner-up {} at {}",
                              frame_name(search.database, search.runner_up.match.frame),
                              cost_text(search.database, search.runner_up));
}

}  // namespace

void trace_search(MatchTrace search, const SourceTick& tick) {
    const MatchingDatabase& database = search.database;
    const std::uint32_t winner = search.winner.match.frame;
    if (winner != Match::none)
        search.runner_up.match = database.runner_up(search.query, search.filter, winner);

    const std::size_t count = database.features().size();
    std::vector<float> costs(3 * count);
    std::span<float> room = costs;
    for (MatchCandidate* each : {&search.playing, &search.winner, &search.runner_up}) {
        if (each->match.frame == Match::none) continue;
        each->match.cost = database.cost(search.query, each->match.frame);
        database.feature_costs(search.query, each->match.frame, room.first(count));
        each->costs = room.first(count);
        room = room.subspan(count);
    }
    const bool jumps = winner != Match::none && winner != search.playing.match.frame;
    tick.context.trace->add({tick.layer_name, frame_name(database, search.playing.match.frame),
                             frame_name(database, winner), 0, jumps, search_text(search), &search});
}

}  // namespace lope
