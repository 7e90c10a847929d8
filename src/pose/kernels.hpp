#pragma once

#include "pose/packed_keys.hpp"

#include <cstdint>
#include <span>

namespace lope {

/// Two poses to be mixed into a third, which may be either.
struct PoseMix {
    const JointTransform* from = nullptr;
    const JointTransform* to = nullptr;
    JointTransform* out = nullptr;
    std::size_t count = 0;
    float weight = 0;
    /// May be null.
    const float* mask = nullptr;
};

/// `time` is within the clip.
void sample_keys(const PackedKeys& keys, float time, JointTransform* pose);

void blend_poses(const PoseMix& mix);
/// The same, but leaves the rotations' lengths as they fall, as a mean of many needs.
void accumulate_poses(const PoseMix& mix);
void add_poses(const PoseMix& mix);
void normalize_rotations(std::span<JointTransform> pose);

/// The schedule is a list of runs, with joints given as offsets in floats. A root's run is 0 and the root.
/// Any other is two chains of one length, side by side: the length, their two parents, then their joints in
/// pairs. A chain with no partner is paired with itself.
void compose_hierarchy(std::span<const std::uint16_t> schedule, const JointTransform* local,
                       JointTransform* model);

}  // namespace lope
