#pragma once

#include <lope/ragdoll/rig.hpp>

#include "core/internal.hpp"

// A joint's limits as a constraint solver needs them. Axes are in the joint's `parent_frame`.
namespace lope {

/// A turn about `axis` meets a limit after `room` radians. Below zero, it has passed it.
struct JointStop {
    Vector3f axis;
    float room;
};

/// One for each end of the twist's range.
LOPE_INTERNAL std::array<JointStop, 2> twist_stops(const JointLimits& limits, const SwingTwist& parts);
/// What `swing_stop` needs of the limits.
LOPE_INTERNAL Vector3f swing_radii(const JointLimits& limits);
/// Along the outward normal of the cone's ellipse.
LOPE_INTERNAL JointStop swing_stop(const Vector3f& radii, const Quaternionf& swing);

}  // namespace lope
