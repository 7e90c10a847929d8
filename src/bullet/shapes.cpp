#include "bullet/shapes.hpp"

#include "bullet/convert.hpp"
#include "collision/engine_colliders.hpp"
#include "collision/hull.hpp"
#include "core/hash.hpp"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <btBulletCollisionCommon.h>

#include <utility>

namespace lope {
namespace {

/// A hull with more corners than this is moved on the heap, if it is a child of a compound.
constexpr std::size_t stack_corners = 1024;

bool needs_hull(const btCollisionShape& shape) {
    const int type = shape.getShapeType();
    return shape.isConvex() && type != BOX_SHAPE_PROXYTYPE && type != SPHERE_SHAPE_PROXYTYPE &&
           type != CAPSULE_SHAPE_PROXYTYPE && type != CYLINDER_SHAPE_PROXYTYPE &&
           type != TRIANGLE_SHAPE_PROXYTYPE;
}

/// Calls `visit` with points whose hull is the shape: a polyhedron's corners, without its margin, or the
/// furthest point of any other in each of `rings * 2 * rings` directions.
template <typename Visit>
void visit_outline(const btConvexShape& shape, int rings, const Visit& visit) {
    if (shape.isPolyhedral()) {
        const auto& polyhedron = static_cast<const btPolyhedralConvexShape&>(shape);
        for (int i = 0; i < polyhedron.getNumVertices(); ++i) {
            btVector3 corner;
            polyhedron.getVertex(i, corner);
            visit(from_bullet(corner));
        }
        return;
    }
    for (int ring = 0; ring <= rings; ++ring) {
        const float tilt = pi * static_cast<float>(ring) / static_cast<float>(rings);
        for (int side = 0; side < 2 * rings; ++side) {
            const float turn = pi * static_cast<float>(side) / static_cast<float>(rings);
            const btVector3 way(sin(tilt) * sin(turn), cos(tilt), sin(tilt) * cos(turn));
            visit(from_bullet(shape.localGetSupportingVertex(way)));
        }
    }
}

std::uint64_t fingerprint(const btConvexShape& shape) {
    std::uint64_t hash = mix(static_cast<std::uint64_t>(shape.getShapeType()),
                             Vector3f::Constant(static_cast<float>(shape.getMargin())));
    visit_outline(shape, 3, [&](const Vector3f& point) { hash = mix(hash, point); });
    return hash;
}

TriangleMesh hull_of(const btConvexShape& shape) {
    std::vector<Vector3f> points;
    visit_outline(shape, 16, [&](const Vector3f& point) { points.push_back(point); });
    if (points.empty() || !std::all_of(points.begin(), points.end(), in_range)) return {};
    TriangleMesh bare = convex_hull(points);
    const auto margin = static_cast<float>(shape.getMargin());
    if (!shape.isPolyhedral() || !(margin > 0)) return bare;
    // Bullet's margin lies outside a hull's points. Each face moves out by it, which bevels the edges.
    std::vector<Vector3f> grown_points;
    for (const Triangle& face : bare.triangles) {
        const Vector3f& first = bare.vertices[face[0]];
        const Vector3f out =
            normalized(cross(bare.vertices[face[1]] - first, bare.vertices[face[2]] - first));
        for (const std::uint32_t corner : face)
            grown_points.emplace_back(bare.vertices[corner] + out * margin);
    }
    // Points in one plane have only their margin for a body.
    for (int side = 0; bare.triangles.empty() && side < 6; ++side) {
        const Vector3f out = Vector3f::Unit(side % 3) * (side < 3 ? margin : -margin);
        for (const Vector3f& point : points) grown_points.emplace_back(point + out);
    }
    return convex_hull(grown_points);
}

void add_placed_hull(const TriangleMesh& hull, const Transform& place, ShapeSink& sink) {
    if (hull.triangles.empty()) return;
    if (is_identity(place.rotation) && place.position == Vector3f::Zero())
        return sink.add_hull(hull.vertices, hull.triangles);
    std::array<Vector3f, stack_corners> few;
    std::vector<Vector3f> many(hull.vertices.size() > few.size() ? hull.vertices.size() : 0);
    const std::span<Vector3f> moved =
        many.empty() ? std::span(few).first(hull.vertices.size()) : std::span(many);
    for (std::size_t i = 0; i < moved.size(); ++i) moved[i] = transform_point(place, hull.vertices[i]);
    sink.add_hull(moved, hull.triangles);
}

void gather_cylinder(const btCylinderShape& cylinder, const Transform& place, ShapeSink& sink) {
    const int up = cylinder.getUpAxis();
    const Ring top{static_cast<float>(cylinder.getHalfExtentsWithMargin()[up]),
                   static_cast<float>(cylinder.getRadius())};
    add_round_solid(sink,
                    compose(place, {.rotation = rotation_between(Vector3f::UnitY(), Vector3f::Unit(up))}),
                    std::array{Ring{-top.y, top.radius}, top});
}

class TriangleCopier final : public btTriangleCallback {
public:
    TriangleCopier(const Transform& place, ShapeSink& sink) : place_(place), sink_(sink) {}

    void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
        const auto at = [&](int i) { return transform_point(place_, from_bullet(corners[i])); };
        sink_.add_triangle(at(0), at(1), at(2));
    }

private:
    const Transform& place_;
    ShapeSink& sink_;
};

template <typename Visit>
class ChildVisitor final : public btDbvt::ICollide {
public:
    explicit ChildVisitor(const Visit& visit) : visit_(visit) {}

    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode* leaf) override { visit_(leaf->dataAsInt); }

private:
    const Visit& visit_;
};

}  // namespace

void BulletShapes::gather(const btCollisionShape& shape, ShapeSink& sink) const {
    gather_part(shape, {}, sink);
}

void BulletShapes::gather_hull(const btConvexShape& shape, const Transform& place, ShapeSink& sink) const {
    if (const auto kept = hulls_.find(fingerprint(shape)); kept != hulls_.end())
        return add_placed_hull(kept->second, place, sink);
    missed_.store(true, std::memory_order_relaxed);
    add_placed_hull(hull_of(shape), place, sink);
}

void BulletShapes::gather_part(const btCollisionShape& shape, const Transform& place, ShapeSink& sink) const {
    const int type = shape.getShapeType();
    if (type == BOX_SHAPE_PROXYTYPE)
        return sink.add_box(place,
                            from_bullet(static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin()));
    if (type == SPHERE_SHAPE_PROXYTYPE) {
        return sink.add_capsule(place.position, place.position,
                                static_cast<float>(static_cast<const btSphereShape&>(shape).getRadius()));
    }
    if (type == CAPSULE_SHAPE_PROXYTYPE) {
        const auto& capsule = static_cast<const btCapsuleShape&>(shape);
        const Vector3f end =
            Vector3f::Unit(capsule.getUpAxis()) * static_cast<float>(capsule.getHalfHeight());
        return sink.add_capsule(transform_point(place, -end), transform_point(place, end),
                                static_cast<float>(capsule.getRadius()));
    }
    if (type == CYLINDER_SHAPE_PROXYTYPE)
        return gather_cylinder(static_cast<const btCylinderShape&>(shape), place, sink);
    if (needs_hull(shape)) return gather_hull(static_cast<const btConvexShape&>(shape), place, sink);

    const Aabb near = transformed(inverse(place), bounds_of(sink.local_region()));
    TriangleCopier copier(place, sink);
    if (type == TRIANGLE_SHAPE_PROXYTYPE) {
        const btVector3* corners = static_cast<const btTriangleShape&>(shape).m_vertices1;
        std::array copy{corners[0], corners[1], corners[2]};
        copier.processTriangle(copy.data(), 0, 0);
    } else if (shape.isConcave()) {
        static_cast<const btConcaveShape&>(shape).processAllTriangles(&copier, to_bullet(near.min),
                                                                      to_bullet(near.max));
    } else if (shape.isCompound()) {
        const auto& compound = static_cast<const btCompoundShape&>(shape);
        const auto visit = [&](int child) {
            gather_part(*compound.getChildShape(child),
                        compose(place, from_bullet(compound.getChildTransform(child))), sink);
        };
        if (const btDbvt* tree = compound.getDynamicAabbTree()) {
            ChildVisitor<decltype(visit)> visitor(visit);
            tree->collideTV(tree->m_root, btDbvtVolume::FromMM(to_bullet(near.min), to_bullet(near.max)),
                            visitor);
        } else {
            for (int child = 0; child < compound.getNumChildShapes(); ++child) visit(child);
        }
    }
}

void BulletShapes::keep(const btCollisionShape& shape, Hulls& kept) {
    if (shape.isCompound()) {
        const auto& compound = static_cast<const btCompoundShape&>(shape);
        for (int child = 0; child < compound.getNumChildShapes(); ++child)
            keep(*compound.getChildShape(child), kept);
    } else if (needs_hull(shape)) {
        const auto& convex = static_cast<const btConvexShape&>(shape);
        const std::uint64_t key = fingerprint(convex);
        kept.insert(hulls_.extract(key));
        if (!kept.contains(key)) kept[key] = hull_of(convex);
    }
}

void BulletShapes::refresh(const btCollisionWorld& world) {
    std::uint64_t roster = 0;
    for (int i = 0; i < world.getNumCollisionObjects(); ++i) {
        const btCollisionShape* shape = world.getCollisionObjectArray()[i]->getCollisionShape();
        if (shape->isCompound() || needs_hull(*shape))
            roster += mix(0, reinterpret_cast<std::uintptr_t>(shape));
    }
    const bool changed = std::exchange(roster_, roster) != roster;
    if (!missed_.exchange(false) && !changed) return;
    Hulls kept;
    for (int i = 0; i < world.getNumCollisionObjects(); ++i)
        keep(*world.getCollisionObjectArray()[i]->getCollisionShape(), kept);
    hulls_ = std::move(kept);
}

}  // namespace lope
