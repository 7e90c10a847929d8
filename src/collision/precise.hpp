#pragma once

#include <lope/core/math.hpp>

#include <cmath>

// Fixed-order maths in double, for where large coordinates meet small differences.
namespace lope {

using Eigen::Vector3d;

static inline Vector3d widen(const Vector3f& v) {
    return {v.x(), v.y(), v.z()};
}

static inline Vector3f narrow(const Vector3d& v) {
    return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

static inline double wide_dot(const Vector3d& a, const Vector3d& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

static inline Vector3d wide_cross(const Vector3d& a, const Vector3d& b) {
    return {a.y() * b.z() - a.z() * b.y(), a.z() * b.x() - a.x() * b.z(), a.x() * b.y() - a.y() * b.x()};
}

/// Where a rotation takes the three axes.
struct Axes {
    Vector3d x = Vector3d(1, 0, 0);
    Vector3d y = Vector3d(0, 1, 0);
    Vector3d z = Vector3d(0, 0, 1);
};

/// Exactly a rotation, even if rounding has left the quaternion a little off unit length.
static inline Axes axes_of(const Quaternionf& rotation) {
    const double x = rotation.x();
    const double y = rotation.y();
    const double z = rotation.z();
    const double w = rotation.w();
    const double s = 2 / (x * x + y * y + z * z + w * w);
    return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
            {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
            {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

static inline Vector3d turn(const Axes& axes, const Vector3d& v) {
    return axes.x * v.x() + axes.y * v.y() + axes.z * v.z();
}

static inline Vector3d turn_back(const Axes& axes, const Vector3d& v) {
    return {wide_dot(axes.x, v), wide_dot(axes.y, v), wide_dot(axes.z, v)};
}

}  // namespace lope
