#include "ragdoll/stops.hpp"

#include <algorithm>

namespace lope {

std::array<JointStop, 2> twist_stops(const JointLimits& limits, const SwingTwist& parts) {
    // The twist changes with a turn about the axis halfway between the two frames' X.
    const Vector3f halfway = Vector3f::UnitX() + rotate(parts.swing, Vector3f::UnitX());
    const Vector3f axis = normalized(halfway, Vector3f::UnitX());
    const float middle = (limits.min_twist + limits.max_twist) / 2;
    const float twist = middle + wrap_angle(parts.twist - middle);
    return {{{axis, (limits.max_twist - twist) * parts.swing.w()},
             {-axis, (twist - limits.min_twist) * parts.swing.w()}}};
}

Vector3f swing_radii(const JointLimits& limits) {
    return {1, sin(limits.swing_y / 2), sin(limits.swing_z / 2)};
}

JointStop swing_stop(const Vector3f& radii, const Quaternionf& swing) {
    const Vector3f scaled = Vector3f(swing.vec()).cwiseQuotient(radii);
    const Vector3f rise = normalized(scaled, Vector3f::UnitY()).cwiseQuotient(radii);
    // How the swing quaternion changes with a turn that widens the swing, and with one that goes round it.
    const Vector3f wider = normalized(swing.vec(), Vector3f::UnitY());
    const Vector3f round = cross(Vector3f::UnitX(), wider);
    const float cosine = std::max(swing.w(), 0.05F);
    const Vector3f slope =
        wider * (dot(rise, wider) * cosine / 2) + rotate(swing, round) * (dot(rise, round) / (2 * cosine));
    return {normalized(slope), (1 - length(scaled)) / length(slope)};
}

}  // namespace lope
