#include "motion/runner.hpp"

#include <cmath>

namespace lope::test {
namespace {

constexpr Buttons jump_button = 1;
constexpr Buttons run_button = 2;
constexpr std::int8_t full = Command::full_stick;

/// The basic graph, standing on a platform whose top is at y = 0, and which ends at z = 10.
struct Walker : Runner {
    explicit Walker(float rate = 60)
        : Runner(must(load_graph(source_path("examples/assets/basic.graph.json")))) {
        dt = 1 / rate;
        must(world.add(Shape::box({20, 1, 20}), {.pose = {{0, -0.5F, 0}}}));
        play(0.2F);
        REQUIRE(current() == "Grounded/Move");
    }

    int ticks_in(float seconds) const { return static_cast<int>(std::lround(seconds / dt)); }

    /// Returns how many jumps began.
    int play(float seconds, const Command& command = {}) {
        int jumps = 0;
        for (int i = 0; i < ticks_in(seconds); ++i) {
            move(command);
            jumps += named_by(events::motion_state) == "Airborne/Jump " ? 1 : 0;
            highest = std::max(highest, body.position.y());
        }
        return jumps;
    }

    int press_jump() { return play(dt, {.pressed = jump_button}); }

    float highest = -1e9F;
};

}  // namespace

TEST_CASE("the stick moves it relative to the look, and it turns to face its travel") {
    Walker walker;
    Command turn_left;
    set_look(turn_left, {90 * degree, 0});
    walker.move(turn_left);
    // Looking along +X, its right is +Z.
    walker.play(0.5F, {.move = {0, full}});
    CHECK(distance(walker.body.velocity, {1.4F, 0, 0}) < 1e-3F);
    CHECK(walker.body.facing == within(90 * degree, 1e-3));
    walker.play(0.5F, {.move = {-full, 0}, .held = run_button});
    CHECK(distance(walker.body.velocity, {0, 0, -4.5F}) < 1e-3F);
    CHECK(std::abs(walker.body.facing) == within(180 * degree, 1e-3));
    CHECK(get_float(walker.values(), walker.find("speed")) == within(4.5, 1e-3));
    CHECK(walker.is_set("grounded"));
}

TEST_CASE("a 1.2 m jump is 1.2 m high at any tick rate") {
    Walker walker(GENERATE(30.0F, 60.0F, 144.0F));
    const float floor = walker.body.position.y();
    CHECK(walker.press_jump() == 1);
    walker.play(0.4F);
    CHECK(walker.current() == "Airborne/Jump");
    CHECK_FALSE(walker.is_set("grounded"));
    walker.play(0.3F);
    CHECK(walker.current() == "Airborne/Fall");
    walker.play(0.5F);
    CHECK(walker.current() == "Grounded/Move");
    CHECK(walker.highest - floor == within(1.2, 0.01));
}

TEST_CASE("a jump pressed 80 ms before landing happens once, and one pressed 200 ms before does not") {
    const auto [early, expected] = GENERATE(table<float, int>({{0.08F, 1}, {0.2F, 0}}));
    const float flight = 2 * std::sqrt(2 * 1.2F / 9.81F);
    Walker walker;
    walker.press_jump();
    walker.play(flight - early - walker.dt);
    CHECK(walker.press_jump() == 0);
    CHECK(walker.play(3) == expected);
}

TEST_CASE("a jump pressed 80 ms after a ledge happens once, and one pressed 200 ms after does not") {
    const auto [late, expected] = GENERATE(table<float, int>({{0.08F, 1}, {0.2F, 0}}));
    Walker walker;
    for (int i = 0; i < 600 && walker.body.grounded; ++i)
        walker.move({.move = {0, full}, .held = run_button});
    REQUIRE(walker.body.position.z() == within(10, 0.5));
    walker.play(late - walker.dt);
    const float take_off = walker.highest = walker.body.position.y();
    CHECK(walker.press_jump() + walker.play(1) == expected);
    CHECK(walker.highest - take_off == within(1.2 * expected, 0.01));
}

TEST_CASE("the ledge's grace gives no second jump") {
    Walker walker;
    int jumps = 0;
    for (int i = 0; i < 30; ++i) jumps += walker.press_jump();
    CHECK(jumps == 1);
}

TEST_CASE("in the air the stick steers up to its speed, and a running jump keeps its own") {
    const bool running = GENERATE(false, true);
    Walker walker;
    if (running) walker.play(0.5F, {.move = {0, full}, .held = run_button});
    walker.move({.move = {0, full}, .pressed = jump_button});
    walker.play(0.8F, {.move = {0, full}});
    CHECK_FALSE(walker.body.grounded);
    CHECK(walker.body.velocity.z() == within(running ? 4.5 : 1.4, 0.01));
}

TEST_CASE("the fed speeds are relative to moving ground") {
    Runner runner(must(parse_graph(R"({"parameters": {"level": "float", "rise": "float"},
        "behaviours": [{"type": "feed", "speed": "level", "vertical_speed": "rise"}],
        "default": "A", "states": {"A": {"type": "move"}}})",
                                   "")));
    runner.body.grounded = true;
    runner.body.velocity = {5, 3, 4};
    runner.body.ground.velocity = {2, 1, 0};
    runner.tick();
    CHECK(get_float(runner.values(), runner.find("level")) == within(5, 1e-6));
    CHECK(get_float(runner.values(), runner.find("rise")) == within(2, 1e-6));
}

}  // namespace lope::test
