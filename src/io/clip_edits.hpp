#pragma once

#include <lope/pose/clip.hpp>

#include <vector>

// Changes to a RawClip whose keys are in order. Times are in seconds, and within the clip.
namespace lope {

/// The local pose at a time. At a jump it is the second.
std::vector<JointTransform> raw_pose_at(const RawClip& clip, float time);

/// The time of a key if one is within a millisecond, since people round the times that they type.
float snapped_to_key(const RawClip& clip, float time);

/// Its own keys that are later than `from`, and no later than `to`.
std::span<const RawKey> keys_after(const RawClip& clip, float from, float to);

/// The keys from `from` to `to`, with times counted from there.
std::vector<RawKey> keys_between(const RawClip& clip, float from, float to);

/// Makes a closed loop, and its root motion, begin at another time.
void start_loop_at(RawClip& clip, float time);

/// Makes the keys of one skeleton those of another, by the joints' names. A limb that `from` lacks keeps its
/// rest pose, with a warning. Errors and warnings have only a cause.
Status fit_keys(std::vector<RawKey>& keys, const Skeleton& from, const Skeleton& to);

}  // namespace lope
