#pragma once

#include "pose/packed_keys.hpp"
#include "pose/pose_parts.hpp"

#include <cstdint>
#include <span>

namespace lope {

/// Two poses to be mixed into a third, which may be either.
struct PoseMix {
    const JointTransform* from = nullptr;
    const JointTransform* to = nullptr;
    JointTransform* out = nullptr;
    float weight = 0;
    /// If it is not null, only these are read and written, and they replace `count` and `mask`.
    const PoseParts* parts = nullptr;
    std::size_t count = 0;
    /// May be null.
    const float* mask = nullptr;
};

/// `time` is within the clip.
void sample_keys(const PackedKeys& keys, float time, JointTransform* pose);

void blend_poses(const PoseMix& mix);
/// The same with no mask, but leaves the rotations' lengths as they fall, as a mean of many needs.
void accumulate_poses(const PoseMix& mix);
void add_poses(const PoseMix& mix);
/// What `add_poses` must add to `from` to give `to`. It takes no weight and no mask.
void subtract_poses(const PoseMix& mix);
/// Of `out`, in place.
void normalize_rotations(const PoseMix& mix);

/// The schedule is a list of runs, with joints given as offsets in floats. A root's run is 0 and the root.
/// Any other is two chains of one length, side by side: the length, their two parents, then their joints in
/// pairs. A chain with no partner is paired with itself.
void compose_hierarchy(std::span<const std::uint16_t> schedule, const JointTransform* local,
                       JointTransform* model);

}  // namespace lope
