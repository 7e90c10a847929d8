// The default world: which colliders a query finds, and how that follows changes.
#include "reference.hpp"
#include "support/test.hpp"

#include <limits>
#include <map>
#include <thread>

namespace lope::test {
namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
constexpr float unbounded = std::numeric_limits<float>::infinity();

Capsule ball_at(const Vector3f& centre, float radius) {
    return {centre, centre, radius};
}

std::vector<ColliderId> overlapping(const CollisionWorld& world, const Capsule& capsule,
                                    const Query& query = {}) {
    std::vector<Hit> hits(overlap(world, capsule, {}, query));
    overlap(world, capsule, hits, query);
    std::vector<ColliderId> ids;
    ids.reserve(hits.size());
    for (const Hit& hit : hits) ids.push_back(hit.collider);
    return ids;
}

using Ids = std::vector<ColliderId>;

/// Sixty colliders of every kind, close together.
World cluttered_world() {
    const Vector3f points[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
    const Result<Shape> shapes[] = {Shape::box({1, 2, 3}),
                                    Shape::sphere(1),
                                    Shape::capsule(0.5F, 3),
                                    Shape::hull(points),
                                    Shape::mesh({{points, points + 4}, {{0, 1, 2}, {0, 2, 3}}}),
                                    Shape::height_field({20, 20, 0.2F, std::vector<float>(400)})};
    Dice dice(4);
    World world;
    for (ColliderId id = 0; id < 60; ++id)
        must(world.add(shapes[id % 6], {.id = id, .pose = {dice.within_box(8), dice.rotation()}}));
    return world;
}

TEST_CASE("A cast that starts inside a solid hits it at distance zero, whichever way it goes") {
    const Vector3f points[] = {{-9, -3, -3}, {9, -3, -3}, {0, 9, -3}, {0, 0, 9}};
    for (const Result<Shape>& shape :
         {Shape::box({6, 6, 6}), Shape::sphere(3), Shape::capsule(3, 9), Shape::hull(points)}) {
        World world;
        must(world.add(shape, {.id = 7, .surface = 3}));
        for (const Vector3f& move : {Vector3f(0, 0, 0), Vector3f(0.1F, 0, 0), Vector3f(0, -50, 0)}) {
            const Vector3f centre = Vector3f::Zero();
            for (const auto& hit : {cast_ray(world, centre, move), cast_sphere(world, centre, 0.2F, move),
                                    cast_capsule(world, {centre, {0.3F, 0.3F, 0}, 0.2F}, move)}) {
                REQUIRE(hit);
                CHECK(hit->distance == 0);
                CHECK(hit->collider == 7);
                CHECK(hit->surface == 3);
                CHECK(length(hit->normal) == within(1, 1e-5));
            }
        }
    }
}

TEST_CASE("A sphere that rests on a floor can leave it or roll along it, but not sink") {
    World world;
    must(world.add(Shape::box({20, 2, 20}), {.pose = {{0, -1, 0}}}));
    const Vector3f centre(1, 0.5F, -3);
    CHECK(overlap(world, ball_at(centre, 0.5F)) == 0);
    CHECK_FALSE(cast_sphere(world, centre, 0.5F, {0, 1, 0}));
    CHECK_FALSE(cast_sphere(world, centre, 0.5F, {0.5F, 0, 0}));
    CHECK(cast_sphere(world, centre, 0.5F, {1, -1, 0}).value().distance == 0);
}

TEST_CASE("Hits are ordered by distance and then by id, whatever order colliders were added in") {
    Ids order{2, 4, 6, 9};
    const std::map<ColliderId, float> tops{{2, -0.25F}, {4, 0}, {6, 0}, {9, 0.25F}};
    do {
        World world;
        for (const ColliderId id : order)
            must(world.add(Shape::box({4, 2, 4}), {.id = id, .pose = {{0, tops.at(id) - 1, 0}}}));
        const Capsule ball = ball_at({0.5F, 0.5F, 0}, 1);
        CHECK(overlapping(world, ball) == Ids{9, 4, 6, 2});
        Hit two[2];
        CHECK(overlap(world, ball, two) == 4);
        CHECK(Ids{two[0].collider, two[1].collider} == Ids{9, 4});
        CHECK(cast_ray(world, ball.a, {0, -5, 0}).value().collider == 9);
        world.remove(9);
        CHECK(cast_ray(world, ball.a, {0, -5, 0}).value().collider == 4);
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("Layers, the ignore list, a custom filter and triggers each hide colliders") {
    struct NotSurfaceTen final : ColliderFilter {
        bool accepts(const Collider& collider) const override { return collider.surface != 10; }
    };
    World world;
    for (ColliderId id = 0; id < 5; ++id) {
        const Transform pose{{static_cast<float>(id), 0, 0}};
        must(world.add(Shape::sphere(0.4F),
                       {.id = id, .layers = 1U << id, .surface = 10 * id, .pose = pose, .trigger = id == 0}));
    }
    const auto sees = [&](const Query& query, const Ids& ids) {
        CHECK(overlapping(world, ball_at({-1, 0, 0}, 9), query) == ids);
        const std::optional<Hit> hit = cast_ray(world, {-1, 0, 0}, {9, 0, 0}, query);
        CHECK(hit.value_or(Hit{}).collider == (ids.empty() ? no_collider : ids[0]));
    };
    const NotSurfaceTen custom;
    const ColliderId ignored[] = {2, 77};
    sees({}, {1, 2, 3, 4});
    sees({.triggers = true}, {0, 1, 2, 3, 4});
    sees({.filter = {.layers = 0b10101}}, {2, 4});
    sees({.filter = {.ignore = ignored}}, {1, 3, 4});
    sees({.filter = {.custom = &custom}}, {2, 3, 4});
    sees({.filter = {0b01110, ignored, &custom}, .triggers = true}, {3});
    sees({.filter = {.layers = 0}}, {});
}

using Centres = std::map<ColliderId, Vector3f>;

/// For a world of spheres of radius 1.
void check_against_list(const World& world, const Centres& centres, Dice& dice) {
    const Vector3f from = dice.within_box(15);
    const Vector3f way = dice.direction();
    Ids near;
    double first = 40;
    for (const auto& [id, centre] : centres) {
        const Vec to = exact(centre) - exact(from);
        const double ahead = to.dot(exact(way));
        const double left = 1 - (to.dot(to) - ahead * ahead);
        if (to.norm() < 4) near.push_back(id);
        if (left > 0 && ahead > -std::sqrt(left)) first = std::clamp(ahead - std::sqrt(left), 0.0, first);
    }
    Ids found = overlapping(world, ball_at(from, 3));
    std::sort(found.begin(), found.end());
    REQUIRE(found == near);
    REQUIRE(cast_ray(world, from, way * 40).value_or(Hit{40}).distance == within(first, 2e-3));
}

TEST_CASE("Hundreds of colliders come, go, move and shift, and queries agree with a plain list") {
    const Shape sphere = must(Shape::sphere(1));
    Dice dice(5);
    World world;
    Centres centres;
    for (Tick tick = 1; tick <= 3000; ++tick) {
        const ColliderId id = dice.below(400);
        const bool known = centres.contains(id);
        const std::uint32_t action = dice.below(6);
        const bool nudge = known && action == 4;
        const Transform pose{nudge ? centres[id] + dice.within_box(0.3F) : dice.within_box(15),
                             dice.rotation()};
        CAPTURE(tick, id, action);
        if (action < 2) {
            REQUIRE(static_cast<bool>(world.add(sphere, {.id = id, .pose = pose})) != known);
            centres.emplace(id, pose.position);
        } else if (action == 2) {
            REQUIRE(world.remove(id) == known);
            centres.erase(id);
        } else {
            REQUIRE((action == 3 ? world.place(id, pose) : world.move(id, pose, tick)) == known);
            if (known) centres[id] = pose.position;
        }
        if (tick % 500 == 0) {
            const Vector3f offset = dice.within_box(4);
            world.shift_origin(offset);
            for (auto& entry : centres) entry.second += offset;
        }
        REQUIRE((world.find(id) != nullptr) == centres.contains(id));
        if (centres.contains(id)) REQUIRE(world.find(id)->pose.position == centres[id]);
        if (tick % 2 == 0) check_against_list(world, centres, dice);
    }
    CHECK(centres.size() > 200);
}

/// Notes where each moving collider in a region began its tick.
struct MotionSink final : ShapeSink {
    std::vector<Vector3f> starts;

    bool begin(const Collider& /*collider*/, const ColliderMotion* motion) override {
        if (motion) starts.push_back(motion->from.position);
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {}
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {}
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override {}
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*faces*/) override {}
};

TEST_CASE("A collider that is moved is gathered all along its way in that tick, and a placed one is not") {
    World world;
    must(world.add(Shape::box({1, 1, 1}), {.pose = {{-10, 0, 0}}}));
    const auto starts = [&](Tick tick) {
        MotionSink sink;
        world.gather({{{-1, -1, -1}, {1, 1, 1}}}, tick, sink);
        return sink.starts;
    };
    world.move(0, {{5, 0, 0}}, 3);
    world.move(0, {{10, 0, 0}}, 3);
    CHECK(starts(3) == std::vector{Vector3f(-10, 0, 0)});
    CHECK(starts(4).empty());
    CHECK(overlap(world, ball_at({0, 0, 0}, 1), {}, {.tick = 3}) == 0);
    world.shift_origin({2, 0, 0});
    CHECK(starts(3) == std::vector{Vector3f(-8, 0, 0)});
    world.place(0, {{-10, 0, 0}});
    CHECK(starts(3).empty());
}

TEST_CASE("The bounds of a turning collider hold its corners all through the tick") {
    Dice dice(6);
    for (int i = 0; i < 200; ++i) {
        const Vector3f low = dice.within_box(3);
        const ColliderMotion motion{{dice.within_box(2), dice.rotation()}, {low, low + Vector3f(4, 0.1F, 1)}};
        const Collider collider{.pose = {dice.within_box(2), dice.rotation()}};
        const Aabb bounds = bounds_of(collider, motion);
        for (int step = 0; step <= 8; ++step) {
            const float time = static_cast<float>(step) / 8;
            const Transform pose{motion.from.position * (1 - time) + collider.pose.position * time,
                                 slerp(motion.from.rotation, collider.pose.rotation, time)};
            const Vector3f corner = transform_point(pose, i % 2 == 0 ? low : motion.bounds.max);
            REQUIRE((corner - bounds.min).cwiseMin(bounds.max - corner).minCoeff() >= 0);
        }
    }
}

TEST_CASE("A rotation typed with two decimals hides no part of a collider") {
    const TriangleMesh mesh{{{100, -0.1F, 0}, {100, 0.1F, 0}, {100.2F, 0, 0}}, {{0, 1, 2}}};
    World world;
    must(world.add(Shape::mesh(mesh), {.pose = {{0, 0, 0}, Quaternionf(0.71F, 0, 0, 0.71F)}}));
    CHECK(cast_ray(world, {0, 100.1F, 5}, {0, 0, -10}).value_or(Hit{}).distance == within(5, 1e-4));
}

TEST_CASE("The revision changes with anything in its bounds, and is zero while something there moves") {
    const Aabb here{{-2, -2, -2}, {2, 2, 2}};
    const auto revision_of = [&](const Result<Shape>& shape, const Collider& collider) {
        World world;
        must(world.add(shape, collider));
        return world.revision(here, 1);
    };
    const Result<Shape> box = Shape::box({1, 1, 1});
    const std::uint64_t plain = revision_of(box, {});
    CHECK(plain != 0);
    CHECK(revision_of(Shape::box({1, 1, 1}), {}) == plain);
    CHECK(revision_of(Shape::box({1, 2, 1}), {}) != plain);
    CHECK(revision_of(Shape::sphere(0.5F), {}) != plain);
    const Transform turned{{0, 0, 0}, axis_angle({0, 1, 0}, 1)};
    for (const Collider& other :
         {Collider{.id = 1}, Collider{.layers = 2}, Collider{.surface = 1}, Collider{.mass = 1},
          Collider{.pose = {{0, 0.001F, 0}}}, Collider{.pose = turned}, Collider{.trigger = true}}) {
        CHECK(revision_of(box, other) != plain);
    }

    World world;
    must(world.add(box));
    must(world.add(box, {.id = 1, .pose = {{50, 0, 0}}}));
    world.move(1, {{51, 0, 0}}, 1);
    const std::uint64_t alone = world.revision(here, 1);
    world.move(1, {{60, 0, 0}}, 2);
    CHECK(alone != 0);
    CHECK(world.revision(here, 2) == alone);
    world.move(1, {{1, 0, 0}}, 3);
    CHECK(world.revision(here, 3) == 0);
    const std::uint64_t together = world.revision(here, 4);
    CHECK((together != 0 && together != alone));
    world.place(1, {{1, 1, 0}});
    CHECK(world.revision(here, 4) != together);
    world.remove(1);
    CHECK(world.revision(here, 4) == alone);
    world.shift_origin({1, 0, 0});
    CHECK(world.revision(here, 4) != alone);
}

TEST_CASE("Queries and moves allocate nothing") {
    World world = cluttered_world();
    Dice dice(7);
    Hit hits[4];
    std::size_t found = 0;
    const std::size_t before = allocation_count();
    for (Tick tick = 1; tick <= 120; ++tick) {
        world.move(tick % 60, {dice.within_box(8), dice.rotation()}, tick);
        world.place(dice.below(60), {dice.within_box(8)});
        const Capsule capsule{dice.within_box(6), dice.within_box(6), 0.5F};
        found += overlap(world, capsule, hits);
        found += cast_capsule(world, capsule, dice.within_box(20)) ? 1 : 0;
        world.revision({capsule.a, capsule.a}, tick);
    }
    const std::size_t after = allocation_count();
    CHECK(after == before);
    CHECK(found > 120);
}

TEST_CASE("Four threads that query one world get what one thread gets") {
    const World world = cluttered_world();
    using Answers = std::vector<std::optional<Hit>>;
    const auto ask = [&](Answers& answers) {
        Dice dice(8);
        for (int i = 0; i < 1000; ++i) {
            const Vector3f from = dice.within_box(10);
            answers.push_back(cast_sphere(world, from, 0.3F, dice.within_box(20)));
            Hit deepest[1];
            overlap(world, ball_at(from, 2), deepest);
            answers.emplace_back(deepest[0]);
        }
    };
    Answers alone;
    ask(alone);
    std::array<Answers, 4> together;
    std::vector<std::thread> threads;
    threads.reserve(together.size());
    for (Answers& answers : together) threads.emplace_back(ask, std::ref(answers));
    for (std::thread& thread : threads) thread.join();
    for (const Answers& answers : together) CHECK(std::ranges::equal(answers, alone, same_bits));
}

TEST_CASE("Shapes that cannot be are refused by name") {
    const float bad = GENERATE(0.0F, -1.0F, no_number, unbounded, 2e6F);
    CHECK(contains(refusal(Shape::box({1, bad, 1})), "size: must be above zero"));
    CHECK(contains(refusal(Shape::sphere(bad)), "radius: must be above zero"));
    CHECK(contains(refusal(Shape::capsule(bad, 2)), "radius: must be above zero"));
    CHECK(contains(refusal(Shape::capsule(1, bad)), "height: must be above zero"));
    CHECK(contains(refusal(Shape::height_field({2, 2, bad, {0, 0, 0, 0}})), "spacing: must be above zero"));
}

TEST_CASE("Lists of points and indices are refused by the entry at fault") {
    std::vector<Vector3f> points{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    CHECK(contains(refusal(Shape::capsule(1, 1.5F)), "height: 1.5 is less than twice the radius"));
    CHECK(contains(refusal(Shape::hull(points)), "points: all lie in one plane"));
    CHECK(contains(refusal(Shape::hull(std::span(points).first(3))), "4 to 1024, not 3"));
    CHECK(contains(refusal(Shape::mesh({points, {}})), "triangles: "));
    CHECK(contains(refusal(Shape::mesh({points, {{0, 1, 2}, {1, 2, 4}}})), "triangles[1]: names vertex 4"));
    points[2].y() = no_number;
    CHECK(contains(refusal(Shape::hull(points)), "points[2]: is not finite"));
    CHECK(contains(refusal(Shape::mesh({points, {{0, 1, 2}}})), "vertices[2]: is not finite"));
    CHECK(contains(refusal(Shape::height_field({1, 2, 1, {0, 0}})), "columns: "));
    CHECK(
        contains(refusal(Shape::height_field({3, 2, 6e5F, {0, 0, 0, 0, 0, 0}})), "spacing: makes the field"));
    CHECK(contains(refusal(Shape::height_field({2, 1, 1, {0, 0}})), "rows: "));
    CHECK(contains(refusal(Shape::height_field({2, 2, 1, {0, 0, 0}})), "heights: 3 do not fill 2 by 2"));
    CHECK(contains(refusal(Shape::height_field({2, 2, 1, {0, no_number, 0, 0}})), "heights[1]: "));
}

TEST_CASE("A bad collider, pose or query changes nothing and finds nothing") {
    const float bad = GENERATE(no_number, unbounded);
    const Result<Shape> sphere = Shape::sphere(1);
    const Vector3f zero = Vector3f::Zero();
    const Vector3f broken(0, bad, 0);
    World world;
    must(world.add(sphere));
    CHECK(contains(refusal(world.add(sphere)), "collider 0: another collider has this id"));
    CHECK(contains(refusal(world.add(sphere, {.id = no_collider})), "no collider"));
    CHECK(contains(refusal(world.add(sphere, {.id = 1, .mass = bad})), "collider 1: its mass"));
    CHECK(contains(refusal(world.add(Shape::sphere(0), {.id = 1})), "collider 1.radius: "));
    for (const Transform& pose :
         {Transform{broken}, Transform{zero, Quaternionf(bad, 0, 0, 0)}, Transform{zero, {0, 0, 0, 0}}}) {
        CHECK(contains(refusal(world.add(sphere, {.id = 1, .pose = pose})), "collider 1: its "));
        CHECK_FALSE(world.move(0, pose, 1));
        CHECK_FALSE(world.place(0, pose));
    }
    world.shift_origin(broken);
    CHECK(overlapping(world, ball_at(zero, 0.1F)) == Ids{0});
    CHECK_FALSE(cast_ray(world, broken, zero));
    CHECK_FALSE(cast_ray(world, zero, broken));
    CHECK_FALSE(cast_sphere(world, zero, bad, zero));
    CHECK_FALSE(cast_sphere(world, zero, -1, zero));
    CHECK(overlap(world, {zero, broken, 1}) == 0);
}

}  // namespace
}  // namespace lope::test
