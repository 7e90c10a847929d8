#include "animation/blend_mesh.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace lope {
namespace {

/// A point nearer than this to an edge is on it: floats cannot place three points exactly in line.
constexpr double in_line = 1e-6;
/// A smaller weight is rounding, and not worth sampling a clip for.
constexpr double least_share = 1e-6;

/// Twice the area, above zero if the three go anticlockwise.
double winding(BlendPosition a, BlendPosition b, BlendPosition c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double squared_gap(BlendPosition a, BlendPosition b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

struct OnEdge {
    double fraction;
    double squared_distance;
};

OnEdge nearest_on(BlendPosition a, BlendPosition b, BlendPosition p) {
    const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
    const double t = std::clamp(along / std::max(squared_gap(a, b), 1e-300), 0.0, 1.0);
    return {t, squared_gap({a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t}, p)};
}

/// There is no branch on the weights, since each character's are different.
template <std::size_t N>
void share_out(const std::array<std::uint8_t, N>& points, const std::array<double, N>& weights,
               BlendMix& out) {
    double total = 0;
    for (const double weight : weights) total += weight > least_share ? weight : 0.0;
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < N; ++i) {
        out.shares[count] = {points[i], static_cast<float>(weights[i] / total)};
        count += weights[i] > least_share ? 1 : 0;
    }
    out.count = count;
}

}  // namespace

BlendMesh::BlendMesh(std::vector<BlendPosition> points) : points_(std::move(points)) {
    const auto scale_of = [&](double BlendPosition::*axis) {
        const auto [least, most] = std::ranges::minmax(points_, {}, axis);
        return most.*axis > least.*axis ? 1 / (most.*axis - least.*axis) : 0.0;
    };
    scale_ = {scale_of(&BlendPosition::x), scale_of(&BlendPosition::y)};
    for (BlendPosition& point : points_) point = {point.x * scale_.x, point.y * scale_.y};
    const std::vector<Edge> edges = join_edges();
    find_triangles(edges);
    index_triangles();
    find_rim(edges);
}

// Shortest first, each that crosses no other. Unlike Delaunay's rule, this has no trouble with the squares
// and circles that blend spaces are made of.
std::vector<BlendMesh::Edge> BlendMesh::join_edges() const {
    std::vector<Edge> pairs;
    for (std::size_t a = 0; a < points_.size(); ++a) {
        for (std::size_t b = a + 1; b < points_.size(); ++b) {
            pairs.push_back({static_cast<std::uint8_t>(a), static_cast<std::uint8_t>(b)});
        }
    }
    std::ranges::stable_sort(pairs, {},
                             [&](auto pair) { return squared_gap(points_[pair[0]], points_[pair[1]]); });
    std::vector<Edge> edges;
    for (const auto& pair : pairs) {
        const BlendPosition a = points_[pair[0]];
        const BlendPosition b = points_[pair[1]];
        const auto lies_on = [&](BlendPosition point) {
            const OnEdge on = nearest_on(a, b, point);
            return on.fraction > 0 && on.fraction < 1 && on.squared_distance < in_line * in_line;
        };
        const auto crosses = [&](auto edge) {
            const BlendPosition c = points_[edge[0]];
            const BlendPosition d = points_[edge[1]];
            constexpr double margin = -1e-24;  // Four points in a row have areas that are only rounding.
            return winding(a, b, c) * winding(a, b, d) < margin &&
                   winding(c, d, a) * winding(c, d, b) < margin;
        };
        if (std::ranges::none_of(points_, lies_on) && std::ranges::none_of(edges, crosses))
            edges.push_back(pair);
    }
    return edges;
}

void BlendMesh::find_triangles(std::span<const Edge> edges) {
    std::vector<std::uint64_t> neighbours(points_.size());
    for (const auto& [a, b] : edges) neighbours[a] |= std::uint64_t{1} << b;
    for (const auto& edge : edges) {
        for (std::size_t third = 0; third < points_.size(); ++third) {
            if (((neighbours[edge[0]] & neighbours[edge[1]]) >> third & 1U) == 0) continue;
            std::array<std::uint8_t, 3> corners = {edge[0], edge[1], static_cast<std::uint8_t>(third)};
            if (winding(points_[edge[0]], points_[edge[1]], points_[third]) < 0)
                std::swap(corners[0], corners[1]);
            const BlendPosition a = points_[corners[0]];
            const BlendPosition b = points_[corners[1]];
            const BlendPosition c = points_[corners[2]];
            const auto inside = [&](BlendPosition p) {
                return winding(a, b, p) > 0 && winding(b, c, p) > 0 && winding(c, a, p) > 0;
            };
            if (winding(a, b, c) > 0 && std::ranges::none_of(points_, inside))
                triangles_.push_back({{a, b, c}, corners});
        }
    }
}

// From outside, an edge between two triangles is never the nearest.
void BlendMesh::find_rim(std::span<const Edge> edges) {
    for (const Edge& edge : edges) {
        const auto has_edge = [&](const Triangle& each) {
            return std::ranges::count(each.points, edge[0]) + std::ranges::count(each.points, edge[1]) == 2;
        };
        if (std::ranges::count_if(triangles_, has_edge) == 2) continue;
        const BlendPosition a = points_[edge[0]];
        const BlendPosition b = points_[edge[1]];
        rim_.push_back({a, {b.x - a.x, b.y - a.y}, std::max(squared_gap(a, b), 1e-300), edge});
    }
}

std::size_t BlendMesh::strip_of(double from_corner) {
    return from_corner > 0 ? static_cast<std::size_t>(std::min(from_corner * strips, strips - 1.0)) : 0;
}

void BlendMesh::index_triangles() {
    corner_ = {std::ranges::min(points_, {}, &BlendPosition::x).x,
               std::ranges::min(points_, {}, &BlendPosition::y).y};
    // A set has no bit for more. Only points that all but coincide could make them, and they have no area.
    triangles_.resize(std::min<std::size_t>(triangles_.size(), 128));
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
        const auto mark = [&](std::array<TriangleSet, strips>& sets, double BlendPosition::*axis) {
            const auto at = [&](std::size_t corner) {
                return triangles_[i].corners[corner].*axis - corner_.*axis;
            };
            const std::size_t last = strip_of(std::max({at(0), at(1), at(2)}));
            for (std::size_t strip = strip_of(std::min({at(0), at(1), at(2)})); strip <= last; ++strip) {
                sets[strip][i / 64] |= std::uint64_t{1} << (i % 64);
            }
        };
        mark(columns_, &BlendPosition::x);
        mark(rows_, &BlendPosition::y);
    }
}

void BlendMesh::mix(double x, double y, BlendMix& out) const {
    const BlendPosition p = {x * scale_.x, y * scale_.y};
    const TriangleSet& column = columns_[strip_of(p.x - corner_.x)];
    const TriangleSet& row = rows_[strip_of(p.y - corner_.y)];
    for (std::size_t word = 0; word < column.size(); ++word) {
        for (std::uint64_t left = column[word] & row[word]; left != 0; left &= left - 1) {
            const Triangle& triangle =
                triangles_[word * 64 + static_cast<std::size_t>(std::countr_zero(left))];
            const auto& [a, b, c] = triangle.corners;
            const std::array areas{winding(b, c, p), winding(c, a, p), winding(a, b, p)};
            if (std::min(std::min(areas[0], areas[1]), areas[2]) < 0) continue;
            const double area = areas[0] + areas[1] + areas[2];
            return share_out(triangle.points, {areas[0] / area, areas[1] / area, areas[2] / area}, out);
        }
    }
    mix_on_rim(p.x, p.y, out);
}

void BlendMesh::mix_on_rim(double x, double y, BlendMix& out) const {
    // From much further away, every edge would round to the same distance.
    const BlendPosition origin = points_[0];
    x = std::clamp(x, origin.x - 1e4, origin.x + 1e4);
    y = std::clamp(y, origin.y - 1e4, origin.y + 1e4);
    Edge nearest = {0, 0};
    OnEdge best = {0, std::numeric_limits<double>::infinity()};
    for (const auto& [start, way, squared_length, points] : rim_) {
        const double along = ((x - start.x) * way.x + (y - start.y) * way.y) / squared_length;
        const double t = std::min(std::max(along, 0.0), 1.0);
        const double distance = squared_gap({start.x + way.x * t, start.y + way.y * t}, {x, y});
        if (distance >= best.squared_distance) continue;
        best = {t, distance};
        nearest = points;
    }
    share_out(nearest, {1 - best.fraction, best.fraction}, out);
}

}  // namespace lope
