#pragma once

#include <lope/core/state.hpp>
#include <lope/pose/skeleton.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lope {

enum class JointType : std::uint8_t {
    ball,   ///< Twists about X, then swings X away inside an elliptical cone.
    hinge,  ///< Only twists about X.
};

/// How far a joint can turn from its centre.
struct JointLimits {
    JointType type = JointType::ball;
    float min_twist = -45 * degree;
    float max_twist = 45 * degree;
    /// Half the cone's width, for a turn about Y and about Z. Between the two, the swing quaternion's y and z
    /// keep to an ellipse.
    float swing_y = 45 * degree;
    float swing_z = 45 * degree;

    static const FieldTable& fields();
};

/// A joint's motor. It is scaled by the inertia of all that hangs from the joint, so the same numbers suit a
/// wrist and a hip.
struct DriveSettings {
    float frequency = 20;     ///< Hz. Lower lags and sags more; none is unstable.
    float damping_ratio = 1;  ///< At 1 it settles soonest without overshooting.
    float max_torque = 200;   ///< N·m, about each axis.

    static const FieldTable& fields();
};

/// A capsule, and the joint that holds it to its parent. All is in model space, in the reference pose.
struct BodyDefinition {
    std::string name;
    /// The skeleton's joint that it moves and turns about. Its parent is the body of that joint's nearest
    /// ancestor to have one.
    std::string joint;
    Vector3f from = Vector3f::Zero();  ///< The centre of one end.
    Vector3f to = Vector3f::Zero();    ///< The centre of the other.
    float radius = 0.05F;
    float mass = 1;  ///< kg
    /// kg·m², about each axis. A body as easy to spin as a real hand turns further in one step of a fall than
    /// a solver can follow, and breaks its limits.
    float min_inertia = 0;
    /// The joint's axes, fixed in this body.
    Quaternionf axes = Quaternionf::Identity();
    /// Where those axes lie at the centre of the limits, fixed in the parent.
    Quaternionf centre = Quaternionf::Identity();
    JointLimits limits;
    /// For the root, which has no joint, this is the spring that holds it to the animation in the world.
    DriveSettings drive;

    static const FieldTable& fields();
};

/// How a ragdoll keeps up with its character.
struct FollowSettings {
    /// m/s². The most that the pull on the root can accelerate the whole ragdoll, along each axis.
    float max_acceleration = 100;
    /// The share of the character's own acceleration that is given to every body at once. Game characters
    /// start, turn and land harder than muscles can bear; below 1, the limbs feel it.
    float carry = 1;
    float weaken_time = 0.1F;   ///< Seconds from full strength to limp.
    float recover_time = 0.8F;  ///< Seconds from limp to full strength.
    /// Metres. At full strength, a character that moves further in a tick has teleported, and a root further
    /// than this from the animation is put back.
    float snap_distance = 2;

    static const FieldTable& fields();
};

struct RigDefinition {
    /// The root comes first, and parents before their children.
    std::vector<BodyDefinition> bodies;
    /// Pairs of bodies, by name, that pass through each other. A body and its parent always do.
    std::vector<std::array<std::string, 2>> no_collision;
    FollowSettings follow;
};

/// A damped spring. One that turns is in N·m/rad, N·m·s/rad and N·m; one that pulls is in N/m, N·s/m and N.
struct Spring {
    float stiffness = 0;
    float damping = 0;
    float limit = 0;  ///< The most torque or force on each axis. Zero turns the spring off.
};

/// A body as a physics engine needs it. Its space has the centre of mass at zero, and the capsule along Y.
struct RigBody {
    std::string name;
    std::size_t joint = 0;   ///< In the skeleton.
    std::size_t parent = 0;  ///< An earlier body. The root, body 0, names itself.
    float radius = 0;
    float half_length = 0;  ///< From the centre to the centre of either end.
    float mass = 0;
    Vector3f inertia = Vector3f::Zero();  ///< kg·m², about its own axes.
    Transform in_joint;                   ///< Its place in its skeleton joint's space, without scale.
    Transform frame;                      ///< The joint's pivot and axes, in this body's space.
    Transform parent_frame;               ///< The pivot and the centre of the limits, in the parent's.
    JointLimits limits;
    Spring drive;  ///< At full strength.
};

/// The bodies and joints of a ragdoll for one skeleton. It is constant, so any number of ragdolls share it.
class Rig {
public:
    static constexpr std::size_t capacity = 64;

    /// `reference` is the local pose that the definition describes.
    static Result<Rig> create(const Skeleton& skeleton, std::span<const JointTransform> reference,
                              const RigDefinition& definition);

    std::span<const RigBody> bodies() const { return bodies_; }
    std::optional<std::size_t> find(std::string_view body) const;
    bool collides(std::size_t a, std::size_t b) const;
    float mass() const { return mass_; }
    /// The spring that pulls the root along, at full strength. The one that turns it is its `drive`.
    const Spring& root_pull() const { return root_pull_; }
    const FollowSettings& follow() const { return follow_; }
    const Skeleton& skeleton() const { return skeleton_; }
    std::span<const JointTransform> reference() const { return reference_; }
    /// Of the state that `drive_ragdoll` keeps for each character.
    const StateLayout& layout() const { return layout_; }

private:
    Rig() = default;

    std::vector<RigBody> bodies_;
    std::vector<std::uint64_t> ignored_;  ///< For each body, a bit for each that it passes through.
    float mass_ = 0;
    Spring root_pull_;
    FollowSettings follow_;
    Skeleton skeleton_;
    std::vector<JointTransform> reference_;
    StateLayout layout_;
};

/// A joint's rotation as a twist about X, then a swing about an axis square to X.
struct SwingTwist {
    Quaternionf swing = Quaternionf::Identity();  ///< Its w is never negative.
    float twist = 0;                              ///< From -pi to pi.
};

SwingTwist split_swing_twist(const Quaternionf& rotation);
/// The rotation, with its twist and its swing each brought within the limits.
Quaternionf clamp_to_limits(const JointLimits& limits, const Quaternionf& rotation);

}  // namespace lope
