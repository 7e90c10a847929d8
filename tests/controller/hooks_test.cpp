#include <lope/controller/crowd.hpp>
#include <lope/controller/surfaces.hpp>

#include "controller/rig.hpp"

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

using namespace lope;
using namespace lope::test;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

struct Hooks final : Processor {
    std::function<void(const ProcessorCall&, MovePlan&)> on_prepare;
    std::function<void(MoveStep&)> on_step;
    std::function<void(MoveEnd&)> on_finish;
    Flow flow = Flow::pass;

    Flow prepare(const ProcessorCall& call, MovePlan& plan) const override {
        if (on_prepare) on_prepare(call, plan);
        return flow;
    }
    Flow after_step(const ProcessorCall& /*call*/, MoveStep& step) const override {
        if (on_step) on_step(step);
        return flow;
    }
    Flow finish(const ProcessorCall& /*call*/, MoveEnd& end) const override {
        if (on_finish) on_finish(end);
        return flow;
    }
};

struct Tally final : DebugDraw {
    int lines = 0;
    bool named_wall = false;

    void line(const Vector3f& from, const Vector3f& to, Colour /*colour*/) override {
        lines += is_finite(from) && is_finite(to) ? 1 : 0;
    }
    void note(std::string_view text) override {
        named_wall = named_wall || text.find("blocked by a face of collider 1") != std::string_view::npos;
    }
};

/// A letter for each event about a collider: enter, stay or exit.
std::string story_of(const Rig& rig, ColliderId id) {
    std::string story;
    for (const Event& event : rig.log) {
        if (event.subject != id) continue;
        if (event.type == events::contact_enter || event.type == events::trigger_enter) story += 'e';
        if (event.type == events::contact_stay || event.type == events::trigger_stay) story += 's';
        if (event.type == events::contact_exit || event.type == events::trigger_exit) story += 'x';
    }
    return story;
}

}  // namespace

TEST_CASE("a processor's up direction holds it to the underside of a planet") {
    Hooks gravity;
    gravity.on_prepare = [](const ProcessorCall& call, MovePlan& plan) {
        plan.input.up = call.state.position + call.state.radius * up_direction(call.state);
    };
    Rig rig;
    rig.sphere(3, {});
    rig.sphere(6, {.trigger = true, .processor = &gravity});
    rig.stand({0, 3, 0});
    // The centre of the bottom sphere is what moves at the wished speed.
    for (int i = 0; i < rig.ticks_in(pi * 3.31F / 2); ++i) {
        rig.walk(cross(up_direction(rig.state), Vector3f(-2, 0, 0)));
        rig.step();
        REQUIRE(rig.state.grounded);
    }
    CHECK(distance(rig.feet(), {0, -3, 0}) < 0.1F);
    CHECK(distance(up_direction(rig.state), {0, -1, 0}) < 0.05F);
}

TEST_CASE("layers, the ignore list and a custom filter each let it through a wall it has met") {
    struct NotGlass final : ColliderFilter {
        bool accepts(const Collider& collider) const override { return collider.surface != 7; }
    } const not_glass{};
    Rig rig(60, {.collides_with = 3});
    rig.floor();
    rig.bodies[rig.block({1, 0, -5}, {1.1F, 3, 5}, {.layers = 4})].blocks = false;
    const ColliderId wall[] = {rig.block({2, 0, -5}, {2.1F, 3, 5}, {.layers = 2, .surface = 7})};
    rig.stand();
    rig.walk({4, 0, 0});
    rig.run(1);
    CHECK(rig.feet().x() == within(1.69, 1e-3));
    SECTION("layers") {
        rig.filter.layers = 1;
    }
    SECTION("ignore") {
        rig.filter.ignore = wall;
    }
    SECTION("custom") {
        rig.filter.custom = &not_glass;
    }
    SECTION("removal") {
        rig.world.remove(wall[0]);
    }
    rig.bodies[wall[0]].blocks = false;
    rig.run(1);
    CHECK(distance(rig.feet(), {5.69F, 0.01F, 0}) < 1e-3F);
}

TEST_CASE("triggers are entered, stayed in and left, and are never ground") {
    Rig rig;
    rig.floor();
    const ColliderId zone = rig.block({2, 0, -3}, {4, 3, 3}, {.trigger = true});
    const ColliderId sheet = rig.block({10, 0, -3}, {10.01F, 90, 3}, {.trigger = true});
    SECTION("walking") {
        rig.stand({0.05F, 0, 0});
        rig.walk({6, 0, 0});
        rig.run(1);
        // 2.6 m at 0.1 m a tick.
        CHECK(story_of(rig, zone) == "e" + std::string(25, 's') + "x");
    }
    SECTION("falling") {
        rig.spawn({3, 3.5F, 0});
        rig.run(1);
        CHECK(rig.logged(events::land).size() == 1);
        CHECK(rig.state.ground.collider == 0);
        CHECK(rig.state.triggers.contains(zone));
        rig.world.remove(zone);
        rig.step();
        CHECK(story_of(rig, zone).back() == 'x');
    }
    SECTION("crossed within a tick") {
        rig.stand();
        if (GENERATE(false, true)) rig.spawn({0, 50, 0});
        rig.walk({1200, 0, 0});
        rig.step();
        CHECK(story_of(rig, sheet) == "ex");
    }
    SECTION("a trigger that passes over it within a tick") {
        rig.stand();
        rig.set_motion(sheet, {-1200, 0, 0});
        rig.step();
        CHECK(story_of(rig, sheet) == "ex");
    }
}

TEST_CASE("a contact lasts from meeting a wall to leaving it") {
    Rig rig;
    rig.floor();
    const ColliderId wall = rig.block({1, 0, -5}, {2, 3, 5});
    rig.stand();
    rig.walk({6, 0, 0});
    rig.run(10.0F / 60);
    rig.walk({0, 0, 0});
    rig.run(5.0F / 60);
    rig.walk({-6, 0, 0});
    rig.run(5.0F / 60);
    CHECK(story_of(rig, wall) == "e" + std::string(8, 's') + "x");
    CHECK(story_of(rig, 0) == std::string(20, 's'));
    const Event enter = rig.logged(events::contact_enter).at(0);
    CHECK(enter.point.x() == within(1, 1e-4));
    CHECK(distance(enter.vector, {-1, 0, 0}) < 1e-4F);
}

TEST_CASE("more triggers than fit are reported, and the lowest are kept") {
    Rig rig;
    for (int i = 0; i < 9; ++i) rig.sphere(5, {.trigger = true});
    rig.spawn({0, 0, 0});
    rig.step();
    CHECK(rig.report.overflow);
    CHECK(rig.state.triggers.ids == std::array<ColliderId, 7>{0, 1, 2, 3, 4, 5, 6});
}

TEST_CASE("processors run by priority at three stages, and may suppress those below") {
    std::string order;
    std::array<Hooks, 3> hooks;
    for (std::size_t i = 0; i < hooks.size(); ++i) {
        const char name = "abc"[i];
        hooks[i].on_prepare = [&order, name](const ProcessorCall&, MovePlan&) { order += {'P', name}; };
        hooks[i].on_step = [&order, name](MoveStep&) { order += {'S', name}; };
        hooks[i].on_finish = [&order, name](MoveEnd&) { order += {'F', name}; };
    }
    Rig rig;
    rig.sphere(3, {.trigger = true, .processor = &hooks[2]});
    rig.floor({.processor = &hooks[1]});
    rig.sphere(2, {.trigger = true, .processor = &hooks[2]});
    rig.processors = {hooks.data()};
    rig.stand();
    const auto order_in_a_tick = [&] {
        order.clear();
        rig.step();
        return order;
    };
    CHECK(order_in_a_tick() == "PaPcPbSaScSbFaFcFb");
    hooks[1].priority = 1;
    hooks[0].flow = Flow::suppress;
    CHECK(order_in_a_tick() == "PbPaSbSaFbFa");
    hooks[0].priority = -1;
    rig.input = {.destination = {0, 50, 0}, .teleport = true};
    CHECK(order_in_a_tick() == "PaSaFa");
}

TEST_CASE("a processor overrides, blocks, stops and bounces") {
    Hooks hooks;
    Rig rig;
    rig.floor();
    rig.block({10, 0, -5}, {11, 3, 5});
    rig.stand();
    rig.processors = {&hooks};
    rig.walk({4, 0, 0});
    Vector3f expected(0, 0.01F, 0);
    SECTION("speed and direction") {
        hooks.on_prepare = [](const ProcessorCall&, MovePlan& plan) { plan.input.velocity = {0, 0, 1}; };
        expected.z() = 1;
    }
    SECTION("gravity") {
        hooks.on_prepare = [](const ProcessorCall&, MovePlan& plan) { plan.gravity = -2; };
        expected = {4, 1.01F, 0};
    }
    SECTION("block") {
        hooks.on_prepare = [](const ProcessorCall&, MovePlan& plan) { plan.blocked = true; };
        rig.input.jump = 5;
    }
    SECTION("turn back at a wall") {
        hooks.on_step = [](MoveStep& step) {
            if (!step.touches.empty()) step.remaining.x() = -std::abs(step.remaining.x());
        };
        rig.walk({900, 0, 0});
        rig.step();
        CHECK(rig.feet().x() == within(2 * 9.69 - 15, 0.16));
        rig.walk({0, 0, 0});
        expected = rig.feet();
    }
    SECTION("set the next tick's velocity") {
        hooks.on_finish = [](MoveEnd& end) { end.dynamic_velocity = {0, 1, 0}; };
        rig.input.gravity_scale = 0;
        expected = {4, 0.01F + 59.0F / 60, 0};
    }
    rig.run(1);
    CHECK(distance(rig.feet(), expected) < 2e-3F);
}

TEST_CASE("ice, a conveyor and wind follow their closed forms") {
    const int rate = GENERATE(30, 144);
    CAPTURE(rate);
    Rig rig(rate);
    const Ice ice;
    Conveyor belt;
    belt.velocity = {2, 0, 0};
    Wind wind;
    wind.velocity = {30, 0, 0};
    SECTION("ice leaves 2 m/s² of 40") {
        rig.floor({.processor = &ice});
        rig.stand();
        rig.input.velocity = {6, 0, 0};
        rig.run(1);
        CHECK(rig.feet().x() == within(1, 1e-3));
    }
    SECTION("an icy wall leaves the floor its grip") {
        rig.floor();
        rig.block({-50, 0, 0.31F}, {50, 3, 1}, {.processor = &ice});
        rig.stand();
        rig.walk({0, 0, 1});
        rig.step();
        rig.input = {.velocity = {6, 0, 0}};
        rig.run(1);
        CHECK(rig.feet().x() == within(6 - 36.0 / 80, 1e-3));
    }
    SECTION("a jump on a belt keeps pace with it") {
        rig.floor({.processor = &belt});
        rig.stand();
        const float start = rig.feet().x();
        CHECK(distance(rig.state.ground.velocity, belt.velocity) < 1e-5F);
        rig.run(0.5F);
        rig.input.jump = 4;
        rig.run(1.5F);
        CHECK(rig.feet().x() - start == within(4, 0.01));
    }
    SECTION("wind in the air") {
        rig.spawn({0, 0, 0});
        rig.processors = {&wind};
        rig.run(1);
        CHECK(rig.feet().x() == within(30 * std::exp(-1.0), 2e-3));
    }
    SECTION("wind in a volume, against the ground's friction") {
        rig.floor();
        rig.sphere(90, {.trigger = true, .processor = &wind});
        rig.stand();
        rig.run(8);
        CHECK(rig.state.velocity.x() == within(30 - 20, 0.01));
    }
}

TEST_CASE("a move allocates nothing, and debug output changes no result") {
    const Wind wind;
    Rig rig;
    rig.floor();
    rig.block({2, 0, -9}, {3, 3, 9});
    rig.sphere(1, {.trigger = true, .processor = &wind});
    rig.set_motion(rig.diamond({1, 1, 1}, {.mass = 5, .pose = {{1, 0, 4}}}), {0, 0, -0.5F}, {0, 1, 0});
    rig.stand();
    rig.walk({2, 0, 2});
    Crowd crowd(2);
    Tally tally;
    std::array<Event, 32> storage;
    std::size_t allocations = 0;
    for (int i = 0; i < 120; ++i) {
        rig.advance();
        rig.input.jump = i == 70 ? 4 : 0;
        ControllerState watched = rig.state;
        EventBuffer events(storage);
        const std::size_t before = allocation_count();
        crowd.clear();
        crowd.add(0, rig.controller.settings(), rig.state);
        crowd.add(1, rig.controller.settings(), rig.controller.spawn({0.9F, 0, 0.2F}));
        crowd.build();
        TickScene context{rig.world, rig.dt, rig.tick, 0, nullptr, nullptr, &crowd};
        rig.controller.move(rig.state, rig.input, context);
        context.cache = &rig.cache;
        context.events = &events;
        context.debug = &tally;
        rig.controller.move(watched, rig.input, context);
        allocations += allocation_count() - before;
        REQUIRE(hash_of(watched) == hash_of(rig.state));
    }
    CHECK(allocations == 0);
    CHECK(tally.lines > 120);
    CHECK(tally.named_wall);
}

TEST_CASE("an input that is not finite is refused by name and counts as its default") {
    const float bad = GENERATE(as<float>{}, not_a_number, std::numeric_limits<float>::infinity(), -3e38F);
    Rig rig;
    rig.floor();
    rig.stand();
    ControllerState idle = rig.state;
    rig.controller.move(idle, {}, {rig.world});
    int tried = 0;
    for (const Field& field : ControllerInput::fields().fields) {
        if (field.type != FieldType::real && field.type != FieldType::vector3) continue;
        CAPTURE(field.name, bad);
        ControllerInput input{.teleport = std::string_view(field.name) == "destination"};
        std::memcpy(reinterpret_cast<char*>(&input) + field.offset + field.size - sizeof(bad), &bad,
                    sizeof(bad));
        ControllerState state = rig.state;
        const MoveReport report = rig.controller.move(state, input, {rig.world});
        REQUIRE(report.refused);
        CHECK(std::string(report.refused) == field.name);
        CHECK(hash_of(state) == hash_of(idle));
        ++tried;
    }
    CHECK(tried >= 15);
    for (const float dt : {bad, 0.0F}) {
        ControllerState state = rig.state;
        CHECK(std::string(rig.controller.move(state, {.jump = 1}, {rig.world, dt}).refused) == "dt");
        CHECK(hash_of(state) == hash_of(rig.state));
    }
    CHECK(hash_of(rig.controller.spawn({bad, 0, 0}, not_a_number)) ==
          hash_of(rig.controller.spawn({0, 0, 0})));
}

TEST_CASE("what a processor writes is refused if it is not finite") {
    Hooks hooks;
    std::string name;
    SECTION("prepare") {
        hooks.on_prepare = [](const ProcessorCall&, MovePlan& plan) { plan.traction.drag = not_a_number; };
        name = "drag";
    }
    SECTION("step") {
        hooks.on_step = [](MoveStep& step) { step.remaining.x() = not_a_number; };
        name = "remaining";
    }
    SECTION("finish") {
        hooks.on_finish = [](MoveEnd& end) { end.dynamic_velocity.x() = not_a_number; };
        name = "dynamic_velocity";
    }
    Rig rig;
    rig.floor();
    rig.stand();
    rig.processors = {&hooks};
    rig.walk({60, 0, 0});
    rig.step();
    REQUIRE(rig.report.refused);
    CHECK(rig.report.refused == name);
    CHECK(rig.feet().x() == within(1, 1e-4));
}

TEST_CASE("the largest inputs leave the state finite, and say that the move was cut short") {
    Rig rig(30, {.mass = 0.001F});
    rig.floor();
    rig.stand();
    const Vector3f most = Vector3f::Constant(1e6F);
    for (int i = 0; i < 20; ++i) {
        rig.input = {most, 1e6F, most, most, most, -1e6F};
        rig.input.kinematic_change = rig.input.dynamic_change = rig.input.thrust = most;
        rig.input.look_yaw = rig.input.look_pitch = rig.input.turn = 1e6F;
        rig.step();
        CHECK((rig.report.overflow && !rig.report.refused));
    }
}

TEST_CASE("bad settings are refused by name") {
    CHECK(contains(refusal(Controller::create({.radius = 0})), "radius"));
    CHECK(contains(refusal(Controller::create({.height = 0.5F})), "height"));
    CHECK(contains(refusal(Controller::create({.step_height = -1})), "step_height"));
    CHECK(contains(refusal(Controller::create({.max_slope = 45})), "max_slope"));
    CHECK(contains(refusal(Controller::create({.skin = 0})), "skin"));
    CHECK(contains(refusal(Controller::create({.mass = 0})), "mass"));
    CHECK(contains(refusal(Controller::create({.gravity = not_a_number})), "gravity"));
    CHECK(contains(refusal(Controller::create({.air = {.drag = -1}})), "drag"));
    CHECK(contains(refusal(Controller::create({.min_pitch = 1, .max_pitch = 0})), "min_pitch"));
}

TEST_CASE("the controller's tables cover their structs, and its state is small") {
    for (const auto fields :
         {&Traction::fields, &ControllerSettings::fields, &Ground::fields, &ColliderList::fields,
          &ControllerState::fields, &ControllerInput::fields, &MovePlan::fields}) {
        CHECK(to_string(check_table(fields())).empty());
    }
    CHECK(sizeof(ControllerState) - 2 * sizeof(ColliderList) <= 192);
}
