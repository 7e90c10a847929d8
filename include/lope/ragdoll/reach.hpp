#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/module.hpp>

/// Inverse kinematics on the animated body. The drives do the rest, so a weak arm falls short.
namespace lope {

struct ReachGoal {
    /// The last of a limb's three bodies, such as "left_hand". Its centre goes to the target.
    Key body{};
    Vector3f target = Vector3f::Zero();  ///< In the world.
    float weight = 0;                    ///< From 0 to 1.
    /// In the world: where the elbow or the knee points. If zero, the limb swings by the least angle.
    Vector3f pole = Vector3f::Zero();
    float faded = 0;  ///< Lope's own: the weight so far.

    LOPE_API static const FieldTable& fields();
};

struct ReachModule {
    std::array<ReachGoal, 4> limbs{{{"left_hand"}, {"right_hand"}, {"left_foot"}, {"right_foot"}}};
    float fade_time = 0.25F;  ///< Seconds for a weight to go from 0 to 1, or back.

    LOPE_API void animate(const RagdollAnimation& animation);
    LOPE_API void shift_origin(const Vector3f& offset);
    LOPE_API static const FieldTable& fields();
};

/// Turns a body so that what faced +Z in the reference pose faces a target.
struct LookModule {
    Vector3f target = Vector3f::Zero();  ///< In the world.
    float weight = 1;                    ///< From 0 to 1.
    Key body = "head";
    float parent_share = 0.3F;      ///< Of the turn, taken by the body's parent unless that is the root.
    float max_yaw = 70 * degree;    ///< rad, for each of the two.
    float max_pitch = 45 * degree;  ///< rad
    float fade_time = 0.25F;        ///< Seconds for the weight to go from 0 to 1, or back.
    float faded = 0;                ///< Lope's own: the weight so far.

    LOPE_API void animate(const RagdollAnimation& animation);
    LOPE_API void shift_origin(const Vector3f& offset);
    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
