#pragma once

#include <lope/ragdoll/bodies.hpp>

#include <span>

// From a skeleton's local pose to a rig's bodies.
namespace lope {

/// The root body, in model space.
Transform animated_root(const Rig& rig, std::span<const JointTransform> pose);

/// A body's `frame` in its `parent_frame`, within its limits. It is not finite if the pose is not.
Quaternionf joint_target(const Rig& rig, std::span<const JointTransform> pose, std::size_t body);

/// Where a body is if its joint is closed and turned by `target`.
Transform hang_body(const Rig& rig, std::size_t body, const Transform& parent, const Quaternionf& target);

/// rad/s, in the space that both rotations are in.
Vector3f turn_rate(const Quaternionf& from, const Quaternionf& to, float dt);

/// A body at `to`, moving as it would have to come from `from`.
BodyState arriving(const Transform& from, const Transform& to, float dt);

inline bool is_finite(const Transform& transform) {
    return is_finite(transform.position) && is_finite(transform.rotation);
}

}  // namespace lope
