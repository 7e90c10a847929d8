#pragma once

#include <lope/pose/skeleton.hpp>

#include <span>

namespace lope {

/// Mixes two local poses: a `weight` of 0 gives `from`, and 1 gives `to`. Rotations go the short way round.
/// It fills `out`, which may be either of the others and is no longer than they are.
void blend(std::span<const JointTransform> from, std::span<const JointTransform> to, float weight,
           std::span<JointTransform> out);

}  // namespace lope
