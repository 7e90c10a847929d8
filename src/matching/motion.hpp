#pragma once

#include <lope/pose/clip.hpp>

// Reading a clip at any time, inside it or not.
namespace lope {

/// Where the root is, from where the clip starts. A loop goes round again. Any other clip goes on straight,
/// with the velocity and the facing that it has at that end.
RootMotion root_beyond(std::span<const RootKey> root, bool loop, float duration, float time);

/// Writes the model-space pose. A loop wraps, and any other clip holds its ends.
void model_pose_at(const RawClip& clip, const Skeleton& skeleton, float time,
                   std::span<JointTransform> model);

/// A point of the character's space, where `root` has taken it.
Vector3f carried(const RootMotion& root, const Vector3f& point);

}  // namespace lope
