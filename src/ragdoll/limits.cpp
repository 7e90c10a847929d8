#include "ragdoll/limits.hpp"

#include <algorithm>

namespace lope {

SwingTwist split_swing_twist(const Quaternionf& rotation) {
    const float sign = rotation.w() < 0 ? -1.0F : 1.0F;
    const Quaternionf twist = normalized(Quaternionf(sign * rotation.w(), sign * rotation.x(), 0, 0));
    const Quaternionf swing = compose(rotation, inverse(twist));
    return {Quaternionf(std::abs(swing.w()), 0, sign * swing.y(), sign * swing.z()),
            2 * atan2(twist.x(), twist.w())};
}

Quaternionf clamp_to_limits(const JointLimits& limits, const Quaternionf& rotation) {
    const SwingTwist parts = split_swing_twist(rotation);
    // Measured from the middle of the range, so that it goes to whichever end is nearer round the circle.
    const float middle = (limits.min_twist + limits.max_twist) / 2;
    const float angle =
        std::clamp(middle + wrap_angle(parts.twist - middle), limits.min_twist, limits.max_twist);
    Quaternionf twist = axis_angle(Vector3f::UnitX(), angle);
    if (limits.type == JointType::hinge) return twist;

    const float reach = length(
        Vector2f(parts.swing.y() / sin(limits.swing_y / 2), parts.swing.z() / sin(limits.swing_z / 2)));
    if (reach <= 1) return compose(parts.swing, twist);
    const float y = parts.swing.y() / reach;
    const float z = parts.swing.z() / reach;
    return compose(Quaternionf(std::sqrt(1 - y * y - z * z), 0, y, z), twist);
}

LimitSines sines_of(const JointLimits& limits) {
    return {sin(limits.min_twist / 2), sin(limits.max_twist / 2), sin(limits.swing_y / 2),
            sin(limits.swing_z / 2)};
}

Quaternionf clamp_to_limits(const JointLimits& limits, const LimitSines& sines, const Quaternionf& rotation) {
    const float size = std::sqrt(rotation.w() * rotation.w() + rotation.x() * rotation.x());
    if (size < 0.01F) return clamp_to_limits(limits, rotation);
    const float scale = std::copysign(1 / size, rotation.w());
    const float cosine = rotation.w() * scale;
    const float sine = rotation.x() * scale;
    if (sine < sines.min_twist || sine > sines.max_twist) return clamp_to_limits(limits, rotation);
    if (limits.type == JointType::hinge) return {cosine, sine, 0, 0};
    const float y = (rotation.y() * cosine - rotation.z() * sine) * sines.swing_z;
    const float z = (rotation.z() * cosine + rotation.y() * sine) * sines.swing_y;
    const float edge = sines.swing_y * sines.swing_z;
    return y * y + z * z <= edge * edge ? rotation : clamp_to_limits(limits, rotation);
}

}  // namespace lope
