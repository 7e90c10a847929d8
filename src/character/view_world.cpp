#include "character/view_world.hpp"

namespace lope {
namespace {

/// m. The most that a collider can move in a tick, and still be found where it is going.
constexpr float mover_margin = 0.5F;

Aabb with_margin(const Aabb& box) {
    return {box.min - Vector3f::Constant(mover_margin), box.max + Vector3f::Constant(mover_margin)};
}

Transform along(const Transform& from, const Transform& to, float time) {
    const Vector3f position = to.position + (to.position - from.position) * (time - 1);
    if (from.rotation.coeffs() == to.rotation.coeffs()) return {position, to.rotation};
    const Vector3f turn = to_rotation_vector(compose(to.rotation, inverse(from.rotation)));
    return {position, normalized(compose(from_rotation_vector(turn * (time - 1)), to.rotation))};
}

class RetimingSink final : public ShapeSink {
public:
    RetimingSink(ShapeSink& sink, float time) : sink_(sink), time_(time) {}

    bool begin(const Collider& collider, const ColliderMotion* motion) override {
        if (!motion) return sink_.begin(collider, nullptr);
        collider_ = collider;
        collider_.pose = along(motion->from, collider.pose, time_);
        motion_ = {along(motion->from, collider.pose, time_ - 1), motion->bounds};
        return sink_.begin(collider_, &motion_);
    }
    Region local_region() const override { return sink_.local_region(); }
    void add_triangle(const Vector3f& a, const Vector3f& b, const Vector3f& c) override {
        sink_.add_triangle(a, b, c);
    }
    void add_capsule(const Vector3f& a, const Vector3f& b, float radius) override {
        sink_.add_capsule(a, b, radius);
    }
    void add_box(const Transform& place, const Vector3f& half_size) override {
        sink_.add_box(place, half_size);
    }
    void add_hull(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) override {
        sink_.add_hull(vertices, triangles);
    }

private:
    ShapeSink& sink_;
    float time_;
    Collider collider_;
    ColliderMotion motion_;
};

}  // namespace

void RetimedWorld::gather(const Region& region, Tick /*tick*/, ShapeSink& sink) const {
    RetimingSink retiming(sink, time_);
    world_.gather({with_margin(region.box), region.sweep}, tick_, retiming);
}

std::uint64_t RetimedWorld::revision(const Aabb& bounds, Tick /*tick*/) const {
    return world_.revision(with_margin(bounds), tick_);
}

}  // namespace lope
