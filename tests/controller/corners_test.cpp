#include <lope/controller/surfaces.hpp>

#include "controller/rig.hpp"

// Corners that random play has found. The rig judges every tick.
using namespace lope;
using namespace lope::test;

TEST_CASE("a capsule that is shorter than its step does not climb through a ceiling") {
    Rig rig(60, {.radius = 0.08F, .height = 0.16F, .step_height = 0.35F});
    rig.floor();
    const ColliderId ceiling = rig.block({-5, 0.25F, -5}, {5, 2, 5});
    rig.stand();
    rig.walk({1, 0, 0});
    rig.run(1);
    CHECK(distance(rig.feet(), {1, 0.01F, 0}) < 0.01F);

    rig.judged = false;
    rig.set_motion(ceiling, {0, -GENERATE(0.1F, 3.0F), 0});
    for (int left = 60; left > 0 && !rig.state.crushed; --left) rig.step();
    CHECK(rig.state.crushed);
    CHECK(rig.feet().y() < 0.02F);
}

TEST_CASE("a short capsule that runs up a slope of 84° stops under a ceiling") {
    Rig rig(30, {.radius = 0.3F, .height = 0.6F, .max_slope = 85 * degree});
    const float top = GENERATE(3.0F, 3.3F, 3.6F, 3.9F);
    rig.profile({{-5, 0}, {0, 0}, {1, 9.5F}});
    rig.profile({{-5, top}, {5, top}});
    rig.stand({-1, 0, 0});
    rig.walk({4, 0, 0});
    rig.run(1);
    CHECK(rig.feet().y() < top - 0.6F);
    CHECK(rig.feet().y() > top - 1);
}

TEST_CASE("a belt does not carry it into a wall while it is halfway up the belt's edge") {
    // In each of the named scenes, the belt has it on the edge as it reaches the wall.
    const int seed = GENERATE(range(0, extra_seeds() + 1), 60, 88, 236, 356);
    CAPTURE(seed);
    Dice dice(seed);
    Rig rig(30, {.step_height = dice.between(0.1F, 0.35F)});
    Conveyor belt;
    belt.velocity = {dice.between(-3, 0), dice.between(0, 1), dice.between(1, 4)};
    rig.floor();
    const float top = dice.between(0.15F, 0.6F);
    rig.block({0, 0, -9}, {9, top, 9}, {.processor = &belt});
    const Quaternionf turn = axis_angle({0, 1, 0}, dice.between(-1, 1));
    rig.box({20, 4, 1}, at(rotate(turn, {0, 0, 1}), turn));
    rig.stand({0.2F, top, -0.3F});
    rig.walk(dice.vector(1));
    rig.run(2);
}

TEST_CASE("a platform slips from under a rider whom it carries to a doorway that is too narrow") {
    // The capsule is 0.6 m wide, and each speed meets the door posts at another point of a step.
    const float width = GENERATE(0.54F, 0.57F, 0.59F, 0.6003F);
    const float speed = GENERATE(range(4.0F, 8.0F, 0.25F));
    const bool is_pressed = GENERATE(false, true);
    CAPTURE(width, speed, is_pressed);
    Rig rig(30);
    rig.block({-9, -1, -9}, {9, -0.04F, 9});
    const ColliderId platform = rig.block({-20, -0.2F, -9}, {9, 0, 9});
    const ColliderId press = rig.block({-9, 1.9F, -9}, {9, 9, 9});
    rig.block({1, -1, width / 2}, {9, 5, 9});
    rig.block({1, -1, -9}, {9, 5, -width / 2});
    rig.stand();
    rig.set_motion(platform, {speed, 0, 0});
    if (is_pressed) {
        // What moves may pass through one who is crushed. The posts and the floor may not.
        rig.set_motion(press, {0, -1, 0});
        rig.bodies[press].blocks = rig.bodies[platform].blocks = false;
    }
    rig.run(0.6F);
    CHECK(rig.state.crushed == is_pressed);
    // Its skin meets the narrowest posts at 0.85 m, and it may stop one step of 0.16 m short.
    CHECK(rig.feet().x() > 0.69F);
    CHECK(rig.feet().x() < 1);
    if (!is_pressed) CHECK(rig.state.ground.collider == platform);
}

TEST_CASE("one that comes out of a solid into a trigger enters it in that tick, with no cache") {
    Scene scene(60);
    scene.block({-3, -9, -9}, {3, 9, 9});
    const ColliderId trigger = scene.block({3.2F, -9, -9}, {5, 9, 9}, {.trigger = true});
    const Controller controller = must(Controller::create());
    ControllerState state = controller.spawn({1, 0, 0});
    controller.move(state, {}, {.world = scene.world});
    CHECK(state.position.x() == within(3.31, 0.01));
    CHECK(state.triggers.contains(trigger));
}

TEST_CASE("the cache changes no bit as it comes within reach of something that spins") {
    const Controller controller = must(Controller::create({.gravity = 0}));
    for (int start = 0; start < 200; ++start) {
        Scene scene(60);
        scene.set_motion(scene.sphere(1, {}), Vector3f::Zero(), {0, 30, 0});
        ControllerState state = controller.spawn({-2 - 0.037F * static_cast<float>(start), 0, 0.1F});
        ControllerCache cache;
        while (state.position.x() < -1.6F) {
            scene.advance();
            const ControllerInput input{.velocity = {7.3F, 0, 0.01F}};
            ControllerState uncached = state;
            controller.move(uncached, input, {scene.world, scene.dt, scene.tick});
            controller.move(state, input, {scene.world, scene.dt, scene.tick, 0, &cache});
            if (hash_of(state) != hash_of(uncached)) FAIL("start " << start << ", tick " << scene.tick);
        }
        CHECK(state.position.x() < 0);
    }
}
