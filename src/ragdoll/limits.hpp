#pragma once

#include <lope/ragdoll/rig.hpp>

namespace lope {

/// The sines of half of each limit, with which a rotation is tested with no trigonometry.
struct LimitSines {
    float min_twist = 0;
    float max_twist = 0;
    float swing_y = 1;
    float swing_z = 1;
};

LimitSines sines_of(const JointLimits& limits);
/// As the public function, and quick for a unit rotation whose twist is within the limits.
Quaternionf clamp_to_limits(const JointLimits& limits, const LimitSines& sines, const Quaternionf& rotation);

}  // namespace lope
