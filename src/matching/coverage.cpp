#include <lope/matching/coverage.hpp>

#include "matching/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::size_t most_speeds = 64;
constexpr int turn_steps = 4;
/// s.
constexpr float least_hold = 1;
constexpr float least_turning = 0.1F;

/// How the root moves at a frame, in its own space.
struct FrameMotion {
    Vector3f velocity = Vector3f::Zero();
    float speed = 0;
    float turn_rate = 0;
    /// Whether it counts, and stands or goes within 45 degrees of straight ahead.
    bool forwards = false;
};

FrameMotion frame_motion(const ClipTiming& timing, float time) {
    constexpr float reach = 0.05F;
    const auto seen = [&](float ahead) {
        return root_seen_from(timing.tracks.root, timing.loop, timing.duration, time, ahead);
    };
    const auto heading = [](const TrajectoryPoint& point) {
        return lope::atan2(point.facing.x(), point.facing.z());
    };
    const TrajectoryPoint before = seen(-reach);
    const TrajectoryPoint after = seen(reach);
    const Vector3f velocity = flatten(after.position - before.position, Vector3f::UnitY()) / (2 * reach);
    return {velocity, length(velocity), (heading(after) - heading(before)) / (2 * reach)};
}

/// The band is a little wider than a row, so that a speed on a row's edge is held by one of the two.
float longest_hold(std::span<const FrameMotion> motions, bool loop, float speed, float step,
                   float frame_rate) {
    const auto is_near = [&](const FrameMotion& motion) {
        return motion.forwards && std::abs(motion.speed - speed) <= 0.6F * step;
    };
    if (loop && std::ranges::all_of(motions, is_near)) return std::numeric_limits<float>::infinity();
    std::size_t longest = 0;
    std::size_t run = 0;
    for (std::size_t i = 0; i < motions.size() * (loop ? 2 : 1); ++i) {
        run = is_near(motions[i % motions.size()]) ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return static_cast<float>(longest) / frame_rate;
}

void count_frame(FrameMotion& motion, float step, float seconds, MatchingCoverage& coverage) {
    if (!std::isfinite(motion.speed) || !std::isfinite(motion.turn_rate)) return;
    const float side = motion.velocity.x();
    motion.forwards = motion.speed < step / 2 || motion.velocity.z() >= std::abs(side);
    if (!motion.forwards) {
        float& sideways = side > 0 ? coverage.leftwards : coverage.rightwards;
        float& fastest = -motion.velocity.z() > std::abs(side) ? coverage.backwards : sideways;
        fastest = std::max(fastest, motion.speed);
        return;
    }
    const auto row = static_cast<std::size_t>(
        std::min(std::round(motion.speed / step), static_cast<float>(most_speeds - 1)));
    const float turns =
        std::clamp<float>(motion.turn_rate / SpeedCoverage::turn_step, -turn_steps, turn_steps);

    coverage.speeds[row].seconds[static_cast<std::size_t>(std::round(turns + turn_steps))] += seconds;
}

/// Such as "1, 2 to 3.5", of the values that are missing.
std::string missing_runs(std::span<const float> values, const std::function<bool(std::size_t)>& is_missing) {
    std::string text;
    for (std::size_t first = 0; first < values.size(); ++first) {
        if (!is_missing(first)) continue;
        std::size_t last = first;
        while (last + 1 < values.size() && is_missing(last + 1)) ++last;
        text += fmt::format("{}{:g}", text.empty() ? "" : ", ", values[first]);
        if (last > first) text += fmt::format(" to {:g}", values[last]);
        first = last;
    }
    return text;
}

constexpr std::array<float, 9> turn_degrees{-180, -135, -90, -45, 0, 45, 90, 135, 180};

std::string coverage_table(const MatchingCoverage& coverage) {
    std::string text =
        "Seconds going forwards, by speed and by turn rate (degrees/s, left is positive):\n  m/s";
    for (const float degrees : turn_degrees) text += fmt::format("{:7g}", degrees);
    text += "  longest hold\n";
    for (const SpeedCoverage& row : coverage.speeds) {
        text += fmt::format("{:5g}", row.speed);
        for (const float seconds : row.seconds)
            text += seconds < least_turning ? "      ." : fmt::format("{:7.1f}", seconds);
        text += std::isinf(row.longest) ? fmt::format("{:>14}\n", "loops")
                                        : fmt::format("{:14.1f}\n", row.longest);
    }
    return text;
}

}  // namespace

MatchingCoverage measure_coverage(const MatchingDatabase& database, float speed_step, std::uint32_t tags) {
    MatchingCoverage coverage;
    if (!(speed_step > 0 && std::isfinite(speed_step))) return coverage;
    for (std::size_t row = 0; row < most_speeds; ++row)
        coverage.speeds.push_back({speed_step * static_cast<float>(row)});
    std::vector<FrameMotion> motions;
    for (const MatchingClip& clip : database.clips()) {
        motions.clear();
        for (const MatchingFrame& frame : database.frames().subspan(clip.first_frame, clip.frame_count)) {
            motions.push_back(frame_motion(clip.clip.timing(), frame.time));
            if (frame.remaining < 0 || (frame.tags & tags) != tags) continue;
            count_frame(motions.back(), speed_step, 1 / database.frame_rate(), coverage);
        }

        for (SpeedCoverage& row : coverage.speeds) {
            row.longest = std::max(row.longest, longest_hold(motions, clip.clip.timing().loop, row.speed,
                                                             speed_step, database.frame_rate()));
        }
    }
    const auto is_empty = [](const SpeedCoverage& row) { return row.seconds == SpeedCoverage().seconds; };
    while (!coverage.speeds.empty() && is_empty(coverage.speeds.back())) coverage.speeds.pop_back();
    return coverage;
}

std::string to_string(const MatchingCoverage& coverage) {
    if (coverage.speeds.empty()) return "No speed going forwards is covered.\n";
    std::string text = coverage_table(coverage);
    text += fmt::format(
        "Other ways, it reaches {:.1f} m/s to the left, {:.1f} to the right and {:.1f} backwards.\nNot "
        "covered:\n",
        coverage.leftwards, coverage.rightwards, coverage.backwards);
    std::vector<float> speeds;
    speeds.reserve(coverage.speeds.size());
    for (const SpeedCoverage& row : coverage.speeds) speeds.push_back(row.speed);
    const auto is_brief = [&](std::size_t i) { return coverage.speeds[i].longest < least_hold; };
    text += fmt::format("  speeds over {:g} m/s\n", speeds.back());
    if (const std::string brief = missing_runs(speeds, is_brief); !brief.empty()) {
        text += fmt::format("  speeds that no clip holds for a second: {} m/s{}\n", brief,
                            is_brief(0) ? "; so there is no idle" : "");
    }
    for (const SpeedCoverage& row : coverage.speeds) {
        const std::string turns =
            missing_runs(turn_degrees, [&](std::size_t i) { return row.seconds[i] < least_turning; });
        if (!turns.empty()) text += fmt::format("  turn rates at {:g} m/s: {} degrees/s\n", row.speed, turns);
    }
    return text;
}

}  // namespace lope
