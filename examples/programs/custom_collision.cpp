// A collision back end of the host's own, checked by the kit. The "engine" here is a list that is searched in
// full; a real one would ask its broad phase, and hand over its own triangles.

#include <lope/kit/checks.hpp>

#include <cstdio>
#include <map>

namespace {

struct Thing {
    lope::Shape shape;
    lope::Collider collider;
    lope::Transform last_pose;
    lope::Tick moved_in = 0;
};

bool touch(const lope::Aabb& a, const lope::Aabb& b) {
    return (a.min.array() <= b.max.array()).all() && (b.min.array() <= a.max.array()).all();
}

/// This is all that a game needs.
class ListWorld final : public lope::CollisionWorld {
public:
    std::map<lope::ColliderId, Thing> things;

    void gather(const lope::Region& region, lope::Tick tick, lope::ShapeSink& sink) const override {
        for (const auto& [id, thing] : things) {
            const bool moves = thing.moved_in == tick;
            const lope::ColliderMotion motion{moves ? thing.last_pose : thing.collider.pose,
                                              thing.shape.bounds()};
            if (!touch(lope::bounds_of(thing.collider, motion), lope::bounds_of(region))) continue;
            if (sink.begin(thing.collider, moves ? &motion : nullptr)) thing.shape.gather(sink);
        }
    }
};

/// This lets the kit build its scenes in that world.
class ListStage final : public lope::Stage {
public:
    lope::Status add(const lope::Geometry& geometry, const lope::Collider& collider,
                     bool /*kinematic*/) override {
        const lope::Result<lope::Shape> shape = lope::make_shape(geometry);
        if (!shape) return shape.errors();
        world_.things.emplace(collider.id, Thing{*shape, collider, collider.pose});
        return lope::success;
    }
    void remove(lope::ColliderId id) override { world_.things.erase(id); }
    void move(lope::ColliderId id, const lope::Transform& pose, lope::Tick tick, float /*seconds*/) override {
        Thing& thing = world_.things.find(id)->second;
        thing.last_pose = std::exchange(thing.collider.pose, pose);
        thing.moved_in = tick;
    }
    const lope::CollisionWorld& begin_tick(lope::Tick /*tick*/, float /*seconds*/) override { return world_; }
    void end_tick(std::span<const lope::Event> /*events*/, float /*seconds*/) override {}

private:
    ListWorld world_;
};

}  // namespace

int main() {
    const lope::Errors faults = lope::check_collision([] { return std::make_unique<ListStage>(); });
    std::puts(faults.empty() ? "The list world passes the kit." : lope::to_string(faults).c_str());
    return faults.empty() ? 0 : 1;
}
