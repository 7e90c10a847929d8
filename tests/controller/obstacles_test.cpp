#include "controller/trial.hpp"

using namespace lope;
using namespace lope::test;

TEST_CASE("it comes to rest in a corner of any angle, and walks out") {
    const Variant v = GENERATE(from_range(variants()));
    const float half = GENERATE(10.0F, 45.0F, 70.0F);
    const float lean = GENERATE(-15.0F, 0.0F, 15.0F);
    INFO(v << ", half angle " << half << ", lean " << lean);
    Trial trial(v);
    trial.floor();
    for (const float side : {-1.0F, 1.0F}) {
        const Quaternionf turn =
            compose(axis_angle({0, 1, 0}, side * half * degree), axis_angle({1, 0, 0}, side * lean * degree));
        trial.box({40, 8, 1}, at(rotate(turn, {0, 0, side * 0.5F}), turn));
    }
    const float start = -(v.radius + (lean < 0 ? 0.55F : 0.1F)) / std::sin(half * degree);
    trial.stand({start, 0, 0.03F});
    trial.walk({v.speed, 0, 0.05F * v.speed});
    trial.run(0.5F + 2.5F / v.speed);
    CHECK(trial.drift() < 1e-3F);
    CHECK(trial.state.grounded);
    CHECK(trial.feet().y() < 0.04F);
    if (lean == 0) CHECK(trial.feet().x() == within(-(v.radius + 0.01) / std::sin(half * degree), 0.005));
    trial.wish = {v.speed, 0, 0};
    trial.cross_freely(-0.5F);
}

TEST_CASE("ceilings stop it without pressing it into the floor or holding it") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    trial.floor();
    SECTION("a doorway that just fits") {
        trial.block({1, 1.83F, -20}, {2, 3, 20});
        trial.stand();
        trial.cross_freely(3);
    }
    SECTION("one that slopes down, or a step with no room above it") {
        const float fall = GENERATE(0.1F, 0.6F, 0.0F);
        CAPTURE(fall);
        trial.profile({{-5, 1.85F + 6 * fall}, {9, 1.85F - 8 * fall}});
        if (fall == 0) trial.block({1, 0, -20}, {9, 0.15F, 20});
        trial.stand();
        CHECK(trial.cross(3).airborne == 0);
        trial.walk({v.speed, 0, 0});
        trial.run(0.5F);
        CHECK(trial.drift() < 2e-3F);
        CHECK(trial.feet().x() < 1.5F);
        CHECK(trial.feet().y() > 0);
        trial.cross_freely(-1);
    }
    SECTION("sliding along one that slopes down") {
        trial.profile({{-5, 3.6F}, {9, -0.6F}});
        trial.stand();
        trial.walk({4, 0, v.speed});
        trial.run(1);
        CHECK(trial.feet().z() == within(v.speed, 0.02 * v.speed));
    }
}

TEST_CASE("a rider sticks to its platform, and leaves it with its velocity") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    const ColliderId deck = trial.block({-3, -0.2F, -3}, {3, 0, 3});
    trial.stand({1, 0, 0});
    const Vector3f velocity = trial.wish + Vector3f(0, v.speed, 0);
    SECTION("one that reverses at once") {
        for (const float sense : {1.0F, -1.0F, -1.0F, 1.0F}) {
            trial.set_motion(deck, velocity * sense);
            trial.run(0.3F);
        }
        CHECK(distance(trial.feet(), {1, 0.01F, 0}) < 2e-3F);
        CHECK(trial.logged(events::contact_exit).empty());
    }
    SECTION("a jump lands where it began") {
        const Vector3f chosen = velocity * GENERATE(1.0F, -1.0F);
        trial.set_motion(deck, chosen);
        trial.run(0.2F);
        trial.input.jump = 4;
        trial.run(1.5F);
        const auto time = static_cast<float>(trial.bodies[deck].time);
        CHECK(distance(trial.feet(), Vector3f(1, 0.01F, 0) + chosen * time) < 0.02F);
    }
    SECTION("carried into a wall, it is held back") {
        trial.block({2, -5, -20}, {2.05F, 5, 20});
        trial.set_motion(deck, {v.speed, 0, 0});
        trial.run(3 / v.speed);
        CHECK(distance(trial.feet(), {1.99F - v.radius, 0.01F, 0}) < 3e-3F);
    }
    SECTION("one that sinks through the floor leaves it there") {
        trial.block({-9, -2, -9}, {9, -1, 9});
        trial.set_motion(deck, {0, -v.speed, 0});
        trial.run(0.2F + 2 / v.speed);
        CHECK(distance(trial.feet(), {1, -0.99F, 0}) < 3e-3F);
    }
    SECTION("one that tips over slides it off") {
        trial.set_motion(deck, {0, 0, 0}, {0, 0, -0.6F});
        trial.run(3.5F);
        CHECK(trial.feet().y() < -3);
    }
}

TEST_CASE("spawned inside something, it comes out with no velocity") {
    const Variant v = GENERATE(from_range(variants()));
    const int kind = GENERATE(range(0, 6));
    INFO(v << ", kind " << kind);
    Trial trial(v);
    trial.profile({{-30, 0}, {30, 0}});
    if (kind == 1) trial.block({-0.5F, 0, -3}, {3, 4, 3});
    if (kind == 2) trial.sphere(1.5F, at({0.2F, 0.9F, 0}));
    if (kind == 3) trial.profile({{0.05F, 0}, {0.05F, 4}});
    if (kind == 4) trial.block({-2, 0, -2}, {2, 0.6F, 2});
    if (kind == 5) trial.diamond({1, 3, 1}, at({0, 0.9F, 0}));
    trial.spawn({0, kind == 0 ? -0.4F : 0.01F, 0});
    trial.judged = false;
    trial.step();
    CHECK(length(trial.state.velocity) < 9.81F * trial.dt);
    CHECK(length(trial.state.dynamic_velocity) < 1.01F * 9.81F * trial.dt);
    trial.judged = true;
    trial.run(1);
    CHECK(trial.state.grounded);
    CHECK(trial.feet().y() > 0);
    CHECK(length(trial.feet()) < 2.5F);
}

TEST_CASE("spawned through the seam of a floor, it comes up") {
    const int heading = GENERATE(range(0, 40));
    CAPTURE(heading);
    Rig rig(60, {.radius = 0.2F});
    rig.origin = {{-150, -25, 100}, axis_angle({0, 1, 0}, static_cast<float>(heading))};
    rig.profile({{-30, 0}, {30, 0}});
    rig.spawn({0, -0.4F, 0});
    rig.run(0.1F);
    CHECK(rig.feet().y() == within(0.01, 0.001));
}

TEST_CASE("round things are slid round, stepped over and rested between") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    trial.floor();
    SECTION("a boulder") {
        trial.sphere(1.5F, at({3, GENERATE(0.0F, 1.0F, 2.2F), 0.6F}));
        trial.stand();
        trial.walk({v.speed, 0, 0});
        trial.run(9 / v.speed);
        CHECK(trial.feet().x() > 5);
    }
    SECTION("a cobble") {
        const float height = 0.9F * std::max(v.step, 0.02F);
        trial.sphere(0.4F, at({1.5F, height - 0.4F, 0}));
        trial.stand();
        trial.wish = {v.speed, 0, 0};
        CHECK(trial.cross(3).slowest > 0.45F);
    }
    SECTION("two with too narrow a gap") {
        for (const float side : {-1.0F, 1.0F}) trial.sphere(1, at({2, 1, side * (1 + 0.9F * v.radius)}));
        trial.stand({0, 0, 0.2F});
        trial.walk({v.speed, 0, 0});
        trial.run(0.5F + 3 / v.speed);
        CHECK(trial.drift() < 1e-3F);
        CHECK(trial.feet().x() < 2);
    }
}

TEST_CASE("narrow things are crossed and stood on") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    SECTION("a grating over a pit") {
        for (int i = -3; i < 22; ++i) {
            const float x = 0.6F * v.radius * static_cast<float>(i);
            trial.block({x, -0.1F, -20}, {x + 0.02F, 0, 20});
        }
        trial.stand();
        trial.cross_freely(10 * v.radius);
    }
    SECTION("the ridge of a steep roof") {
        trial.profile({{-1, -4}, {0, 0}, {1, -4}});
        trial.stand({0.02F, 0, 0});
        CHECK(trial.drift() < 1e-4F);
        trial.wish = {1e-3F, 0, v.speed};
        trial.cross_freely(1e-3F);
    }
    SECTION("a corridor that just fits") {
        trial.floor();
        for (const float side : {-1.0F, 1.0F}) trial.box({20, 4, 1}, at({0, 2, side * (0.512F + v.radius)}));
        trial.stand();
        trial.walk({v.speed, 0, 1});
        trial.input.jump = 3;
        trial.run(1);
        CHECK(trial.feet().x() == within(v.speed, 0.01));
    }
    SECTION("a funnel") {
        trial.mesh({{{0, 0, 0}, {2, 7, 0}, {-1, 7, 2}, {-1, 7, -2}}, {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}}});
        trial.spawn({0.1F, 5.5F, 0});
        trial.run(2);
        trial.walk(trial.wish);
        trial.run(0.3F);
        CHECK(trial.drift() < 1e-3F);
        CHECK(trial.state.grounded);
    }
}
