#pragma once

#include <lope/ragdoll/rig.hpp>

#include <span>

// From a skeleton's local pose to a rig's bodies.
namespace lope {

/// The root body, in model space.
Transform animated_root(const Rig& rig, std::span<const JointTransform> pose);

/// A body's `frame` in its `parent_frame`, whatever the limits say.
Quaternionf animated_joint(const Rig& rig, std::span<const JointTransform> pose, const RigBody& body);

}  // namespace lope
