#pragma once

#include <lope/core/api.hpp>
#include <lope/core/state.hpp>
#include <lope/pose/skeleton.hpp>
#include <lope/ragdoll/module_type.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lope {

enum class JointType : std::uint8_t {
    ball,   ///< Twists about X, then swings X away inside an elliptical cone.
    hinge,  ///< Only twists about X.
};

/// How far a joint can turn from its centre, in radians.
struct JointLimits {
    JointType type = JointType::ball;
    float min_twist = -45 * degree;
    float max_twist = 45 * degree;
    /// Half the cone's width, for a turn about Y and about Z. Between the two, the swing quaternion's y and z
    /// keep to an ellipse.
    float swing_y = 45 * degree;
    float swing_z = 45 * degree;

    LOPE_API static const FieldTable& fields();
};

/// A joint's motor.
struct DriveSettings {
    /// Hz. It is scaled by the inertia of all that hangs from the joint, so the same number suits a wrist and
    /// a hip. Lower lags and sags more; none is unstable.
    float frequency = 20;
    float damping_ratio = 1;  ///< At 1 it settles soonest without overshooting.
    /// N·m/rad and N·m·s/rad. If either is above zero, these two take the place of the two above.
    float stiffness = 0;
    float damping = 0;
    float max_torque = 200;  ///< N·m, about each axis.
    /// From 0 to 1: the share of the weight that hangs from the joint which it bears without sagging.
    float gravity_compensation = 0;

    LOPE_API static const FieldTable& fields();
};

/// A capsule, and the joint that holds it to its parent. All is in metres and in model space, in the
/// reference pose.
struct BodyDescription {
    std::string name{};
    /// The skeleton's joint that it moves and turns about. Its parent is the body of that joint's nearest
    /// ancestor to have one.
    std::string joint{};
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
    JointLimits limits{};
    DriveSettings drive{};  ///< The root has no joint, so its axes, limits and drive mean nothing.
    /// The skeleton decides which body this one hangs from. If one is named here, it must be that one.
    std::string parent{};

    LOPE_API static const FieldTable& fields();
};

/// Bodies that go by one name, such as "left_arm".
struct BodyPart {
    std::string name{};
    std::vector<std::string> bodies{};
};

struct RigDescription {
    /// The root comes first, and parents before their children.
    std::vector<BodyDescription> bodies{};
    /// Pairs of bodies, by name, that pass through each other. A body and its parent always do.
    std::vector<std::array<std::string, 2>> no_collision{};
    std::vector<BodyPart> parts{};
    /// Metres. A ragdoll with a joint this far open has flown apart, and is reset.
    float max_joint_gap = 1;
    /// Those that can be attached, in the order in which they run. Each has room in every ragdoll's state.
    std::vector<RagdollModule> modules = ragdoll_modules();
};

/// A bit for each of a rig's bodies, by index.
using BodySet = std::uint64_t;
inline constexpr BodySet all_bodies = ~BodySet{0};

constexpr BodySet body_set(std::size_t body) {
    return BodySet{1} << body;
}

constexpr bool has_body(BodySet set, std::size_t body) {
    return (set & body_set(body)) != 0;
}

/// A damped spring. One that turns is in N·m/rad, N·m·s/rad and N·m; one that pulls is in N/m, N·s/m and N.
struct Spring {
    float stiffness = 0;
    float damping = 0;
    float limit = 0;  ///< The most torque or force on each axis. Zero turns the spring off.
};

/// A body as a physics engine needs it. Its space has the centre of mass at zero, and the capsule along Y.
struct RigBody {
    std::string name{};
    std::size_t joint = 0;                ///< In the skeleton.
    std::size_t parent = 0;               ///< An earlier body. The root, body 0, names itself.
    float radius = 0;                     ///< m
    float half_length = 0;                ///< m, from the centre to the centre of either end.
    float mass = 0;                       ///< kg
    Vector3f inertia = Vector3f::Zero();  ///< kg·m², about its own axes.
    Transform in_joint{};                 ///< Its place in its skeleton joint's space, without scale.
    Transform frame{};                    ///< The joint's pivot and axes, in this body's space.
    Transform parent_frame{};             ///< The pivot and the centre of the limits, in the parent's.
    JointLimits limits{};
    Spring drive{};  ///< At full strength.
    float gravity_compensation = 0;
};

struct RigTables;

/// The bodies and joints of a ragdoll for one skeleton. It is constant, so any number of ragdolls and
/// threads share it.
class Rig {
public:
    static constexpr std::size_t capacity = 64;

    /// `reference` is the local pose that the description was made for.
    LOPE_API static Result<Rig> create(const Skeleton& skeleton, std::span<const JointTransform> reference,
                                       const RigDescription& description);

    std::span<const RigBody> bodies() const { return bodies_; }
    LOPE_API std::optional<std::size_t> find(Key body) const;
    /// The part or the body of that name. Empty if there is neither.
    LOPE_API BodySet part(Key name) const;
    LOPE_API bool collides(std::size_t a, std::size_t b) const;
    /// kg, in all.
    float mass() const { return mass_; }
    const Skeleton& skeleton() const { return skeleton_; }
    std::span<const JointTransform> reference_pose() const { return reference_; }
    /// What it was made from, for saving or changing.
    const RigDescription& description() const { return description_; }
    /// Of a Ragdoll's state, that of every module included.
    const StateLayout& layout() const { return layout_; }

private:
    friend struct RigTables;

    Rig() = default;

    RigDescription description_;
    std::vector<RigBody> bodies_;
    float mass_ = 0;
    Skeleton skeleton_;
    std::vector<JointTransform> reference_;
    StateLayout layout_;
    std::shared_ptr<const RigTables> tables_;
};

/// A joint's rotation as a twist about X, then a swing about an axis square to X.
struct SwingTwist {
    Quaternionf swing = Quaternionf::Identity();  ///< Its w is never negative.
    float twist = 0;                              ///< From -pi to pi.
};

LOPE_API SwingTwist split_swing_twist(const Quaternionf& rotation);
/// The rotation, with its twist and its swing each brought within the limits.
LOPE_API Quaternionf clamp_to_limits(const JointLimits& limits, const Quaternionf& rotation);

}  // namespace lope
