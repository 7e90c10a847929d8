#pragma once

#include <lope/pose/clip.hpp>

#include "core/internal.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lope {

/// Kernels see a pose as floats: twelve for each joint, in three quads. Positions and scales leave the last
/// float of theirs unused.
inline constexpr std::size_t joint_floats = 12;
inline constexpr std::size_t position_float = 4;
inline constexpr std::size_t scale_float = 8;
static_assert(sizeof(JointTransform) == joint_floats * sizeof(float));

/// The widest that a kernel reads at once.
inline constexpr std::size_t most_lanes = 8;
/// What 1 is in a 16-bit key.
inline constexpr float full_scale = 32767;
/// The most that a position, a scale or a time may be. Sums and differences of these stay finite.
inline constexpr float largest_key_value = 1e9F;

/// The tracks that move and are kept as one type of number. A channel is one axis of a position or a scale.
template <typename Number>
struct KeyTable {
    std::uint32_t rotation_count = 0;
    std::uint32_t channel_count = 0;
    /// Where in a pose each track goes, in floats.
    std::vector<std::uint16_t> rotations;
    std::vector<std::uint16_t> channels;
    /// A channel is its origin, plus its step times its number.
    std::vector<float> origins;
    std::vector<float> steps;
    /// A row for each key: each rotation's x, y, z and w, then the channels. Each quaternion has the sign
    /// that is nearer the one above it, so sampling need not look at signs.
    std::vector<Number> rows;

    std::size_t row_size() const { return 4 * std::size_t{rotation_count} + channel_count; }
};

/// Two joints, aligned for the widest vector.
struct alignas(32) JointPair {
    std::array<float, 2 * joint_floats> values{};
};

/// A clip's joint keys. All tracks share their times, so any time costs one look-up and two adjacent rows.
struct PackedKeys {
    /// The pose at the first key. Tracks that move overwrite it. Copying it whole is quicker than picking out
    /// what is still, since the CPU then knows how long the copy is.
    std::vector<JointPair> first_pose;
    std::size_t joint_count = 0;
    std::vector<float> times;
    KeyTable<std::int16_t> coarse;
    KeyTable<float> exact;

    /// The clip is cut into one even span of time for each gap between keys.
    float spans_per_second = 0;
    /// For each span and one more, how many keys are in earlier spans. Empty if sampling can do without the
    /// times, since they are even but for their own rounding.
    std::vector<std::uint32_t> keys_before;
    std::uint32_t most_in_span = 0;

    /// Takes from `base` all that is not in the tables, pads the lists for the kernels and indexes the times.
    /// Call it once, last.
    void finish(std::span<const JointTransform> base);
    /// A pose that `finish` would make the same of.
    std::vector<JointTransform> base() const;
    /// The whole of a clip in which nothing moves, for the kernels to read. Null for any other.
    const JointTransform* only_pose() const {
        const bool is_still = coarse.rows.empty() && exact.rows.empty();
        return is_still ? reinterpret_cast<const JointTransform*>(first_pose.data()) : nullptr;
    }
    std::size_t span_at(float time) const {
        return std::min<std::size_t>(static_cast<std::uint32_t>(time * spans_per_second), times.size() - 1);
    }
    std::size_t bytes() const;

    /// Null for a clip with no keys.
    static const PackedKeys* of(const Clip& clip) { return clip.keys_.get(); }
    LOPE_INTERNAL static void give(PackedKeys keys, Clip& clip);
};

/// The keys must be valid, and poses of the skeleton.
PackedKeys pack_keys(std::span<const RawKey> keys, const Skeleton& skeleton, float tolerance);

/// Why a transform cannot be in a clip, to follow the joint's name. Null if it can.
const char* transform_fault(const JointTransform& transform);
/// Why a raw key cannot be in a clip. Empty if it can.
std::string raw_key_fault(std::span<const RawKey> keys, std::size_t index, const Skeleton& skeleton);
/// Leaves a unit quaternion's bits alone, so that saving and loading changes nothing.
Quaternionf made_unit(const Quaternionf& rotation);

}  // namespace lope
