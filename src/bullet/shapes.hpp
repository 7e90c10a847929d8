#pragma once

#include <lope/collision/shape.hpp>

#include <atomic>
#include <unordered_map>

class btCollisionShape;
class btCollisionWorld;
class btConvexShape;

namespace lope {

/// Turns Bullet's shapes into Lope's. Most of its convex shapes have no faces, so those are found once and
/// kept.
class BulletShapes {
public:
    /// Gives `sink` the parts of a shape that its current collider's `local_region()` may touch.
    void gather(const btCollisionShape& shape, ShapeSink& sink) const;
    /// Keeps the faces of all that is now in the world, if its hulls or compounds are not those of the last
    /// call, or `gather` has since met a shape whose faces were not kept.
    void refresh(const btCollisionWorld& world);

private:
    /// By a hash of the geometry, so that a shape that has changed is never taken for what it was.
    using Hulls = std::unordered_map<std::uint64_t, TriangleMesh>;

    void gather_part(const btCollisionShape& shape, const Transform& place, ShapeSink& sink) const;
    void gather_hull(const btConvexShape& shape, const Transform& place, ShapeSink& sink) const;
    void keep(const btCollisionShape& shape, Hulls& kept);

    Hulls hulls_;
    std::uint64_t roster_ = 0;  ///< A hash of the addresses of those shapes, in any order.
    mutable std::atomic<bool> missed_ = false;
};

}  // namespace lope
