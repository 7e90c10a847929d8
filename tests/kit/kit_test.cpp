#include <lope/kit/checks.hpp>

#include "support/test.hpp"

using namespace lope;
using namespace lope::test;

namespace {

enum class Flaw : std::uint8_t {
    none,
    ignores_sweep,
    gives_twice,
    loses_surface,
    loses_trigger,
    loses_motion,
    inverts_rotation,
    full_size_box,
    clockwise_hull,
    fat_capsule,
    drops_triangles,
    fixed_revision,
    ignores_refusal,
};

/// Lope's own world, with a mistake that the writer of an adapter might make.
class FlawedWorld final : public CollisionWorld {
public:
    const CollisionWorld* real = nullptr;
    Flaw flaw = Flaw::none;

    void gather(const Region& region, Tick tick, ShapeSink& sink) const override {
        Relay relay(flaw, sink);
        real->gather(flaw == Flaw::ignores_sweep ? Region{region.box} : region, tick, relay);
        if (flaw == Flaw::gives_twice) real->gather(region, tick, relay);
    }
    std::uint64_t revision(const Aabb& bounds, Tick tick) const override {
        return flaw == Flaw::fixed_revision ? 1 : real->revision(bounds, tick);
    }

private:
    class Relay final : public ShapeSink {
    public:
        Relay(Flaw flaw, ShapeSink& sink) : flaw_(flaw), sink_(sink) {}

        bool begin(const Collider& collider, const ColliderMotion* motion) override {
            Collider told = collider;
            if (flaw_ == Flaw::loses_surface) told.surface = 0;
            if (flaw_ == Flaw::loses_trigger) told.trigger = false;
            if (flaw_ == Flaw::inverts_rotation) told.pose.rotation = inverse(told.pose.rotation);
            return sink_.begin(told, flaw_ == Flaw::loses_motion ? nullptr : motion) ||
                   flaw_ == Flaw::ignores_refusal;
        }
        Region local_region() const override { return sink_.local_region(); }
        void add_triangle(const Vector3f& a, const Vector3f& b, const Vector3f& c) override {
            if (flaw_ != Flaw::drops_triangles || ++triangles_ % 2 == 0) sink_.add_triangle(a, b, c);
        }
        void add_capsule(const Vector3f& a, const Vector3f& b, float radius) override {
            sink_.add_capsule(a, b, radius + (flaw_ == Flaw::fat_capsule ? 0.04F : 0));
        }
        void add_box(const Transform& place, const Vector3f& half_size) override {
            sink_.add_box(place, half_size * (flaw_ == Flaw::full_size_box ? 2.0F : 1.0F));
        }
        void add_hull(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) override {
            std::vector<Triangle> told(triangles.begin(), triangles.end());
            for (Triangle& each : told) {
                if (flaw_ == Flaw::clockwise_hull) std::swap(each[0], each[1]);
            }
            sink_.add_hull(vertices, told);
        }

    private:
        Flaw flaw_;
        ShapeSink& sink_;
        int triangles_ = 0;
    };
};

class FlawedStage final : public Stage {
public:
    explicit FlawedStage(Flaw flaw) { world_.flaw = flaw; }

    Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override {
        if (boxes_only && geometry.index() != 0) return Error{"", "shape", "is no box"};
        return real_->add(geometry, collider, kinematic);
    }
    bool supports(const Geometry& geometry) const override { return !owns_up || geometry.index() == 0; }
    void remove(ColliderId id) override { real_->remove(id); }
    void move(ColliderId id, const Transform& pose, Tick tick, float seconds) override {
        real_->move(id, pose, tick, seconds);
    }
    const CollisionWorld& begin_tick(Tick tick, float seconds) override {
        world_.real = &real_->begin_tick(tick, seconds);
        return world_;
    }
    void end_tick(std::span<const Event> /*events*/, float /*seconds*/) override {}
    bool has_dynamics() const override { return claims_dynamics; }

    bool claims_dynamics = false;
    bool boxes_only = false;
    bool owns_up = false;

private:
    std::unique_ptr<Stage> real_ = make_builtin_stage();
    FlawedWorld world_;
};

std::string faults_of(Flaw flaw) {
    return to_string(check_collision([&] { return std::make_unique<FlawedStage>(flaw); }));
}

}  // namespace

TEST_CASE("Lope's own world passes the kit") {
    CHECK(to_string(check_collision(make_builtin_stage)).empty());
    CHECK(faults_of(Flaw::none).empty());
}

TEST_CASE("the kit names each fault that is planted in a collision world") {
    const auto [flaw, says] = GENERATE(table<Flaw, std::string>({
        {Flaw::ignores_sweep, "regions: a collider along a region's sweep"},
        {Flaw::gives_twice, "descriptions: collider 0 was given 2 times"},
        {Flaw::loses_surface, "descriptions: the surface"},
        {Flaw::loses_trigger, "descriptions: a trigger"},
        {Flaw::loses_motion, "movers: a mover was given with no motion"},
        {Flaw::loses_motion, "riding: a rider's position"},
        {Flaw::inverts_rotation, "descriptions: the angle by which the pose is off"},
        {Flaw::full_size_box, "box: the distance of a cast"},
        {Flaw::clockwise_hull, "hull: its inside is empty"},
        {Flaw::fat_capsule, "capsule: the distance of a cast"},
        {Flaw::drops_triangles, "height field: "},
        {Flaw::fixed_revision, "changes: the revision stayed the same"},
        {Flaw::ignores_refusal, "shapes were added after `begin` returned false"},
    }));
    CHECK(contains(faults_of(flaw), says));
}

TEST_CASE("the kit notices a stage that drops its pushes") {
    const std::string faults = to_string(check_collision([] {
        auto stage = std::make_unique<FlawedStage>(Flaw::none);
        stage->claims_dynamics = true;
        return stage;
    }));
    CHECK(contains(faults, "pushing: a light box was not pushed"));
    CHECK(contains(faults, "standing: a character's weight does not tip a plank"));
}

TEST_CASE("an engine that has only boxes passes the kit if it says so") {
    const bool owns_up = GENERATE(false, true);
    const Errors faults = check_collision([&] {
        auto stage = std::make_unique<FlawedStage>(Flaw::none);
        stage->boxes_only = true;
        stage->owns_up = owns_up;
        return stage;
    });
    // One for each of the other five kinds.
    CHECK(faults.size() == (owns_up ? 0 : 5));
}

TEST_CASE("the kit fails, and does not crash, with no stage or no ragdolls") {
    CHECK(contains(to_string(check_collision([] { return std::unique_ptr<Stage>(); })),
                   "box: no stage was made"));
    CHECK(contains(to_string(check_ragdoll_bodies(make_builtin_stage)), "grips: the stage made no ragdoll"));
}
