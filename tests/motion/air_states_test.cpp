#include "motion/scene.hpp"

#include <algorithm>

namespace lope::test {

TEST_CASE("a fall has its own gravity and air control") {
    Scene scene(GENERATE(0, 1, 2),
                R"("type": "fall", "speed": 3, "acceleration": 12, "control": 0.5, "gravity_scale": 2)");
    scene.set("go");
    scene.play(1, ahead);
    CHECK(distance(scene.feet(), {0, -gravity, 3 - 3.0F * 3 / (2 * 6)}) < 2e-3F);
}

TEST_CASE("a jump reaches its height under any gravity, and less if the button is let go") {
    // Let go after t, it has risen by v t - g t² / 2, and a quarter of the rest is left.
    const float third = std::sqrt(2 * 1.5F * gravity * 2) / 6 - 1.5F * gravity / 72;
    const auto [held, height] =
        GENERATE_COPY(table<float, float>({{2, 2}, {0, 0.5F}, {1.0F / 6, third + (2 - third) / 4}}));
    Scene scene(GENERATE(0, 1, 2), R"("type": "jump", "height": 2, "hold": "a", "min_height": 0.5,
        "air": {"gravity_scale": 1.5})");
    scene.floor();
    scene.stand();
    scene.set("go");
    scene.play(held, {.held = 1});
    scene.play(1);
    CHECK(scene.highest - 0.01 == within(height, 0.01));
}

TEST_CASE("a directional jump leaps, or turns its speed, to where the stick points") {
    const bool leaps = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2), std::string(R"("type": "jump", "air": {"control": 0}, )") +
                                       (leaps ? R"("leap": 2)" : R"("redirect": 1)"));
    scene.put({0, 0, 0}, {0, -7, 5});
    scene.set("go");
    scene.play(0.5F, to_the_right);
    const float rise = std::sqrt(2 * gravity) / 2 - gravity / 8;
    CHECK(distance(scene.feet(), leaps ? Vector3f(-1, rise, 2.5F) : Vector3f(-2.5F, rise, 0)) < 2e-3F);
}

TEST_CASE("a jump turns a push as it does the character's own speed") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "jump", "redirect": 1, "air": {"control": 0})");
    scene.body.dynamic_velocity = rotate(scene.tilt, {0, 0, 5});
    scene.set("go");
    scene.play(0.3F, to_the_right);
    CHECK(scene.velocity().x() == within(-5, 1e-3));
    CHECK(scene.velocity().z() == within(0, 1e-3));
}

TEST_CASE("an impulse adds to the velocity or replaces it") {
    const bool replace = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2),
                std::string(R"("type": "impulse", "aim": {"direction": [0, 4, 3]}, "speed": 10,
        "air": {"control": 0}, "replace": )") +
                    (replace ? "true" : "false"));
    scene.put({0, 0, 0}, {2, -1, 0});
    const float rise = replace ? 8 : 7;
    CHECK(scene.finish() == within(rise / gravity + scene.dt * 1.5, scene.dt * 0.6));
    CHECK(scene.highest == within(rise * rise / (2 * gravity), 0.002));
    CHECK(distance(scene.feet(), Vector3f(replace ? 0 : 2, rise - gravity * scene.time / 2, 6) * scene.time) <
          2e-3F);
}

TEST_CASE("a pad, solid or a trigger, throws everyone on the same arc along its own axes") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "boost_pad", "up": 8, "forward": 3, "air": {"control": 0})");
    scene.floor();
    const bool trigger = GENERATE(false, true);
    scene.block(
        {-1, -1, 2}, {1, 0.1F, 4},
        {.surface = pad_surface, .pose = {.rotation = axis_angle({0, 1, 0}, pi / 2)}, .trigger = trigger});
    scene.stand();
    CHECK(contains(scene.refusal_now(), "no pad"));
    Vector3f start = scene.feet();
    while (scene.current() == "Before" && scene.time < 3) {
        start = scene.feet();
        scene.step(ahead);
    }
    scene.play(1 - scene.dt);
    CHECK(distance(scene.feet() - start, {3, 8 - gravity / 2, 0}) < 2e-3F);
}

TEST_CASE("a jetpack climbs on its thrust until the fuel is gone") {
    Scene scene(GENERATE(0, 1, 2),
                R"("type": "jetpack", "thrust": 15, "max_rise": 100, "fuel": "x", "burn": 2)");
    scene.floor();
    scene.stand();
    CHECK(contains(scene.refusal_now(), "x 0.0 is not > 0.0"));
    set_float(scene.values(), scene.find("x"), 2.5F);
    scene.play(3);
    // 1.25 s of thrust, and then it coasts.
    const double speed = (15 - gravity) * 1.25;
    CHECK(scene.highest - 0.01 == within(speed * 1.25 / 2 + speed * speed / (2 * gravity), 0.005));
    CHECK(scene.number("x") == 0);
    CHECK(scene.current() == "After");
}

TEST_CASE("a jetpack holds its top speed, and refuels while it does not fire") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "jetpack", "max_rise": 3, "fire": "a", "fuel": "x", "burn": 0.5,
        "refuel": 0.3)");
    set_float(scene.values(), scene.find("x"), 1);
    scene.set("go");
    scene.play(1, {.held = 1});
    CHECK(scene.velocity().y() == within(3, 1e-3));
    scene.play(1);
    CHECK(scene.velocity().y() == within(3 - gravity, 1e-3));
    CHECK(scene.number("x") == within(0.8, 1e-4));
    scene.play(1);
    CHECK(scene.number("x") == 1);
}

TEST_CASE("flight follows the look, and rises at no more than its speed") {
    Scene scene(GENERATE(0, 1, 2),
                R"("type": "fly", "speed": 6, "acceleration": 12, "rise": "a", "sink": "b")");
    scene.body.look_pitch = -30 * degree;
    scene.set("go");
    scene.play(1, ahead);
    CHECK(distance(scene.feet(), Vector3f(0, -0.5F, std::sqrt(0.75F)) * (6 - 6.0F * 6 / 24)) < 2e-3F);
    scene.play(1, {.move = {127, 0}, .held = 1});
    CHECK(distance(scene.velocity(), Vector3f(-1, 1, 0) * (6 / std::sqrt(2.0F))) < 1e-3F);
}

namespace {

/// A rope from 10 m straight above the origin, with the middle of the capsule at `arm` from there.
void hang(Scene& scene, const Vector3f& arm, const Vector3f& velocity = Vector3f::Zero()) {
    scene.put(Vector3f(0, 10 - 0.9F, 0) + arm, velocity);
    set_vector(scene.values(), scene.find("point"), rotate(scene.tilt, {0, 10, 0}));
    scene.set("go");
}

Vector3f arm_of(const Scene& scene) {
    return scene.feet() - Vector3f(0, 10 - 0.9F, 0);
}

}  // namespace

TEST_CASE("a grapple swings with a pendulum's period, and keeps its energy") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "grapple", "anchor": "point", "drag": 0)");
    hang(scene, {0, -2.5F, -5 * std::sqrt(0.75F)});
    std::vector<float> passes;
    float worst_length = 0;
    float worst_energy = 0;
    while (scene.time < 12) {
        const float before = arm_of(scene).z();
        scene.step();
        const Vector3f arm = arm_of(scene);
        if (before < 0 && arm.z() >= 0)
            passes.push_back(scene.time - scene.dt * arm.z() / (arm.z() - before));
        worst_length = std::max(worst_length, std::abs(length(arm) - 5));
        worst_energy = std::max(worst_energy,
                                std::abs(length_squared(scene.velocity()) / (2 * gravity) + arm.y() + 2.5F));
    }
    // From 60°, the period is 1.07318 times that of a small swing.
    REQUIRE(passes.size() == 3);
    CHECK(passes[2] - passes[1] == within(2 * pi * std::sqrt(5 / gravity) * 1.07318, 0.005));
    CHECK(worst_length < 1e-3F);
    CHECK(worst_energy < 0.01F);
}

TEST_CASE("an orbit that is reeled in speeds up to the grapple's limit, and no further") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "grapple", "anchor": "point", "reel": 3, "min_length": 1,
        "max_speed": 20, "drag": 0, "gravity_scale": 0)");
    // Its angular momentum would bring it to 80 m/s.
    hang(scene, {10, 0, 0}, {0, 0, 8});
    scene.play(2.9F);
    CHECK(length(scene.velocity()) == within(20, 0.01));
}

TEST_CASE("a rope goes slack, is reeled in, follows what it is tied to, and has a range") {
    const int variant = GENERATE(0, 1, 2);
    SECTION("slack") {
        Scene scene(variant, R"("type": "grapple", "anchor": "point", "drag": 0)");
        hang(scene, {0, -5, 0}, {0, 6, 0});
        scene.play(2);
        CHECK(scene.highest - 4.1 == within(6 * 6 / (2 * gravity), 0.005));
        CHECK(arm_of(scene).y() == within(-5, 1e-3));
    }
    SECTION("reeled in from the ground") {
        Scene scene(variant,
                    R"("type": "grapple", "anchor": "point", "reel": 3, "min_length": 2, "drag": 0)");
        scene.floor();
        scene.stand();
        set_vector(scene.values(), scene.find("point"), rotate(scene.tilt, {0, 10, 0}));
        CHECK(scene.finish() == within((10 - 0.91 - 2) / 3, 2 * scene.dt));
    }
    SECTION("on a lift") {
        Scene scene(variant, R"("type": "grapple", "anchor": "point")");
        scene.block({-1, 10, -1}, {1, 11, 1});
        hang(scene, {0, -5, 0});
        scene.step();
        scene.set_moving({0, 2, 0});
        scene.play(1);
        CHECK(arm_of(scene).y() == within(-3, 2e-3));
    }
    SECTION("out of range") {
        Scene scene(variant, R"("type": "grapple", "anchor": "point", "max_length": 4)");
        hang(scene, {0, -5, 0});
        scene.play(1);
        CHECK(arm_of(scene).y() == within(-5 - gravity / 2, 2e-3));
    }
}

TEST_CASE("a swimmer floats at its depth without bobbing, and swims at its speed") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "surface_swim", "depth": 1.3, "half_life": 0.3, "speed": 2)");
    scene.water({-50, -20, -50}, {50, 0, 50});
    scene.put({0, -2, 0});
    CHECK(contains(scene.refusal_now(), "not in water"));
    const Vector3f start = scene.feet();
    const float sinking = scene.velocity().y();
    scene.play(0.5F, ahead);
    const double rate = 2 * std::log(2.0) / 0.3;
    const double offset = start.y() + 1.3;
    CHECK(scene.feet().y() + 1.3 ==
          within((offset + (sinking + rate * offset) * 0.5) * std::exp(-rate * 0.5), 0.002));
    scene.play(3, ahead);
    CHECK(scene.highest == within(-1.3, 1e-3));
    CHECK(scene.feet().z() == within(2 * 3.5 - 2.0 * 2 / 16, 0.005));
}

TEST_CASE("a swimmer drifts with water that moves") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "surface_swim")");
    scene.water({-50, -20, -50}, {50, 0, 50});
    scene.set_moving({2, 0, 0});
    scene.put({0, -1.35F, 0});
    scene.set("go");
    scene.play(3);
    CHECK(scene.velocity().x() == within(2, 0.005));
}

TEST_CASE("a plunge is stopped by drag, and a diver swims along the look and comes up to the surface") {
    Scene scene(GENERATE(0, 1, 2),
                R"("type": "dive", "gravity_scale": 0, "drag": 4, "speed": 3, "rise": "a")");
    scene.water({-50, -20, -50}, {50, 0, 50});
    scene.put({0, -0.5F, 0}, {0, -12, 0});
    scene.step();
    const float expected = scene.feet().y() + scene.velocity().y() / 4;
    scene.set("go");
    scene.play(3);
    CHECK(scene.feet().y() == within(expected, 2e-3));
    scene.body.look_pitch = -30 * degree;
    scene.play(1, ahead);
    CHECK(distance(scene.velocity(), {0, -1.5F, 3 * std::sqrt(0.75F)}) < 1e-3F);
    scene.finish({.held = 1});
    CHECK(scene.feet().y() == within(-1.35 + 4.5 * scene.dt, 0.01 + 4.5 * scene.dt));
}

TEST_CASE("water is picked by its surface or its layer, and measured from the feet") {
    const int variant = GENERATE(0, 1, 2);
    const auto asked = [&](const std::string& condition) {
        Scene scene(variant, R"("type": "null")", condition);
        scene.floor();
        scene.water({-5, -1, -5}, {5, 0.76F, 5});
        scene.block({-5, -1, -5}, {5, 1.26F, 5}, {.layers = 4, .surface = 7, .trigger = true});
        scene.block({6, -1, -5}, {9, 3, 5}, {.surface = 8, .trigger = true});
        scene.stand();
        return scene.refusal_now();
    };
    CHECK(asked(R"({"type": "water_depth", "value": 0.749})") == "entered");
    CHECK(contains(asked(R"({"type": "water_depth", "value": 0.751})"), "water depth 0.75"));
    CHECK(asked(R"({"type": "water_depth", "value": 1.249, "water": {"layers": 4}})") == "entered");
    CHECK(contains(asked(R"({"type": "water_depth", "water": {"layers": 4, "surface": 100}})"),
                   "depth 0.0 is not"));
    CHECK(asked(R"({"type": "inside_volume", "volume": {"surface": 7}})") == "entered");
    CHECK(contains(asked(R"({"type": "inside_volume", "volume": {"surface": 8}})"), "no such volume"));
    CHECK(contains(asked(R"({"type": "inside_volume", "is": false})"), "inside trigger 2"));
}

}  // namespace lope::test
