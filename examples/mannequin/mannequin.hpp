#pragma once

#include <lope/pose/model.hpp>

namespace lope::examples {

/// A figure 1.8 m tall that needs no files, with the clips that docs/mannequin.md lists, such as "idle",
/// "walk" (1.4 m/s), "run" (4.5 m/s) and "fall". It is the same on every machine, to the bit.
///
/// Its joints are Hips, Spine, Chest, Neck, Head and HeadTop; and, after "Left" or "Right", Shoulder, Arm,
/// ForeArm, Hand, HandTip, UpLeg, Leg, Foot, ToeBase and ToeTip. Its left is +X.
Model make_mannequin();

}  // namespace lope::examples
