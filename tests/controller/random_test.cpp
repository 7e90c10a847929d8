#include "controller/rig.hpp"

#ifdef LOPE_HAS_HIGHWAY
#include <hwy/targets.h>
#endif

#include <cmath>

using namespace lope;
using namespace lope::test;

namespace {

ControllerSettings random_settings(Dice& dice) {
    return {dice.between(0.2F, 0.6F), dice.between(1.3F, 2.2F), std::max(dice.between(-0.1F, 0.6F), 0.0F),
            dice.between(30, 60) * degree};
}

/// A walled yard of rough ground, strewn with things, in which one character runs about.
struct Yard : Rig {
    explicit Yard(Dice seeded) : Yard(seeded, random_settings(seeded)) {}

    Yard(Dice& seeded, const ControllerSettings& settings)
        : Rig(static_cast<int>(seeded.between(30, 145)), settings), dice(seeded) {
        origin = {dice.vector(200), axis_angle({0, 1, 0}, dice.between(-pi, pi))};
        if (dice.chance(0.3F)) origin.rotation = from_rotation_vector(dice.vector(2));
        HeightField ground{10, 10, 1.2F};
        const float roughness = dice.between(0, 1.5F);
        for (int i = 0; i < 100; ++i) ground.heights.push_back(-dice.between(0, roughness));
        field(ground, at({-5.4F, 0, -5.4F}));
        for (const float side : {-5.0F, 4.0F}) {
            block({side, -3, -5}, {side + 1, 40, 5});
            block({-5, -3, side}, {5, 40, side + 1});
        }
        const bool movers = dice.chance(0.4F);
        for (int i = 0; i < 12; ++i) {
            const ColliderId id = strew(i % 4);
            if (movers && dice.chance(0.3F)) {
                const Vector3f velocity = dice.vector(0.7F);
                set_motion(id, velocity, dice.vector(1));
            }
        }
        // More colliders in one place than a cache has room for.
        for (int left = dice.chance(0.3F) ? 40 : 0; left > 0; --left) {
            const Vector3f place = dice.vector(2).cwiseProduct(Vector3f(1, 0.1F, 1));
            diamond({0.1F, 0.2F, 0.3F}, at(place, from_rotation_vector(dice.vector(2))));
        }
        spawn({dice.between(-3, 3), 6, dice.between(-3, 3)});
        input.up = rotate(origin.rotation, {0, 1, 0});
    }

    ColliderId strew(int kind) {
        const Vector3f place{dice.between(-4, 4), dice.between(-0.7F, 1.2F), dice.between(-4, 4)};
        const Collider collider =
            at(place, from_rotation_vector(dice.chance(0.4F) ? Vector3f(0, place.x(), 0) : dice.vector(2)));
        const Vector3f size = dice.vector(1.4F).cwiseAbs() + Vector3f::Constant(0.03F);
        if (kind == 0) return box(size * 2, collider);
        if (kind == 1) return sphere(size.x(), collider);
        if (kind == 2) return diamond(size, collider);
        return mesh({{dice.vector(1.4F), dice.vector(1.4F), dice.vector(1.4F), dice.vector(1.4F)},
                     {{0, 1, 2}, {1, 2, 3}, {0, 0, 3}}},
                    collider);
    }

    void choose_input() {
        if (dice.chance(2 * dt)) input.velocity = dice.vector(dice.chance(0.2F) ? 0.0F : 7.0F);
        if (dice.chance(dt)) input.instant = !input.instant;
        if (dice.chance(0.7F * dt)) input.jump = dice.between(1, 6);
        if (dice.chance(0.3F * dt)) input.anchor = dice.chance(0.5F) ? Anchor::head : Anchor::feet;
        if (dice.chance(0.2F * dt)) input.add_velocity = dice.vector(5);
        if (dice.chance(0.3F * dt)) input.height = dice.between(0.5F, 2.2F);
        if (dice.chance(0.2F * dt)) input.radius = dice.between(0.2F, 0.6F);
    }

    /// Being crushed by a mover is the one excuse for being inside it.
    std::string verdict(const ControllerState& before) {
        const bool crushed = state.crushed || before.crushed;
        bool movers = false;
        for (Body& body : bodies) {
            body.blocks = !(crushed && body.moves);
            movers = movers || body.moves;
        }
        if (crushed && !movers) return "crushed in a still world";
        if (state.grounded || std::abs(feet().y() - hung_at) > 1e-3F) {
            hung_at = feet().y();
            hung_since = tick;
        }
        if (static_cast<int>(tick - hung_since) > rate / 4) return "hangs in the air";
        return fault(before, state);
    }

    /// Whether the next third of a second takes a long path back to where it began.
    bool goes_nowhere() {
        const Vector3f start = feet();
        float path = 0;
        for (int left = rate / 3; left > 0; --left) {
            step();
            path += length(state.velocity) * dt;
        }
        return path > 0.02F && distance(feet(), start) < 0.1F * path;
    }

    Dice dice;
    float hung_at = 0;
    Tick hung_since = 0;
};

}  // namespace

TEST_CASE("in random worlds it stays out of things, and never hangs in the air") {
    const int seed = GENERATE(range(0, 25 + extra_seeds()));
    CAPTURE(seed);
    Yard yard{Dice(seed)};
    yard.judged = false;
    for (int left = yard.ticks_in(8); left > 0; --left) {
        const ControllerState before = yard.state;
        yard.choose_input();
        yard.step();
        const std::string wrong = yard.verdict(before);
        if (!wrong.empty()) yard.fail(wrong);
    }
    CHECK_FALSE(yard.logged(events::land).empty());
}

TEST_CASE("in random still worlds it neither creeps at rest nor shakes against things") {
    // In each of the named worlds, a wall stops it halfway up a step.
    const int seed = GENERATE(range(0, 12 + extra_seeds()), 14, 76, 117, 309, 374, 399);
    CAPTURE(seed);
    Yard yard{Dice(seed)};
    for (const Scene::Body& body : yard.bodies) yard.set_motion(body.collider.id, {0, 0, 0});
    yard.run(2);
    for (int leg = 0; leg < 4; ++leg) {
        const Vector3f heading = rotate(axis_angle({0, 1, 0}, yard.dice.between(-pi, pi)), {1, 0, 0});
        yard.walk(heading * yard.dice.between(2, 7));
        yard.run(1);
        // Sliding down, landing and stepping up again goes nowhere too, but only once.
        int rounds = 0;
        while (rounds < 2 && yard.goes_nowhere()) ++rounds;
        if (rounds == 2) yard.fail("shakes");
        yard.walk({0, 0, 0});
        yard.run(0.2F);
        if (!yard.state.grounded || length(yard.state.dynamic_velocity) > 0) continue;
        const Vector3f rest = yard.feet();
        yard.run(0.2F);
        if (distance(yard.feet(), rest) > 1e-3F) yard.fail("creeps");
    }
}

TEST_CASE("in random worlds no bit depends on the cache, the order of colliders or the vector width") {
    const int seed = GENERATE(range(0, 12 + extra_seeds()));
    Yard yard{Dice(seed)};
    yard.judged = false;
    World backwards;
    for (std::size_t i = yard.bodies.size(); i-- > 0;)
        must(backwards.add(yard.bodies[i].shape, yard.bodies[i].collider));
    ControllerCache shared;
    ControllerCache rolled_back;
    ControllerState other = yard.controller.spawn(yard.state.position + Vector3f(0.3F, 0, 0), 1);
    other.radius = other.wished_radius = 0.15F;
#ifdef LOPE_HAS_HIGHWAY
    const auto targets = hwy::SupportedAndGeneratedTargets();
#endif
    for (int left = yard.ticks_in(5); left > 0; --left) {
        const ControllerState before = yard.state;
        yard.choose_input();
        const ControllerInput input = yard.input;
        yard.step();
        const auto move = [&](ControllerState state, const World& world, ControllerCache* cache) {
            yard.controller.move(state, input, {world, yard.dt, yard.tick, 0, cache});
            return state;
        };
        const std::uint64_t warm = hash_of(yard.state);
        const auto expect_same = [&](const char* how, const World& world, ControllerCache* cache) {
            if (hash_of(move(before, world, cache)) != warm)
                FAIL("seed " << seed << ", tick " << yard.tick << ": " << how);
        };
        for (const Scene::Body& body : yard.bodies) {
            if (body.moves) backwards.move(body.collider.id, body.collider.pose, yard.tick);
        }
        expect_same("no cache", yard.world, nullptr);
        expect_same("colliders in another order", backwards, nullptr);
        other = move(other, yard.world, &shared);
        expect_same("a shared cache", yard.world, &shared);
        move(move(yard.state, yard.world, &rolled_back), yard.world, &rolled_back);
        expect_same("a cache from the future", yard.world, &rolled_back);
#ifdef LOPE_HAS_HIGHWAY
        for (const auto target : targets) {
            hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
            const std::uint64_t hash = hash_of(move(before, yard.world, nullptr));
            hwy::SetSupportedTargetsForTest(0);
            if (hash != warm)
                FAIL("seed " << seed << ", tick " << yard.tick << ": " << hwy::TargetName(target));
        }
#endif
    }
    CHECK_FALSE(yard.logged(events::land).empty());
}
