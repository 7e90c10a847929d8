#include "reference.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace lope::test {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Zero for a degenerate face.
Vec normal_of(const Face& face) {
    const Vec area = (face[1] - face[0]).cross(face[2] - face[0]);
    return area.norm() > 1e-11 ? area * (1 / area.norm()) : Vec{};
}

/// How far a point, dropped onto the face's plane, is inside its nearest edge.
double inset(const Face& face, const Vec& normal, const Vec& point) {
    double least = endless;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec edge = face[(i + 1) % 3] - face[i];
        least = std::min(least, normal.cross(edge).dot(point - face[i]) / edge.norm());
    }
    return least;
}

bool goes_through(const Face& face, const Vec& a, const Vec& b, double margin) {
    const Vec normal = normal_of(face);
    const double from = normal.dot(a - face[0]);
    const double to = normal.dot(b - face[0]);
    if (std::min(from, to) >= -margin || std::max(from, to) <= margin) return false;
    // A margin across the segment is a wider one along a face that it meets at a slant.
    const double slant = (b - a).norm() / std::abs(from - to);
    return inset(face, normal, a + (b - a) * (from / (from - to))) >= margin * slant;
}

double point_to_segment(const Vec& point, const Vec& a, const Vec& b) {
    const Vec way = b - a;
    const double share = way.dot(way) > 0 ? std::clamp(way.dot(point - a) / way.dot(way), 0.0, 1.0) : 0;
    return (a + way * share - point).norm();
}

/// The nearest pair is on the common perpendicular, or has an end in it.
double segment_to_segment(const Vec& a, const Vec& b, const Vec& c, const Vec& d) {
    const double ends = std::min({point_to_segment(a, c, d), point_to_segment(b, c, d),
                                  point_to_segment(c, a, b), point_to_segment(d, a, b)});
    const Vec across = (b - a).cross(d - c);
    if (across.dot(across) == 0) return ends;
    const double share = std::clamp((c - a).cross(d - c).dot(across) / across.dot(across), 0.0, 1.0);
    return std::min(ends, point_to_segment(a + (b - a) * share, c, d));
}

double segment_to_face(const Vec& a, const Vec& b, const Face& face) {
    if (goes_through(face, a, b, 0)) return 0;
    double least = endless;
    for (std::size_t i = 0; i < 3; ++i)
        least = std::min(least, segment_to_segment(a, b, face[i], face[(i + 1) % 3]));
    const Vec normal = normal_of(face);
    for (const Vec& end : {a, b}) {
        if (normal.norm() > 0 && inset(face, normal, end) >= 0)
            least = std::min(least, std::abs(normal.dot(end - face[0])));
    }
    return least;
}

double face_to_face(const Face& one, const Face& other) {
    double least = endless;
    for (std::size_t i = 0; i < 3; ++i) {
        least = std::min({least, segment_to_face(one[i], one[(i + 1) % 3], other),
                          segment_to_face(other[i], other[(i + 1) % 3], one)});
    }
    return least;
}

}  // namespace

Vec exact(const Vector3f& v) {
    return {v.x(), v.y(), v.z()};
}

Vec exact(const Transform& pose, const Vector3f& point) {
    const Vec axis{pose.rotation.x(), pose.rotation.y(), pose.rotation.z()};
    const double w = pose.rotation.w();
    const Vec v = exact(point);
    const Vec turned = v * (w * w - axis.dot(axis)) + axis * (2 * axis.dot(v)) + axis.cross(v) * (2 * w);
    return exact(pose.position) + turned * (1 / (w * w + axis.dot(axis)));
}

double Figure::distance(const Vec& a, const Vec& b) const {
    double least = endless;
    for (const Face& face : faces) least = std::min(least, segment_to_face(a, b, face));
    return least - radius;
}

double Figure::swept_distance(const Vec& a, const Vec& b, const Vec& move) const {
    if ((b - a).norm() == 0) return distance(a, a + move);
    double least = endless;
    for (const Face& face : faces) {
        least = std::min(
            {least, face_to_face({a, b, b + move}, face), face_to_face({a, b + move, a + move}, face)});
    }
    return least - radius;
}

double Figure::depth(const Vec& point) const {
    if (!solid) return -endless;
    double least = endless;
    for (const Face& face : faces) least = std::min(least, normal_of(face).dot(face[0] - point));
    return least;
}

bool Figure::pierced(const Vec& a, const Vec& b, double margin) const {
    return std::any_of(faces.begin(), faces.end(),
                       [&](const Face& face) { return goes_through(face, a, b, margin); });
}

Figure mesh_figure(const TriangleMesh& mesh, const Transform& pose) {
    Figure figure;
    for (const auto& [a, b, c] : mesh.triangles) {
        figure.faces.push_back(
            {exact(pose, mesh.vertices[a]), exact(pose, mesh.vertices[b]), exact(pose, mesh.vertices[c])});
    }
    return figure;
}

Figure hull_figure(std::span<const Vector3f> points, const Transform& pose) {
    std::vector<Vec> corners;
    for (const Vector3f& point : points) corners.push_back(exact(pose, point));
    Figure figure{.solid = true};
    const auto offer = [&](const Face& face) {
        const Vec normal = normal_of(face);
        const auto behind = [&](const Vec& corner) { return normal.dot(corner - face[0]) < 1e-8; };
        if (normal.norm() > 0 && std::all_of(corners.begin(), corners.end(), behind))
            figure.faces.push_back(face);
    };
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                offer({corners[i], corners[j], corners[k]});
                offer({corners[i], corners[k], corners[j]});
            }
        }
    }
    return figure;
}

float Dice::between(float least, float most) {
    return least + (most - least) * (static_cast<float>(engine_() >> 8U) / 16777216.0F);
}

Vector3f Dice::within_box(float half) {
    const std::array parts{between(-half, half), between(-half, half), between(-half, half)};
    return {parts[0], parts[1], parts[2]};
}

Vector3f Dice::direction() {
    return normalized(within_box(1), Vector3f(0, 1, 0));
}

Quaternionf Dice::rotation() {
    const Vector3f axis = direction();
    return axis_angle(axis, between(-pi, pi));
}

bool same_bits(const std::optional<Hit>& a, const std::optional<Hit>& b) {
    const auto bits = [](const Hit& hit) {
        const std::array numbers{hit.distance,   hit.point.x(),  hit.point.y(), hit.point.z(),
                                 hit.normal.x(), hit.normal.y(), hit.normal.z()};
        return std::tuple(std::bit_cast<std::array<std::uint32_t, 7>>(numbers), hit.collider, hit.surface);
    };
    return a && b ? bits(*a) == bits(*b) : !a && !b;
}

}  // namespace lope::test
