#include "mannequin/body.hpp"

#include <lope/pose/ik.hpp>

#include <algorithm>
#include <string>

namespace lope::examples {
namespace {

// Joint indices: the trunk's, then those of each side from `side_start`.
enum Trunk : int { hips, spine, chest, neck, head, head_top, trunk_size };
enum Limb : int { shoulder, arm, fore_arm, hand, hand_tip, up_leg, leg, foot, toe_base, toe_tip, side_size };

int side_start(std::size_t side) {
    return trunk_size + static_cast<int>(side) * side_size;
}

Vector3f hip_offset(std::size_t side) {
    return {0.09F * outwards[side], ankle_height + shin_length + thigh_length - standing_height, 0};
}

Quaternionf pitched(float angle) {
    return axis_angle(Vector3f::UnitX(), angle);
}

/// The angle between two sides of a triangle.
float corner(float a, float b, float opposite) {
    return lope::acos((a * a + b * b - opposite * opposite) / (2 * a * b));
}

void solve_leg(const Transform& pelvis, const FootPosture& target, std::size_t side,
               std::span<JointTransform> limbs) {
    const Vector3f reach = target.ankle - hip_position(pelvis, side);
    const float distance = std::min(length(reach), thigh_length + shin_length);
    // Aim the straight leg with its knee over the toes, then fold it. The knee is a hinge that only bends.
    const Quaternionf aim = compose(rotation_between(-Vector3f::UnitY(), normalized(reach)),
                                    yaw_pitch_roll(target.yaw + target.knee_yaw, 0, 0));
    const Quaternionf thigh = compose(aim, pitched(-corner(thigh_length, distance, shin_length)));
    const Quaternionf knee = pitched(pi - corner(thigh_length, shin_length, distance));
    limbs[up_leg].rotation = compose(inverse(pelvis.rotation), thigh);
    limbs[leg].rotation = knee;
    limbs[foot].rotation =
        compose(inverse(compose(thigh, knee)), yaw_pitch_roll(target.yaw, target.pitch, 0));
    limbs[toe_base].rotation = pitched(-target.toe_bend);
}

void solve_arm(const ArmPosture& target, std::size_t side, std::span<JointTransform> limbs) {
    const float out = outwards[side];
    // The shoulder follows the swing a little, and a bent arm turns in towards the breastbone.
    limbs[shoulder].rotation = yaw_pitch_roll(-0.12F * target.swing * out, 0, 0);
    limbs[arm].rotation = compose(yaw_pitch_roll(0, -target.swing, target.spread * out),
                                  yaw_pitch_roll(-0.18F * target.elbow * out, 0, 0));
    limbs[fore_arm].rotation = pitched(-target.elbow);
}

void solve_grip(const Skeleton& skeleton, const ArmPosture& target, std::size_t side,
                std::span<JointTransform> pose) {
    if (target.grip <= 0) return;
    const auto start = static_cast<std::size_t>(side_start(side));
    const Vector3f pole(target.pole.x() * outwards[side], target.pole.y(), target.pole.z());
    solve_two_bone(skeleton, {start + arm, start + fore_arm, start + hand, -Vector3f::UnitX()},
                   {target.wrist.position, target.wrist.rotation, pole, target.grip}, pose);
}

}  // namespace

Posture standing_posture() {
    Posture posture;
    posture.pelvis.position.y() = standing_height - 0.005F;
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        posture.feet[side] = {
            .ankle = {0.12F * out, ankle_height, -0.03F}, .yaw = 9 * degree * out, .planted = true};
        posture.arms[side] = {-2 * degree, 8 * degree, 14 * degree};
    }
    return posture;
}

void rise_on_ball(FootPosture& foot, float pitch) {
    const Vector3f ball(0, -ball_drop, ball_length);
    foot.ankle +=
        rotate(yaw_pitch_roll(foot.yaw, 0, 0), ball) - rotate(yaw_pitch_roll(foot.yaw, pitch, 0), ball);
    foot.pitch = foot.toe_bend = pitch;
}

Quaternionf yaw_pitch_roll(float yaw, float pitch, float roll) {
    return compose(axis_angle(Vector3f::UnitY(), yaw),
                   compose(pitched(pitch), axis_angle(Vector3f::UnitZ(), roll)));
}

Quaternionf leaning(float degrees) {
    return yaw_pitch_roll(0, degrees * degree, 0);
}

Skeleton make_skeleton() {
    std::vector<Joint> joints;
    const auto add = [&](std::string name, int parent, const Vector3f& offset) {
        joints.push_back({std::move(name), parent, {.position = offset}});
    };
    add("Hips", Joint::no_parent, {0, standing_height, 0});
    add("Spine", hips, {0, 0.10F, 0});
    add("Chest", spine, {0, 0.17F, 0});
    add("Neck", chest, {0, 0.24F, 0});
    add("Head", neck, {0, 0.09F, 0.01F});
    add("HeadTop", head, {0, 0.20F, 0});
    for (std::size_t side = 0; side < 2; ++side) {
        const std::string prefix = side == 0 ? "Left" : "Right";
        const int start = side_start(side);
        add(prefix + "Shoulder", chest, {0.03F * outwards[side], 0.19F, 0});
        add(prefix + "Arm", start + shoulder, {0.16F * outwards[side], -0.01F, 0});
        add(prefix + "ForeArm", start + arm, {0, -0.29F, 0});
        add(prefix + "Hand", start + fore_arm, {0, -0.26F, 0});
        add(prefix + "HandTip", start + hand, {0, -0.16F, 0});
        add(prefix + "UpLeg", hips, hip_offset(side));
        add(prefix + "Leg", start + up_leg, {0, -thigh_length, 0});
        add(prefix + "Foot", start + leg, {0, -shin_length, 0});
        add(prefix + "ToeBase", start + foot, {0, -ball_drop, ball_length});
        add(prefix + "ToeTip", start + toe_base, {0, 0, 0.06F});
    }
    return *Skeleton::create(std::move(joints));
}

Vector3f hip_position(const Transform& pelvis, std::size_t side) {
    return transform_point(pelvis, hip_offset(side));
}

std::vector<JointTransform> solve_pose(const Skeleton& skeleton, const Posture& posture) {
    std::vector<JointTransform> pose;
    pose.reserve(skeleton.size());
    for (const Joint& joint : skeleton.joints()) pose.push_back(joint.rest);
    pose[hips].position = posture.pelvis.position;
    pose[hips].rotation = posture.pelvis.rotation;

    // Two joints share the bend of the back, and two that of the neck.
    const Quaternionf none = Quaternionf::Identity();
    pose[spine].rotation = slerp(none, compose(inverse(posture.pelvis.rotation), posture.chest), 0.5F);
    pose[chest].rotation = pose[spine].rotation;
    pose[neck].rotation = slerp(none, compose(inverse(posture.chest), posture.head), 0.5F);
    pose[head].rotation = pose[neck].rotation;

    for (std::size_t side = 0; side < 2; ++side) {
        const auto limbs = std::span(pose).subspan(static_cast<std::size_t>(side_start(side)), side_size);
        solve_leg(posture.pelvis, posture.feet[side], side, limbs);
        solve_arm(posture.arms[side], side, limbs);
        solve_grip(skeleton, posture.arms[side], side, pose);
    }
    pose[hips].rotation = compose(posture.tilt, pose[hips].rotation);
    return pose;
}

}  // namespace lope::examples
