#include "animation/player.hpp"

namespace lope::test {
namespace {

/// On the way from a to b, "on" leads from the source to c and from the destination to d.
OneLayer fork_under(Interruption rule) {
    OneLayer machine = layer_of({{"a"}, {"b"}, {"c"}, {"d", {"c"}}});
    machine.transition("a", "b").when({"b"}).over(0.5F).interrupted_by(rule);
    machine.transition("a", "c").when({"speed"});
    machine.transition("b", "d").when({"side"});
    return machine;
}

struct Lines : Trace {
    std::vector<std::string> lines;
    void add(const TraceEntry& entry) override { lines.push_back(to_string(entry)); }
};

}  // namespace

TEST_CASE("An interruption rule says whose transitions may cut a fade short, and whose come first") {
    const auto [rule, if_source, if_destination, if_both] =
        GENERATE(table<Interruption, const char*, const char*, const char*>({
            {Interruption::none, "b", "b", "b"},
            {Interruption::source, "c", "b", "c"},
            {Interruption::destination, "b", "d", "d"},
            {Interruption::source_then_destination, "c", "d", "c"},
            {Interruption::destination_then_source, "c", "d", "d"},
        }));
    OneLayer machine = fork_under(rule);
    machine.transitions[0].inertialised(GENERATE(false, true));
    const auto after = [&](float source, float destination) {
        Player player(machine, abc_model());
        player.set("b");
        player.tick(10);
        player.set("speed", source);
        player.set("side", destination);
        player.tick();
        return std::string(player.current());
    };
    CHECK(after(1, 0) == if_source);
    CHECK(after(0, 1) == if_destination);
    CHECK(after(1, 1) == if_both);
}

TEST_CASE(
    "Nothing but force interrupts a fade that allows nothing, and its destination goes on once it ends") {
    OneLayer machine = fork_under(Interruption::none);
    machine.transition(any_state, "a").when({"a"});
    Player player(machine, abc_model());
    player.set("b");
    player.set("side");
    player.tick();
    player.set("a");
    player.tick(29);
    CHECK(player.current() == "b");
    SECTION("it ends") {
        player.tick();
        CHECK(player.current() == "d");
    }
    SECTION("force") {
        CHECK(player.play("c"));
        CHECK(player.current() == "c");
    }
}

TEST_CASE("A source's transition that still holds neither restarts its fade nor yields to a later one") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"on"}).over(0.5F).interrupted_by(Interruption::source);
    machine.transition("a", "c").when({"on"});
    Player player(machine, abc_model());
    player.set("on");
    player.tick(15);
    CHECK(player.newest().name == "b");
    CHECK(player.newest().weight == within(0.5, 1e-5));
}

TEST_CASE("Asking whether a transition holds consumes nothing, and taking it does") {
    OneLayer machine = abc_states();
    machine.parameters[1].lifetime = ParameterDeclaration::until_consumed;
    machine.transition("a", "b").when({"b"}).after(0.5F);
    Player player(machine, abc_model());
    player.tick(20);
    player.set("b");
    CHECK_FALSE(player.machine.holds(player.state, {0, 0}));
    player.set("b", 0);
    player.tick(20);
    CHECK_FALSE(player.machine.holds(player.state, {0, 0}));
    player.set("b");
    const std::uint64_t hash = player.machine.layout().hash(player.state);
    CHECK(player.machine.holds(player.state, {0, 0}));
    CHECK_FALSE(player.machine.holds(player.state, {0, 1}));
    CHECK_FALSE(player.machine.take(player.state, {1, 0}));
    CHECK(player.machine.layout().hash(player.state) == hash);
    CHECK(player.machine.take(player.state, {0, 0}));
    CHECK(player.current() == "b");
    CHECK_FALSE(player.is_set("b"));
}

TEST_CASE("A state that is played by force fades from what was showing, and bad requests change nothing") {
    Player player(abc_states(), abc_model());
    const std::uint64_t hash = player.machine.layout().hash(player.state);
    CHECK_FALSE(player.play("d"));
    CHECK_FALSE(player.play("b", {}, "upper"));
    CHECK_FALSE(player.play("b", {.duration = std::nanf("")}));
    CHECK(player.machine.layout().hash(player.state) == hash);
    CHECK(player.play("b", {.duration = 1, .offset = 0.25F}, "base"));
    CHECK(player.angle() == within(0, 1e-3));
    player.tick(30);
    CHECK(player.angle() == within(45, 0.01));
    CHECK(player.newest().phase == within(0.75, 1e-5));
}

TEST_CASE("An initial stepping stone chooses the first state, which shows at once") {
    OneLayer machine = layer_of({{.name = "choose", .empty = true}, {"b"}, {"c"}});
    machine.transition("choose", "b").when({"on"});
    machine.transition("choose", "c");
    Player player(machine, abc_model());
    CHECK(player.angle() == within(-30, 1e-3));
    const bool on = GENERATE(false, true);
    player.set("on", on ? 1.0F : 0.0F);
    player.tick();
    CHECK(player.angle(0.5F) == within(-30, 1e-3));
    CHECK(player.playing_count() == 1);
    CHECK(player.angle() == within(on ? 90 : -30, 1e-3));
}

TEST_CASE("Stepping stones whose conditions lead round in a circle are still left in one tick") {
    OneLayer machine =
        layer_of({{"a"}, {.name = "one", .empty = true}, {.name = "two", .empty = true}, {"c"}});
    machine.transition("a", "one").when({"b"});
    machine.transition("one", "two").when({"on"});
    machine.transition("one", "c");
    machine.transition("two", "one");
    Player player(machine, abc_model());
    player.set("on");
    player.set("b");
    player.tick();
    CHECK(player.current() == "c");
}

TEST_CASE("Backwards, an offset and an exit time count from the clip's end") {
    OneLayer machine = layer_of({{"a"}, {"b", {.wrap = Wrap::clamp, .rate = -1}}, {"c"}});
    machine.transition("a", "b").when({"b"}).starting_at(0.25F);
    machine.transition("b", "c").after(0.5F);
    Player player(machine, abc_model());
    player.set("b");
    player.tick(15);
    CHECK(player.clip("b").time == within(0.75 - 14.0 / 60, 1e-5));
    CHECK(player.current() == "b");
    player.tick();
    CHECK(player.current() == "c");
}

TEST_CASE("Each easing has its curve") {
    const auto [easing, weight] = GENERATE(table<Easing, double>({{Easing::linear, 0.25},
                                                                  {Easing::smooth, 0.15625},
                                                                  {Easing::ease_in, 0.0625},
                                                                  {Easing::ease_out, 0.4375}}));
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"}).over(1).eased(easing);
    Player player(machine, abc_model());
    player.set("b");
    player.tick(15);
    CHECK(player.newest().weight == within(weight, 1e-5));
}

TEST_CASE("A stack that is full of slow fades moves no faster than one fade would") {
    OneLayer machine = abc_states();
    machine.settings.fade_capacity = 2;
    Player player(machine, abc_model());
    player.play("b", {.duration = 1});
    player.tick(30);
    player.play("c", {.duration = 1});
    double largest = 0;
    for (int tick = 0; tick < 120; ++tick) {
        const double before = player.angle();
        player.tick();
        largest = std::max(largest, std::abs(player.angle() - before));
    }
    // 120 degrees in 60 ticks, and a blend is at most 10% quicker than even over such an angle.
    CHECK(largest < 2.21);
    CHECK(player.angle() == within(-30, 1e-3));
    CHECK(player.machine.fade_overflows(player.state) == 1);
}

TEST_CASE("A trace gives each transition that was tested, with the condition that failed and its values") {
    OneLayer machine = abc_states();
    machine.transition(any_state, "a").when({"on"});
    machine.transition("a", "c").when({"on"}).when({"speed", Compare::greater, 4});
    machine.transition("a", "c").after(0.9F);
    machine.transition("a", "b").when({"b"}).interrupted_by(Interruption::source);
    machine.transition("b", "c").when({"on"});
    Player player(machine, abc_model());
    player.set("on");
    player.set("speed", 3.1F);
    player.set("b");
    Player plain = player;
    Lines trace;
    player.trace = &trace;
    player.tick(1, 0.1F);
    CHECK(trace.lines == std::vector<std::string>{"base: * -> a: it leads to the current state",
                                                  "base: a -> c: speed 3.1 is not > 4.0",
                                                  "base: a -> c: exit time: phase 0.1 is not >= 0.9",
                                                  "base: a -> b: taken"});
    plain.tick(1, 0.1F);
    CHECK(player.machine.layout().first_difference(player.state, plain.state).empty());
    player.set("on", 0);
    player.tick();
    CHECK(trace.lines.back() == "base: b -> c: it may not interrupt the fade");
}

TEST_CASE("A way from any state through a stepping stone restarts the current state only if it may") {
    OneLayer machine = layer_of({{"a"}, {.name = "choose", .empty = true}, {"b"}, {"c"}});
    const bool to_self = GENERATE(false, true);
    machine.transition(any_state, "choose").when({"on"}).restarting(to_self);
    machine.transition("choose", "b");
    machine.transition("b", "c").when({"c"});
    Player player(machine, abc_model());
    player.set("on");
    player.tick(16);
    CHECK(player.current() == "b");
    CHECK(player.newest().phase == within(to_self ? 0 : 0.25, 1e-5));
    player.set("c");
    player.tick();
    CHECK(player.current() == "c");
}

TEST_CASE("A state that is entered in step is at its exit time by its phase, and not by the offset") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").after(0.6F).starting_at(0.5F).synced();
    machine.transition("b", "c").after(0.4F);
    Player player(machine, abc_model());
    player.tick(36 + 17);
    CHECK(player.current() == "b");
    player.tick();
    CHECK(player.current() == "c");
}

TEST_CASE("A backward state that is paused still counts from the clip's end") {
    OneLayer machine =
        layer_of({{"a"}, {"b", {.wrap = Wrap::clamp, .rate = -1, .rate_parameter = "speed"}}, {"c"}});
    machine.transition("a", "b").when({"b"});
    machine.transition("b", "c").after(0.5F);
    Player player(machine, abc_model());
    player.set("b");
    for (const float speed : {0.0F, 1.0F, 0.0F}) {
        player.set("speed", speed);
        player.tick(15);
        CHECK(player.current() == "b");
    }
    CHECK(player.clip("b").time == within(0.75, 1e-5));
}

TEST_CASE("A fade that waits for room is late by the faintest state's share, at any tick rate") {
    const int rate = GENERATE(10, 60, 144);
    const float dt = 1 / static_cast<float>(rate);
    OneLayer machine = abc_states();
    machine.settings.fade_capacity = 2;
    Player player(machine, abc_model());
    player.play("b", {.duration = 2});
    player.tick(rate / 2, dt);
    player.play("c", {.duration = 1});
    player.tick(rate, dt);
    CHECK(player.newest().weight == within(0.75, 1e-4));
}

}  // namespace lope::test
