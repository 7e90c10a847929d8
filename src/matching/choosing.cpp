#include "matching/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

// When a matcher searches, and what it makes of the answer.
namespace lope {
namespace {

MatchingFilter filter_for(const Matcher& matcher, ConstState parameters) {
    const MotionMatching& settings = matcher.settings;
    MatchingFilter filter{
        .remaining = settings.min_remaining, .continuing = settings.continuing, .nearby = settings.nearby};
    for (std::size_t i = 0; i < settings.tags.size(); ++i) {
        if (matcher.tag_bits[i] == 0) continue;
        const TagFilter& each = settings.tags[i];
        const bool on = !each.parameter.handle || get_float(parameters, each.parameter.handle) != 0;
        const TagRule rule = on ? each.on : each.off;
        if (rule == TagRule::require) filter.required_tags |= matcher.tag_bits[i];
        if (rule == TagRule::forbid) filter.forbidden_tags |= matcher.tag_bits[i];
    }
    return filter;
}

bool has_tags_for(const MatchingFrame& frame, const MatchingFilter& filter) {
    return (frame.tags & filter.required_tags) == filter.required_tags &&
           (frame.tags & filter.forbidden_tags) == 0;
}

/// m/s, over all of a trajectory's future, and over its last stretch.
struct Pace {
    float mean = 0;
    float last = 0;
};

Pace pace_of(const Trajectory& path) {
    Pace pace;
    TrajectoryPoint before;
    for (const TrajectoryPoint& point : path) {
        if (point.time <= before.time) continue;
        pace = {length(point.position) / point.time,
                length(Vector3f(point.position - before.position)) / (point.time - before.time)};
        before = point;
    }
    return pace;
}

/// One tick's decision.
class FrameChooser {
public:
    FrameChooser(const Matcher& matcher, Matcher::Memory& memory, const Trajectory& path,
                 const SourceTick& tick)
        : matcher_(matcher),
          database_(matcher.database),
          memory_(memory),
          path_(path),
          tick_(tick),
          filter_(filter_for(matcher, tick.parameter_state)),
          playing_(memory.fresh ? Match::none : matcher.frame(memory)) {
        if (path.size == 0 || path.points[path.size - 1].time <= 0) return;
        const TrajectoryPoint& end = path.points[path.size - 1];
        goal_ = {end.position.x(), end.position.z()};
        goal_yaw_ = atan2(end.facing.x(), end.facing.z());
    }

    std::optional<SearchCause> cause() const {
        if (memory_.fresh) return SearchCause::entered;
        if (filter_.required_tags != memory_.required_tags ||
            filter_.forbidden_tags != memory_.forbidden_tags)
            return SearchCause::tags;
        // A clip that has stopped at its end found nothing to go to, and asking in every tick would not help.
        if (is_ending() && memory_.played > 0) return SearchCause::clip_end;
        if (is_sharp_change()) return SearchCause::sharp_change;
        // The margin keeps an interval of a whole number of ticks from depending on rounding.
        if (memory_.since_search >= matcher_.settings.interval - 0.01F * tick_.dt)
            return SearchCause::interval;
        return std::nullopt;
    }

    bool search(SearchCause why) {
        filter_.playing = playing_;
        MatchingQuery query = database_.query(memory_.fresh ? likely_pose() : playing_, path_);
        Match winner = best(query);
        // In data with no starts or stops, every way out of a gait can cost more than staying, for ever.
        if (const std::uint32_t other = is_stuck(winner.frame) ? likely_pose() : Match::none;
            other != Match::none && !is_stuck(other)) {
            query = database_.query(other, path_);
            winner = best(query);
        }
        if (tick_.context.trace)
            trace_search({database_, path_, query, filter_, why, {{playing_}}, {winner}}, tick_);

        memory_.since_search = 0;
        memory_.goal = goal_;
        memory_.goal_yaw = goal_yaw_;
        memory_.required_tags = filter_.required_tags;
        memory_.forbidden_tags = filter_.forbidden_tags;
        if (winner.frame == Match::none || winner.frame == playing_) return false;
        const MatchingFrame& frame = database_.frames()[winner.frame];
        memory_.clip = frame.clip;
        memory_.time = frame.time;
        return true;
    }

private:
    bool is_ending() const {
        return matcher_.remaining(memory_) < tick_.dt * (1 + matcher_.settings.max_rate_change);
    }

    bool is_sharp_change() const {
        const float reach = std::max({length(goal_), length(memory_.goal), matcher_.least_reach});
        const float most = matcher_.settings.sharp_change;
        return length(Vector2f(goal_ - memory_.goal)) > most * reach ||
               std::abs(wrap_angle(goal_yaw_ - memory_.goal_yaw)) > most;
    }

    /// Whether a frame will not start though the trajectory goes, or will not slow though that stops.
    bool is_stuck(std::uint32_t frame) const {
        if (frame == Match::none) return false;
        const Pace own = pace_of(database_.trajectory(frame));
        const Pace wish = pace_of(path_);
        const float brisk = matcher_.least_reach;
        if (wish.mean > brisk && std::max(own.mean, own.last) < 0.2F * wish.mean) return true;
        return own.last > std::max(brisk, 0.8F * own.mean) && wish.last < 0.2F * own.last;
    }

    /// A frame that suits the trajectory, whatever is playing, which only settles near ties. It lends its
    /// pose to a search, so a sample of the frames will do.
    std::uint32_t likely_pose() const {
        const MatchingQuery query = database_.query(playing_, path_);
        const std::span<const MatchingFrame> frames = database_.frames();
        const auto stride = static_cast<std::uint32_t>(frames.size() / 2048 + 1);
        Match likeliest;
        for (std::uint32_t frame = 0; frame < frames.size(); frame += stride) {
            if (!has_tags_for(frames[frame], filter_) || frames[frame].remaining < filter_.remaining)
                continue;
            const std::span<const float> values = database_.values(frame);
            float cost = frames[frame].bias;
            for (const MatchingFeature& feature : database_.features()) {
                const float weight = feature.kind < FeatureKind::trajectory_position ? 0.02F : 1.0F;
                for (std::uint32_t i = feature.offset; i < feature.offset + feature.size; ++i)
                    cost += weight * (values[i] - query.values[i]) * (values[i] - query.values[i]);
            }
            if (cost < likeliest.cost) likeliest = {frame, cost};
        }
        return likeliest.frame;
    }

    Match best(const MatchingQuery& query) {
        Match match = database_.search(query, filter_);
        if (match.frame == playing_ && playing_ != Match::none && !is_ending()) return match;
        if (playing_ != Match::none && !is_ending() && has_tags_for(database_.frames()[playing_], filter_)) {
            // The last of a clip is too short to jump to, but not to play on through.
            const Match staying{playing_, database_.cost(query, playing_)};
            return match.cost < staying.cost - filter_.continuing ? match : staying;
        }
        if (match.frame != Match::none && match.frame != playing_) return match;

        // It must leave, so it makes do with less: any frame that can play for a tick.
        filter_.playing = Match::none;
        if (match.frame == playing_ && playing_ != Match::none) filter_.remaining += 2 * tick_.dt;
        match = database_.search(query, filter_);
        if (match.frame != Match::none) return match;
        filter_.remaining = 2 * tick_.dt;
        return database_.search(query, filter_);
    }

    const Matcher& matcher_;
    const MatchingDatabase& database_;
    Matcher::Memory& memory_;
    const Trajectory& path_;
    const SourceTick& tick_;
    MatchingFilter filter_;
    std::uint32_t playing_;
    Vector2f goal_ = Vector2f::Zero();
    float goal_yaw_ = 0;
};

}  // namespace

const Clip& Matcher::clip(const Memory& memory) const {
    return database.clips()[std::min<std::size_t>(memory.clip, database.clips().size() - 1)].clip;
}

std::uint32_t Matcher::frame(const Memory& memory) const {
    const auto last = static_cast<std::uint32_t>(database.clips().size() - 1);
    return database.frame_at(std::min(memory.clip, last),
                             std::clamp(memory.time, 0.0F, clip(memory).timing().duration));
}

float Matcher::remaining(const Memory& memory) const {
    const MatchingFrame& nearest = database.frames()[frame(memory)];
    // The nearest frame of a loop may be round its end.
    const float ahead = memory.time - nearest.time;
    return std::abs(ahead) * database.frame_rate() < 1 ? nearest.remaining - ahead : nearest.remaining;
}

bool choose_frame(const Matcher& matcher, Matcher::Memory& memory, const Trajectory& path,
                  const SourceTick& tick) {
    FrameChooser chooser(matcher, memory, path, tick);
    const std::optional<SearchCause> cause = chooser.cause();
    return cause && chooser.search(*cause);
}

}  // namespace lope
