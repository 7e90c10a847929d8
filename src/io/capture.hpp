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

/// Turns a take to travel along +Z or face that way, levels the floor under a loop, and sets its speed.
void straighten_take(const Skeleton& skeleton, const CaptureJoints& joints, RawClip& take);

/// Takes out only the steady part of the travel, so that the hips keep their sway and surge about the origin.
void remove_steady_travel(const Skeleton& skeleton, const CaptureJoints& joints, RawClip& take);

/// Closes the seam of a loop that no longer travels, and sets any take on the floor. `reference` is from
/// `stand_at_origin`. An `airborne` take has its hips held at their standing height, since the controller
/// supplies the arc.
void settle_take(const Skeleton& skeleton, const CaptureJoints& joints,
                 std::span<const JointTransform> reference, bool airborne, RawClip& take);

/// How fast the ground passes under a clip that is posed in place, in m/s: the median speed of the ankles and
/// toes while they are down.
float planted_speed(const Skeleton& skeleton, const CaptureJoints& joints, const RawClip& clip);

}  // namespace lope
