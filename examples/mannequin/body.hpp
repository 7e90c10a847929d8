#pragma once

#include <lope/pose/skeleton.hpp>

#include <array>
#include <vector>

// The mannequin's build, and how a posture becomes joint rotations. Lengths are in metres and angles in
// radians. Pairs are left, then right.
namespace lope::examples {

inline constexpr float thigh_length = 0.44F;
inline constexpr float shin_length = 0.43F;
inline constexpr float ankle_height = 0.08F;
/// How far the back of the sole is behind the ankle.
inline constexpr float heel_length = 0.06F;
/// How far the ball of the foot is in front of the ankle, and below it.
inline constexpr float ball_length = 0.14F;
inline constexpr float ball_drop = 0.06F;
inline constexpr float standing_height = ankle_height + shin_length + thigh_length + 0.05F;

/// Along X, for the left side and the right.
inline constexpr std::array<float, 2> outwards = {1.0F, -1.0F};

struct FootPosture {
    Vector3f ankle = Vector3f::Zero();  ///< In model space.
    float yaw = 0;
    float pitch = 0;     ///< Positive points the toes down.
    float toe_bend = 0;  ///< Positive bends them up.
    bool planted = false;
    float knee_yaw = 0;  ///< Of the knee, from over the toes.
};

struct ArmPosture {
    float swing = 0;   ///< Forwards from hanging.
    float spread = 0;  ///< Away from the body.
    float elbow = 0;
    /// From 0 to 1: how far the hand leaves that pose, for the place and rotation of `wrist` in model space.
    float grip = 0;
    Transform wrist;
    /// Where the elbow then points, with X away from the body.
    Vector3f pole{0.6F, -0.7F, -0.6F};
};

/// Rotations are in model space.
struct Posture {
    Transform pelvis;
    Quaternionf chest = Quaternionf::Identity();
    Quaternionf head = Quaternionf::Identity();
    std::array<FootPosture, 2> feet;
    std::array<ArmPosture, 2> arms;
    /// Then turns all of that about the pelvis.
    Quaternionf tilt = Quaternionf::Identity();
};

/// Upright and at ease, with the feet where the idle has them.
Posture standing_posture();

/// Raises the heel of a flat foot, about its ball.
void rise_on_ball(FootPosture& foot, float pitch);

Skeleton make_skeleton();
/// The joint at the top of a leg, in model space.
Vector3f hip_position(const Transform& pelvis, std::size_t side);
/// The local pose. The legs reach for the ankles with the knees forward.
std::vector<JointTransform> solve_pose(const Skeleton& skeleton, const Posture& posture);

/// Rolls about Z, pitches about X, then yaws about Y.
Quaternionf yaw_pitch_roll(float yaw, float pitch, float roll);
/// Forwards.
Quaternionf leaning(float degrees);

}  // namespace lope::examples
