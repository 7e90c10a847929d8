#include "io/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

namespace lope {
namespace {

/// A corner in its face's plane, where the face runs anticlockwise.
struct PlaneCorner {
    double x = 0;
    double y = 0;
    std::uint32_t vertex = 0;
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

/// The corners of an outline, in about as many cells as there are corners.
class CornerGrid {
public:
    explicit CornerGrid(const Outline& outline)
        : side_(static_cast<std::size_t>(std::sqrt(static_cast<double>(outline.size())))),
          cells_(side_ * side_) {
        const auto [left, right] = std::ranges::minmax(outline, {}, &PlaneCorner::x);
        const auto [bottom, top] = std::ranges::minmax(outline, {}, &PlaneCorner::y);
        x_ = {left.x, right.x};
        y_ = {bottom.y, top.y};
        for (const PlaneCorner& corner : outline) cell_of(corner).push_back(&corner);
    }

    void remove(const PlaneCorner& corner) { std::erase(cell_of(corner), &corner); }

    /// Whether any is in an anticlockwise triangle, or on its edge.
    bool any_within(const PlaneCorner& a, const PlaneCorner& b, const PlaneCorner& c) const {
        const auto is_within = [&](const PlaneCorner* point) {
            // A face with a hole visits both ends of the cut to that hole twice.
            const auto at = [&](const PlaneCorner& corner) {
                return corner.x == point->x && corner.y == point->y;
            };
            return turn_of(a, b, *point) >= 0 && turn_of(b, c, *point) >= 0 && turn_of(c, a, *point) >= 0 &&
                   !at(a) && !at(b) && !at(c);
        };
        const auto [left, right] = std::minmax({step(a.x, x_), step(b.x, x_), step(c.x, x_)});
        const auto [bottom, top] = std::minmax({step(a.y, y_), step(b.y, y_), step(c.y, y_)});
        for (std::size_t row = bottom; row <= top; ++row) {
            for (std::size_t column = left; column <= right; ++column) {
                if (std::ranges::any_of(cells_[row * side_ + column], is_within)) return true;
            }
        }
        return false;
    }

private:
    using Extent = std::pair<double, double>;

    std::size_t step(double place, const Extent& extent) const {
        const double share =
            place > extent.first ? (place - extent.first) / (extent.second - extent.first) : 0;
        return std::min(static_cast<std::size_t>(share * static_cast<double>(side_)), side_ - 1);
    }

    std::vector<const PlaneCorner*>& cell_of(const PlaneCorner& corner) {
        return cells_[step(corner.y, y_) * side_ + step(corner.x, x_)];
    }

    std::size_t side_;
    std::vector<std::vector<const PlaneCorner*>> cells_;
    Extent x_;
    Extent y_;
};

/// An ear is a corner whose triangle lies inside the face. The one with the shortest cut goes first, which
/// keeps the triangles small, and so also the search for corners inside them.
class EarClipper {
public:
    explicit EarClipper(const Outline& outline) : outline_(outline), grid_(outline) {
        const std::size_t count = outline.size();
        for (std::size_t i = 0; i < count; ++i) links_.push_back({(i + count - 1) % count, (i + 1) % count});
        for (std::size_t i = 0; i < count; ++i) judge(i);
    }

    /// Cuts ears off until a triangle is left, or no ear is. Returns what is left.
    Outline clip(std::vector<Triangle>& triangles) {
        std::size_t left = outline_.size();
        std::size_t kept = 0;
        for (; left > 3 && !ears_.empty(); --left) {
            const std::size_t tip = ears_.begin()->second;
            const Link link = links_[tip];
            ears_.erase(ears_.begin());
            grid_.remove(outline_[tip]);
            triangles.push_back(
                {outline_[link.before].vertex, outline_[tip].vertex, outline_[link.after].vertex});
            links_[link.before].after = link.after;
            links_[link.after].before = link.before;
            // A cut changes only whether its two neighbours are ears.
            judge(link.before);
            judge(link.after);
            kept = link.after;
        }
        Outline rest;
        for (; rest.size() < left; kept = links_[kept].after) rest.push_back(outline_[kept]);
        return rest;
    }

private:
    struct Link {
        std::size_t before = 0;
        std::size_t after = 0;
        double cut = 0;  ///< How far those two are apart.
    };

    void judge(std::size_t corner) {
        Link& link = links_[corner];
        ears_.erase({link.cut, corner});
        const PlaneCorner& a = outline_[link.before];
        const PlaneCorner& b = outline_[corner];
        const PlaneCorner& c = outline_[link.after];
        const double turn = turn_of(a, b, c);
        link.cut = gap_of(a, c);
        if (turn == 0 || (turn > 0 && !grid_.any_within(a, b, c))) ears_.emplace(link.cut, corner);
    }

    const Outline& outline_;
    CornerGrid grid_;
    std::vector<Link> links_;
    std::set<std::pair<double, std::size_t>> ears_;
};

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
    const auto is_placed = [](const PlaneCorner& corner) { return std::isfinite(corner.x + corner.y); };
    if (!fan_covers(outline, rounding) && std::ranges::all_of(outline, is_placed))
        outline = EarClipper(outline).clip(mesh.triangles);
    for (std::size_t i = 2; i < outline.size(); ++i) {
        mesh.triangles.push_back({outline[0].vertex, outline[i - 1].vertex, outline[i].vertex});
    }
    return fan_covers(outline, rounding);
}

}  // namespace lope
