#pragma once

#include <lope/collision/collision_world.hpp>

#include "collision/boxes.hpp"
#include "collision/precise.hpp"
#include "collision/triangles.hpp"

namespace lope {

/// Where a query is worked out: near its origin, so that large coordinates do not matter.
struct LocalFrame {
    Transform place;
    bool turned = false;

    LocalFrame() = default;
    LocalFrame(const Vector3f& origin, const Quaternionf& rotation)
        : place{origin, rotation}, turned(!is_identity(rotation)) {}
};

static inline Vector3f into(const LocalFrame& frame, const Vector3f& vector) {
    return frame.turned ? rotate(inverse(frame.place.rotation), vector) : vector;
}

static inline Vector3f out_of(const LocalFrame& frame, const Vector3f& vector) {
    return frame.turned ? rotate(frame.place.rotation, vector) : vector;
}

static inline Vector3f world_point(const LocalFrame& frame, const Vector3f& point) {
    return frame.place.position + out_of(frame, point);
}

/// Turns what a world finds in a region into packets of triangles, in a frame.
class Gatherer : public ShapeSink {
public:
    /// `region` is in the frame. With no `storage`, only colliders and solids are reported.
    Gatherer(const LocalFrame& frame, Region region, std::span<Packet> storage)
        : frame_(frame), region_(std::move(region)), storage_(storage) {}

    /// How far through the tick moving colliders are taken.
    float time = 1;
    /// If set, solids report to `inside` when they hold this capsule's middle.
    const Upright* probe = nullptr;

    void run(const CollisionWorld& world, Tick tick);

    bool begin(const Collider& collider, const ColliderMotion* motion) final;
    Region local_region() const final { return local_; }
    void add_triangle(const Vector3f& a, const Vector3f& b, const Vector3f& c) final;
    void add_capsule(const Vector3f& a, const Vector3f& b, float radius) final;
    void add_box(const Transform& place, const Vector3f& half_size) final;
    void add_hull(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) final;

protected:
    ~Gatherer() = default;

    virtual bool wants(const Collider& collider, const ColliderMotion* motion) = 0;
    /// Gets the storage each time that it is full, and at the end.
    virtual void consume(Packets /*packets*/) {}
    /// Gets the box, in the frame, around each solid.
    virtual void solid(const Aabb& /*bounds*/) {}
    /// Gets the shortest way out of a solid.
    virtual void inside(const Contact& /*way_out*/) {}

    void flush();
    /// Takes no more triangles.
    void stop() {
        storage_ = {};
        count_ = 0;
    }
    std::size_t triangle_count() const { return count_; }

private:
    void place_collider(const Collider& collider, const ColliderMotion* motion);
    Vector3f in_frame(const Vector3f& point) const;
    void store(const Vector3f& a, const Vector3f& b, const Vector3f& c, float radius);
    void probe_solid(std::span<const Vector3f> vertices, std::span<const Triangle> triangles);

    const LocalFrame& frame_;
    Region region_;
    std::span<Packet> storage_;
    std::size_t count_ = 0;

    // The current collider.
    ColliderId id_ = no_collider;
    bool turned_ = false;
    Axes axes_;
    Vector3d offset_;
    Vector3f shift_;
    Region local_;
    Aabb local_bounds_;
};

}  // namespace lope
