#include "jolt/shapes.hpp"

#include "collision/engine_colliders.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>

namespace lope {
namespace {

/// A shape with no children, in its body's space.
struct Leaf {
    const JPH::Shape& shape;
    Transform place;  ///< Of its centre of mass.
    Vector3f scale;   ///< Along its own axes. It may mirror.

    template <typename Kind>
    const Kind& as() const {
        return static_cast<const Kind&>(shape);
    }
    /// Jolt scales round shapes evenly.
    float girth() const { return std::abs(scale.x()); }
};

void gather_hull(const Leaf& leaf, ShapeSink& sink) {
    constexpr std::size_t most = JPH::ConvexHullShape::cMaxPointsInHull;
    const auto& hull = leaf.as<JPH::ConvexHullShape>();
    std::array<Vector3f, most> vertices;
    for (JPH::uint i = 0; i < hull.GetNumPoints(); ++i)
        vertices[i] = transform_point(leaf.place, from_jolt(hull.GetPoint(i)).cwiseProduct(leaf.scale));
    const bool mirrored = leaf.scale.x() * leaf.scale.y() * leaf.scale.z() < 0;
    std::array<Triangle, 2 * most> triangles;
    std::array<JPH::uint, most> corners;
    std::size_t used = 0;
    for (JPH::uint face = 0; face < hull.GetNumFaces(); ++face) {
        const JPH::uint count = hull.GetFaceVertices(face, most, corners.data());
        for (JPH::uint i = 2; i < count && used < triangles.size(); ++i) {
            triangles[used++] = {corners[0], corners[mirrored ? i : i - 1], corners[mirrored ? i - 1 : i]};
        }
    }
    // Jolt allows a flat hull, which has no inside.
    if (hull.GetNumFaces() > 2) {
        return sink.add_hull(std::span(vertices).first(hull.GetNumPoints()),
                             std::span(triangles).first(used));
    }
    for (const Triangle& each : std::span(triangles).first(used))
        sink.add_triangle(vertices[each[0]], vertices[each[1]], vertices[each[2]]);
}

/// The bottom and the top of a tapered shape, once scaled.
template <typename Kind>
std::array<Ring, 2> tapered_ends(const Leaf& leaf) {
    const auto& shape = leaf.as<Kind>();
    const float centre = shape.GetCenterOfMass().GetY();
    const Ring low{(-shape.GetHalfHeight() - centre) * leaf.scale.y(),
                   shape.GetBottomRadius() * leaf.girth()};
    const Ring high{(shape.GetHalfHeight() - centre) * leaf.scale.y(), shape.GetTopRadius() * leaf.girth()};
    return leaf.scale.y() < 0 ? std::array{high, low} : std::array{low, high};
}

/// Two true spheres, and the cone that touches both.
void gather_tapered_capsule(const Leaf& leaf, ShapeSink& sink) {
    std::array<Ring, 2> ends = tapered_ends<JPH::TaperedCapsuleShape>(leaf);
    const float lean = (ends[0].radius - ends[1].radius) / (ends[1].y - ends[0].y);
    for (Ring& end : ends) {
        const Vector3f centre = transform_point(leaf.place, Vector3f(0, end.y, 0));
        sink.add_capsule(centre, centre, end.radius);
        end = {end.y + end.radius * lean, end.radius * std::sqrt(std::max(0.0F, 1 - lean * lean))};
    }
    add_round_solid(sink, leaf.place, ends);
}

void gather_surface(const JPH::TransformedShape& shape, const JPH::AABox& box, ShapeSink& sink) {
    constexpr std::size_t batch = 64;
    JPH::Shape::GetTrianglesContext context;
    std::array<JPH::Float3, 3 * batch> corners;
    const auto corner = [&](std::size_t i) { return Vector3f(corners[i].x, corners[i].y, corners[i].z); };
    const Aabb near{from_jolt(box.mMin), from_jolt(box.mMax)};
    shape.GetTrianglesStart(context, box, JPH::RVec3::sZero());
    while (const auto count =
               static_cast<std::size_t>(shape.GetTrianglesNext(context, batch, corners.data()))) {
        for (std::size_t i = 0; i < 3 * count; i += 3) {
            const Aabb bounds = merged(merged(Aabb{corner(i), corner(i)}, corner(i + 1)), corner(i + 2));
            if (overlaps(bounds, near)) sink.add_triangle(corner(i), corner(i + 1), corner(i + 2));
        }
    }
}

/// False for a kind that is known only by its triangles.
bool gather_solid(const Leaf& leaf, ShapeSink& sink) {
    switch (leaf.shape.GetSubType()) {
        case JPH::EShapeSubType::Box:
            sink.add_box(
                leaf.place,
                from_jolt(leaf.as<JPH::BoxShape>().GetHalfExtent()).cwiseProduct(leaf.scale.cwiseAbs()));
            return true;
        case JPH::EShapeSubType::Sphere:
            sink.add_capsule(leaf.place.position, leaf.place.position,
                             leaf.as<JPH::SphereShape>().GetRadius() * leaf.girth());
            return true;
        case JPH::EShapeSubType::Capsule: {
            const auto& capsule = leaf.as<JPH::CapsuleShape>();
            const Vector3f end(0, capsule.GetHalfHeightOfCylinder() * leaf.girth(), 0);
            sink.add_capsule(transform_point(leaf.place, -end), transform_point(leaf.place, end),
                             capsule.GetRadius() * leaf.girth());
            return true;
        }
        case JPH::EShapeSubType::Cylinder: {
            const auto& cylinder = leaf.as<JPH::CylinderShape>();
            const Ring top{cylinder.GetHalfHeight() * std::abs(leaf.scale.y()),
                           cylinder.GetRadius() * leaf.girth()};
            add_round_solid(sink, leaf.place, std::array{Ring{-top.y, top.radius}, top});
            return true;
        }
        case JPH::EShapeSubType::TaperedCylinder:
            add_round_solid(sink, leaf.place, tapered_ends<JPH::TaperedCylinderShape>(leaf));
            return true;
        case JPH::EShapeSubType::TaperedCapsule:
            gather_tapered_capsule(leaf, sink);
            return true;
        case JPH::EShapeSubType::ConvexHull:
            gather_hull(leaf, sink);
            return true;
        default:
            return false;
    }
}

}  // namespace

void gather_shape(const JPH::Shape& shape, ShapeSink& sink) {
    const JPH::AABox box = to_jolt(bounds_of(sink.local_region()));
    const auto visit = [&](const JPH::TransformedShape& part) {
        const Leaf leaf{*part.mShape,
                        {from_place(part.mShapePositionCOM), from_jolt(part.mShapeRotation)},
                        from_jolt(part.GetShapeScale())};
        if (!gather_solid(leaf, sink)) gather_surface(part, box, sink);
    };
    Visitor<JPH::TransformedShapeCollector, decltype(visit)> visitor(visit);
    shape.CollectTransformedShapes(box, shape.GetCenterOfMass(), JPH::Quat::sIdentity(),
                                   JPH::Vec3::sReplicate(1), {}, visitor, {});
}

}  // namespace lope
