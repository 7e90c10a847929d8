#pragma once

#include <lope/pose/clip.hpp>
#include <lope/pose/skeleton.hpp>

#include <array>
#include <vector>

// Motion capture wanders about a studio whose floor is seldom level. A character needs clips that stay in
// place, face +Z, stand on y = 0 and loop. All here is in metres, with +Y up.
namespace lope {

/// The joints that say where a figure is, which way it faces and where it stands. Each pair is left, then
/// right, and each toe descends from its ankle.
struct CaptureJoints {
    std::array<std::size_t, 2> hips{};
    std::array<std::size_t, 2> ankles{};
    std::array<std::size_t, 2> toes{};
};

/// A standing local pose, moved over the origin, turned to face +Z and set down with its ankles at
/// `ankle_height`.
std::vector<JointTransform> stand_at_origin(const Skeleton& skeleton, const CaptureJoints& joints,
                                            std::vector<JointTransform> pose, float ankle_height);

/// Poses a take in place and sets its speed; closes its seam if it loops. `reference` is from
/// `stand_at_origin`. An `airborne` take has its hips held at their standing height, since the controller
/// supplies the arc.
void pose_in_place(const Skeleton& skeleton, const CaptureJoints& joints,
                   std::span<const JointTransform> reference, bool airborne, RawClip& take);

}  // namespace lope
