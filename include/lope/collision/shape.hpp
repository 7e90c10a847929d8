#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>

#include <memory>
#include <span>
#include <vector>

namespace lope {

struct TriangleMesh {
    std::vector<Vector3f> vertices{};
    std::vector<Triangle> triangles{};
};

/// Heights along +Y on a grid that starts at the origin: `heights[z * columns + x]`.
struct HeightField {
    std::uint32_t columns = 0;  ///< Samples along X.
    std::uint32_t rows = 0;     ///< Samples along Z.
    float spacing = 1;          ///< Metres between samples.
    std::vector<float> heights{};
};

struct ShapeData;

/// Constant geometry for a World, in metres. Copies share it, on any number of threads. Each maker refuses,
/// by name, a size that is not above zero and a number that is not finite.
class Shape {
public:
    /// Centred on the origin, as are the sphere and the capsule.
    LOPE_API static Result<Shape> box(const Vector3f& size);
    LOPE_API static Result<Shape> sphere(float radius);
    /// Along Y. `height` includes both ends.
    LOPE_API static Result<Shape> capsule(float radius, float height);
    /// The convex hull of 4 to 1024 points that are not all in one plane.
    LOPE_API static Result<Shape> hull(std::span<const Vector3f> points);
    /// Degenerate and repeated triangles are harmless.
    LOPE_API static Result<Shape> mesh(const TriangleMesh& mesh);
    LOPE_API static Result<Shape> height_field(HeightField field);

    LOPE_API const Aabb& bounds() const;
    /// Gives `sink` the parts that its current collider's `local_region()` may touch. A host's own
    /// CollisionWorld can use this too.
    LOPE_API void gather(ShapeSink& sink) const;

private:
    friend class World;
    explicit Shape(std::shared_ptr<const ShapeData> data) : data_(std::move(data)) {}

    std::shared_ptr<const ShapeData> data_;
};

}  // namespace lope
