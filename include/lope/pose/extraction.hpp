#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/clip.hpp>
#include <lope/pose/skeleton.hpp>

#include <span>

namespace lope {

struct RootExtraction {
    /// The joint whose travel the character takes over: a root joint that the animator moved, or the hips.
    std::size_t joint = 0;
    /// What is taken, in the character's space as the clip begins. The rest stays in the joint keys.
    bool x = true;
    bool y = false;
    bool z = true;
    bool yaw = true;
    /// In seconds: the width of a window over which the path is averaged, so that the hips' sway stays in the
    /// keys. About one stride suits hips, and zero a root joint. Too much cuts corners.
    float smoothing = 0;
};

/// Moves a clip's travel from its joint keys to `tracks.root`, and sets its `speed`. Playing the keys from
/// where the root motion leads shows the same movement as before.
///
/// `reference` is a local pose that stands at the origin and faces +Z. The keys are moved and turned so that
/// the joint starts where it has it, and faces as it does. Give the first key's pose, or none, to leave the
/// start as it is. A failure leaves the clip unchanged.
LOPE_API Status extract_root_motion(RawClip& clip, const Skeleton& skeleton, const RootExtraction& settings,
                                    std::span<const JointTransform> reference = {});

}  // namespace lope
