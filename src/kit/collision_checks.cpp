#include <lope/collision/queries.hpp>
#include <lope/collision/world.hpp>
#include <lope/controller/processor.hpp>

#include "collision/boxes.hpp"
#include "kit/trial.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

Transform askew() {
    return {{3, -2, 5}, axis_angle(normalized(Vector3f(1, 2, -1)), 0.9F)};
}

/// Notes the colliders that a world gives, and wants none of their shapes.
class Roll final : public ShapeSink {
public:
    struct Entry {
        Collider collider;
        std::optional<ColliderMotion> motion;
    };

    Roll(const CollisionWorld& world, const Region& region, Tick tick) { world.gather(region, tick, *this); }

    bool begin(const Collider& collider, const ColliderMotion* motion) override {
        entries_.push_back({collider, motion != nullptr ? std::optional(*motion) : std::nullopt});
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {
        unwanted_ = true;
    }
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {
        unwanted_ = true;
    }
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override { unwanted_ = true; }
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*triangles*/) override {
        unwanted_ = true;
    }

    std::ptrdiff_t count(ColliderId id) const {
        return std::count_if(entries_.begin(), entries_.end(),
                             [&](const Entry& e) { return e.collider.id == id; });
    }

    /// Null, with a fault, unless it was given exactly once.
    const Entry* only(Trial& trial, ColliderId id) const {
        trial.expect(!unwanted_, "shapes were added after `begin` returned false");
        if (!trial.expect(count(id) == 1,
                          fmt::format("collider {} was given {} times, not once", id, count(id))))
            return nullptr;
        return &*std::find_if(entries_.begin(), entries_.end(),
                              [&](const Entry& e) { return e.collider.id == id; });
    }

private:
    std::vector<Entry> entries_;
    bool unwanted_ = false;
};

Region region_around(const Vector3f& point, float reach = 0.01F) {
    return {grown(Aabb{point, point}, reach)};
}

/// Casts at a shape from all sides, and compares each hit with that on Lope's own world.
void check_shape(Trial& trial, const Geometry& geometry, const Vector3f& middle, bool solid) {
    if (!trial.stage->supports(geometry)) return;
    const Collider collider{.id = 7, .pose = askew()};
    World reference;
    if (!reference.add(make_shape(geometry), collider) || !trial.add(geometry, collider)) return;
    const CollisionWorld& world = trial.begin_tick();
    const Query query{.tick = trial.tick};
    const Vector3f centre = transform_point(collider.pose, middle);
    constexpr int casts = 64;
    for (int i = 0; i < casts && !trial.failed(); ++i) {
        const float height = 1 - (2 * static_cast<float>(i) + 1) / casts;
        const float turn = 2.4F * static_cast<float>(i);
        const float out = std::sqrt(1 - height * height);
        const Vector3f way(out * sin(turn), height, out * cos(turn));
        // A cast along a surface would magnify an engine's rounding of it.
        if (!solid && std::abs(height) < 0.6F) continue;
        const Vector3f from = centre + rotate(collider.pose.rotation, way * 3);
        const Vector3f move = (centre - from) * 1.5F;
        const std::optional<Hit> expected = cast_sphere(reference, from, 0.1F, move);
        const std::optional<Hit> found = cast_sphere(world, from, 0.1F, move, query);
        if (!expected || !trial.expect(found.has_value(), "a cast passed through it")) continue;
        trial.expect_near("the distance of a cast", found->distance, expected->distance, 0.005F);
    }
    const bool inside = overlap(world, {centre, centre, 0.01F}, {}, query) > 0;
    if (solid) trial.expect(inside, "its inside is empty: is it wound anticlockwise from outside?");
}

HeightField rolling_field() {
    HeightField field{.columns = 7, .rows = 5, .spacing = 0.5F};
    // Each cell is flat, so it does not matter which diagonal an engine takes.
    for (const float across : {0.0F, 0.1F, 0.15F, 0.05F, 0.2F}) {
        for (const float along : {0.3F, 0.1F, 0.0F, 0.1F, 0.15F, 0.3F, 0.2F})
            field.heights.push_back(across + along);
    }
    return field;
}

void check_descriptions(Trial& trial) {
    const Processor processor;
    const Collider given[] = {
        {.id = 0, .pose = askew()},
        {.id = 123456789, .layers = 0x80000006U, .surface = 42, .pose = askew(), .processor = &processor},
        {.id = 5, .pose = askew(), .trigger = true},
        {.id = 6, .mass = 12.5F, .pose = {askew().position + Vector3f(2, 0, 0)}}};
    for (const Collider& collider : given) trial.add(BoxGeometry{}, collider);
    const CollisionWorld& world = trial.begin_tick();
    const Roll roll(world, region_around(askew().position, 3), trial.tick);
    for (const Collider& collider : given) {
        const Roll::Entry* entry = roll.only(trial, collider.id);
        if (entry == nullptr) return;
        trial.expect(entry->collider.layers == collider.layers, "the layers are not the host's");
        trial.expect(entry->collider.surface == collider.surface, "the surface is not the host's");
        trial.expect(entry->collider.processor == collider.processor, "the processor is not the host's");
        trial.expect(entry->collider.trigger == collider.trigger, "a trigger and a solid are confused");
        trial.expect_near("the mass", entry->collider.mass, collider.mass, 1e-3F);
        trial.expect_pose("the pose", entry->collider.pose, collider.pose);
    }
}

void check_regions(Trial& trial) {
    constexpr ColliderId side = 12;
    const auto place_of = [](ColliderId id) {
        const ColliderId row = id / side;
        return Vector3f(static_cast<float>(id % side) * 3 - 15, 0, static_cast<float>(row) * 3 - 15);
    };
    for (ColliderId id = 0; id < side * side; ++id)
        trial.add(BoxGeometry{}, {.id = id, .pose = {place_of(id)}});
    const CollisionWorld& world = trial.begin_tick();
    const Roll swept_row(world, {region_around(place_of(0)).box, place_of(side - 1) - place_of(0)},
                         trial.tick);
    for (ColliderId id = 0; id < side; ++id)
        trial.expect(swept_row.count(id) == 1, "a collider along a region's sweep was not given once");
    for (ColliderId id = 0; id < side * side; ++id)
        Roll(world, region_around(place_of(id) + Vector3f::Constant(0.5F)), trial.tick).only(trial, id);
}

void check_changes(Trial& trial) {
    const Region region = region_around(Vector3f::Zero(), 2);
    std::uint64_t revision = 0;
    const auto look = [&](std::ptrdiff_t expected, const char* otherwise) {
        const CollisionWorld& world = trial.begin_tick();
        trial.expect(Roll(world, region, trial.tick).count(2) == expected, otherwise);
        const std::uint64_t before = std::exchange(revision, world.revision(region.box, trial.tick));
        trial.expect(revision == 0 || revision != before, "the revision stayed the same through a change");
        trial.stage->end_tick({}, trial.seconds);
    };
    trial.add(BoxGeometry{}, {.id = 1}, true);
    look(0, "a collider was given before it was added");
    trial.add(BoxGeometry{}, {.id = 2});
    look(1, "a new collider was not given");
    trial.stage->remove(2);
    look(0, "a collider was given after it was removed");
    trial.stage->move(1, {{0.1F, 0, 0}}, trial.tick + 1, trial.seconds);
    look(0, "a collider was given after it was removed");
}

void check_movers(Trial& trial) {
    const Vector3f size(0.02F, 1, 2);
    const Transform from{{-2, 1, 0}, axis_angle(Vector3f::UnitY(), 0.1F)};
    const Transform to{{2, 1, 0}, axis_angle(Vector3f::UnitY(), 0.3F)};
    trial.add(BoxGeometry{size}, {.id = 3, .pose = from}, true);
    trial.stage->move(3, to, 1, trial.seconds);
    const CollisionWorld& world = trial.begin_tick();
    // It is only ever here in the middle of the tick.
    const Roll passing(world, region_around({0, 1, 0}), trial.tick);
    trial.expect(passing.count(3) > 0, "a mover was not given where it passes");
    for (const Vector3f& end : {from.position, to.position})
        Roll(world, region_around(end), trial.tick).only(trial, 3);
    const Roll::Entry* entry = passing.only(trial, 3);
    if (entry == nullptr || !entry->motion) {
        trial.expect(false, "a mover was given with no motion");
        return;
    }
    trial.expect_pose("a mover's pose", entry->collider.pose, to);
    trial.expect_pose("where a mover began", entry->motion->from, from);
    trial.expect(encloses(grown(entry->motion->bounds, 1e-4F), {-size / 2, size / 2}),
                 "a motion's bounds do not enclose the shape");
    trial.stage->end_tick({}, trial.seconds);

    const CollisionWorld& later = trial.begin_tick();
    const Roll resting(later, region_around(to.position), trial.tick);
    if (const Roll::Entry* still = resting.only(trial, 3)) {
        trial.expect_pose("a stopped mover's pose", still->collider.pose, to);
        if (still->motion) trial.expect_pose("where a stopped mover began", still->motion->from, to);
    }
}

/// Walks a default character for some ticks, and hands its pushes to the stage.
template <typename Each>
ControllerState walk_on(Trial& trial, const Vector3f& start, const Vector3f& velocity, int ticks,
                        const Each& each) {
    const Controller controller = *Controller::create();
    ControllerState state = controller.spawn(start);
    std::array<Event, 64> storage;
    for (int i = 0; i < ticks; ++i) {
        each();
        EventBuffer events(storage);
        const CollisionWorld& world = trial.begin_tick();
        controller.move(state, {.velocity = velocity},
                        {.world = world, .dt = trial.seconds, .tick = trial.tick, .events = &events});
        trial.stage->end_tick(events.events(), trial.seconds);
    }
    return state;
}

void check_riding(Trial& trial) {
    trial.add(BoxGeometry{{6, 1, 6}}, {.id = 1, .pose = {{0, -0.5F, 0}}}, true);
    // It waits for the character to land, and then takes two seconds to rise a metre and make a quarter turn.
    const ControllerState state = walk_on(trial, {2, 0.01F, 0}, Vector3f::Zero(), 130, [&] {
        const float share = std::max(0.0F, static_cast<float>(trial.tick) - 9) / 120;
        trial.stage->move(1, {{0, share - 0.5F, 0}, axis_angle(Vector3f::UnitY(), share * pi / 2)},
                          trial.tick + 1, trial.seconds);
    });
    trial.expect_near("a rider's position", state.position, {0, 1.01F, -2}, 0.02F);
}

std::optional<Vector3f> position_of(Trial& trial, ColliderId id) {
    const CollisionWorld& world = trial.begin_tick();
    const Roll roll(world, region_around(Vector3f::Zero(), 50), trial.tick);
    const Roll::Entry* entry = roll.only(trial, id);
    return entry != nullptr ? std::optional(entry->collider.pose.position) : std::nullopt;
}

void check_lost_ground(Trial& trial) {
    trial.add(BoxGeometry{{6, 1, 6}}, {.id = 1, .pose = {{0, -2.5F, 0}}});
    trial.add(BoxGeometry{{2, 1, 2}}, {.id = 2, .pose = {{0, -0.5F, 0}}}, true);
    const ControllerState state = walk_on(trial, {0, 0.01F, 0}, Vector3f::Zero(), 90, [&] {
        const float along = 0.01F * static_cast<float>(trial.tick);
        if (trial.tick <= 20) trial.stage->move(2, {{along, -0.5F, 0}}, trial.tick + 1, trial.seconds);
        if (trial.tick == 20) trial.stage->remove(2);
    });
    trial.expect(state.grounded && state.ground.collider == 1,
                 "a rider did not fall to the floor when its platform was removed");
}

void check_pushing(Trial& trial) {
    if (!trial.stage->has_dynamics()) return;
    trial.add(BoxGeometry{{40, 1, 40}}, {.id = 1, .pose = {{0, -0.5F, 0}}});
    // Friction holds these with under 120 N and over 4,000 N. The character has 600.
    trial.add(BoxGeometry{{2, 0.8F, 2}}, {.id = 2, .mass = 15, .pose = {{2, 0.4F, 0}}});
    trial.add(BoxGeometry{{2, 0.8F, 2}}, {.id = 3, .mass = 2000, .pose = {{2, 0.4F, 5}}});
    const ControllerState pusher = walk_on(trial, {0, 0.01F, 0}, {1.5F, 0, 0}, 180, [] {});
    const ControllerState stopped = walk_on(trial, {0, 0.01F, 5}, {1.5F, 0, 0}, 90, [] {});
    trial.expect(pusher.position.x() > 2, "a light box was not pushed along");
    trial.expect(position_of(trial, 2).value_or(Vector3f::Zero()).x() > pusher.position.x() + 1.2F,
                 "a character went into the box that it pushed");
    trial.expect_near("where a heavy box stops a character", stopped.position.x(), 0.69F, 0.05F);
}

void check_standing(Trial& trial) {
    if (!trial.stage->has_dynamics()) return;
    trial.add(BoxGeometry{{40, 1, 40}}, {.id = 1, .pose = {{0, -0.5F, 0}}});
    trial.add(BoxGeometry{{1, 0.5F, 1}}, {.id = 2, .mass = 20, .pose = {{0, 0.25F, 0}}});
    const ControllerState still = walk_on(trial, {0, 0.7F, 0}, Vector3f::Zero(), 120, [] {});
    trial.expect(still.grounded && still.ground.collider == 2, "a character does not stand on a dynamic box");
    trial.expect_near("its position on the box", still.position, {0, 0.51F, 0}, 0.04F);
    // A plank that lies across a block, until a weight on its end takes that down.
    trial.add(BoxGeometry{{0.6F, 0.4F, 2}}, {.id = 3, .pose = {{0, 0.2F, 5}}});
    trial.add(BoxGeometry{{4, 0.1F, 1}}, {.id = 4, .mass = 60, .pose = {{0, 0.45F, 5}}});
    const ControllerState tipped = walk_on(trial, {1.6F, 0.51F, 5}, Vector3f::Zero(), 120, [] {});
    trial.expect(tipped.ground.collider == 4 && tipped.position.y() < 0.3F,
                 "a character's weight does not tip a plank");
}

const NamedCheck collision_checks[] = {
    {"box",
     [](Trial& trial) {
         check_shape(trial, BoxGeometry{{1, 2, 0.5F}}, Vector3f::Zero(), true);
     }},
    {"sphere", [](Trial& trial) { check_shape(trial, SphereGeometry{0.7F}, Vector3f::Zero(), true); }},
    {"capsule",
     [](Trial& trial) {
         check_shape(trial, CapsuleGeometry{0.4F, 2}, Vector3f::Zero(), true);
     }},
    {"hull",
     [](Trial& trial) {
         const HullGeometry hull{{{0, 0, 0}, {2, 0, 0}, {0, 0, 1.5F}, {2, 0, 1.5F}, {0.3F, 1.4F, 0.5F}}};
         check_shape(trial, hull, {0.7F, 0.3F, 0.7F}, true);
     }},
    {"mesh",
     [](Trial& trial) {
         const TriangleMesh roof{{{0, 0, 0}, {0, 0, 2}, {1, 0.3F, 0}, {1, 0.3F, 2}, {2, 0, 0}, {2, 0, 2}},
                                 {{0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}}};
         check_shape(trial, roof, {0.9F, 0.27F, 1}, false);
     }},
    {"height field",
     [](Trial& trial) {
         check_shape(trial, rolling_field(), {1.7F, 0.25F, 0.8F}, false);
     }},
    {"descriptions", check_descriptions},
    {"regions", check_regions},
    {"changes", check_changes},
    {"movers", check_movers},
    {"riding", check_riding},
    {"lost ground", check_lost_ground},
    {"pushing", check_pushing},
    {"standing", check_standing},
};

}  // namespace

Errors check_collision(const StageMaker& make_stage) {
    return run_checks(collision_checks, make_stage);
}

}  // namespace lope
