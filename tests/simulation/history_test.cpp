#include "simulation/arena.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace lope::test {
namespace {

/// The hash of each tick of a run with no rollback, from tick 0, and of all its events.
struct PlainRun {
    std::vector<std::uint64_t> hashes;
    std::uint64_t events = 0;
    std::size_t event_count = 0;
    int lift_ticks = 0;
    int bumps = 0;
    float highest_on_stairs = 0;
};

const PlainRun& plain_run() {
    static const PlainRun run = [] {
        Arena arena;
        PlainRun made{{arena.simulation.hash()}};
        for (int i = 0; i < 3600; ++i) {
            arena.give_inputs();
            arena.simulation.tick(arena.world);
            made.hashes.push_back(arena.simulation.hash());
            made.events = hash_events(arena.simulation.events(), made.events);
            made.event_count += arena.simulation.events().size();
            made.bumps +=
                static_cast<int>(std::ranges::count(arena.simulation.events(), events::bump, &Event::type));
            const ControllerState& body = arena.body(0);
            if (body.ground.collider == lift) ++made.lift_ticks;
            if (body.ground.collider == 0)
                made.highest_on_stairs = std::max(made.highest_on_stairs, body.position.y());
        }
        return made;
    }();
    return run;
}

float pushes_in(std::span<const Event> list) {
    float total = 0;
    for (const Event& event : list) total += event.type == events::push ? length(event.vector) : 0.0F;
    return total;
}

void idle(Arena& arena, int ticks) {
    for (int i = 0; i < ticks; ++i) arena.tick();
}

}  // namespace

TEST_CASE("the arena's script takes in the stairs, the lift and each other") {
    CHECK(plain_run().highest_on_stairs > 0.9F);
    CHECK(plain_run().lift_ticks > 60);
    CHECK(plain_run().bumps > 10);
}

TEST_CASE("going back 8 after each of 3,600 ticks changes no bit, and confirms each event once") {
    Arena arena;
    Tick first_mismatch = 0;
    std::uint64_t confirmed = 0;
    std::size_t surprises = 0;
    std::size_t replayed = 0;
    for (Tick tick = 1; tick <= 3600 && first_mismatch == 0; ++tick) {
        arena.play(1);
        const Result<Rollback> rollback =
            arena.history.roll_back(arena.simulation, arena.world, std::min(tick, 8U));
        if (!rollback || arena.simulation.hash() != plain_run().hashes[tick]) first_mismatch = tick;
        if (!rollback) break;
        surprises += rollback->fresh.size() + rollback->cancelled.size() + rollback->corrections.size();
        replayed += rollback->replayed.size();
        if (tick >= 8) confirmed = hash_events(arena.history.confirm(tick - 8), confirmed);
    }
    CHECK(first_mismatch == 0);
    CHECK(surprises == 0);
    CHECK(replayed > 7 * plain_run().event_count);
    CHECK(hash_events(arena.history.confirm(3600), confirmed) == plain_run().events);
    CHECK(arena.history.confirm(3600).empty());
}

TEST_CASE("wrong input for 6 ticks, once amended, gives the plain run's bits and events") {
    Arena arena;
    std::uint64_t confirmed = 0;
    int mismatches = 0;
    std::size_t corrections = 0;
    // Seen, less cancelled, plus fresh.
    std::size_t standing = 0;
    for (Tick tick = 1; tick <= 3600; ++tick) {
        arena.give_inputs();
        const bool is_guess = tick % 20 >= 10 && tick % 20 < 16;
        if (is_guess) arena.simulation.set_command(2, {.move = {-127, 0}, .pressed = 1 | shoot_button});
        arena.tick();
        standing += arena.simulation.events().size();
        if (tick % 20 == 15) {
            for (Tick past = tick - 5; past <= tick; ++past)
                REQUIRE(arena.history.amend(2, past, arena_command(2, past)));
            const Rollback rollback = must(arena.history.roll_back(arena.simulation, arena.world));
            corrections += rollback.corrections.size();
            standing = standing + rollback.fresh.size() - rollback.cancelled.size();
            mismatches += arena.history.at(tick - 3)->hash() != plain_run().hashes[tick - 3] ? 1 : 0;
        } else if (is_guess) {
            continue;
        }
        mismatches += arena.simulation.hash() != plain_run().hashes[tick] ? 1 : 0;
        confirmed = hash_events(arena.history.confirm(tick), confirmed);
    }
    CHECK(mismatches == 0);
    CHECK(corrections >= 180);
    CHECK(confirmed == plain_run().events);
    CHECK(standing == plain_run().event_count);
}

TEST_CASE("a client that guessed wrong is put on the server's bits by reconciling") {
    Arena server;
    Arena client;
    int rollbacks = 0;
    int mismatches = 0;
    for (Tick tick = 1; tick <= 1200; ++tick) {
        server.play(1);
        client.give_inputs();
        if (tick % 100 >= 50 && tick % 100 < 56) client.simulation.set_command(1, {.move = {127, 0}});
        client.tick();
        if (tick <= 8) continue;
        const Rollback rollback =
            must(client.history.reconcile(client.simulation, client.world, *server.history.at(tick - 8)));
        rollbacks += rollback.happened ? 1 : 0;
        if (client.history.at(tick - 8)->hash() != plain_run().hashes[tick - 8]) ++mismatches;
        const bool has_heard_all = tick % 100 < 50 || tick % 100 >= 63;
        if (has_heard_all && client.simulation.hash() != plain_run().hashes[tick]) ++mismatches;
    }
    CHECK(mismatches == 0);
    // One for each wrong tick, and none besides.
    CHECK(rollbacks == 12 * 6);
}

TEST_CASE("what game code did happens again on the same ticks") {
    Arena arena(2);
    idle(arena, 30);
    std::vector<std::uint64_t> hashes;
    for (int i = 0; i < 12; ++i) {
        if (i == 1) arena.simulation.queue(0, Change::impulse({0, 280, 0}));
        if (i == 2) arena.simulation.queue(1, Change::teleport({5, 2, 5}));
        if (i == 3) arena.simulation.queue(0, Change::set_float("stamina", 0.25F));
        if (i == 4) vitals_of(arena.simulation, 0).health = 40;
        if (i == 5) must(arena.simulation.add(7, shooter(), {-5, 1, -5}));
        if (i == 6) arena.world.move(lift, {{0, 1, -4}}, 37);
        if (i == 7) arena.world.place(crate, {{6, 0.5F, 4}});
        if (i == 8) arena.world.place(crate, {{6, 0.5F, -4}});
        if (i == 9) arena.simulation.remove(1);
        if (i == 10) arena.simulation.remove(7);
        if (i == 10) must(arena.simulation.add(7, shooter(), {5, 1, -7}));
        arena.tick();
        hashes.push_back(arena.simulation.hash());
    }
    // These are for the next tick, and must outlive the rollback.
    arena.simulation.queue(0, Change::teleport({1, 3, 1}));
    arena.world.move(lift, {{0, 2, -4}}, 43);
    CHECK(must(arena.history.roll_back(arena.simulation, arena.world, 12)).ticks == 12);
    for (Tick i = 0; i < 12; ++i) CHECK(arena.history.at(31 + i)->hash() == hashes[i]);
    CHECK(shooter().body(arena.history.at(31)->state(0)).grounded);
    // 280 N·s on 70 kg.
    CHECK(shooter().body(arena.history.at(32)->state(0)).velocity.y() == within(4, 0.2));
    CHECK(shooter().body(arena.history.at(33)->state(1)).position.x() == 5);
    CHECK(vitals_of(arena.simulation, 0).health == 40);
    arena.tick();
    CHECK(arena.body(0).position.y() == within(3, 0.01));
    CHECK(arena.world.find(lift)->pose.position.y() == 2);
}

TEST_CASE("a crate is pushed once, however often its ticks are run again") {
    const auto total_push = [](bool rolls_back) {
        Arena arena(0);
        must(arena.simulation.add(0, shooter(), {6, 0.02F, -6}));
        float total = 0;
        for (Tick tick = 1; tick <= 60; ++tick) {
            arena.simulation.set_command(0, {.move = {0, 127}});
            arena.tick();
            total += pushes_in(arena.simulation.events());
            if (!rolls_back) continue;
            total += pushes_in(
                must(arena.history.roll_back(arena.simulation, arena.world, std::min(tick, 8U))).fresh);
            total += pushes_in(arena.simulation.events());
        }
        return total;
    };
    CHECK(total_push(false) > 100);
    CHECK(total_push(true) == total_push(false));
}

TEST_CASE("a landing that a correction moves by a few ticks is not a new one") {
    Arena server(0);
    Arena client(0);
    must(server.simulation.add(0, shooter(), {5, 1.2F, 0}));
    must(client.simulation.add(0, shooter(), {5, 1, 0}));
    idle(server, 5);
    idle(client, 50);
    const Rollback rollback =
        must(client.history.reconcile(client.simulation, client.world, server.snapshot()));
    CHECK(rollback.ticks == 45);
    CHECK(std::ranges::count(rollback.replayed, events::land, &Event::type) == 1);
    CHECK(std::ranges::count(rollback.fresh, events::land, &Event::type) == 0);
}

TEST_CASE("events up to the authority's tick stay as they were predicted") {
    // A fall of 1 m ends in tick 27, and one of 2 m in tick 39.
    const bool server_lands_first = GENERATE(false, true);
    Arena server(0);
    Arena client(0);
    must(server.simulation.add(0, shooter(), {5, server_lands_first ? 1.0F : 2.0F, 0}));
    must(client.simulation.add(0, shooter(), {5, server_lands_first ? 2.0F : 1.0F, 0}));
    idle(server, 33);
    idle(client, 50);
    const Rollback rollback =
        must(client.history.reconcile(client.simulation, client.world, server.snapshot()));
    const auto landings = [](std::span<const Event> list) {
        return std::ranges::count(list, events::land, &Event::type);
    };
    CHECK(landings(rollback.fresh) == (server_lands_first ? 0 : 1));
    CHECK(landings(rollback.cancelled) == (server_lands_first ? 1 : 0));
    CHECK(landings(client.history.confirm(50)) == (server_lands_first ? 0 : 2));
}

TEST_CASE("one who rides a lift is never corrected, whatever order the server made its colliders in") {
    Arena server(0, {}, true);
    Arena client(0);
    int rollbacks = 0;
    float highest = 0;
    for (Tick tick = 1; tick <= 800; ++tick) {
        for (Arena* arena : {&server, &client}) {
            if (tick == 1) must(arena->simulation.add(0, shooter(), {0, 0.05F, -4}));
            arena->world.move(lift, {lift_top(tick) - Vector3f(0, 0.125F, 0)}, tick);
            arena->simulation.set_command(0, {.move = {0, 30}, .look = {900, 0}});
            arena->tick();
        }
        highest = std::max(highest, client.body(0).position.y());
        if (tick <= 6) continue;
        rollbacks +=
            must(client.history.reconcile(client.simulation, client.world, *server.history.at(tick - 6)))
                    .happened
                ? 1
                : 0;
    }
    CHECK(highest == within(1.5, 0.03));
    CHECK(rollbacks == 0);
}

TEST_CASE("a correction says how far it moved a character, and keeps what the server knows of the game") {
    Arena server(1);
    Arena client(1);
    idle(server, 20);
    server.simulation.queue(0, Change::teleport({-3, 0.01F, -0.5F}));
    vitals_of(server.simulation, 0).health = 55;
    idle(server, 1);
    idle(client, 25);
    vitals_of(client.simulation, 0).shots = 3;
    idle(client, 5);
    const Rollback rollback =
        must(client.history.reconcile(client.simulation, client.world, server.snapshot()));
    REQUIRE(rollback.corrections.size() == 1);
    CHECK(distance(rollback.corrections[0].to.position - rollback.corrections[0].from.position,
                   {0, 0, -0.5F}) < 1e-3F);
    CHECK(vitals_of(client.simulation, 0).health == 55);
    CHECK(vitals_of(client.simulation, 0).shots == 3);
}

TEST_CASE("an authority decides who is there, unless the unlisted are kept") {
    const bool keep = GENERATE(false, true);
    Arena server(0);
    Arena client(2, {.keep_unlisted = keep});
    must(server.simulation.add(9, shooter(), {5, 0.02F, 5}));
    const Tick tick = GENERATE(10, 50);
    idle(server, static_cast<int>(tick));
    idle(client, 20);
    must(client.history.reconcile(client.simulation, client.world, server.snapshot()));
    CHECK(client.simulation.last_tick() == std::max(tick, 20U));
    CHECK(client.simulation.ids().size() == (keep ? 3 : 1));
    CHECK(client.body(9).position.x() == 5);
    CHECK_FALSE(must(client.history.reconcile(client.simulation, client.world, server.snapshot())).happened);
    idle(client, 3);
    CHECK(must(client.history.roll_back(client.simulation, client.world, 3)).corrections.empty());
}

TEST_CASE("the history refuses what it cannot do, and then nothing changes") {
    Arena server;
    Arena client(4, {.ticks = 16});
    server.play(10);
    client.play(40);
    const std::uint64_t before = client.simulation.hash();
    CHECK(client.history.oldest() == 24);
    CHECK(client.history.at(23) == nullptr);
    CHECK(client.history.at(41) == nullptr);
    CHECK(refusal(client.history.reconcile(client.simulation, client.world, server.snapshot())) ==
          "snapshot: is of tick 10, but the history goes back only to 24");
    CHECK(refusal(client.history.roll_back(client.simulation, client.world, 17)) ==
          "history: can go back 16 ticks, not 17");
    CHECK_FALSE(client.history.amend(0, 24, Command{}));
    CHECK_FALSE(client.history.amend(0, 41, Change::face(0)));
    client.history.confirm(35);
    CHECK_FALSE(client.history.amend(0, 35, Command{}));
    CHECK_FALSE(client.history.roll_back(client.simulation, client.world, 6));
    CHECK(client.simulation.hash() == before);
    CHECK(contains(refusal(History::create({.ticks = 0})), "ticks"));

    must(client.simulation.restore(server.snapshot()));
    client.play(2);
    CHECK(client.history.oldest() == 10);
}

TEST_CASE("events that leave the ring before they are confirmed still arrive") {
    Arena arena(4, {.ticks = 4});
    arena.history.confirm(0);
    arena.play(3600);
    CHECK(hash_events(arena.history.confirm(3600)) == plain_run().events);
}

TEST_CASE("the history gives each of its ticks' poses to the bit") {
    Arena arena;
    arena.play(300);
    std::vector<JointTransform> memory(shooter().pose_memory());
    const auto digest = [](std::span<const JointTransform> pose) {
        std::vector<float> parts;
        for (const JointTransform& joint : pose)
            parts.insert(parts.end(), {joint.rotation.x(), joint.rotation.w(), joint.position.y()});
        return parts;
    };
    std::vector<std::vector<float>> poses;
    for (int i = 0; i < 20; ++i) {
        arena.play(1);
        poses.push_back(digest(shooter().pose(arena.simulation.state(1), memory)));
    }
    CHECK(std::set(poses.begin(), poses.end()).size() == 20);
    for (Tick i = 0; i < 20; ++i) CHECK(digest(arena.history.pose(1, 301 + i, memory)) == poses[i]);
    CHECK(arena.history.pose(1, 100, memory).empty());
    CHECK(arena.history.pose(9, 310, memory).empty());
}

TEST_CASE("a rollback leaves a ragdoll's memory with the host's physics, unless it is asked not to") {
    const bool rewinds = GENERATE(false, true);
    Arena arena(1, {.rewind_ragdolls = rewinds});
    idle(arena, 5);
    const std::byte old = arena.simulation.ragdoll_state(0)[0];
    arena.simulation.ragdoll_state(0)[0] = ~old;
    idle(arena, 2);
    must(arena.history.roll_back(arena.simulation, arena.world, 4));
    CHECK((arena.simulation.ragdoll_state(0)[0] == old) == rewinds);
}

TEST_CASE("a steady history allocates nothing") {
    Arena arena(4, {.ticks = 8});
    const auto round = [&] {
        for (int i = 0; i < 40; ++i) {
            arena.world.move(lift, {lift_top(arena.simulation.last_tick())},
                             arena.simulation.last_tick() + 1);
            arena.simulation.queue(0, Change::face(0));
            arena.tick();
            if (!arena.history.roll_back(arena.simulation, arena.world, 1)) return;
        }
    };
    round();
    round();
    const std::size_t allocations = allocation_count();
    round();
    CHECK(allocation_count() == allocations);
    CHECK(arena.simulation.last_tick() == 120);
}

TEST_CASE("a rollback sees the colliders that there are now, in all of its ticks") {
    Arena arena(0);
    must(arena.simulation.add(0, shooter(), {5, 2, 0}));
    idle(arena, 50);
    REQUIRE(arena.body(0).position.y() == within(0, 0.02));
    // A shelf 1 m up, which the fall had already passed.
    must(arena.world.add(Shape::box({2, 0.2F, 2}), {.id = 9, .pose = {{5, 0.9F, 0}}}));
    must(arena.history.roll_back(arena.simulation, arena.world, 50));
    CHECK(arena.body(0).position.y() == within(1, 0.02));
    arena.world.remove(9);
    must(arena.history.roll_back(arena.simulation, arena.world, 50));
    CHECK(arena.body(0).position.y() == within(0, 0.02));
}

TEST_CASE("a collider that is placed from far away, and not added, appears on its own tick in a rollback") {
    Arena arena(0);
    must(arena.world.add(Shape::box({2, 0.2F, 2}), {.id = 9, .pose = {{5, -1000, 0}}}));
    must(arena.simulation.add(0, shooter(), {5, 4, 0}));
    // A fall of 4 m ends in tick 55. The shelf comes 2.5 m up, when the character is beneath it.
    idle(arena, 58);
    arena.world.place(9, {{5, 2.4F, 0}});
    idle(arena, 2);
    const std::uint64_t hash = arena.simulation.hash();
    must(arena.history.roll_back(arena.simulation, arena.world, 60));
    CHECK(arena.simulation.hash() == hash);
    CHECK(arena.body(0).position.y() == within(0, 0.02));
    CHECK(arena.world.find(9)->pose.position.y() == 2.4F);
}

}  // namespace lope::test
