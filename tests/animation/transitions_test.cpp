#include "animation/player.hpp"

#include <limits>

namespace lope::test {

TEST_CASE("A machine starts in its initial state, with its parameters' initial values") {
    OneLayer machine = abc_states();
    machine.initial = "c";
    machine.parameters.back().initial = 1;
    const Player player(machine, abc_model());
    CHECK(player.current() == "c");
    CHECK(player.angle() == within(-30, 1e-3));
    CHECK(player.is_set("on"));
}

TEST_CASE("A state loops or holds its last pose, as its clip does unless it says otherwise") {
    const auto [loop, wrap, x] = GENERATE(table<bool, Wrap, double>({{true, Wrap::as_clip, 0.5},
                                                                     {false, Wrap::as_clip, 2},
                                                                     {true, Wrap::clamp, 2},
                                                                     {false, Wrap::loop, 0.5}}));
    const Clip slide =
        one_joint_clip({"slide", {{0, {JointTransform{}}}, {2, {{.position = {2, 0, 0}}}}}, loop});
    Player player(layer_of({{"slide", {.wrap = wrap}}}), model_of({slide}));
    player.tick(150);
    CHECK(player.pose()[0].position.x() == within(x, 1e-4));
}

TEST_CASE("The rate follows a parameter within its limits") {
    const auto [speed, rate] = GENERATE(table<float, double>({{2, 1.5}, {-1, 0.25}, {50, 3}}));
    OneLayer machine = abc_states();
    machine.states = {
        {"a",
         {.rate = 1.5F, .rate_parameter = "speed", .match_speed = true, .min_rate = 0.25F, .max_rate = 3}}};
    Player player(machine, model_of({held_clip("a", 0, 10, true, 2)}));
    player.set("speed", speed);
    player.tick(60);
    CHECK(player.newest().phase == within(rate / 10, 1e-5));
}

TEST_CASE("A time step that is below zero or not finite moves nothing") {
    Player player(abc_states(), abc_model());
    player.tick(15);
    for (const float dt :
         {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
        player.tick(1, dt);
        CHECK(player.newest().phase == within(0.25, 1e-6));
    }
}

TEST_CASE("A trigger is consumed only by the transition that is taken") {
    OneLayer machine = abc_states();
    machine.parameters[1].lifetime = ParameterDeclaration::until_consumed;
    machine.transition("a", "b").when({"b"}).when({"on"});
    machine.transition("b", "c").when({"b"});
    Player player(machine, abc_model());
    player.set("b");
    player.tick(10);
    CHECK(player.current() == "a");
    CHECK(player.is_set("b"));
    player.set("on");
    player.tick();
    CHECK(player.current() == "b");
    CHECK_FALSE(player.is_set("b"));
}

TEST_CASE("A trigger that nothing takes ends with its lifetime") {
    Player player(abc_states(), abc_model());
    player.set("b");
    player.tick();
    CHECK_FALSE(player.is_set("b"));
}

TEST_CASE("An exit time fires on the tick that reaches it") {
    const auto [length, exit_time, rate, ticks] =
        GENERATE(table<float, float, float, int>({{0.1F, 0.99F, 30, 3},
                                                  {0.11F, 0.99F, 30, 4},
                                                  {1, 1, 60, 60},
                                                  {1, 0.5F, 144, 72},
                                                  {0.01F, 0.5F, 30, 1}}));
    OneLayer machine = abc_states();
    machine.transition("a", "b").after(exit_time);
    Player player(machine, model_of({held_clip("a", 0, length, GENERATE(true, false)), held_clip("b", 0),
                                     held_clip("c", 0)}));
    player.tick(ticks - 1, 1 / rate);
    CHECK(player.current() == "a");
    player.tick(1, 1 / rate);
    CHECK(player.current() == "b");
}

TEST_CASE("An exit time holds to the end of a loop, and again in the next cycle") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"on"}).after(0.75F);
    Player player(machine, abc_model());
    SECTION("the condition comes after it") {
        player.tick(55);
        player.set("on");
    }
    SECTION("the condition comes in the next cycle") {
        player.tick(65);
        player.set("on");
        player.tick(39);
    }
    CHECK(player.current() == "a");
    player.tick();
    CHECK(player.current() == "b");
}

TEST_CASE("A clip of no length is at its end at once") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").after(1);
    const Clip still = one_joint_clip({"a", {{0, {JointTransform{}}}}, GENERATE(true, false)});
    Player player(machine, model_of({still, held_clip("b", 0), held_clip("c", 0)}));
    player.tick();
    CHECK(player.current() == "b");
}

TEST_CASE("An offset is where the destination starts, and adds to a synchronised phase") {
    const bool sync = GENERATE(false, true);
    OneLayer machine = abc_states();
    machine.transition("a", "b").after(0.5F).starting_at(0.75F).synced(sync ? Sync::phase : Sync::none);
    Player player(machine, abc_model());
    player.tick(30);
    CHECK(player.newest().name == "b");
    CHECK(player.newest().phase == within(sync ? 0.25 : 0.75, 1e-5));
}

TEST_CASE("Transitions from any state come first, and the earliest that holds keeps its place") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"on"});
    machine.transition(any_state, "c").when({"on"});
    machine.transition(any_state, "a").when({"on"});
    Player player(machine, abc_model());
    player.set("on");
    for (int tick = 0; tick < 16; ++tick) {
        player.tick();
        CHECK(player.current() == "c");
    }
    CHECK(player.newest().phase == within(0.25, 1e-5));
}

TEST_CASE("A transition to self restarts the state, and fades from where it was") {
    OneLayer machine = abc_states();
    machine.transition(GENERATE(as<std::string>{}, "a", any_state), "a").when({"a"}).restarting();
    Player player(machine, abc_model());
    player.tick(29);
    player.set("a");
    player.tick();
    REQUIRE(player.playing_count() == 2);
    CHECK(player.machine.playing(player.state, 0).phase == within(0.5, 1e-5));
    CHECK(player.newest().phase == 0);
}

TEST_CASE("A stepping stone is passed in one tick and never shown") {
    const std::string end = GENERATE("c", "a");
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"}).over(0);
    machine.transition("b", end).over(0.5F);
    Player player(machine, abc_model());
    player.set("b");
    player.tick();
    REQUIRE(player.playing_count() == 2);
    CHECK(player.machine.playing(player.state, 0).name == "a");
    CHECK(player.current() == end);
    CHECK(player.newest().weight == within(1.0 / 30, 1e-6));
}

TEST_CASE("A cycle whose conditions all hold stops short of where it began") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"on"});
    machine.transition("b", "c").when({"on"});
    machine.transition("c", "a").when({"on"});
    Player player(machine, abc_model());
    player.set("on");
    player.tick();
    CHECK(player.current() == "c");
}

TEST_CASE("A faulty state is refused with its place and cause") {
    const auto refused = [](const AnimationState& state) {
        OneLayer machine = abc_states();
        machine.states.push_back(state);
        return refusal(StateMachine::create(machine, abc_model()));
    };
    CHECK(refused({"a"}) == "states.a: is declared twice");
    CHECK(contains(refused({"*", {"a"}}), "a state cannot have this name"));
    CHECK(contains(refused({"swim"}), "states.swim.clip: unknown clip \"swim\""));
    CHECK(contains(refused({"d", {.clip = "a", .rate = -2000}}), "states.d.rate: "));
    CHECK(
        contains(refused({"d", {.clip = "a", .min_rate = 2, .max_rate = 1}}), "min_rate: is above max_rate"));
    CHECK(contains(refused({"d", {.clip = "a", .rate_parameter = "sped"}}), "did you mean \"speed\""));
    CHECK(contains(refused({"d", {.clip = "a", .rate_parameter = "on"}}), "neither a float nor an int"));
    CHECK(contains(refused({"d", {.clip = "a", .match_speed = true}}), "needs a rate_parameter"));
    CHECK(contains(refused({"d", {.clip = "a", .rate_parameter = "speed", .match_speed = true}}),
                   "does not travel"));
}

TEST_CASE("A faulty machine is refused with its place and cause") {
    OneLayer machine = abc_states();
    Model model = abc_model();
    const auto refused = [&] { return refusal(StateMachine::create(machine, model)); };
    SECTION("no states") {
        machine.states.clear();
        CHECK(refused() == "states: a layer has 1 to 1024, not 0");
    }
    SECTION("clips of another skeleton") {
        model.skeleton = must(Skeleton::create({{"one"}, {"two", 0}}));
        CHECK(contains(refused(), "\"a\" has 1 joints, but the skeleton has 2"));
    }
    SECTION("a cycle of stepping stones") {
        machine.transition("a", "c");
        machine.transition("c", "b");
        machine.transition("b", "c");
        CHECK(refused() == "transitions: b -> c -> b is a cycle with no condition and no exit time");
    }
    SECTION("many faults at once") {
        machine.initial = "nowhere";
        machine.settings.fade_capacity = 1;
        machine.states[1].playback.wrap = Wrap::clamp;
        machine.transition("x", "y").when({"rain"}).over(-1).after(2).starting_at(-0.5F);
        machine.transition(any_state, "b").synced();
        const std::string all = refused();
        for (const char* part :
             {"initial: unknown state", "fade_capacity: ", "transitions[0].from: unknown",
              "transitions[0].to: unknown", "transitions[0].when[0].parameter: unknown",
              "transitions[0].duration: ", "transitions[0].exit_time: ", "transitions[0].offset: ",
              "transitions[1]: from any state", "transitions[1].sync: \"b\" does not loop"}) {
            CHECK(contains(all, part));
        }
    }
}

}  // namespace lope::test
