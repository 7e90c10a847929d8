// The interface, implemented as a host with physics of its own would.
#include "reference.hpp"
#include "support/test.hpp"

namespace lope::test {
namespace {

/// No broad phase and no culling: it hands over everything, which changes no result.
class HostWorld final : public CollisionWorld {
public:
    struct Crate {
        Transform place;
        Vector3f half_size;
    };
    struct Body {
        Collider collider;
        std::vector<Crate> crates;
        std::vector<Capsule> capsules;
        TriangleMesh mesh;
    };

    std::vector<Body> bodies;

    void gather(const Region& /*region*/, Tick /*tick*/, ShapeSink& sink) const override {
        for (const Body& body : bodies) {
            if (!sink.begin(body.collider, nullptr)) continue;
            for (const Crate& crate : body.crates) sink.add_box(crate.place, crate.half_size);
            for (const Capsule& capsule : body.capsules)
                sink.add_capsule(capsule.a, capsule.b, capsule.radius);
            const std::vector<Vector3f>& vertices = body.mesh.vertices;
            for (const auto& [a, b, c] : body.mesh.triangles)
                sink.add_triangle(vertices[a], vertices[b], vertices[c]);
        }
    }
};

void add_to_both(HostWorld& host, World& world, ColliderId id, Dice& dice) {
    HostWorld::Body body{{.id = id, .surface = id + 100, .pose = {dice.within_box(6), dice.rotation()}}};
    if (id % 3 == 0) {
        body.crates.push_back({{}, {0.5F, 1, 1.5F}});
        must(world.add(Shape::box({1, 2, 3}), body.collider));
    } else if (id % 3 == 1) {
        body.capsules.push_back({{0, -1, 0}, {0, 1, 0}, 0.5F});
        must(world.add(Shape::capsule(0.5F, 3), body.collider));
    } else {
        for (std::uint32_t i = 0; i < 50; ++i) {
            body.mesh.vertices.push_back(dice.within_box(1.5F));
            if (i >= 2) body.mesh.triangles.push_back({i - 2, i - 1, i});
        }
        must(world.add(Shape::mesh(body.mesh), body.collider));
    }
    host.bodies.insert(host.bodies.begin(), std::move(body));
}

TEST_CASE("A host's own world gives the very same answers as the default one") {
    Dice dice(9);
    HostWorld host;
    World world;
    for (ColliderId id = 0; id < 24; ++id) add_to_both(host, world, id, dice);
    std::size_t touches = 0;
    for (int i = 0; i < 600; ++i) {
        const Vector3f a = dice.within_box(8);
        const Capsule capsule{a, i % 3 == 2 ? a + dice.within_box(1) : a, i % 3 == 0 ? 0 : 0.4F};
        const Vector3f move = dice.within_box(6) - a;
        CAPTURE(i);
        REQUIRE(same_bits(cast_capsule(host, capsule, move), cast_capsule(world, capsule, move)));
        Hit ours[3];
        Hit theirs[3];
        const std::size_t count = overlap(world, capsule, ours);
        REQUIRE(overlap(host, capsule, theirs) == count);
        REQUIRE(std::ranges::equal(ours, theirs, same_bits));
        touches += count;
    }
    CHECK(touches > 30);
}

TEST_CASE("Within a collider of several solids, the deepest counts, in whatever order they come") {
    HostWorld host;
    host.bodies.push_back({.crates = {{{{0, -0.9F, 0}}, {5, 1, 5}}, {{{-0.5F, 0, 0}}, {1, 5, 5}}}});
    for (int order = 0; order < 2; ++order) {
        Hit hit[1];
        REQUIRE(overlap(host, {{0, 0, 0}, {0, 0, 0}, 0.25F}, hit) == 1);
        CHECK(hit[0].distance == within(-0.75, 1e-5));
        CHECK(distance(hit[0].normal, {1, 0, 0}) < 1e-5F);
        CHECK(distance(cast_ray(host, {0, 0, 0}, {0, 0, 1}).value().normal, {1, 0, 0}) < 1e-5F);
        std::swap(host.bodies[0].crates[0], host.bodies[0].crates[1]);
    }
}

TEST_CASE("What a host hands over that is not finite is left out") {
    const float bad = std::numeric_limits<float>::quiet_NaN();
    const Vector3f broken(0, bad, 0);
    const Vector3f half(1, 1, 1);
    HostWorld host;
    host.bodies = {{{.id = 0, .pose = {broken}}, {{{}, half}}},
                   {{.id = 1}, {{{}, broken}, {{broken}, half}}},
                   {{.id = 2}, {}, {{broken, half, 1}, {-half, half, bad}}},
                   {{.id = 3}, {}, {}, {{{-9, 1, -9}, {9, 1, -9}, broken}, {{0, 1, 2}}}},
                   {{.id = 4, .pose = {{0, -5, 0}}}, {{{}, half}}}};
    const Hit hit = cast_sphere(host, {0, 5, 0}, 0.5F, {0, -20, 0}).value();
    CHECK(hit.collider == 4);
    CHECK(hit.distance == within(8.5, 1e-4));
    CHECK(overlap(host, {-half, half, 1}) == 0);
}

}  // namespace
}  // namespace lope::test
