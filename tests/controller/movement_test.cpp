#include "controller/rig.hpp"

#include <cmath>

using namespace lope;
using namespace lope::test;

TEST_CASE("the ground report names what is stood on, and times the air") {
    Rig rig;
    rig.floor({.surface = 4});
    const ColliderId ramp =
        rig.box({4, 1, 4}, {.surface = 9, .pose = {{10, 2, 0}, axis_angle({0, 0, 1}, 30 * degree)}});
    rig.stand();
    CHECK(rig.state.ground.surface == 4);
    CHECK(distance(rig.state.ground.point, {0, 0, 0}) < 1e-4F);
    CHECK(rig.feet().y() == within(0.01, 0.001));
    rig.input.jump = 4.905F;
    rig.run(0.5F);
    CHECK(rig.state.ground.air_time == within(0.5, 1e-4));
    CHECK(rig.state.ground.collider == no_collider);
    rig.run(0.6F);
    CHECK(rig.state.ground.air_time == 0);
    REQUIRE(rig.logged(events::land).size() == 1);
    CHECK(rig.logged(events::land)[0].value == within(4.905, 0.17));

    rig.stand({10, 3, 0});
    CHECK(rig.state.ground.collider == ramp);
    CHECK(rig.state.ground.surface == 9);
    CHECK(distance(rig.state.ground.normal, {-0.5F, 0.8660F, 0}) < 1e-3F);
}

TEST_CASE("at a ledge the contact normal leans and the surface normal does not") {
    Rig rig;
    rig.block({-5, -5, -5}, {0, 0, 5});
    rig.stand({-0.345F, 0, 0});
    rig.walk({1, 0, 0});
    rig.run(0.5F);
    // Half of the radius and skin beyond the edge.
    CHECK(rig.state.support == Support::edge);
    CHECK(distance(rig.state.ground.normal, {0.5F, 0.8660F, 0}) < 3e-3F);
    CHECK(distance(rig.state.ground.surface_normal, {0, 1, 0}) < 1e-4F);
}

TEST_CASE("walls and ceilings raise their own flags and take the velocity into them") {
    Rig rig;
    rig.floor();
    rig.block({2, 0, -50}, {3, 5, 50});
    rig.block({-1, 2.2F, -1}, {1, 3, 1});
    rig.stand();
    rig.input.jump = 6;
    rig.run(5.0F / 60);
    CHECK((rig.state.hit_ceiling && !rig.state.hit_wall));
    CHECK(rig.state.dynamic_velocity.y() <= 0);
    rig.walk({3, 0, 4});
    rig.run(1);
    CHECK((rig.state.grounded && rig.state.hit_wall && !rig.state.hit_ceiling));
    CHECK(distance(rig.state.velocity, {0, 0, 4}) < 1e-3F);
    CHECK(distance(rig.state.kinematic_velocity, {0, 0, 4}) < 1e-3F);
}

TEST_CASE("the visual height is smooth on stairs and exact on slopes") {
    Rig rig;
    std::vector<Vector2f> line{{-5, 0}};
    for (int i = 0; i < 10; ++i) {
        const auto step = static_cast<float>(i);
        line.emplace_back(1 + 0.6F * step, 0.3F * step);
        line.emplace_back(1 + 0.6F * step, 0.3F * step + 0.3F);
    }
    line.insert(line.end(), {{12, 3}, {22, 8}});
    rig.profile(line);
    rig.stand();
    rig.walk({4, 0, 0});
    float jolt = 0;
    float visual_jolt = 0;
    while (rig.feet().x() < 11) {
        const ControllerState before = rig.state;
        rig.step();
        jolt = std::max(jolt, std::abs(rig.state.position.y() - before.position.y()));
        visual_jolt =
            std::max(visual_jolt, std::abs(visual_position(rig.state).y() - visual_position(before).y()));
    }
    CHECK(visual_jolt < 0.5F * jolt);
    rig.run(1);
    CHECK(rig.feet().y() > 4);
    CHECK(distance(visual_position(rig.state), rig.state.position) < 1e-3F);
}

TEST_CASE("the look is limited in pitch, and the body turns apart from it") {
    Rig rig(60, {.min_pitch = -0.5F, .max_pitch = 1});
    rig.floor();
    rig.stand();
    rig.input.look_pitch = 0.1F;
    rig.input.look_yaw = pi / 120;
    rig.input.face = ControllerFacing::keep;
    rig.run(1);
    CHECK(distance(rotate(look_rotation(rig.state), {0, 0, 1}), {std::cos(1.0F), std::sin(1.0F), 0}) < 1e-4F);
    CHECK(rig.state.facing == 0);
    rig.input = {.look_pitch = -0.1F, .turn_speed = 1};
    rig.run(1);
    CHECK(rig.state.look_pitch == -0.5F);
    CHECK(rig.state.facing == within(1, 1e-4));
    rig.input = {.velocity = {-1, 0, 0}, .face = ControllerFacing::travel};
    rig.step();
    CHECK(distance(rotate(body_rotation(rig.state), {0, 0, 1}), {-1, 0, 0}) < 1e-4F);
    // The short way round is through pi.
    rig.input = {.turn_speed = 2, .face_direction = {1, 0, -1}, .face = ControllerFacing::direction};
    rig.run(1);
    CHECK(rig.state.facing == within(1.5 * pi - 2, 1e-3));
}

TEST_CASE("it walks right round a small planet") {
    const int rate = GENERATE(30, 144);
    const float radius = GENERATE(2.0F, 10.0F);
    CAPTURE(rate, radius);
    Rig rig(rate);
    rig.sphere(radius, {});
    rig.stand({0, radius, 0});
    // The centre of the bottom sphere is what moves at the wished speed.
    const float lap = 2 * pi * (radius + 0.31F) / 5;
    int airborne = 0;
    for (int i = 0; i < rig.ticks_in(lap); ++i) {
        rig.input.up = rig.state.position + up_direction(rig.state) * rig.state.radius;
        rig.walk(cross(normalized(rig.input.up), Vector3f(-5, 0, 0)));
        rig.step();
        airborne += rig.state.grounded ? 0 : 1;
    }
    CHECK(airborne == 0);
    CHECK(distance(rig.feet(), {0, radius, 0}) < 0.2F);
    CHECK(distance(rotate(look_rotation(rig.state), {0, 0, 1}), {0, 0, 1}) < 0.2F);
}

TEST_CASE("a flip of up drops it on the ceiling, and a quarter turn on the wall") {
    Rig rig;
    rig.floor();
    rig.block({-9, 4, -9}, {9, 5, 9});
    rig.block({3, 0, -9}, {4, 4, 9});
    rig.stand();
    rig.input.up = {0, -1, 0};
    rig.run(1.5F);
    CHECK(rig.state.ground.collider == 1);
    CHECK(distance(rig.feet(), {0, 3.99F, 0}) < 2e-3F);
    rig.input.up = {-1, 0, 0};
    rig.run(1.5F);
    CHECK(distance(rig.state.ground.normal, {-1, 0, 0}) < 1e-4F);
    CHECK(rig.feet().x() == within(2.99, 0.002));
}

TEST_CASE("in a Z-up world it climbs a step and jumps along Z") {
    Rig rig;
    rig.block({-9, -9, -1}, {9, 9, 0});
    rig.block({-9, 1, 0}, {9, 9, 0.3F});
    rig.spawn({0, 0, 1});
    rig.input.up = {0, 0, 1};
    rig.run(1);
    const Vector3f start = rig.feet();
    rig.walk({0, 3, 0});
    rig.run(1);
    CHECK(distance(rig.feet(), start + Vector3f(0, 3, 0.3F)) < 5e-3F);
    rig.input = {.jump = 4.905F};
    rig.run(0.5F);
    CHECK(rig.feet().z() == within(0.31 + 9.81 / 8, 0.003));
}

TEST_CASE("the velocities follow their closed forms at any tick rate") {
    const int rate = GENERATE(30, 60, 144);
    CAPTURE(rate);
    ControllerSettings settings{.mass = 50,
                                .ground = {.acceleration = 8, .friction = 5, .dynamic_friction = 7}};
    settings.air.drag = 0.5F;
    Rig rig(rate, settings);
    rig.floor();
    rig.stand();
    SECTION("acceleration, then friction") {
        rig.input.velocity = {3, 0, 0};
        rig.run(1);
        CHECK(rig.feet().x() == within(3 - 9.0 / 16, 1e-3));
        rig.input.velocity.setZero();
        rig.run(1);
        CHECK(rig.feet().x() == within(3 - 9.0 / 16 + 9.0 / 10, 1e-3));
    }
    SECTION("an impulse, by mass, adds to the walk and dies away") {
        rig.walk({0, 0, 1});
        rig.input.impulse = {150, 0, 0};
        rig.input.add_velocity = {1, 0, 0};
        rig.run(1);
        CHECK(distance(rig.feet(), {16.0F / 14, 0.01F, 1}) < 1e-3F);
    }
    SECTION("a force moves it by what is left over from friction") {
        rig.input.force = {300, 0, 0};
        rig.run(1);
        CHECK(rig.feet().x() == 0);
        rig.input.force = {500, 0, 0};
        rig.run(1);
        CHECK(rig.feet().x() == within(1.5, 1e-3));
    }
    SECTION("a force greater than its weight lifts it") {
        rig.input.force = {0, 50 * 11.81F, 0};
        rig.run(1);
        CHECK(rig.feet().y() == within(0.01 + 4 * (1 - 2 * (1 - std::exp(-0.5))), 0.01));
    }
    SECTION("pushes can be ignored") {
        rig.input = {.add_velocity = {9, 9, 0}, .force = {0, 0, 9000}, .external = false};
        rig.run(0.5F);
        CHECK(distance(rig.feet(), {0, 0.01F, 0}) < 1e-3F);
    }
    SECTION("a fall with drag") {
        rig.spawn({0, 100, 0});
        rig.input.gravity_scale = 2;
        rig.run(2);
        CHECK(rig.state.dynamic_velocity.y() == within(-39.24 * (1 - std::exp(-1.0)), 2e-3));
        CHECK(rig.feet().y() == within(100 - 39.24 * 2 * std::exp(-1.0), 2e-3));
        rig.input = {.gravity_scale = 0, .clear_dynamic = true};
        rig.step();
        CHECK(length(rig.state.velocity) == 0);
    }
    SECTION("steering in the air, and flight") {
        rig.spawn({0, 50, 0});
        rig.input = {.velocity = {3, 4, 0}, .gravity_scale = 0, .fly = true};
        rig.run(1);
        CHECK(distance(rig.feet(), Vector3f(0, 50, 0) + Vector3f(0.6F, 0.8F, 0) * (5 - 25.0F / 20)) < 1e-3F);
    }
}

TEST_CASE("a slow walk far from the origin adds up, and survives a shift of the origin") {
    Rig rig;
    rig.origin.position = {20000, 0, 0};
    rig.floor();
    rig.stand();
    rig.walk({0.02F, 0, 0});
    rig.run(2);
    CHECK(rig.feet().x() == within(0.04, 0.002));
    rig.judged = false;
    rig.world.shift_origin({-20000, 0, 0});
    shift_origin(rig.state, {-20000, 0, 0});
    rig.run(1);
    CHECK(distance(rig.state.position, {0.06F, 0.01F, 0}) < 1e-3F);
}

TEST_CASE("nothing is tunnelled at a thousand metres a second and more") {
    const float speed = GENERATE(1000.0F, 5000.0F, 14000.0F);
    const int rate = GENERATE(30, 144);
    CAPTURE(speed, rate);
    Rig rig(rate);
    rig.profile({{-90, 0}, {80, 0}, {80, 900}});
    SECTION("running") {
        rig.stand();
        rig.walk({speed, 0, 0});
        rig.run(0.2F);
        CHECK(distance(rig.feet(), {79.69F, 0.01F, 0}) < 2e-3F);
    }
    SECTION("thrown") {
        rig.spawn({0, 500, 0});
        rig.input.add_velocity = {speed, 0, 0};
        rig.run(0.2F);
        CHECK(rig.feet().x() == within(79.69, 0.002));
    }
    SECTION("falling") {
        rig.spawn({0, 100, 0});
        rig.input.add_velocity = {0, -speed, 0};
        rig.run(0.2F);
        CHECK(distance(rig.feet(), {0, 0.01F, 0}) < 2e-3F);
    }
}

TEST_CASE("a new size is taken as soon as there is room") {
    Rig rig;
    rig.floor();
    SECTION("height, from the feet") {
        rig.block({1, 1.2F, -5}, {3, 2, 5});
        rig.stand();
        rig.input.height = 1;
        rig.walk({2, 0, 0});
        rig.run(1);
        rig.input.height = 1.8F;
        rig.run(0.5F);
        CHECK(rig.state.height == 1);
        rig.run(0.5F);
        CHECK(rig.state.height == 1.8F);
        CHECK(distance(rig.feet(), {4, 0.01F, 0}) < 1e-3F);
    }
    SECTION("height, from the head") {
        rig.spawn({0, 0.5F, 0});
        rig.input = {.gravity_scale = 0, .height = 1, .anchor = Anchor::head};
        rig.step();
        CHECK(rig.feet().y() == within(1.3, 1e-5));
        CHECK(length(rig.state.velocity) == 0);
        rig.input.height = 2;
        rig.step();
        CHECK(rig.feet().y() == within(0.3, 1e-5));
        rig.input.height = 2.5F;
        rig.step();
        CHECK(rig.state.height == 2);
        rig.input.gravity_scale = 1;
        rig.run(0.5F);
        CHECK(rig.state.height == 2.5F);
    }
    SECTION("radius") {
        rig.block({-5, 0, 0.4F}, {2, 3, 1});
        rig.block({-5, 0, -1}, {9, 3, -0.4F});
        rig.stand();
        rig.input.radius = 0.6F;
        rig.run(0.2F);
        CHECK(rig.state.radius == 0.3F);
        rig.walk({4, 0, 0});
        rig.run(1);
        CHECK(rig.state.radius == 0.6F);
        CHECK(rig.feet().z() == within(0.21, 0.003));
        rig.input.radius = 0.1F;
        rig.step();
        CHECK((rig.state.radius == 0.1F && rig.state.grounded));
    }
}

TEST_CASE("a teleport crosses walls, forgets velocity and beats a jump") {
    Rig rig;
    rig.floor();
    rig.block({2, 0, -5}, {3, 5, 5});
    rig.block({5, 0, -5}, {6, 5, 5}, {.trigger = true});
    rig.stand();
    rig.input.add_velocity = {0, 0, 9};
    rig.step();
    rig.input = {.jump = 5, .destination = {50, 2, 0}, .teleport = true};
    rig.step();
    CHECK(distance(rig.feet(), {50, 2 - 9.81F / 7200, 0}) < 1e-5F);
    CHECK(length(rig.state.velocity) < 0.1F);
    CHECK(rig.logged(events::contact_exit).size() == 1);
    CHECK(rig.logged(events::trigger_enter).empty());
}

TEST_CASE("platforms carry, and turn the look only if asked") {
    const bool turns = GENERATE(true, false);
    const int rate = GENERATE(30, 144);
    Rig rig(rate, {.turn_with_platform = turns});
    const ColliderId disc = rig.block({-5, -1, -5}, {5, 0, 5});
    rig.stand({0, 0, 3});
    rig.set_motion(disc, {0, 1, 0}, {0, pi / 4, 0});
    rig.run(2);
    CHECK(distance(rig.feet(), {3, 2.01F, 0}) < 2e-3F);
    CHECK(distance(rig.state.ground.velocity, {0, 1, -3 * pi / 4}) < 0.04F);
    CHECK(distance(rig.state.velocity, {0, 1, -3 * pi / 4}) < 0.04F);
    CHECK(rig.state.look_yaw == within(turns ? pi / 2 : 0, 1e-3));
    CHECK(rig.state.facing == within(turns ? pi / 2 : 0, 1e-3));
    rig.set_motion(disc, {1, 0, 0});
    rig.input.ride = false;
    rig.run(1);
    CHECK(distance(rig.feet(), {3, 2.01F, 0}) < 2e-3F);
}

TEST_CASE("a fast thin mover sweeps it along") {
    const float speed = GENERATE(3.0F, 40.0F, 300.0F);
    const int rate = GENERATE(30, 144);
    CAPTURE(speed, rate);
    Rig rig(rate);
    rig.floor();
    SECTION("a wall") {
        const ColliderId wall = rig.block({-0.51F, 0, -3}, {-0.5F, 3, 3});
        rig.stand();
        rig.set_motion(wall, {speed, 0, 0});
        rig.run(1.0F / 6);
        CHECK(distance(rig.feet(), {speed / 6 - 0.19F, 0.01F, 0}) < 0.01F);
    }
    SECTION("a floor") {
        const ColliderId lift = rig.block({-3, 0.5F, -3}, {3, 0.51F, 3});
        rig.spawn({0, 0.8F, 0});
        rig.set_motion(lift, {0, speed, 0});
        rig.run(1.0F / 6);
        CHECK(rig.state.ground.collider == lift);
    }
    CHECK(rig.logged(events::crush).empty());
}

TEST_CASE("with nowhere to go it is crushed, and stays out of what stands still") {
    const int rate = GENERATE(30, 144);
    const float speed = GENERATE(1.0F, 6.0F);
    CAPTURE(rate, speed);
    Rig rig(rate);
    rig.floor();
    rig.block({1, 0, -5}, {1.1F, 9, 5});
    rig.block({-5, 3, -5}, {5, 3.1F, 5});
    ColliderId press = 0;
    Vector3f way = Vector3f::Zero();
    float start = 0;
    // Each has 1 m to go before the bare capsule no longer fits.
    SECTION("by a wall") {
        press = rig.block({-4, 0, -3}, {-0.6F, 2.5F, 3});
        way = {1, 0, 0};
    }
    SECTION("by a ceiling") {
        press = rig.block({-3, 2.8F, -3}, {3, 6, 3});
        way = {0, -1, 0};
    }
    SECTION("by a lift") {
        press = rig.block({-3, -3, -3}, {3, start = 0.2F, 3});
        way = {0, 1, 0};
    }
    rig.stand({0, start, 0});
    rig.set_motion(press, way * speed);
    rig.run(0.8F / speed);
    CHECK(rig.logged(events::crush).empty());
    rig.bodies[press].blocks = false;
    rig.run(0.4F / speed);
    CHECK(rig.state.crushed);
    REQUIRE_FALSE(rig.logged(events::crush).empty());
    CHECK(rig.logged(events::crush).back().subject == press);
    rig.run(0.8F / speed);
    CHECK(std::abs(rig.feet().z()) < 0.01F);
    rig.set_motion(press, way * -speed);
    rig.run(2 / speed);
    rig.bodies[press].blocks = true;
    rig.run(1);
    CHECK((rig.state.grounded && !rig.state.crushed));
}

TEST_CASE("dynamic bodies are pushed through events") {
    const int rate = GENERATE(30, 144);
    Rig rig(rate);
    rig.floor();
    const ColliderId crate = rig.block({0.4F, 0, -1}, {2, 1, 1}, {.mass = 200});
    const auto impulse_in_a_second = [&] {
        rig.log.clear();
        rig.run(1);
        Vector3f sum = Vector3f::Zero();
        for (const Event& push : rig.logged(events::push)) {
            if (push.subject == crate) sum += push.vector;
        }
        return sum;
    };
    rig.stand();
    CHECK(length(impulse_in_a_second()) == 0);
    rig.walk({3, 0, 0});
    rig.run(0.2F);
    CHECK(distance(impulse_in_a_second(), {600, 0, 0}) < 1);
    rig.walk({0, 0, 0});
    rig.stand({1, 1, 0});
    CHECK(distance(impulse_in_a_second(), {0, -80 * 9.81F, 0}) < 1);
}

TEST_CASE("speed gathered on a steep face does not hold back a walk after the landing") {
    Rig rig(GENERATE(30, 60, 144));
    rig.floor();
    // A 60° face that ends 2 m above the floor, and throws what slides down it towards +X.
    rig.profile({{-4, 2 + 4 * std::sqrt(3.0F)}, {0, 2}});
    rig.spawn({-3, 9, 0});
    rig.walk({0, 0, 0});
    for (int i = 0; i < rig.ticks_in(4) && !rig.state.grounded; ++i) rig.step();
    REQUIRE(rig.feet().x() > 1);
    REQUIRE(rig.feet().y() < 0.02F);
    rig.walk({-2, 0, 0});
    rig.step();
    CHECK(distance(rig.state.velocity, {-2, 0, 0}) < 0.05F);
}
