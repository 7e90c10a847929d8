#include "motion/scene.hpp"

namespace lope::test {
namespace {

/// Its face is at x = -0.5, to the right of the origin, and it ends at z = `end`.
void add_wall(Scene& scene, float end = 100) {
    scene.block({-1.5F, -50, -100}, {-0.5F, 50, end});
}

/// Its face is at z = 1.
void add_ledge(Scene& scene, float height) {
    scene.block({-5, -1, 1}, {5, height, 5});
}

/// Up a wall 4 m high at z = 1, facing the origin.
void add_ladder(Scene& scene, bool trigger) {
    add_ledge(scene, 4);
    const float half = trigger ? 0.3F : 0.05F;
    scene.block(
        {-0.4F, 0, 1 - half}, {0.4F, 4, 1 + half},
        {.surface = ladder_surface, .pose = {.rotation = axis_angle({0, 1, 0}, pi)}, .trigger = trigger});
}

}  // namespace

TEST_CASE("a wall run is an arc under its own gravity, along a wall that may move") {
    const Vector3f drift = GENERATE(Vector3f(0, 0, 0), Vector3f(1, 0.5F, -1));
    Scene scene(GENERATE(0, 1, 2), R"("type": "wall_run", "lift": 2, "gravity_scale": 0.25, "speed": 7,
        "acceleration": 4, "duration": 1.5, "side": "x")");
    add_wall(scene);
    scene.set_moving(drift);
    scene.put({0, 0, 0}, Vector3f(0, -3, 5) + drift);
    scene.set("go");
    scene.play(1, ahead);
    CHECK(distance(scene.feet() - drift, {-0.18F, 2 - gravity / 8, 7 - 2.0F * 2 / 8}) < 5e-3F);
    CHECK(scene.number("x") == 1);
    CHECK(scene.finish(ahead) == within(0.5, scene.dt * 0.1));
    CHECK(scene.number("x") == 0);
    CHECK(distance(scene.velocity() - drift, {0, 2 - gravity * (1.5F / 4 + scene.dt), 7}) < 0.01F);
}

TEST_CASE("a wall run goes straight on where the wall ends, and lets go when the stick pulls away") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "wall_run", "speed": 6)");
    add_wall(scene, 3);
    scene.put({0, 0, 0}, {0, 0, 6});
    SECTION("end") {
        CHECK(scene.finish(ahead) == within(0.5 + 1.5 * scene.dt, scene.dt * 0.6));
        CHECK(scene.velocity().x() == within(0, 0.01));
    }
    SECTION("stick") {
        scene.set("go");
        scene.play(0.2F, ahead);
        CHECK(scene.finish({.move = {-127, 0}}) == within(scene.dt, 1e-4));
    }
}

TEST_CASE("a wall run says why it refuses") {
    const auto [x, fall, speed, why] = GENERATE(table<float, float, float, std::string>({
        {0.2F, 0, 6, "no wall within 0.30 m"},
        {0, 0, 2.5F, "its speed along the wall, 2.50, is under 3.00"},
        {0, 9, 6, "it falls at 9.00"},
        {0, 0, -6, "entered"},
    }));
    Scene scene(GENERATE(0, 1, 2), R"("type": "wall_run")");
    add_wall(scene);
    scene.put({x, 0, 0}, {0, -fall, speed});
    CHECK(contains(scene.refusal_now(), why));
}

TEST_CASE("a push-off rises by its height, away from the wall, and keeps the speed along it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "wall_push_off", "height": 1.5, "away": 4, "lock": 0.5)");
    add_wall(scene);
    scene.put({0, 0, 0}, {-1, -4, 5});
    scene.set("go");
    scene.play(0.5F, to_the_right);
    CHECK(distance(scene.feet(), {2, std::sqrt(3 * gravity) / 2 - gravity / 8, 2.5F}) < 2e-3F);
    scene.play(0.5F);
    CHECK(scene.highest == within(1.5, 0.002));
}

TEST_CASE("one wall gives one push-off until the next landing, but two walls can be climbed") {
    const bool shaft = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2), must(parse_graph(R"({"default": "Fall", "states": {
        "Fall": {"type": "fall", "control": 0, "connections": [{"to": "Push"}]},
        "Push": {"type": "wall_push_off", "away": 0.01, "height": 1, "air": {"control": 0},
                 "connections": [{"to": "Fall", "all": [{"type": "completed"}]}]}}})",
                                                    "")));
    scene.floor();
    add_wall(scene);
    scene.put({0, 0.5F, 0});
    scene.play(2);
    CHECK(scene.highest == within(1.5, 0.01));
    REQUIRE(scene.body.grounded);
    if (shaft) scene.block({0.6F, 0, -5}, {1.5F, 50, 5});
    scene.outside.jump = 1;
    scene.play(0.4F);
    CHECK(scene.feet().y() > 0.9F);
    if (shaft) {
        // Carried over to the other wall, and back, it gains a push at each.
        for (const float x : {0.15F, -0.15F, 0.15F}) {
            scene.body.position += rotate(scene.tilt, {x - scene.feet().x(), 0, 0});
            scene.play(0.5F);
        }
        CHECK(scene.highest > 3);
    }
}

TEST_CASE("a mantle ends standing on the ledge, in the time that its speed gives, though the ledge moves") {
    const float height = GENERATE(0.6F, 1.9F);
    const Vector3f drift = GENERATE(Vector3f(0, 0, 0), Vector3f(1, 0.5F, -0.5F));
    Scene scene(GENERATE(0, 1, 2), R"("type": "mantle", "speed": 3, "target": "place")");
    scene.floor();
    add_ledge(scene, height);
    scene.stand({0, 0, 0.5F});
    scene.body.look_yaw = 30 * degree;
    scene.set_moving(drift);
    const float began = scene.time;
    CHECK(scene.finish() == within((height + 0.74) / 3 + scene.dt / 2, 0.005 + scene.dt * 0.55));
    CHECK(scene.body.grounded);
    const Vector3f top(0, height + 0.01F, 1.24F);
    CHECK(distance(scene.feet() - drift * (scene.time - began), top) < 0.01F);
    CHECK(scene.body.facing == within(0, 1e-3));
    const Transform target = get_transform(scene.values(), scene.find("place"));
    CHECK(distance(scene.local(target.position) - drift * (scene.time - began - 2 * scene.dt), top) < 0.005F);
    CHECK(angle_between(target.rotation, scene.tilt) < 2e-3F);
}

TEST_CASE("a mantle that is asked to follows root motion, and its own path where that gives out") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "mantle", "root_motion": true)");
    scene.floor();
    add_ledge(scene, 1.5F);
    scene.stand({0, 0, 0.5F});
    scene.set("go");
    scene.root_motion.translation = {0, 0.8F * scene.dt, 0};
    scene.play(1);
    CHECK(distance(scene.feet(), {0, 0.81F, 0.5F}) < 1e-3F);
    if (GENERATE(false, true)) {
        scene.root_motion.translation = {0, 0.7F * scene.dt, 0};
        scene.play(1);
        scene.root_motion.translation = {0, 0, scene.dt};
        CHECK(scene.finish() == within(0.73, 0.02 + scene.dt));
    } else {
        scene.root_motion = {};
        CHECK(scene.finish() == within((0.7 + 0.74) / 3.5, 0.02 + scene.dt));
    }
    CHECK(distance(scene.feet(), {0, 1.51F, 1.24F}) < 0.04F);
}

TEST_CASE("a mantle that gets no root motion completes, however long the tick") {
    Scene scene(0, R"("type": "mantle", "root_motion": true)");
    scene.dt = 0.1F;
    scene.floor();
    add_ledge(scene, 1.5F);
    scene.stand({0, 0, 0.5F});
    CHECK(scene.finish() == within((1.5 + 0.74) / 3.5, scene.dt));
}

TEST_CASE("a ledge whose least height is above its most is refused at load") {
    const std::string state = GENERATE(R"("type": "mantle", "min_height": 3)", R"("type": "null",
        "connections": [{"to": "It", "all": [{"type": "ledge", "min_height": 3}]}])");
    CHECK(contains(refusal(parse_graph(R"({"default": "It", "states": {"It": {)" + state + "}}}", "")),
                   "min_height: 3 is above max_height, 2"));
}

TEST_CASE("a ledge must be in reach, faced, of the right height and have room") {
    const int variant = GENERATE(0, 1, 2);
    Scene scene(variant, R"("type": "null")", R"({"type": "ledge", "height": "x", "target": "place"})");
    scene.floor();
    scene.stand({0, 0, 0.5F});
    SECTION("found, on a fence 5 cm thick") {
        scene.block({-5, 0, 1}, {5, 1.2F, 1.05F});
        CHECK(scene.refusal_now() == "entered");
        // The foot's sphere rests on the far edge, 0.19 m behind its centre.
        CHECK(scene.number("x") == within(1.2 - 0.31 + std::sqrt(0.31 * 0.31 - 0.19 * 0.19), 0.002));
    }
    SECTION("too far") {
        scene.block({-5, 0, 1.25F}, {5, 1, 5});
        CHECK(contains(scene.refusal_now(), "no wall within 0.40 m"));
    }
    SECTION("too low") {
        add_ledge(scene, 0.4F);
        CHECK(contains(scene.refusal_now(), "no wall"));
    }
    SECTION("too high") {
        add_ledge(scene, 2.1F);
        CHECK(contains(scene.refusal_now(), "no top from 0.50 to 2.00 m"));
    }
    SECTION("askew") {
        scene.block({-5, 0, 0.85F}, {5, 1, 5});
        scene.body.look_yaw = 55 * degree;
        CHECK(contains(scene.refusal_now(), "55 degrees off"));
    }
    SECTION("a low ceiling on top") {
        add_ledge(scene, 1);
        scene.block({-5, 2.7F, 1}, {5, 3, 5});
        CHECK(contains(scene.refusal_now(), "no room"));
    }
    SECTION("a ceiling overhead") {
        add_ledge(scene, 1);
        scene.block({-5, 1.9F, -5}, {5, 2, 0.6F});
        CHECK(contains(scene.refusal_now(), "no room"));
    }
}

TEST_CASE("a ladder, solid or a trigger, is climbed at its speed, and left over its top") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "ladder", "speed": 2, "down_speed": 3)");
    scene.floor();
    add_ladder(scene, GENERATE(false, true));
    scene.stand({0.2F, 0, 0});
    CHECK(contains(scene.refusal_now(), "no ladder"));
    while (scene.current() == "Before" && scene.time < 3) scene.step(ahead);
    scene.play(1.5F - scene.dt, ahead);
    CHECK(distance(scene.feet(), {0, 3.01F, 0.645F}) < 0.01F);
    scene.play(1);
    CHECK(scene.feet().y() == within(3.01, 1e-3));
    SECTION("up") {
        scene.finish(ahead);
        scene.play(0.1F);
        CHECK(scene.body.grounded);
        CHECK(scene.feet().y() == within(4.01, 1e-3));
        CHECK(scene.feet().z() > 1.1F);
    }
    SECTION("down") {
        const bool by_looking = GENERATE(false, true);
        if (by_looking) scene.body.look_pitch = -60 * degree;
        CHECK(scene.finish(by_looking ? ahead : astern) == within(1 + scene.dt, scene.dt * 1.1));
        CHECK(scene.body.grounded);
    }
}

TEST_CASE("a ladder catches whoever steps off its top, and carries them if it moves") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "ladder")");
    add_ladder(scene, true);
    scene.stand({0, 4, 1.5F});
    scene.set("go");
    while (scene.current() == "Before" && scene.time < 3) scene.step({.move = {0, -40}});
    scene.play(0.3F, astern);
    REQUIRE(scene.current() == "It");
    scene.play(0.5F);
    const Vector3f start = scene.feet();
    scene.set_moving({1, -0.5F, -2});
    scene.play(1);
    CHECK(distance(scene.feet() - start, {1, -0.5F, -2}) < 2e-3F);
}

TEST_CASE("a wall run follows a bend at its speed, and a push knocks it off") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "wall_run", "speed": 6, "duration": 5)");
    // A round tower of radius 8, whose axis is at x = -8.32.
    must(scene.world.add(Shape::capsule(8, 100), {.pose = {rotate(scene.tilt, {-8.32F, 0, 0}), scene.tilt}}));
    scene.put({0, 0, 0}, {0, 0, 6});
    scene.set("go");
    scene.play(1, ahead);
    const Vector3f arm = scene.feet() + Vector3f(8.32F, 0, 0);
    CHECK(scene.current() == "It");
    CHECK(std::hypot(arm.x(), arm.z()) == within(8.32, 0.01));
    CHECK(std::atan2(arm.z(), arm.x()) == within(6 / 8.32, 0.005));
    scene.outside.add_velocity = rotate(scene.tilt, normalized(Vector3f(arm.x(), 0, arm.z())) * 5);
    scene.play(0.2F, ahead);
    CHECK(scene.current() == "After");
}

TEST_CASE("a mantle that needs less room ducks through a window") {
    const bool ducks = GENERATE(false, true);
    Scene scene(GENERATE(0, 1, 2),
                std::string(R"("type": "mantle", )") +
                    (ducks ? R"("clearance": 1, "behaviours": [{"type": "set_height", "height": 1}])"
                           : R"("clearance": 0)"));
    scene.floor();
    add_ledge(scene, 1);
    scene.block({-5, 2.1F, 1}, {5, 5, 5});
    scene.stand({0, 0, 0.5F});
    CHECK(contains(scene.refusal_now(), ducks ? "entered" : "no room"));
    scene.play(1);
    CHECK(scene.feet().y() == within(ducks ? 1.01 : 0.01, 1e-3));
}

TEST_CASE("a ladder that turns takes the climber and the look round with it") {
    Scene scene(GENERATE(0, 1, 2), R"("type": "ladder")");
    scene.block({-0.4F, -5, -0.3F}, {0.4F, 5, 0.3F}, {.surface = ladder_surface, .trigger = true});
    scene.put({0, 0, 0.35F});
    scene.set("go");
    scene.play(0.5F);
    const float height = scene.feet().y();
    scene.set_moving(Vector3f::Zero(), pi / 2);
    scene.play(1);
    CHECK(distance(scene.feet(), {0.35F, height, 0}) < 2e-3F);
    CHECK(scene.body.look_yaw == within(pi / 2, 2e-3));
}

TEST_CASE("a teleport ends each state that holds on to something") {
    const std::string type = GENERATE("mantle", "ladder", "grapple");
    Scene scene(1, R"("type": ")" + type + (type == "grapple" ? R"(", "anchor": "point")" : "\""));
    scene.floor();
    if (type == "ladder") add_ladder(scene, true);
    if (type == "mantle") add_ledge(scene, 1.9F);
    scene.stand({0, 0, 0.5F});
    set_vector(scene.values(), scene.find("point"), rotate(scene.tilt, {0, 5, 0}));
    scene.set("go");
    scene.play(0.2F, ahead);
    REQUIRE(scene.current() == "It");
    scene.outside = {.destination = rotate(scene.tilt, {9, 0.01F, 0}), .teleport = true};
    scene.play(0.5F);
    CHECK(scene.current() == "After");
    CHECK(distance(scene.feet(), {9, 0.01F, 0}) < 2e-3F);
}

}  // namespace lope::test
