#include "network/fixtures.hpp"
#include "network/game/hitscan.hpp"

#include <algorithm>
#include <set>

namespace lope::test {
namespace {

/// m/s. A soldier's run.
constexpr float soldier_run = 5.5F;

void put(Match& match, const Match::Member& member, const Vector3f& place, float yaw = 0) {
    Simulation& simulation = match.server().game().simulation;
    REQUIRE(simulation.queue(member.client.agent(), Change::teleport(place)));
    simulation.queue(member.client.agent(), Change::face(yaw));
}

Pilot doing(const Controls& controls) {
    return [controls](const Client& /*client*/, double /*seconds*/) { return controls; };
}

/// Keeps the sights on where it draws another agent's chest.
Pilot aiming_at(CharacterId victim, Buttons held) {
    return [=](const Client& client, double /*seconds*/) -> Controls {
        const auto figure = client.sight().figures().find(victim);
        if (figure == client.sight().figures().end()) return {};
        // A sprinter leans, so its chest is ahead of its feet.
        const Vector3f chest = transform_point(figure->second.view.appearance().place, {0, 1.15F, 0.08F});
        return {.look = turn_towards(client, chest), .held = held};
    };
}

/// Two players 8 m apart, in a clear lane that runs along Z.
struct Duel {
    std::unique_ptr<Match> match = must(Match::create(cast()));
    Match::Member& ada;
    Match::Member& bob;
    Simulation& server = match->server().game().simulation;

    explicit Duel(const Conditions& line = slow_line)
        : ada(*must(match->join({"Ada", 0, line, 1, true}))),
          bob(*must(match->join({"Bob", 1, line, 2, true}))) {
        match->run(3);
        put(*match, ada, {12, 0, 0});
        put(*match, bob, {12, 0, 8});
        match->run(1);
    }
    int health(const Match::Member& member) { return vitals_in(server, member.client.agent()).health; }
};

}  // namespace

TEST_CASE("Bots fight at 100 ms and 10% loss, and each client ends on the server's state") {
    const std::unique_ptr<Match> match = must(Match::create(cast()));
    for (std::uint8_t i = 0; i < 16; ++i)
        must(match->join({"bot", static_cast<std::uint8_t>(i % 2), lossy_line, i, i == 0}, Bot(i)));
    match->run(3);
    float along = -16;
    for (const Match::Member& member : match->members()) put(*match, member, {along += 2, 0, 3});
    match->run(15);
    must(match->settle());

    int kills = 0;
    int deaths = 0;
    for (const Match::Member& member : match->members()) {
        const Client& client = member.client;
        kills += client.player().kills;
        deaths += client.player().deaths;
        CHECK(client.corrections() > 0);
        CHECK(client.players().size() == 16);
        CHECK(client.player() == match->server().seats()[client.player().id]->player);
        // Of 20 a second.
        CHECK(static_cast<double>(client.updates()) / (24 * 20) == within(0.89, 0.06));
    }
    CHECK(kills > 3);
    CHECK(deaths == kills);
    CHECK(match->server().malformed() == 0);
}

TEST_CASE("With no loss and no other agent near, there are no corrections at all") {
    const double frame_rate = GENERATE(30.0, 144.0);
    const Conditions line = GENERATE(Conditions{}, slow_line, Conditions{.latency = 0.3, .jitter = 0.04});
    CAPTURE(frame_rate, line.latency);
    const std::unique_ptr<Match> match = must(Match::create(cast()));
    // It takes a can whenever it is low, and fires all the time.
    Bot bot(5);
    Match::Member& loner = *must(match->join({"loner", 1, line}, [&](const Client& client, double seconds) {
        Controls controls = bot(client, seconds);
        controls.held |= fire_button;
        if (client.game().simulation.last_tick() % 400 < 130) controls.held |= jet_button;
        return controls;
    }));
    loner.clock_rate = 1.002;
    const Game& game = match->server().game();
    float highest = 0;
    int cans_taken = 0;
    for (int frame = 0; frame < 25 * frame_rate; ++frame) {
        match->step(1 / frame_rate);
        for (ColliderId can = 0; can < can_count; ++can) cans_taken += has_can(game.world, can) ? 0 : 1;
        for (const CharacterId id : game.simulation.ids())
            highest = std::max(highest,
                               game.simulation.character(id)->body(game.simulation.state(id)).position.y());
    }
    CHECK(highest > 5);
    CHECK(cans_taken > 0);
    CHECK(loner.client.updates() > 450);
    CHECK(loner.client.corrections() == 0);
}

TEST_CASE("A shot hits a runner where the shooter saw it, and a wall stops one") {
    const bool walled = GENERATE(false, true);
    Duel duel({.latency = GENERATE(0.0, 0.2)});
    if (walled) {
        must(duel.match->server().game().world.add(Shape::box({100, 6, 0.2F}),
                                                   {.id = 9999, .pose = {{0, 0, 2}}}));
    }
    put(*duel.match, duel.bob, {12, 0, 4}, pi / 2);
    duel.bob.pilot = doing({.move = {0, 1}, .held = run_button});
    duel.ada.pilot = aiming_at(duel.bob.client.agent(), 0);
    duel.match->run(1.2);
    const Vector3f seen =
        duel.ada.client.sight().figures().at(duel.bob.client.agent()).view.appearance().place.position;
    REQUIRE(distance(seen, body_in(duel.server, duel.bob.client.agent()).position) > 0.7F);
    duel.ada.pilot = aiming_at(duel.bob.client.agent(), fire_button);
    duel.match->run(0.1);
    duel.ada.pilot = nullptr;
    duel.match->run(0.5);
    CHECK(duel.health(duel.bob) == (walled ? 100 : 100 - shot_damage));
}

TEST_CASE("A shot tests the pose: the head counts double, and the air beside it not at all") {
    Duel duel;
    const auto [x, y, damage] =
        GENERATE(table<float, float, int>({{0, 1.68F, 50}, {0, 1.1F, 25}, {0.25F, 1.72F, 0}}));
    const Vector3f target(12 + x, y, 8);
    duel.ada.pilot = [&](const Client& client, double /*seconds*/) {
        return Controls{.look = turn_towards(client, target)};
    };
    duel.match->run(0.2);
    duel.ada.pilot = doing({.tapped = fire_button});
    duel.match->run(0.05);
    duel.ada.pilot = nullptr;
    duel.match->run(0.5);
    CHECK(duel.health(duel.bob) == 100 - damage);
}

TEST_CASE("No shot slips through a torso") {
    Duel duel;
    const History& history = duel.match->server().game().history;
    for (int height = 95; height < 175; ++height) {
        CAPTURE(height);
        const Shot shot{duel.ada.client.agent(), {12, static_cast<float>(height) / 100, 0}, {0, 0, 1}, 9};
        CHECK(trace_shot(shot, history, duel.server.last_tick() - 5));
    }
}

TEST_CASE("Health comes back only below the threshold, and only out of combat") {
    Duel duel;
    vitals_in(duel.server, duel.ada.client.agent()).health = 80;
    vitals_in(duel.server, duel.bob.client.agent()).health = 40;
    vitals_in(duel.server, duel.bob.client.agent()).fought_in = duel.server.last_tick();
    duel.match->run(3.9);
    CHECK(duel.health(duel.bob) == 40);
    duel.match->run(1.1);
    CHECK(duel.health(duel.bob) == within(50, 1));
    duel.match->run(3);
    CHECK(duel.health(duel.bob) == recovery_threshold);
    CHECK(duel.health(duel.ada) == 80);
}

TEST_CASE("A jetpack burns its fuel, and only a can refills it") {
    Duel duel;
    const auto fuel = [&] {
        return fuel_of(cast().characters[0], duel.server.state(duel.ada.client.agent()));
    };
    const ColliderId can = 5;
    put(*duel.match, duel.ada, can_place(can));
    duel.match->run(1);
    CHECK(has_can(duel.match->server().game().world, can));
    put(*duel.match, duel.ada, {12, 0, 0});
    duel.match->run(0.5);
    duel.ada.pilot = doing({.held = jet_button});
    duel.match->run(2.5);
    CHECK(body_in(duel.server, duel.ada.client.agent()).position.y() > 8);
    duel.match->run(3);
    CHECK(fuel() <= 0.01F);
    duel.ada.pilot = nullptr;
    duel.match->run(0.5);
    put(*duel.match, duel.ada, can_place(can));
    duel.match->run(0.5);
    CHECK(fuel() == 1);
    CHECK_FALSE(has_can(duel.bob.client.game().world, can));
    duel.match->run(static_cast<double>(can_period) / tick_rate);
    CHECK(has_can(duel.bob.client.game().world, can));
}

TEST_CASE("A player outlives its agent: it watches its killer, and spawns again as the same character") {
    Duel duel(lossy_line);
    const Client& bob = duel.bob.client;
    const CharacterId first = bob.agent();
    duel.ada.pilot = aiming_at(first, fire_button);
    for (int tick = 0; tick < 300 && bob.agent() == first; ++tick) duel.match->step();
    duel.match->run(1);
    CHECK(bob.agent() == no_agent);
    CHECK(bob.watched() == duel.ada.client.agent());
    CHECK(bob.sight().figures().size() == 1);
    CHECK(bob.sight().figures().contains(bob.watched()));
    duel.match->run(2);
    CHECK(bob.agent() > first);
    CHECK(duel.health(duel.bob) == 100);
    CHECK(*duel.server.character(bob.agent()) == cast().characters[1]);
    CHECK(duel.ada.client.players().at(bob.player().id) == Player{1, 1, 0, 1, "Bob"});
    CHECK(bob.players().at(0) == Player{0, 0, 1, 0, "Ada"});
}

TEST_CASE("A late joiner watches one agent after another, and a leaver is forgotten") {
    Duel duel;
    Match::Member& late = *must(duel.match->join({"Cy", 0, slow_line, 3, true}));
    duel.match->run(0.8);
    CHECK(late.client.agent() == no_agent);
    const CharacterId first = late.client.watched();
    CHECK(late.client.sight().figures().contains(first));
    late.pilot = doing({.held = jump_button});
    duel.match->run(0.5);
    CHECK(std::set{first, late.client.watched()} ==
          std::set{duel.ada.client.agent(), duel.bob.client.agent()});
    duel.match->leave(duel.bob);
    duel.match->run(2);
    CHECK(duel.server.ids().size() == 2);
    CHECK(late.client.players().size() == 2);
    must(duel.match->settle());
}

TEST_CASE("At 144 frames a second on a lossy line, both a runner and its watcher draw it smoothly") {
    Duel duel(lossy_line);
    put(*duel.match, duel.ada, {16, 0, -40});
    duel.ada.pilot = doing({.move = {0, 1}, .held = run_button});
    duel.match->run(2);
    const CharacterId runner = duel.ada.client.agent();
    const auto z_in = [&](const Match::Member& member) {
        return member.client.sight().figures().at(runner).view.appearance().place.position.z();
    };
    int uneven_own = 0;
    int uneven_seen = 0;
    constexpr int frames = 1440;
    for (int frame = 0; frame < frames; ++frame) {
        const float own = z_in(duel.ada);
        const float seen = z_in(duel.bob);
        duel.match->step(1.0 / 144);
        uneven_own += std::abs((z_in(duel.ada) - own) * 144 / soldier_run - 1) > 0.15F ? 1 : 0;
        uneven_seen += std::abs((z_in(duel.bob) - seen) * 144 / soldier_run - 1) > 0.15F ? 1 : 0;
    }
    CHECK(uneven_own == 0);
    // Two updates in a row are lost one time in a hundred.
    CHECK(uneven_seen < frames / 50);
}

TEST_CASE("A client comes back from a long hitch, and gives up on a silent server") {
    Duel duel;
    duel.ada.pilot = doing({.move = {1, 0}});
    duel.ada.clock_rate = 0;
    duel.match->run(3);
    duel.ada.client.advance(3, {});
    duel.ada.clock_rate = 1;
    duel.match->run(2);
    CHECK(length(body_in(duel.server, duel.ada.client.agent()).velocity) == within(3.5, 0.01));
    must(duel.match->settle());

    for (int frame = 0; frame < 110; ++frame) duel.ada.client.advance(0.1, {});
    REQUIRE(duel.ada.client.failure() != nullptr);
    CHECK(contains(duel.ada.client.failure(), "no answer"));
}

}  // namespace lope::test
