#pragma once

#include <lope/collision/queries.hpp>
#include <lope/collision/world.hpp>

#include <array>
#include <random>
#include <vector>

/// Brute-force geometry in double, which shares no code and no method with the library.
namespace lope::test {

/// Plain, because Eigen is very slow in a build that is not optimised.
struct Vec {
    double x = 0;
    double y = 0;
    double z = 0;

    Vec operator+(const Vec& v) const { return {x + v.x, y + v.y, z + v.z}; }
    Vec operator-(const Vec& v) const { return {x - v.x, y - v.y, z - v.z}; }
    Vec operator*(double s) const { return {x * s, y * s, z * s}; }
    double dot(const Vec& v) const { return x * v.x + y * v.y + z * v.z; }
    Vec cross(const Vec& v) const { return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x}; }
    double norm() const { return std::sqrt(dot(*this)); }
};

Vec exact(const Vector3f& v);
Vec exact(const Transform& pose, const Vector3f& point);

using Face = std::array<Vec, 3>;

/// The points within `radius` of any face, and those that the faces enclose if it is `solid`.
struct Figure {
    std::vector<Face> faces;
    double radius = 0;
    /// If so it is convex, and its faces are anticlockwise from outside.
    bool solid = false;

    /// From its surface to a segment. Below zero only by `radius`.
    double distance(const Vec& a, const Vec& b) const;
    /// The same, for all that the segment passes through on its way along `move`.
    double swept_distance(const Vec& a, const Vec& b, const Vec& move) const;
    /// How far a point is within a solid. Not above zero if it is outside, or if this is no solid.
    double depth(const Vec& point) const;
    /// Whether a segment goes through a face, with its ends and the face's edges clear by `margin`.
    bool pierced(const Vec& a, const Vec& b, double margin) const;
};

Figure mesh_figure(const TriangleMesh& mesh, const Transform& pose);
Figure hull_figure(std::span<const Vector3f> points, const Transform& pose);

/// The same numbers with every standard library, which <random>'s distributions are not.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    float between(float least, float most);
    Vector3f within_box(float half);
    Vector3f direction();
    Quaternionf rotation();

private:
    std::mt19937 engine_;
};

bool same_bits(const std::optional<Hit>& a, const std::optional<Hit>& b);

}  // namespace lope::test
