#include "motion/scene.hpp"

#include <algorithm>

namespace lope::test {

TEST_CASE("a move speeds up and stops at its own rates") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "move", "speed": 4, "acceleration": 5, "friction": 8)");
    scene.floor();
    scene.stand();
    scene.set("go");
    scene.play(1, ahead);
    CHECK(scene.feet().z() == within(4 - 4.0 * 4 / (2 * 5), 1e-3));
    scene.play(1);
    CHECK(scene.feet().z() == within(2.4 + 4.0 * 4 / (2 * 8), 1e-3));
}

TEST_CASE("strafing and reversing are slower, and a diagonal keeps its direction") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "move", "speed": 4, "strafe": 0.8, "reverse": 0.6)");
    scene.floor();
    scene.stand();
    scene.set("go");
    const auto settles_at = [&](const Command& command) {
        scene.play(0.5F, command);
        return scene.velocity();
    };
    CHECK(distance(settles_at(ahead), {0, 0, 4}) < 1e-3F);
    CHECK(distance(settles_at(to_the_right), {-3.2F, 0, 0}) < 1e-3F);
    CHECK(distance(settles_at(astern), {0, 0, -2.4F}) < 1e-3F);
    // The root mean square of 0.8 and 0.6 is the root of a half.
    CHECK(distance(settles_at({.move = {127, -127}}), {-2, 0, -2}) < 1e-3F);
}

TEST_CASE("a state says whether platforms and pushes act, and what the body faces") {
    const bool heeds = GENERATE(false, true);
    const std::string flag = heeds ? "true" : "false";
    Scene scene(GENERATE(0, 1, 2), R"("type": "move", "face": "target", "face_target": "point",
        "turn_speed_degrees": 60, "ride": )" +
                                       flag + R"(, "external": )" + flag);
    scene.floor();
    scene.stand();
    scene.set("go");
    set_vector(scene.values(), scene.find("point"), rotate(scene.tilt, {1000, 0, 0}));
    scene.set_moving({1, 0, 0});
    scene.outside.add_velocity = rotate(scene.tilt, {0, 0, 4});
    scene.play(0.5F);
    CHECK(scene.feet().x() == within(heeds ? 0.5 : 0, 1e-3));
    CHECK(scene.feet().z() == within(heeds ? 4.0 * 4 / (2 * 20) : 0, 1e-3));
    CHECK(scene.body.facing == within(30 * degree, 1e-3));
}

TEST_CASE("a state that does not snap steps off a stair into the air") {
    const bool snap = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2),
                std::string(R"("type": "move", "speed": 6, "snap": )") + (snap ? "true" : "false"));
    scene.floor();
    scene.block({-5, 0, -5}, {5, 0.3F, 1});
    scene.stand({0, 0.3F, 0});
    scene.set("go");
    bool flew = false;
    while (scene.feet().z() < 3 && scene.time < 3) {
        scene.step(ahead);
        flew = flew || !scene.body.grounded;
    }
    CHECK(flew == !snap);
}

TEST_CASE("a dash covers its distance on its curve, level through the air, and leaves at its last speed") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "dash", "distance": 6, "duration": 1,
        "curve": {"start": 0, "peak": 2, "end": 1, "peak_at": 0.5})");
    scene.put({0, 10, 0}, {3, -5, 0});
    scene.set("go");
    // The curve's area is 0.5 before the peak and 0.75 after it, so its unit is 4.8 m/s.
    scene.play(0.5F, to_the_right);
    CHECK(distance(scene.feet(), {-2.4F, 10, 0}) < 1e-3F);
    CHECK(distance(scene.velocity(), {-9.6F, 0, 0}) < 1e-2F);
    scene.play(0.5F, ahead);
    CHECK(distance(scene.feet(), {-6, 10, 0}) < 1e-3F);
    scene.play(0.5F);
    CHECK(scene.current() == "After");
    CHECK(distance(scene.feet(), {-6 - 2.4F, 10 - gravity / 8, 0}) < 2e-3F);
}

TEST_CASE("a dash along the look climbs, and keeps its rise afterwards") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "dash", "aim": {"axes": "look"}, "distance": 4, "duration": 0.5,
        "curve": {"end": 1})");
    scene.floor();
    scene.stand();
    scene.body.look_pitch = 30 * degree;
    scene.set("go");
    scene.play(1.5F);
    CHECK(scene.highest == within(0.01 + 2 + 4 * 4 / (2 * gravity), 0.005));
}

TEST_CASE("a dodge goes one of four ways, or back, and the body does not turn") {
    const auto [right, forward, x, z] =
        GENERATE(table<int, int, float, float>({{100, 60, -2.5F, 0}, {-40, 90, 0, 2.5F}, {0, 0, 0, -2.5F}}));
    Scene scene(GENERATE(0, 1, 2), R"("type": "dodge")");
    scene.floor();
    scene.stand();
    const Command command{.move = {static_cast<std::int8_t>(right), static_cast<std::int8_t>(forward)}};
    scene.set("go");
    scene.play(1.0F / 6, command);
    CHECK(scene.body.facing == within(0, 1e-4));
    CHECK(scene.finish(command) == within(0.35 - 1.0 / 6 + scene.dt / 2, scene.dt * 0.51));
    CHECK(distance(scene.feet(), {x, 0.01F, z}) < 2e-3F);
}

TEST_CASE("a slide is boosted up to its limit, and stops where friction says") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "slide", "friction": 0.5, "boost": 3, "boost_limit": 8,
        "stop_speed": 0.001)");
    scene.floor();
    scene.stand();
    scene.play(0.5F, ahead);
    const float start = scene.feet().z();
    CHECK(scene.finish() == within(8 / (0.5 * gravity), scene.dt));
    CHECK(scene.feet().z() - start == within(8 * 8 / (2 * 0.5 * gravity), 0.005));
}

TEST_CASE("on a slope, a slide gains what gravity gives less what friction takes") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "slide", "friction": 0.2, "boost": 0)");
    scene.slope(30 * degree);
    scene.stand();
    const Vector3f start = scene.feet();
    scene.set("go");
    scene.play(2);
    CHECK(scene.current() == "It");
    CHECK(distance(scene.feet(), start) == within(gravity * (0.5 - 0.2 * std::sqrt(0.75)) * 2, 0.01));
}

TEST_CASE("a slide down a slope completes at a wall that stops it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "slide", "friction": 0)");
    scene.slope(30 * degree);
    scene.block({-9, -20, 3}, {9, 9, 4});
    scene.stand({0, 0.05F, 0});
    const double gain = gravity * std::sin(30 * degree) * std::cos(30 * degree);
    CHECK(scene.finish() == within(std::sqrt(2 * 2.69 / gain), 0.02 + 2 * scene.dt));
}

TEST_CASE("the stick turns a slide without changing its speed, and brakes it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "slide", "friction": 0, "boost": 0, "steering_degrees": 60)");
    scene.floor();
    scene.stand();
    scene.play(0.5F, ahead);
    scene.set("go");
    SECTION("across") {
        scene.play(1, to_the_right);
        // The angle a to the stick follows a' = -k sin a.
        const float left = 2 * std::atan(std::exp(-pi / 3));
        CHECK(length(scene.velocity()) == within(6, 1e-3));
        CHECK(std::atan2(scene.velocity().z(), -scene.velocity().x()) == within(left, 0.01));
    }
    SECTION("against") {
        scene.play(0.5F, astern);
        CHECK(scene.velocity().z() == within(6 - 6 * 0.5, 1e-2));
    }
}

TEST_CASE("skis turn a fall onto a slope into speed down it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "ski", "friction": 0, "drag": 0)");
    scene.slope(30 * degree);
    scene.put({0, 5, 0});
    scene.set("go");
    scene.play(2);
    // Along the slope, gravity's pull is the same in the air and on the ground.
    CHECK(scene.body.grounded);
    CHECK(scene.velocity().z() / std::sqrt(0.75) == within(gravity * 0.5 * 2, 0.02));
}

TEST_CASE("skis leave a ramp at its angle, and skate up to their pushing speed") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "ski", "friction": 0, "drag": 0)");
    SECTION("ramp") {
        scene.slope(-20 * degree, -50, 0);
        scene.stand({0, -3 * std::tan(20 * degree), -3});
        scene.body.kinematic_velocity = rotate(scene.tilt, {0, 0, 12 * std::cos(20 * degree)});
        const float at_lip = std::sqrt(12 * 12 + 2 * gravity * scene.feet().y());
        scene.set("go");
        scene.play(1.5F);
        const float rise = at_lip * std::sin(20 * degree);
        // It may lose the rise of the tick in which it passes the lip.
        CHECK(scene.highest == within(rise * rise / (2 * gravity), 0.06 + rise * scene.dt));
    }
    SECTION("flat") {
        scene.floor();
        scene.stand();
        scene.set("go");
        scene.play(2, ahead);
        CHECK(scene.feet().z() == within(4 * 2 - 4.0 * 4 / (2 * 4), 0.01));
    }
}

TEST_CASE("skis fly off a crest that a slide keeps to") {
    const bool ski = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2),
                std::string(R"("friction": 0, "boost": 0, "type": )") + (ski ? R"("ski")" : R"("slide")"));
    scene.block({-50, -1, -50}, {50, 0, 0});
    scene.slope(25 * degree, 0);
    scene.stand({0, 0, -4});
    scene.play(0.5F, ahead);
    scene.set("go");
    scene.play(0.5F);
    // A level take-off at 6 m/s meets this slope again after 0.57 s.
    CHECK(scene.body.grounded == !ski);
}

TEST_CASE("a steep slide is slowed by its friction, steered across, and ends on the floor") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "steep_slide", "friction": 0.5, "speed": 1)");
    scene.slope(60 * degree);
    scene.block({-50, -31, -50}, {50, -30, 50});
    scene.put({0, 0.4F, 0});
    CHECK(contains(scene.refusal_now(), "it touches nothing"));
    scene.play(0.5F);
    REQUIRE(scene.current() == "It");
    const float before = length(scene.velocity());
    scene.play(1, to_the_right);
    const Vector3f velocity = scene.velocity();
    CHECK(velocity.x() == within(-1, 1e-3));
    CHECK(std::hypot(velocity.y(), velocity.z()) - before ==
          within(gravity * (std::sqrt(0.75) - 0.25), 0.01));
    scene.finish();
    CHECK(scene.feet().y() == within(-30, 0.02));
}

TEST_CASE("a leap onto a steep face stays on it, with the speed that it had along it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "steep_slide", "friction": 0)");
    scene.slope(60 * degree);
    scene.put({0, 1, 0}, {0, 0, 6});
    scene.set("go");
    scene.play(3, ahead);
    CHECK(scene.visited == "Before It ");
    CHECK(length(scene.velocity()) == within(6 * 0.5 + gravity * std::sqrt(0.75) * 3, 0.02));
}

TEST_CASE("wading is the slower the deeper the water is") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "wade", "speed": 4, "deep": 1, "slowest": 0.2)");
    scene.floor();
    scene.water({-5, -1, 1}, {5, 0.51F, 6});
    scene.stand();
    CHECK(contains(scene.refusal_now(), "not in water"));
    scene.play(1, ahead);
    CHECK(scene.velocity().z() == within(4 * 0.6, 1e-3));
    scene.finish(ahead);
    CHECK(scene.feet().z() == within(6.1, 0.2));
}

TEST_CASE("move_to speeds up, cruises and brakes to rest on its point") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "move_to", "target": "place", "speed": 4, "acceleration": 8,
        "tolerance": 0.001, "align": true)");
    scene.floor();
    scene.stand();
    const Vector3f way(0, 0.6F, 0.8F);
    const Vector3f goal = scene.feet() + way * 10;
    set_transform(scene.values(), scene.find("place"),
                  {rotate(scene.tilt, goal), compose(scene.tilt, axis_angle({0, 1, 0}, 1))});
    scene.set("go");
    scene.play(1);
    CHECK(distance(scene.feet(), goal - way * 7) < 0.01F);
    scene.play(2);
    CHECK(distance(scene.feet(), goal) < 0.002F);
    CHECK(scene.body.facing == within(1, 1e-3));
    scene.play(0.1F);
    CHECK(scene.current() == "After");
}

TEST_CASE("move_to walks if it has gravity") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "move_to", "target": "point", "gravity_scale": 1)");
    scene.floor();
    scene.stand();
    set_vector(scene.values(), scene.find("point"), rotate(scene.tilt, {3, 5, 4}));
    CHECK(scene.finish() == within(5.0 / 4 + 4.0 / 20, 0.06));
    CHECK(distance(scene.feet(), {3, 0.01F, 4}) < 0.02F);
}

TEST_CASE("keep_velocity goes straight on, and null stops dead") {
    const bool keeps = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2), keeps ? R"("type": "keep_velocity")" : R"("type": "null")");
    scene.put({0, 0, 0}, {3, 2, 1});
    scene.set("go");
    scene.play(2, astern);
    CHECK(distance(scene.feet(), keeps ? Vector3f(6, 4, 2) : Vector3f(0, 0, 0)) < 1e-3F);
}

}  // namespace lope::test
