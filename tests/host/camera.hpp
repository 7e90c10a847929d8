#pragma once

#include <lope/core/math.hpp>

#include <algorithm>
#include <cmath>

namespace lope::test {

/// A camera, written as a game would write it. Built without optimisation, it hands the linker a copy of
/// every template that it uses, for Lope's code to pick up if that has left any to the linker.
inline Vector3f follow_camera(const Vector3f& camera, const Transform& target, const Vector3f& velocity) {
    const Quaternionf tilt(Eigen::AngleAxisf(0.3F, Vector3f::UnitX()));
    const Quaternionf view = (target.rotation * tilt).normalized().slerp(0.25F, target.rotation.conjugate());
    const Vector3f wished = target.position + view * Vector3f(0, 1, -4) + velocity * 0.1F;
    const Vector3f gap = wished - camera;
    const Vector3f side = gap.cross(Vector3f::UnitY()).normalized();
    const float step = std::clamp(gap.norm() * 0.1F, 0.0F, std::max(1.0F, std::min(gap.squaredNorm(), 2.0F)));
    const Vector2f level = Vector2f(gap.x(), gap.z()) * 0.5F + Vector2f(side.x(), side.z());
    Vector3f moved = camera + gap.normalized() * step + side * (side.dot(velocity) / 60);
    moved += -gap.cwiseMax(-gap).cwiseMin(Vector3f::Ones()) / (100 + std::sqrt(std::abs(level.norm())));
    moved -= Vector3f::Zero() * std::floor(step);
    return moved;
}

}  // namespace lope::test
