#include "matching/search.hpp"

#include <algorithm>

namespace lope {
namespace {

/// The most that rounding can add to an indexed cost, beyond what the shortened axes take off.
///
/// Projecting moves a point by at most e = sqrt(axes) (width + 1) 2^-24 times its length. A frame at distance
/// d is no longer than the query plus d, so the two move by 2e times the query's length, m, and by under d /
/// 10000. As (d + m)^2 <= 1.001 d^2 + 1001 m^2, and the axes take 0.4% off, the second term is what is left.
float rounding_slack(std::span<const float> query) {
    float length_squared = 0;
    for (const float value : query) length_squared += value * value;
    const float share = 2 * static_cast<float>(query.size() + 1) * 0x1p-24F;
    return 1100 * FrameIndex::most_axes * share * share * length_squared + 1e-30F;
}

Match run_search(const MatchingData& data, const MatchingQuery& query, const MatchingFilter& filter,
                 std::uint32_t winner) {
    if (!std::all_of(query.values.begin(), query.values.begin() + data.width, is_sane_value)) return {};
    FrameSearch search(data, query, filter, winner);
    if (!data.index.nodes.empty()) walk_index(data.index, search);
    return search.best();
}

}  // namespace

bool FrameSearch::Neighbours::contains(std::uint32_t frame) const {
    if (frame - first >= count) return false;
    const std::uint32_t apart = frame < centre ? centre - frame : frame - centre;
    return apart <= reach || (loop && count - apart <= reach);
}

FrameSearch::Neighbours FrameSearch::neighbours_of(std::uint32_t frame) const {
    if (frame >= data_.frames.size()) return {};
    const MatchingClip& clip = data_.clips[data_.frames[frame].clip];
    const float reach = filter_.nearby > 0 ? std::min(filter_.nearby * data_.frame_rate + 0.01F, 1e9F) : 0;
    return {clip.first_frame, clip.frame_count, frame, static_cast<std::uint32_t>(reach),
            clip.clip.timing().loop};
}

FrameSearch::FrameSearch(const MatchingData& data, const MatchingQuery& query, const MatchingFilter& filter,
                         std::uint32_t winner)
    : data_(data),
      query_(query),
      filter_(filter),
      least_remaining_(filter.remaining > 0 ? filter.remaining : 0),
      near_playing_(neighbours_of(filter.playing)),
      near_winner_(neighbours_of(winner)),
      slack_(rounding_slack({query.values.data(), data.width})) {
    if (filter.playing >= data.frames.size() || near_winner_.contains(filter.playing)) return;
    const MatchingFrame& playing = data.frames[filter.playing];
    if (playing.remaining < least_remaining_ || !allows_tags(playing.tags, playing.tags)) return;
    best_ = {filter.playing, data.cost(query, filter.playing)};
    bar_ = best_.cost - (filter.continuing > 0 ? filter.continuing : 0);
}

void FrameSearch::offer(std::uint32_t frame) {
    if (near_playing_.contains(frame) || near_winner_.contains(frame)) return;
    const std::uint32_t tags = data_.frames[frame].tags;
    if (!allows_tags(tags, tags)) return;
    const float cost = data_.cost(query_, frame);
    if (cost > bar_ || (cost == bar_ && frame >= tie_)) return;
    best_ = {frame, cost};
    bar_ = cost;
    tie_ = frame;
}

MatchingDatabase MatchingData::seal(MatchingData data) {
    data.index = make_frame_index(data.frames, data.values, data.width);
    MatchingDatabase database;
    database.data_ = std::make_shared<const MatchingData>(std::move(data));
    return database;
}

Match MatchingDatabase::search(const MatchingQuery& query, const MatchingFilter& filter) const {
    return run_search(*data_, query, filter, Match::none);
}

Match MatchingDatabase::runner_up(const MatchingQuery& query, const MatchingFilter& filter,
                                  std::uint32_t winner) const {
    return run_search(*data_, query, filter, winner);
}

}  // namespace lope
