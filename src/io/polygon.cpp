#include "io/polygon.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace lope {
namespace {

/// A corner in its face's plane, where the face runs anticlockwise.
struct PlaneCorner {
    double x = 0;
    double y = 0;
    std::uint32_t vertex = 0;
    bool ear = false;
};

using Outline = std::vector<PlaneCorner>;

/// Twice the signed area: above zero for a left turn.
double turn_of(const PlaneCorner& a, const PlaneCorner& b, const PlaneCorner& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double gap_of(const PlaneCorner& a, const PlaneCorner& b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// The face as seen along its mean normal, which a face that is not quite planar has too.
Outline outline_of(std::span<const Vector3f> vertices, std::span<const std::uint32_t> corners) {
    const auto offset = [&](std::size_t i) -> Vector3f {
        return vertices[corners[i]] - vertices[corners[0]];
    };
    Vector3f area = Vector3f::Zero();
    for (std::size_t i = 2; i < corners.size(); ++i) area += cross(offset(i - 1), offset(i));
    const Vector3f normal = normalized(area, Vector3f::UnitY());
    // On a face that lies along the axes this picks axes too, so corners in a line stay exactly in one.
    const Vector3f right =
        normalized(cross(std::abs(normal.x()) < 0.7F ? Vector3f::UnitX() : Vector3f::UnitY(), normal));
    const Vector3f up = cross(normal, right);
    Outline outline;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        outline.push_back({dot(offset(i), right), dot(offset(i), up), corners[i]});
    }
    return outline;
}

/// Whether no triangle of the fan from the first corner folds back by more than `rounding`.
bool fan_covers(const Outline& outline, double rounding) {
    for (std::size_t i = 2; i < outline.size(); ++i) {
        const double base = std::max(gap_of(outline[0], outline[i - 1]), gap_of(outline[0], outline[i]));
        if (turn_of(outline[0], outline[i - 1], outline[i]) < -rounding * base) return false;
    }
    return true;
}

/// Whether the triangle at corner `i` lies inside the face, so that it can be cut off.
bool is_ear(const Outline& outline, std::size_t i) {
    const PlaneCorner& a = outline[(i + outline.size() - 1) % outline.size()];
    const PlaneCorner& b = outline[i];
    const PlaneCorner& c = outline[(i + 1) % outline.size()];
    const double turn = turn_of(a, b, c);
    if (turn <= 0) return turn == 0;
    return std::none_of(outline.begin(), outline.end(), [&](const PlaneCorner& point) {
        // A face with a hole visits both ends of the cut to that hole twice.
        const auto at = [&](const PlaneCorner& corner) { return corner.x == point.x && corner.y == point.y; };
        return turn_of(a, b, point) >= 0 && turn_of(b, c, point) >= 0 && turn_of(c, a, point) >= 0 &&
               !at(a) && !at(b) && !at(c);
    });
}

/// Cuts ears off until a triangle is left, or no ear is.
void clip_ears(Outline& outline, std::vector<Triangle>& triangles) {
    for (std::size_t i = 0; i < outline.size(); ++i) outline[i].ear = is_ear(outline, i);
    while (outline.size() > 3) {
        const auto ear = std::find_if(outline.begin(), outline.end(), [](const auto& c) { return c.ear; });
        if (ear == outline.end()) return;
        const auto index = static_cast<std::size_t>(ear - outline.begin());
        const std::uint32_t tip = ear->vertex;
        outline.erase(ear);
        const std::size_t before = (index + outline.size() - 1) % outline.size();
        const std::size_t after = index % outline.size();
        triangles.push_back({outline[before].vertex, tip, outline[after].vertex});
        // A cut changes only whether its two neighbours are ears.
        outline[before].ear = is_ear(outline, before);
        outline[after].ear = is_ear(outline, after);
    }
}

}  // namespace

bool add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners) {
    if (corners.size() == 3) {
        mesh.triangles.push_back({corners[0], corners[1], corners[2]});
        return true;
    }
    // Corners along a straight edge stray from it by a file's six decimals, and by a float's last bits.
    double rounding = 2e-6;
    for (const std::uint32_t corner : corners) {
        const double reach = mesh.vertices[corner].cwiseAbs().maxCoeff();
        rounding = std::max(rounding, 4 * std::numeric_limits<float>::epsilon() * reach);
    }
    Outline outline = outline_of(mesh.vertices, corners);
    if (!fan_covers(outline, rounding)) clip_ears(outline, mesh.triangles);
    for (std::size_t i = 2; i < outline.size(); ++i) {
        mesh.triangles.push_back({outline[0].vertex, outline[i - 1].vertex, outline[i].vertex});
    }
    return fan_covers(outline, rounding);
}

}  // namespace lope
