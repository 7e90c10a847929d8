#pragma once

#include <lope/core/api.hpp>
#include <lope/pose/skeleton.hpp>

#include <optional>
#include <span>

/// Inverse kinematics. Each solver changes rotations in a whole local pose to meet a goal in model space, and
/// allocates nothing. Scales along a chain must be uniform and above zero.
namespace lope {

/// One joint of a local pose, in model space. It costs a step for each of the joint's ancestors.
LOPE_API JointTransform joint_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                                       std::size_t joint);

/// A leg or an arm. Each joint is a descendant of the one before; any between them keep their pose.
struct TwoBoneChain {
    std::size_t root = 0;
    std::size_t middle = 0;
    std::size_t end = 0;
    /// In the middle joint's space: the axis about which a positive turn folds the limb. With it, the solver
    /// never bends it backwards. If zero, the limb bends as it is bent already, or if straight, to the pole.
    Vector3f hinge = Vector3f::Zero();
};

struct TwoBoneGoal {
    Vector3f position = Vector3f::Zero();
    /// Of the end joint. With none, it keeps its local rotation.
    std::optional<Quaternionf> rotation{};
    /// The direction in which the knee or the elbow points. If zero, the limb swings by the least angle.
    Vector3f pole = Vector3f::Zero();
    /// From 0 to 1: how much of the way the end goes, in a straight line.
    float weight = 1;
    /// The last share of its reach, in which the limb falls smoothly short so that it never snaps straight.
    /// A pose that is already straighter than that is not bent by it.
    float softness = 0.02F;
};

/// False, with the pose unchanged, if the joints are no chain, a bone has no length or a number is not
/// finite.
LOPE_API bool solve_two_bone(const Skeleton& skeleton, const TwoBoneChain& chain, const TwoBoneGoal& goal,
                             std::span<JointTransform> local);

struct LookLink {
    std::size_t joint = 0;
    /// From 0 to 1: its share of the turn that the links before it have left. Give the last link 1.
    float weight = 1;
    /// rad. The furthest that it turns from its pose, about the up direction and towards it.
    float max_yaw = pi;
    float max_pitch = pi;
};

struct LookChain {
    /// From the trunk outwards. Each is `eye` or an ancestor of it.
    std::span<const LookLink> links{};
    std::size_t eye = 0;
    /// The line of sight, in that joint's space.
    Vector3f origin = Vector3f::Zero();
    Vector3f forward = Vector3f::UnitZ();
};

struct LookGoal {
    Vector3f position = Vector3f::Zero();
    /// From 0 to 1.
    float weight = 1;
    /// rad. From this yaw to straight behind, the look fades out, so that it never flips between shoulders.
    float fade_yaw = 135 * degree;
};

/// Turns each link about model space's +Y and then up or down, so that a level head stays level.
/// False, with the pose unchanged, if the links do not carry the eye or a number is not finite.
LOPE_API bool solve_look_at(const Skeleton& skeleton, const LookChain& chain, const LookGoal& goal,
                            std::span<JointTransform> local);

}  // namespace lope
