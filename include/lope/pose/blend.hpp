#pragma once

#include <lope/core/api.hpp>
#include <lope/pose/skeleton.hpp>

#include <span>

/// Mixing local poses. Each function fills `out`, which may be one of its inputs and is no longer than any.
/// Rotations must be of unit length, and stay so.
/// A `mask` holds a factor on the weight for each joint; an empty one is all ones.
namespace lope {

/// A `weight` of 0 gives `from`, and 1 gives `to`. Rotations go the short way round, as `nlerp` does.
LOPE_API void blend(std::span<const JointTransform> from, std::span<const JointTransform> to, float weight,
                    std::span<JointTransform> out, std::span<const float> mask = {});

/// The weighted mean of any number of poses, gathered one at a time in the caller's buffer.
class PoseMean {
public:
    explicit PoseMean(std::span<JointTransform> out) : out_(out) {}

    /// Weights need not sum to 1, and one that is not above zero is skipped. The first pose to count may be
    /// the buffer itself.
    LOPE_API void add(std::span<const JointTransform> pose, float weight);
    /// The buffer is a pose only after this. False, with the buffer untouched, if no pose counted.
    LOPE_API bool finish();

private:
    std::span<JointTransform> out_;
    float total_ = 0;
};

/// Makes an additive pose: what `add_difference` must add to `reference` to give `pose`. Rotations are in
/// each joint's own space, and scales are ratios (1 where the reference's is zero).
LOPE_API void difference(std::span<const JointTransform> pose, std::span<const JointTransform> reference,
                         std::span<JointTransform> out);

/// Lays an additive pose over `base`. A `weight` of 0 gives `base`.
LOPE_API void add_difference(std::span<const JointTransform> base, std::span<const JointTransform> additive,
                             float weight, std::span<JointTransform> out, std::span<const float> mask = {});

}  // namespace lope
