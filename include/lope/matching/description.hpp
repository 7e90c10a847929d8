#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>
#include <lope/pose/model.hpp>

#include <array>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

// What a matching database is built from. docs/matching-data.md explains each step.
namespace lope {

/// A joint to match, and the weights of its position and velocity. Zero leaves one out.
struct JointFeature {
    std::string joint{};
    float position = 1;
    float velocity = 1;

    LOPE_API static const FieldTable& fields();
};

/// A time of the trajectory to match, and the weights of the position and facing then. Zero leaves one out.
struct TrajectoryFeature {
    /// s from now. Below zero is the past.
    float time = 0;
    float position = 1;
    float facing = 1;

    LOPE_API static const FieldTable& fields();
};

/// Says something of a part of a take. Its times are the take's own, whatever the rate.
struct MatchingRange {
    /// s.
    float start = 0;
    float end = (std::numeric_limits<float>::max)();
    std::vector<std::string> tags{};
    /// Added to the cost of its frames. Below zero favours them.
    float bias = 0;
    /// Its frames are never chosen, and playback leaves before it reaches them.
    bool exclude = false;
};

struct MatchingTake {
    /// Raw capture, which travels in its keys; a clip with root motion; or one posed in place, with a
    /// `speed`.
    RawClip clip{};
    /// Adds a copy with left and right swapped.
    bool mirror = false;
    /// It goes in once at each of these play rates.
    std::vector<float> rates = {1};
    std::vector<MatchingRange> ranges{};
};

/// Lengths are shares of the hips' height in the reference pose, so the defaults suit any size and unit.
struct MatchingSettings {
    /// Frames a second.
    float frame_rate = 60;
    /// The trajectory's share of the cost; the pose has the rest. More follows input sooner, and less gives
    /// smoother joins.
    float responsiveness = 0.7F;
    /// s over which the hips' path is averaged to make the root. Too much cuts corners.
    float smoothing = 1;
    /// Whether raw takes are set down on a level floor.
    bool level = true;
    /// A foot is planted while it is lower and slower than these, in hip heights and hip heights a second.
    float contact_height = 0.04F;
    float contact_speed = 0.4F;
    /// How far packing may move a joint, in hip heights.
    float tolerance = 0.0005F;

    LOPE_API static const FieldTable& fields();
};

struct MatchingDescription {
    Skeleton skeleton{};
    /// As a Model has it: standing evenly at the origin, facing +Z.
    std::vector<JointTransform> reference_pose{};
    std::vector<MatchingTake> takes{};

    /// The left, then the right. If empty, they are found by their names. Each one's first child is its toe.
    std::array<std::string, 2> ankles{};
    /// If empty, the joint where the legs meet.
    std::string hips{};

    /// If empty: the ankles' positions and velocities, and the hips' velocity.
    std::vector<JointFeature> joints{};
    /// If empty: a third, two thirds and one second ahead.
    std::vector<TrajectoryFeature> trajectory{};
    MatchingSettings settings{};
};

/// Told what is being worked on, and the share of the whole that is done, from 0 to 1.
using MatchingProgress = std::function<void(std::string_view step, float done)>;

/// A packed clip as a take's clip, with 120 keys a second. One of over an hour, or with no joint keys, gets
/// none.
LOPE_API RawClip unpack(const Clip& clip);

}  // namespace lope
