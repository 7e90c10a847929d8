#pragma once

#include <lope/core/math.hpp>

#include <optional>

namespace lope::sandbox {

/// Where a picture is taken from, and what it is of.
struct View {
    static constexpr float near_plane = 0.06F;  ///< m

    Vector3f eye = Vector3f::Zero();
    Vector3f forward = Vector3f::UnitZ();
    /// Towards the top of the picture. It need not be square to `forward`.
    Vector3f up = Vector3f::UnitY();
    /// Shadows are sharpest around this point.
    Vector3f subject = Vector3f::Zero();
    /// rad, from top to bottom.
    float field_of_view = 50 * degree;

    /// The rows are its right, up and forward.
    Eigen::Matrix3f axes() const;
    /// From a position relative to the eye to clip space. `aspect` is width over height. It has no far plane.
    Eigen::Matrix4f projection(float aspect) const;
};

/// Where a point shows in a window of this size, from its top left corner; or nothing, if it is behind the
/// eye.
std::optional<Vector2f> project(const View& view, const Vector3f& point, const Vector2f& window);

/// The unit vector towards the sun.
Vector3f sun_direction();

}  // namespace lope::sandbox
