#include "matching/data.hpp"

#include <algorithm>

namespace lope {
namespace {

bool passes(const MatchingFrame& frame, const MatchingFilter& filter) {
    return (frame.tags & filter.required_tags) == filter.required_tags &&
           (frame.tags & filter.forbidden_tags) == 0 && frame.remaining >= std::max(filter.remaining, 0.0F);
}

bool is_nearby(const MatchingData& data, std::uint32_t frame, std::uint32_t other, float seconds) {
    if (other >= data.frames.size() || data.frames[frame].clip != data.frames[other].clip) return false;
    const ClipTiming& timing = data.clips[data.frames[frame].clip].clip.timing();
    const float apart = std::abs(data.frames[frame].time - data.frames[other].time);
    return frame == other ||
           (timing.loop ? std::min(apart, timing.duration - apart) : apart) <= seconds + 1e-4F;
}

}  // namespace

MatchingDatabase MatchingData::seal(MatchingData data) {
    MatchingDatabase database;
    database.data_ = std::make_shared<const MatchingData>(std::move(data));
    return database;
}

Match MatchingDatabase::search(const MatchingQuery& query, const MatchingFilter& filter) const {
    return runner_up(query, filter, Match::none);
}

Match MatchingDatabase::runner_up(const MatchingQuery& query, const MatchingFilter& filter,
                                  std::uint32_t winner) const {
    Match best;
    float bar = best.cost;
    if (filter.playing < data_->frames.size() && passes(data_->frames[filter.playing], filter) &&
        !is_nearby(*data_, filter.playing, winner, filter.nearby)) {
        best = {filter.playing, cost(query, filter.playing)};
        bar = best.cost - filter.continuing;
    }
    for (std::uint32_t frame = 0; frame < data_->frames.size(); ++frame) {
        const float own = cost(query, frame);
        if (!(own < bar) || !passes(data_->frames[frame], filter) ||
            is_nearby(*data_, frame, filter.playing, filter.nearby) ||
            is_nearby(*data_, frame, winner, filter.nearby)) {
            continue;
        }
        best = {frame, own};
        bar = own;
    }
    return std::isfinite(best.cost) ? best : Match();
}

}  // namespace lope
