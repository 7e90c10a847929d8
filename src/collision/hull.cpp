#include "collision/hull.hpp"

#include "collision/boxes.hpp"

#include <algorithm>
#include <set>

namespace lope {
namespace {

/// At most 19 bits each, so that a volume fits in 63.
using GridPoint = std::array<std::int64_t, 3>;

GridPoint grid_area(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
    const GridPoint u{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    const GridPoint v{c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

bool sees(const std::vector<GridPoint>& points, const Triangle& face, const GridPoint& eye) {
    const GridPoint& a = points[face[0]];
    const GridPoint normal = grid_area(a, points[face[1]], points[face[2]]);
    return normal[0] * (eye[0] - a[0]) + normal[1] * (eye[1] - a[1]) + normal[2] * (eye[2] - a[2]) > 0;
}

/// Replaces the faces that a point sees with a fan from it to their outline.
void add_point(const std::vector<GridPoint>& points, std::vector<Triangle>& faces, std::uint32_t index) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::erase_if(faces, [&](const Triangle& face) {
        if (!sees(points, face, points[index])) return false;
        for (std::size_t i = 0; i < 3; ++i) edges.emplace(face[i], face[(i + 1) % 3]);
        return true;
    });
    for (const auto& [from, to] : edges) {
        if (!edges.contains({to, from})) faces.push_back({from, to, index});
    }
}

/// The first index that passes a test, or the number of points.
template <typename Test>
std::uint32_t first_point(const std::vector<GridPoint>& points, const Test& test) {
    return static_cast<std::uint32_t>(std::find_if(points.begin(), points.end(), test) - points.begin());
}

std::vector<Triangle> first_tetrahedron(const std::vector<GridPoint>& points) {
    const std::uint32_t b = first_point(points, [&](const GridPoint& p) { return p != points[0]; });
    if (b == points.size()) return {};
    const std::uint32_t c = first_point(
        points, [&](const GridPoint& p) { return grid_area(points[0], points[b], p) != GridPoint{}; });
    if (c == points.size()) return {};
    std::vector<Triangle> faces{{0, b, c}, {0, c, b}};
    const std::uint32_t d = first_point(
        points, [&](const GridPoint& p) { return sees(points, faces[0], p) || sees(points, faces[1], p); });
    if (d == points.size()) return {};
    add_point(points, faces, d);
    return faces;
}

}  // namespace

TriangleMesh convex_hull(std::span<const Vector3f> points) {
    Aabb bounds = empty_box();
    for (const Vector3f& point : points) bounds = merged(bounds, point);
    const Vector3f size = bounds.max - bounds.min;
    double cell = 1.0 / (1U << 30U);
    while (cell * (1U << 19U) < std::max({size.x(), size.y(), size.z()})) cell *= 2;

    std::vector<GridPoint> grid;
    for (const Vector3f& point : points) {
        GridPoint& snapped = grid.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            snapped[static_cast<std::size_t>(axis)] =
                static_cast<std::int64_t>(std::floor(point[axis] / cell + 0.5));
        }
    }
    TriangleMesh hull{{}, first_tetrahedron(grid)};
    for (std::uint32_t i = 0; i < grid.size(); ++i) add_point(grid, hull.triangles, i);

    std::vector<std::uint32_t> renumbered(grid.size(), ~0U);
    for (Triangle& triangle : hull.triangles) {
        for (std::uint32_t& corner : triangle) {
            if (renumbered[corner] == ~0U) {
                renumbered[corner] = static_cast<std::uint32_t>(hull.vertices.size());
                const auto metres = [&](std::size_t axis) {
                    return static_cast<float>(static_cast<double>(grid[corner][axis]) * cell);
                };
                hull.vertices.emplace_back(metres(0), metres(1), metres(2));
            }
            corner = renumbered[corner];
        }
    }
    return hull;
}

}  // namespace lope
