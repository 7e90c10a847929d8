#include "animation/definition.hpp"
#include "animation/player.hpp"

#include <algorithm>
#include <random>

namespace lope::test {
namespace {

/// The largest move of the joint in one tick, when a 0.2 s fade is interrupted on 20 successive ticks.
double largest_move_under_interruption(std::uint32_t capacity, std::uint32_t& overflows) {
    OneLayer machine = abc_states();
    machine.settings.fade_capacity = capacity;
    for (const char* name : {"a", "b", "c"}) machine.transition(any_state, name).when({name});
    Player player(machine, abc_model());
    constexpr const char* order[] = {"b", "c", "a"};
    double largest = 0;
    for (int tick = 0; tick < 40; ++tick) {
        const double before = player.angle();
        if (tick < 20) player.set(order[tick % 3]);
        player.tick();
        largest = std::max(largest, std::abs(player.angle() - before));
    }
    CHECK(player.angle() == within(-30, 1e-3));
    overflows = player.machine.fade_overflows(player.state);
    return largest;
}

/// A walk of 1.68 m in 1.2 s that fades in step to a run of 2.80 m in 0.8 s.
Player walk_to_run(const ClipPlayback& playback, float duration) {
    OneLayer machine = abc_states();
    machine.states = {{"walk", playback}, {"run", playback}};
    machine.transition("walk", "run").when({"on"}).over(duration).synced();
    return {machine,
            model_of({held_clip("walk", 0, 1.2F, true, 1.4F), held_clip("run", 0, 0.8F, true, 3.5F)})};
}

}  // namespace

TEST_CASE("The fade stack's tables cover every byte") {
    CHECK(to_string(check_table(Fade::fields())).empty());
    CHECK(to_string(check_table(LayerHead::fields())).empty());
}

TEST_CASE("A fade that is interrupted halfway goes on from what was showing") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"}).over(1);
    machine.transition("b", "c").when({"c"}).over(0.25F);
    Player player(machine, abc_model());
    player.set("b");
    player.tick(30);
    CHECK(player.angle() == within(45, 0.01));
    player.set("c");
    int ticks = 0;
    for (; ticks < 60 && player.angle() > -29.99; ++ticks) {
        const double before = player.angle();
        player.tick();
        CHECK(std::abs(player.angle() - before) < 7);
    }
    CHECK(ticks == 15);
}

TEST_CASE("A full fade stack does not pop, and says that it was full") {
    std::uint32_t overflows = 0;
    const double unbounded = largest_move_under_interruption(64, overflows);
    CHECK(overflows == 0);
    const std::uint32_t capacity = GENERATE(LayerSettings{}.fade_capacity, 2U, 6U);
    CHECK(largest_move_under_interruption(capacity, overflows) < 2 * unbounded);
    CHECK(overflows > 0);
}

TEST_CASE("The rest pose never leaks into a thousand random transitions") {
    OneLayer machine = abc_states();
    machine.settings.fade_capacity = GENERATE(LayerSettings{}.fade_capacity, 2U, 8U);
    machine.transition(any_state, "a").when({"a"}).over(0).restarting();
    machine.transition(any_state, "b").when({"b"}).over(1.0F / 60).restarting();
    machine.transition(any_state, "c").when({"c"}).over(0.2F).restarting();
    Player player(machine,
                  model_of({held_clip("a", 60), held_clip("b", 60, 0.1F), held_clip("c", 60, 2, false)}));
    std::mt19937 random(7);
    constexpr const char* choices[] = {"a", "b", "c", "c", "c", "c", "c", "c"};
    double worst_angle = std::abs(player.angle() - 60);
    float worst_sum = 0;
    for (int taken = 0; taken < 1000;) {
        if (random() % 2 == 0) {
            player.set(choices[random() % 8]);
            ++taken;
        }
        player.tick();
        float sum = 0;
        for (std::size_t i = 0; i < player.playing_count(); ++i)
            sum += player.machine.playing(player.state, i).weight;
        worst_sum = std::max(worst_sum, std::abs(sum - 1));
        worst_angle = std::max(worst_angle, std::abs(player.angle() - 60));
    }
    CHECK(worst_angle < 0.01);
    CHECK(worst_sum < 1e-5F);
}

TEST_CASE("A fade lasts its seconds, whatever the clip's length and the tick rate") {
    const float length = GENERATE(0.5F, 4.0F);
    const int rate = GENERATE(24, 60, 144);
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"}).over(0.25F);
    Player player(machine, model_of({held_clip("a", 0, length), held_clip("b", 90), held_clip("c", 0)}));
    const float dt = 1 / static_cast<float>(rate);
    player.set("b");
    player.tick(rate / 4 - 1, dt);
    CHECK(player.playing_count() == 2);
    CHECK(player.newest().weight == within(1 - 4 * dt, 1e-5));
    player.tick(1, dt);
    CHECK(player.playing_count() == 1);
}

TEST_CASE("A cut shows only its destination, even in the middle of a fade") {
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"});
    machine.transition("b", "c").when({"c"}).over(0);
    Player player(machine, abc_model());
    player.set("b");
    player.tick(3);
    player.set("c");
    player.tick();
    CHECK(player.playing_count() == 1);
    CHECK(player.angle() == within(-30, 1e-3));
}

TEST_CASE("Halfway through a synchronised fade, a walk and a run share a cycle of their mean length") {
    Player player = walk_to_run({}, 100);
    player.tick(18);
    player.set("on");
    player.tick();
    CHECK(player.newest().phase == within(19.0 / 72, 1e-5));
    player.tick(2969);
    const float before = player.newest().phase;
    player.tick(60);
    CHECK(player.newest().phase == within(before, 1e-3));
    CHECK(player.machine.playing(player.state, 0).phase == within(player.newest().phase, 1e-4));
}

TEST_CASE("Through a synchronised fade, the blended stride covers the ground that the character does") {
    Player player = walk_to_run({.rate_parameter = "speed", .match_speed = true}, 1);
    player.set("speed", 2.5F);
    player.set("on");
    player.tick();
    double covered = 0;
    for (int tick = 0; tick < 120; ++tick) {
        const PlayingState run = player.newest();
        player.tick();
        const double cycles = std::fmod(player.newest().phase - run.phase + 1.0, 1.0);
        covered += cycles * (1.68 + (2.80 - 1.68) * run.weight);
    }
    CHECK(covered == within(5, 1e-3));
}

TEST_CASE("A synchronised fade finishes when the character has stopped") {
    Player player = walk_to_run({.rate_parameter = "speed", .match_speed = true}, 0.2F);
    player.set("on");
    player.tick(12);
    CHECK(player.playing_count() == 1);
    CHECK(player.newest().phase == 0);
}

TEST_CASE("A copied state replays to the same hash") {
    OneLayer machine = abc_states();
    for (const char* name : {"a", "b", "c"}) machine.transition(any_state, name).when({name}).synced();
    Player player(machine, abc_model());
    player.set("b");
    player.tick(5);
    Player copy = player;
    const StateLayout& layout = player.machine.layout();
    const auto play = [](Player& each) {
        each.set("c");
        each.tick(4);
        return each.angle();
    };
    const double angle = play(player);
    CHECK(layout.hash(copy.state) != layout.hash(player.state));
    CHECK(play(copy) == angle);
    CHECK(layout.hash(copy.state) == layout.hash(player.state));
}

}  // namespace lope::test
