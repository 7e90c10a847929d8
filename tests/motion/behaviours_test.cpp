#include <lope/motion/behaviours/feed.hpp>

#include "motion/stage.hpp"

#include <fmt/format.h>

namespace lope::test {
namespace {

/// In On, with its behaviours, while the switch `on` is; otherwise in Off.
std::string doing(std::string_view in_state, std::string_view at_root = "") {
    return fmt::format(R"({{
      "parameters": {{"on": "switch", "a": {{"type": "float", "initial": 2}}, "b": "float", "c": "float",
                      "count": {{"type": "int", "initial": 16777217}}, "flag": "switch", "press": "trigger",
                      "way": {{"type": "vector", "initial": [3, 0, 4]}}, "place": "transform", "ping": "event"}},
      "motion_data": {{"seven": 7}},
      "behaviours": [{}],
      "default": "Off",
      "states": {{
        "Off": {{"type": "move", "speed": 2, "face": "keep", "connections": [{{"to": "On", "all": ["on"]}}]}},
        "On": {{"type": "move", "speed": 2, "face": "keep", "behaviours": [{}],
                "connections": [{{"to": "Off", "all": [{{"parameter": "on", "is": "=="}}]}}]}}}}}})",
                       at_root, in_state);
}

struct Doer : Stage {
    explicit Doer(std::string_view in_state, std::string_view at_root = "", float rate = 60)
        : Stage(doing(in_state, at_root), rate) {}

    void on(float seconds, const Command& command = {}) {
        set("on");
        play(seconds, command);
    }

    void off(float seconds, const Command& command = {}) {
        set("on", false);
        play(seconds, command);
    }

    Vector3f way() { return get_vector(values(), find("way")); }

    void lift_to(float height) { body = controller.spawn({0, height + 0.01F, 0}); }
};

constexpr Command forwards{.move = {0, Command::full_stick}};

Command turning(float left_degrees, float up_degrees) {
    Command command;
    set_look(command, {left_degrees * degree, up_degrees * degree});
    return command;
}

}  // namespace

TEST_CASE("parameters are set and reset at the moment asked for") {
    Doer doer(R"({"type": "set", "parameter": "b", "from": "a"},
                 {"type": "set", "parameter": "a", "value": "seven", "reset_on_exit": true},
                 {"type": "set", "parameter": "c", "value": 5, "when": "exit"},
                 {"type": "set", "parameter": "way", "vector": [1, 2, 3]},
                 {"type": "set", "parameter": "place", "when": "update"},
                 {"type": "reset", "parameter": "way", "when": "exit"})");
    doer.on(1, forwards);
    CHECK(doer.number("a") == 7);
    CHECK(doer.number("b") == 2);
    CHECK(doer.number("c") == 0);
    CHECK(doer.way() == Vector3f(1, 2, 3));
    CHECK(get_transform(doer.values(), doer.find("place")).position.z() ==
          within(doer.body.position.z() - 2 * doer.dt, 1e-4));
    doer.off(0.1F);
    CHECK(doer.number("a") == 2);
    CHECK(doer.number("c") == 5);
    CHECK(doer.way() == Vector3f(3, 0, 4));
}

TEST_CASE("a parameter is modified once, or by the second at any rate") {
    Doer doer(R"({"type": "modify", "parameter": "count", "add": 2},
                 {"type": "modify", "parameter": "c", "add": 3, "when": "update"},
                 {"type": "modify", "parameter": "a", "multiply": 0.25, "add": 1, "when": "update"},
                 {"type": "modify", "parameter": "way", "multiply": 0.5, "when": "update"})",
              "", GENERATE(10.0F, 60.0F, 144.0F));
    doer.on(2);
    CHECK(get_int(doer.values(), doer.find("count")) == 16777219);
    CHECK(doer.number("c") == within(6, 1e-3));
    // da/dt = 1 - a ln 4.
    const double rest = 1 / std::log(4.0);
    CHECK(doer.number("a") == within(rest + (2 - rest) / 16, 1e-4));
    CHECK(distance(doer.way(), {0.75F, 0, 1}) < 1e-4F);
}

TEST_CASE("numbers and lengths are clamped") {
    Doer doer(R"({"type": "clamp", "parameter": "a"}, {"type": "clamp", "parameter": "b", "min": 0.5},
                 {"type": "clamp", "parameter": "count", "max": 9.9}, {"type": "clamp", "parameter": "way"})");
    doer.on(0.1F);
    CHECK(doer.number("a") == 1);
    CHECK(doer.number("b") == 0.5F);
    CHECK(doer.number("count") == 9);
    CHECK(distance(doer.way(), {0.6F, 0, 0.8F}) < 1e-6F);
}

TEST_CASE("a behaviour's blocker is counted with the game's") {
    Doer doer(R"({"type": "block", "parameter": "flag"}, {"type": "block", "parameter": "press"})");
    doer.set("flag");
    doer.on(0.1F);
    CHECK_FALSE(doer.is_set("flag"));
    doer.set("press");
    CHECK_FALSE(doer.is_set("press"));
    block(doer.values(), doer.find("flag"));
    doer.off(0.1F);
    CHECK_FALSE(doer.is_set("flag"));
    unblock(doer.values(), doer.find("flag"));
    CHECK(doer.is_set("flag"));
}

TEST_CASE("events are raised in order, with their values") {
    Doer doer(R"({"type": "raise", "parameter": "ping", "value": "seven", "from": "way"},
                 {"type": "raise", "parameter": "ping", "from": "a", "when": "exit"})");
    doer.on(0.5F);
    doer.off(0.5F);
    REQUIRE(doer.raised.size() == 2);
    CHECK(doer.raised[0].type == Key("ping"));
    CHECK(doer.raised[0].value == 7);
    CHECK(doer.raised[0].vector == Vector3f(3, 0, 4));
    CHECK(doer.raised[1].value == 2);
}

TEST_CASE("stamina drains in one state, and recovers on the root after a delay") {
    Doer doer(R"({"type": "resource", "parameter": "a", "drain": 1, "cost": 0.5})",
              R"({"type": "resource", "parameter": "a", "recover": 2, "delay": 1, "max": 2,
                  "exhausted": "flag", "resume": 1.5})",
              GENERATE(30.0F, 144.0F));
    doer.on(1);
    CHECK(doer.number("a") == within(0.5, 1e-4));
    CHECK_FALSE(doer.is_set("flag"));
    doer.on(0.5F);
    doer.off(1);
    CHECK(doer.number("a") == within(0, 1e-4));
    doer.off(0.5F);
    // The root learns of a drop one tick after it.
    CHECK(doer.number("a") == within(1, 2.1 * doer.dt));
    doer.off(5);
    CHECK(doer.number("a") == 2);

    doer.on(2);
    CHECK(doer.is_set("flag"));
    doer.off(0.5F);
    CHECK(doer.is_set("flag"));
    doer.off(2);
    CHECK_FALSE(doer.is_set("flag"));
}

TEST_CASE("one resource drains while its switch is on, and recovers while it is off") {
    Doer doer("", R"({"type": "resource", "parameter": "a", "drain": 1, "while_on": "flag", "recover": 0.25,
                      "delay": 0.11, "max": 2})",
              GENERATE(30.0F, 144.0F));
    doer.set("flag");
    doer.play(1.5F);
    doer.set("flag", false);
    doer.play(2);
    CHECK(doer.number("a") == within(0.5 + 0.25 * 1.89, 1e-4));
}

TEST_CASE("the innermost height wins, and the outer one comes back") {
    Doer nested(R"({"type": "set_height", "height": 0.8})", R"({"type": "set_height", "height": 1.2})");
    nested.on(0.1F);
    CHECK(nested.body.height == 0.8F);
    nested.off(0.1F);
    CHECK(nested.body.height == 1.2F);

    Doer tuck(R"({"type": "set_height", "height": 1, "anchor": "head"})");
    tuck.on(0.1F);
    CHECK(tuck.body.position.y() == within(0.01, 1e-3));
    tuck.off(0.1F);
    CHECK(tuck.body.height == 1.8F);
    tuck.lift_to(20);
    tuck.on(1);
    CHECK(tuck.body.position.y() == within(20.01 + 0.8 - 9.81 / 2, 1e-3));
}

TEST_CASE("a force accelerates by mass") {
    Doer doer(R"({"type": "add_force", "force": 1600, "aim": {"direction": [0, 1, 0]}})", "",
              GENERATE(30.0F, 144.0F));
    doer.on(1);
    CHECK(doer.body.position.y() == within(0.01 + (1600.0 / 80 - 9.81) / 2, 1e-2));
}

TEST_CASE("a change of velocity damps both velocities, and then adds") {
    Doer doer(R"({"type": "change_velocity", "keep_level": 0.5, "keep_vertical": 0, "add": 3,
                  "aim": {"axes": "travel", "direction": [0, 1, 0]}})");
    doer.lift_to(50);
    doer.play(1, forwards);
    doer.body.dynamic_velocity.x() = 6;
    doer.on(doer.dt, forwards);
    CHECK(distance(doer.body.dynamic_velocity, {3, 3 - 9.81F * doer.dt, 0}) < 1e-4F);
    CHECK(doer.body.kinematic_velocity.z() == within(1 + 10 * doer.dt, 1e-4));

    Doer drag(R"({"type": "change_velocity", "keep_level": 0.25, "add": 9.81, "when": "update",
                  "aim": {"direction": [0, 1, 0]}})",
              "", GENERATE(30.0F, 144.0F));
    drag.lift_to(50);
    drag.body.dynamic_velocity.x() = 8;
    drag.on(1.5F);
    CHECK(distance(drag.body.dynamic_velocity, {1, 0, 0}) < 1e-3F);
}

TEST_CASE("a constrained look stops at its limits, and is drawn in from outside them") {
    Doer doer(
        R"({"type": "constrain_look", "yaw_degrees": 40, "max_pitch_degrees": 10, "speed_degrees": 60})");
    doer.body.facing = 170 * degree;
    doer.body.look_yaw = -90 * degree;
    doer.on(0.5F, turning(1, 0));
    CHECK(doer.body.look_yaw == within(-120 * degree, 1e-3));
    doer.on(1, turning(1, 1));
    CHECK(doer.body.look_yaw == within(-150 * degree, 1e-3));
    CHECK(doer.body.look_pitch == within(10 * degree, 1e-4));
    doer.on(1, turning(-5, -0.5F));
    CHECK(doer.body.look_yaw == within(130 * degree, 1e-3));
    CHECK(doer.body.look_pitch == within(-20 * degree, 5e-3));

    Doer aimed(R"({"type": "constrain_look", "yaw_degrees": 0, "direction": "way", "speed_degrees": 0})");
    aimed.on(aimed.dt, turning(-20, 0));
    CHECK(aimed.body.look_yaw == within(std::atan2(3.0, 4.0), 1e-5));

    Doer entry(R"({"type": "constrain_look", "yaw_degrees": 15, "around": "entry"})");
    entry.body.look_yaw = 60 * degree;
    entry.on(1, turning(-2, 0));
    CHECK(entry.body.look_yaw == within(45 * degree, 1e-4));
}

TEST_CASE("game code turns a body together with its constrained look, and that is no turn to animate") {
    Doer doer(R"({"type": "constrain_look", "yaw_degrees": 40}, {"type": "feed", "turn_rate": "b"})");
    doer.body.look_yaw = 30 * degree;
    doer.on(0.1F);
    // As Change::face does.
    const float yaw = GENERATE(100.0F, -170.0F) * degree;
    ControllerInput input{.look_yaw = wrap_angle(yaw - doer.body.look_yaw), .turn = yaw};
    const Command command;
    const TickScene scene{.world = doer.world};
    const MotionContext context{command, doer.controller.settings(), doer.body, scene};
    doer.graph.decide(doer.state, context, input);
    doer.graph.update(doer.state, context, input);
    doer.controller.move(doer.body, input, scene);
    CHECK(doer.body.facing == within(yaw, 1e-5));
    CHECK(doer.body.look_yaw == within(yaw, 1e-5));
    doer.tick();
    CHECK(doer.number("b") == within(0, 0.01));
}

TEST_CASE("a landing gives the speed and the distance of a free fall, at any rate") {
    Doer doer("",
              R"({"type": "landing", "min_impact": 4, "impact": "b", "fall_distance": "c", "event": "ping"})",
              GENERATE(30.0F, 60.0F, 144.0F));
    doer.lift_to(0.5F);
    doer.play(1);
    CHECK(doer.raised.empty());

    // Thrown up from 3 m, it rises another 1.274 m.
    doer.lift_to(3);
    doer.body.dynamic_velocity.y() = 5;
    doer.play(3);
    const double height = 3 + 25 / (2 * 9.81);
    REQUIRE(doer.raised.size() == 1);
    CHECK(doer.raised[0].value == within(std::sqrt(2 * 9.81 * height), 0.01));
    CHECK(doer.number("b") == doer.raised[0].value);
    CHECK(doer.number("c") == within(height, 0.005));
}

TEST_CASE("a way down under its own power is no part of a fall") {
    Stage stage(R"({"parameters": {"fell": "float", "down": "switch", "let_go": "switch"}, "default": "Fly",
        "behaviours": [{"type": "landing", "fall_distance": "fell"}],
        "states": {"Fall": {"type": "fall"},
                   "Fly": {"type": "fly", "speed": 4, "sink": "down",
                           "connections": [{"to": "Fall", "all": ["let_go"]}]}}})",
                GENERATE(30.0F, 144.0F));
    stage.body = stage.controller.spawn({0, 10, 0});
    stage.set("down");
    stage.play(2);
    stage.set("down", false);
    stage.play(2);
    const float height = stage.body.position.y() - 0.01F;
    REQUIRE(height < 4);
    stage.set("let_go");
    stage.play(2);
    CHECK(stage.number("fell") == within(height, 0.005));
}

TEST_CASE("a push just before a landing counts once") {
    Doer doer(
        R"({"type": "change_velocity", "keep_vertical": 0, "add": 20, "aim": {"direction": [0, -1, 0]}})",
        R"({"type": "landing", "impact": "b"})", GENERATE(30.0F, 60.0F, 144.0F));
    // It meets the ground in the second, or the third, tick of the push.
    doer.lift_to(20 * doer.dt * GENERATE(1.8F, 2.5F));
    doer.play(2 * doer.dt);
    const double height = doer.body.position.y() - 0.01;
    doer.on(0.5F);
    CHECK(doer.number("b") == within(std::sqrt(20 * 20 + 2 * 9.81 * height), 0.01));
}

TEST_CASE("a landing is reported by the airborne state that it ends") {
    Stage stage(R"({"parameters": {"fell": "float"}, "default": "Fall", "states": {"Move": {"type": "move"},
        "Fall": {"type": "fall", "behaviours": [{"type": "landing", "fall_distance": "fell"}],
                 "connections": [{"to": "Move", "all": [{"type": "grounded"}]}]}}})");
    stage.body = stage.controller.spawn({0, 2.01F, 0});
    stage.play(1);
    CHECK(stage.current() == "Move");
    CHECK(stage.number("fell") == within(2, 1e-3));
}

TEST_CASE("footsteps come by the stride, on alternate sides, with the surface") {
    Doer doer("", R"({"type": "footsteps", "stride": 0.8, "surface": "count"})", GENERATE(30.0F, 144.0F));
    doer.play(1);
    CHECK(doer.raised.empty());
    doer.play(5, forwards);
    REQUIRE(doer.raised.size() == 12);
    for (std::size_t i = 0; i < 12; ++i) {
        const Event& step = doer.raised[i];
        CHECK(step.type == events::footstep);
        CHECK(step.subject == 3);
        CHECK(step.point.z() == within(0.8 * static_cast<double>(i + 1), 2.1 * doer.dt));
        CHECK((step.point.x() > 0) == (i % 2 == 0));
    }
    CHECK(doer.number("count") == 3);
    doer.lift_to(100);
    doer.play(2, forwards);
    CHECK(doer.raised.size() == 12);
}

TEST_CASE("the animation is fed in the body's axes") {
    Doer doer(R"({"type": "feed", "forward_speed": "a", "right_speed": "b", "look_turn": "c"})",
              R"({"type": "feed", "look_pitch": "a", "turn_rate": "b", "air_time": "c"})");
    doer.body.facing = 30 * degree;
    doer.on(1, forwards);
    CHECK(doer.number("a") == within(std::sqrt(3.0), 1e-3));
    CHECK(doer.number("b") == within(1, 1e-3));
    CHECK(doer.number("c") == within(-30, 1e-3));

    doer.lift_to(100);
    doer.off(0.5F);
    doer.body.facing = -2 * degree;
    doer.tick(turning(0, 20));
    CHECK(doer.number("a") == within(20, 0.01));
    CHECK(doer.number("b") == within(-120, 0.01));
    CHECK(doer.number("c") == within(0.5, 1e-4));
}

TEST_CASE("behaviours that cannot work are refused, each by its path") {
    const std::string faults = refusal(parse_graph(doing(R"(
        {"type": "set"}, {"type": "set", "parameter": "way", "from": "a"}, {"type": "block", "parameter": "a"},
        {"type": "modify", "parameter": "count", "when": "update"}, {"type": "clamp", "parameter": "a", "min": 3},
        {"type": "raise", "parameter": "flag"}, {"type": "modify", "parameter": "way", "add": 1})"),
                                                   "test"));
    CHECK(contains(faults, "behaviours[0].parameter: is missing"));
    CHECK(contains(faults, "behaviours[1].from: expected a parameter of type vector"));
    CHECK(contains(faults, "behaviours[2].parameter: expected a parameter of type switch or trigger"));
    CHECK(contains(faults, "behaviours[3].when: an int cannot change by the second"));
    CHECK(contains(faults, "behaviours[4].min: 3 is above max, 1"));
    CHECK(contains(faults, "behaviours[5].parameter: expected a parameter of type event"));
    CHECK(contains(faults, "behaviours[6].add: a number cannot be added to a vector"));
}

TEST_CASE("a behaviour's setting that would be ignored is refused") {
    const auto [behaviour, fault] = GENERATE(table<const char*, const char*>({
        {R"("set", "parameter": "way", "value": 3)", "value: has no effect on a parameter of type vector"},
        {R"("set", "parameter": "place", "vector": [1, 2, 3])",
         "vector: has no effect on a parameter of type transform"},
        {R"("set", "parameter": "a", "from": "b", "value": "seven")", R"(value: has no effect with "from")"},
        {R"("set", "parameter": "count", "value": 2.7)", "value: 2.7 is not a whole number"},
        {R"("raise", "parameter": "ping", "from": "a", "value": 2)", R"(value: has no effect with "from")"},
        {R"("resource", "parameter": "a", "recover": 1, "while_on": "flag")",
         R"(while_on: has no effect without "drain")"},
        {R"("resource", "parameter": "a", "resume": 0.5)", R"(resume: has no effect without "exhausted")"},
    }));
    CHECK(refusal(parse_graph(doing(fmt::format(R"({{"type": {}}})", behaviour)), "test")) ==
          fmt::format("test: states.On.behaviours[0].{}", fault));
}

}  // namespace lope::test
