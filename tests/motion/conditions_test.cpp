#include "motion/stage.hpp"

#include <fmt/format.h>

namespace lope::test {
namespace {

/// Stays in Wait until the condition holds. A second state, Crouch, is 1 m tall while `low` is on.
std::string asking(std::string_view condition) {
    return fmt::format(R"({{
      "parameters": {{"ask": "trigger", "low": "switch", "point": "vector", "normal": "vector", "far": "float",
                      "collider": "int", "surface": "int", "way": "vector"}},
      "default": "Wait",
      "connections": [{{"to": "Yes", "all": ["ask", {}]}}],
      "states": {{
        "Wait": {{"type": "move", "speed": 4, "face": "look", "connections": [{{"to": "Crouch", "all": ["low"]}}]}},
        "Crouch": {{"type": "move", "speed": 4, "behaviours": [{{"type": "set_height", "height": 1}}]}},
        "Yes": {{"type": "move"}}}}}})",
                       condition);
}

struct Asker : Stage {
    explicit Asker(std::string_view condition, const Quaternionf& tilt = Quaternionf::Identity())
        : Stage(asking(condition), 60, tilt) {}

    /// Whether the condition holds now. It leaves the graph as it was.
    bool holds(const Command& command = {}) {
        const StateBlock before = state;
        set("ask");
        tick(command);
        const bool result = current() == "Yes";
        state = before;
        return result;
    }
};

Command pushed(float right, float forward) {
    Command command;
    set_move(command, {right, forward});
    return command;
}

}  // namespace

TEST_CASE("elapsed time holds on the very tick that reaches it, at any rate") {
    const int rate = GENERATE(20, 60, 144);
    const double seconds = GENERATE(0.75, 120.0);
    Runner runner(must(parse_graph(fmt::format(R"({{"default": "A", "states": {{
        "A": {{"type": "move", "connections": [{{"to": "B", "all": [{{"type": "elapsed", "value": {}}}]}}]}},
        "B": {{"type": "move"}}}}}})",
                                               seconds),
                                   "test")));
    runner.dt = 1.0F / static_cast<float>(rate);
    int ticks = 0;
    for (runner.tick(); runner.current() == "A" && ticks < 20000; runner.tick()) ++ticks;
    CHECK(ticks == rate * seconds);
}

TEST_CASE("elapsed time adds up ticks of unlike lengths") {
    Asker asker(R"({"type": "elapsed", "value": 0.949}, {"type": "elapsed", "is": "<", "value": 0.951})");
    for (const float dt : {0.25F, 0.25F, 0.2F, 0.125F, 0.125F}) {
        asker.dt = dt;
        asker.tick();
    }
    asker.dt = 0.01F;
    CHECK(asker.holds());
}

TEST_CASE("the ground's slope is measured whole, or along the way of travel") {
    // It rises along +Z.
    const Quaternionf tilt = axis_angle({1, 0, 0}, -20 * degree);
    const auto between = [&](float least, float most, const char* along, const Command& command) {
        Asker asker(fmt::format(R"({{"type": "ground_slope", "value_degrees": {0}, "along_travel": {2}}},
                                   {{"type": "ground_slope", "is": "<", "value_degrees": {1}, "along_travel": {2}}})",
                                least, most, along),
                    tilt);
        asker.play(0.3F, command);
        return asker.holds();
    };
    CHECK(between(19.9F, 20.1F, "false", pushed(1, 0)));
    CHECK(between(19.9F, 20.1F, "true", pushed(0, 1)));
    CHECK(between(-20.1F, -19.9F, "true", pushed(0, -1)));
    CHECK(between(-0.1F, 0.1F, "true", pushed(1, 0)));
    // Diagonally, the gradient is tan 20° over the root of two.
    CHECK(between(14.3F, 14.5F, "true", pushed(1, 1)));
    CHECK_FALSE(between(20.1F, 90, "false", {}));

    Asker falling(R"({"type": "ground_slope", "is": "<", "value_degrees": 90})");
    falling.body = falling.controller.spawn({0, 5, 0});
    falling.move();
    CHECK_FALSE(falling.holds());
}

TEST_CASE("collision flags tell a wall from a ceiling") {
    Asker wall(
        R"({"type": "collision", "with": "wall"}, {"type": "collision", "with": "ceiling", "is": false})");
    wall.add_box(1, {4, 4, 1}, {0, 2, 2.5F});
    CHECK_FALSE(wall.holds());
    wall.play(1, pushed(0, 1));
    CHECK(wall.holds());

    Asker ceiling(
        R"({"type": "collision", "with": "ceiling"}, {"type": "collision", "with": "floor", "is": false})");
    ceiling.add_box(1, {4, 1, 4}, {0, 2.35F, 0});
    ceiling.controller.move(ceiling.body, {.jump = 5}, {.world = ceiling.world});
    CHECK(ceiling.holds());
}

TEST_CASE("each part of the velocity is compared") {
    const auto [part, expected] = GENERATE(table<const char*, float>(
        {{"level", 5.0F}, {"whole", 13.0F}, {"up", -12.0F}, {"forward", 3.0F}, {"right", 4.0F}}));
    Asker asker(fmt::format(R"({{"type": "velocity", "part": "{0}", "value": {1}}},
                               {{"type": "velocity", "part": "{0}", "is": "<", "value": {2}}})",
                            part, expected - 0.01F, expected + 0.01F));
    CHECK_FALSE(asker.holds());
    // Facing +X, its right is +Z. The ground's own velocity does not count.
    asker.body.facing = 90 * degree;
    asker.body.ground.velocity = {7, 1, 0};
    asker.body.velocity = Vector3f(3, -12, 4) + asker.body.ground.velocity;
    CHECK(asker.holds());
}

TEST_CASE("the stick's size and direction are compared") {
    Asker size(R"({"type": "stick", "value": 0.5})");
    CHECK(size.holds(pushed(-0.4F, 0.4F)));
    CHECK_FALSE(size.holds(pushed(-0.3F, 0.3F)));
    Asker back(R"({"type": "stick", "part": "forward", "is": "<", "value": -0.5})");
    CHECK(back.holds(pushed(0, -1)));
    CHECK_FALSE(back.holds(pushed(-1, 0)));

    Asker behind(R"({"type": "stick_direction", "direction_degrees": 180})");
    CHECK(behind.holds(pushed(1, -1)));
    CHECK(behind.holds(pushed(-1, -1)));
    CHECK_FALSE(behind.holds(pushed(1, -0.9F)));
    CHECK_FALSE(behind.holds(pushed(0, -0.05F)));

    Asker left(
        R"({"type": "stick_direction", "direction_degrees": 90, "within_degrees": 5, "from_body": true})");
    CHECK(left.holds(pushed(-1, 0)));
    left.body.look_yaw = 90 * degree;
    CHECK(left.holds(pushed(0, 1)));
    CHECK_FALSE(left.holds(pushed(-1, 0)));
}

TEST_CASE("the look's pitch includes this tick's turn") {
    Asker asker(R"({"type": "look_pitch", "is": "<", "value_degrees": -30})");
    asker.body.look_pitch = -25 * degree;
    CHECK_FALSE(asker.holds());
    Command down;
    set_look(down, {0, -6 * degree});
    CHECK(asker.holds(down));
}

TEST_CASE("headroom holds exactly when the controller would stand up") {
    // The feet are 1 cm up, and 9 mm of skin must be clear above 1.8 m.
    const auto [ceiling, fits] =
        GENERATE(table<float, bool>({{1.2F, false}, {1.815F, false}, {1.825F, true}}));
    Asker asker(R"({"type": "headroom"})");
    asker.set("low");
    asker.play(0.1F);
    REQUIRE(asker.body.height == 1);
    asker.add_box(1, {9, 1, 9}, {0, ceiling + 0.5F, 0});
    asker.add_box(2, {1, 9, 9}, {-1, 0, 0});
    asker.play(0.5F, pushed(1, 0));
    REQUIRE(asker.body.hit_wall);
    CHECK(asker.holds() == fits);
    asker.controller.move(asker.body, {.height = 1.8F}, {.world = asker.world});
    CHECK((asker.body.height == 1.8F) == fits);
}

TEST_CASE("legs that were tucked in the air need their room below") {
    const auto [feet, fits] = GENERATE(table<float, bool>({{0.5F, false}, {1.0F, true}}));
    Asker asker(R"({"type": "headroom"})");
    asker.body = asker.controller.spawn({0, 9, 0});
    ControllerInput hover{.gravity_scale = 0, .height = 1, .anchor = Anchor::head};
    asker.controller.move(asker.body, hover, {.world = asker.world});
    asker.body.position.y() = feet;
    asker.add_box(1, {9, 1, 9}, {0, 2.6F, 0});
    CHECK(asker.holds() == fits);
    hover.height = 1.8F;
    asker.controller.move(asker.body, hover, {.world = asker.world});
    CHECK((asker.body.height == 1.8F) == fits);
}

TEST_CASE("a cast stores its hit when its connection is taken, and not before") {
    const auto [shape, reach] = GENERATE(table<const char*, float>(
        {{R"("ray")", 2.0F}, {R"("sphere", "radius": 0.5)", 1.5F}, {R"("capsule")", 1.7F}}));
    Asker asker(
        fmt::format(R"({{"type": "cast", "shape": {}, "distance": 2.1, "aim": {{"direction": [-3, 0, 0]}},
        "hit_point": "point", "hit_normal": "normal", "hit_distance": "far", "hit_collider": "collider",
        "hit_surface": "surface"}}, "low")",
                    shape));
    must(asker.world.add(Shape::box({1, 9, 9}), {.id = 5, .surface = 8, .pose = {{-2.5F, 0, 0}}}));
    asker.set("ask");
    asker.tick();
    CHECK(get_int(asker.values(), asker.find("collider")) == 0);
    asker.set("ask");
    asker.set("low");
    asker.tick();
    REQUIRE(asker.current() == "Yes");
    CHECK(asker.number("far") == within(reach, 1e-4));
    CHECK(get_vector(asker.values(), asker.find("point")).x() == within(-2, 1e-4));
    CHECK(distance(get_vector(asker.values(), asker.find("normal")), {1, 0, 0}) < 1e-4F);
    CHECK(asker.number("collider") == 5);
    CHECK(asker.number("surface") == 8);
}

TEST_CASE("a cast heeds its axes, layers, triggers and slopes") {
    const auto hits = [](const char* settings, const Command& command = {}) {
        Asker asker(fmt::format(R"({{"type": "cast", "distance": 3, {}}})", settings));
        must(asker.world.add(Shape::box({9, 9, 1}), {.id = 1, .layers = 2, .pose = {{0, 0, 2.5F}}}));
        must(asker.world.add(Shape::box({1, 9, 1}), {.id = 2, .pose = {{2, 0, 0}}, .trigger = true}));
        set_vector(asker.values(), asker.find("way"), {0, -1, 0});
        asker.body.facing = 180 * degree;
        asker.body.look_pitch = -45 * degree;
        return asker.holds(command);
    };
    CHECK_FALSE(hits(R"("aim": {"axes": "body"})"));
    CHECK(hits(R"("aim": {"axes": "body"}, "is": false)"));
    CHECK(hits(R"("aim": {"axes": "heading"}, "min_slope_degrees": 90)"));
    CHECK_FALSE(hits(R"("aim": {"axes": "heading"}, "max_slope_degrees": 80)"));
    CHECK_FALSE(hits(R"("aim": {"axes": "heading"}, "layers": 1)"));
    CHECK(hits(R"("aim": {"axes": "look"}, "max_slope_degrees": 0)"));
    CHECK(hits(R"("aim": {"axes": "world", "from": "way"}, "max_slope_degrees": 0)"));
    CHECK_FALSE(hits(R"("aim": {"axes": "stick"})", pushed(-1, 0)));
    CHECK(hits(R"("aim": {"axes": "stick"}, "triggers": true)", pushed(-1, 0)));
}

TEST_CASE("a cast that cannot work is refused") {
    const std::string faults = refusal(parse_graph(
        asking(R"({"type": "cast", "is": false, "hit_point": "far", "aim": {"direction": [0, 0, 0]}})"),
        "test"));
    CHECK(contains(faults, "all[1].aim.direction: is zero"));
    CHECK(contains(faults, "all[1].hit_point: expected a parameter of type vector"));
    CHECK(contains(faults, "all[1].is: a cast that must miss has no hit to store"));
}

TEST_CASE("a condition's setting that would be ignored, or could never be met, is refused") {
    const auto faults = [](const char* condition) { return refusal(parse_graph(asking(condition), "test")); };
    CHECK(contains(faults(R"({"type": "cast", "radius": 0.2})"), "all[1].radius: has no effect on a ray"));
    CHECK(contains(faults(R"({"type": "cast", "min_slope_degrees": 100, "max_slope_degrees": 80})"),
                   "all[1].min_slope_degrees: is above max_slope_degrees"));
    CHECK(contains(faults(R"({"parameter": "far", "is": ">", "other": "surface", "value": 2})"),
                   R"(all[1].value: has no effect with "other")"));
}

}  // namespace lope::test
