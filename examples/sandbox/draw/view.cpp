#include "draw/view.hpp"

namespace lope::sandbox {

Eigen::Matrix3f View::axes() const {
    const Vector3f right = normalized(cross(forward, up), forward.unitOrthogonal());
    Eigen::Matrix3f rows;
    rows << right.transpose(), cross(right, forward).transpose(), forward.transpose();
    return rows;
}

Eigen::Matrix4f View::projection(float aspect) const {
    const float zoom = 1 / tan(field_of_view / 2);
    const Eigen::Matrix3f rows = axes();
    Eigen::Matrix4f matrix;
    matrix << rows.row(0) * (zoom / aspect), 0, rows.row(1) * zoom, 0, rows.row(2), -2 * near_plane,
        rows.row(2), 0;
    return matrix;
}

std::optional<Vector2f> project(const View& view, const Vector3f& point, const Vector2f& window) {
    const Vector3f seen = view.axes() * (point - view.eye);
    if (!(seen.z() > View::near_plane)) return std::nullopt;
    const float scale = window.y() / (2 * tan(view.field_of_view / 2) * seen.z());
    return window / 2 + scale * Vector2f(seen.x(), -seen.y());
}

Vector3f sun_direction() {
    return normalized(Vector3f(0.6F, 0.7F, -0.4F));
}

}  // namespace lope::sandbox
