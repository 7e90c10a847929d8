#pragma once

#include <lope/pose/skeleton.hpp>

#include <array>
#include <span>

namespace lope {

/// A 3 by 4 matrix, for where scales and rotations can combine into a shear.
struct Affine {
    std::array<Vector3f, 3> axes{Vector3f::UnitX(), Vector3f::UnitY(), Vector3f::UnitZ()};
    Vector3f origin = Vector3f::Zero();

    static Affine of(const JointTransform& transform) {
        Affine matrix{.origin = transform.position};
        for (int k = 0; k < 3; ++k) {
            Vector3f& axis = matrix.axes[static_cast<std::size_t>(k)];
            axis = rotate(transform.rotation, axis) * transform.scale[k];
        }
        return matrix;
    }

    /// From a 4 by 4 matrix, column by column.
    static Affine of(std::span<const float, 16> m) {
        return {{Vector3f(m[0], m[1], m[2]), Vector3f(m[4], m[5], m[6]), Vector3f(m[8], m[9], m[10])},
                Vector3f(m[12], m[13], m[14])};
    }

    std::array<float, 16> columns() const {
        const auto& [x, y, z] = axes;
        return {x.x(), x.y(), x.z(), 0, y.x(),      y.y(),      y.z(),      0,
                z.x(), z.y(), z.z(), 0, origin.x(), origin.y(), origin.z(), 1};
    }

    Vector3f direction(const Vector3f& v) const {
        return axes[0] * v.x() + axes[1] * v.y() + axes[2] * v.z();
    }
    Vector3f point(const Vector3f& v) const { return origin + direction(v); }
    bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }

    /// Where a surface's normal points afterwards. It is not of unit length.
    Vector3f normal(const Vector3f& v) const {
        const Affine cofactors{{cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])}};
        return cofactors.direction(v) * (mirrors() ? -1.0F : 1.0F);
    }

    Affine after(const Affine& inner) const {
        return {{direction(inner.axes[0]), direction(inner.axes[1]), direction(inner.axes[2])},
                point(inner.origin)};
    }

    /// This, and then a uniform scale.
    Affine scaled(float by) const { return {{axes[0] * by, axes[1] * by, axes[2] * by}, origin * by}; }
};

}  // namespace lope
