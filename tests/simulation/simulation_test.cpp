#include <lope/simulation/simulation.hpp>

#include "character/fixtures.hpp"

#include <algorithm>

namespace lope::test {
namespace {

Simulation four_mannequins(std::initializer_list<CharacterId> order = {0, 1, 2, 3}) {
    Simulation simulation = must(Simulation::create());
    for (const CharacterId id : order) must(simulation.add(id, mannequin(), start_of(id)));
    return simulation;
}

TickReport scripted_tick(Simulation& simulation, const World& world) {
    const Tick tick = simulation.last_tick() + 1;
    for (CharacterId id = 0; id < 4; ++id) {
        simulation.set_command(id, scripted_command(id, tick));
        if (const std::optional<Change> change = scripted_change(id, tick)) simulation.queue(id, *change);
    }
    return simulation.tick(world);
}

const ControllerState& body_of(const Simulation& simulation, CharacterId id) {
    return mannequin().body(simulation.state(id));
}

}  // namespace

TEST_CASE("going back 8 ticks after every tick gives the same bits as the plain run") {
    const World world = yard_world();
    Simulation plain = four_mannequins();
    Simulation rewound = four_mannequins({2, 0, 3, 1});
    std::array<Snapshot, 8> history;
    Tick first_mismatch = 0;
    for (Tick tick = 1; tick <= 900 && first_mismatch == 0; ++tick) {
        scripted_tick(plain, world);
        rewound.save(history[tick % 8]);
        // A wrong prediction, which going back must undo.
        rewound.queue(1, Change::impulse({500, 500, 0}));
        rewound.tick(world);
        must(rewound.restore(history[tick < 8 ? 1 : (tick + 1) % 8]));
        while (rewound.last_tick() < tick) scripted_tick(rewound, world);
        if (rewound.hash() != plain.hash() || rewound.events().size() != plain.events().size())
            first_mismatch = tick;
    }
    CHECK(first_mismatch == 0);
}

TEST_CASE("ticking, saving and restoring allocate nothing, and the script reports no fault") {
    const World world = yard_world();
    Simulation simulation = four_mannequins();
    Snapshot snapshot;
    simulation.save(snapshot);
    int faults = 0;
    float highest_standing = 0;
    const std::size_t allocations = allocation_count();
    for (int i = 0; i < 600; ++i) {
        const TickReport report = scripted_tick(simulation, world);
        faults += report.move.refused != nullptr || report.move.overflow || report.dropped_events > 0 ? 1 : 0;
        simulation.save(snapshot);
        faults += simulation.restore(snapshot) ? 0 : 1;
        const ControllerState& climber = body_of(simulation, 0);
        if (climber.grounded) highest_standing = std::max(highest_standing, climber.position.y());
    }
    CHECK(allocation_count() == allocations);
    CHECK(faults == 0);
    CHECK(highest_standing > 0.9F);
}

TEST_CASE("characters that walk at each other block, unless the crowd is off") {
    const bool crowd = GENERATE(true, false);
    const World world = yard_world();
    Simulation simulation = must(Simulation::create({.crowd = crowd}));
    must(simulation.add(7, mannequin(), {0, 0.02F, -4}));
    must(simulation.add(9, mannequin(), {0, 0.02F, -2}, pi));
    float nearest = 2;
    for (int i = 0; i < 90; ++i) {
        for (const CharacterId id : {7, 9}) simulation.set_command(id, {.move = {0, Command::full_stick}});
        simulation.tick(world);
        nearest =
            std::min(nearest, distance(body_of(simulation, 7).position, body_of(simulation, 9).position));
    }
    CHECK(nearest == within(crowd ? 0.6 : 0, 0.04));
}

TEST_CASE("a change waits for the next tick and happens once, and events follow the tick") {
    const World world = yard_world();
    Simulation simulation = four_mannequins();
    for (int i = 0; i < 30; ++i) simulation.tick(world);
    const std::uint64_t before = simulation.hash();
    REQUIRE(simulation.queue(2, Change::teleport({0, 1, -5})));
    CHECK(simulation.hash() == before);

    std::vector<Event> landings;
    for (int i = 0; i < 60; ++i) {
        simulation.tick(world);
        std::ranges::copy_if(simulation.events(), std::back_inserter(landings),
                             [](const Event& event) { return event.type == events::land; });
    }
    REQUIRE(landings.size() == 1);
    CHECK(landings[0].character == 2);
    // A fall of 1 m takes 0.45 s.
    CHECK(landings[0].tick == within(30 + 27, 1));
}

TEST_CASE("a snapshot brings back those who have left, and takes away those who have come") {
    const World world = yard_world();
    Simulation simulation = four_mannequins();
    Snapshot snapshot;
    simulation.save(snapshot);
    scripted_tick(simulation, world);
    const std::uint64_t expected = simulation.hash();

    CHECK(simulation.remove(1));
    CHECK(simulation.state(1).empty());
    must(simulation.add(8, mannequin(), {0, 0, -5}));
    simulation.queue(0, Change::teleport({0, 3, 0}));
    must(simulation.restore(snapshot));
    CHECK(simulation.state(8).empty());
    scripted_tick(simulation, world);
    CHECK(simulation.hash() == expected);
    CHECK(simulation.ragdoll_state(1).size() == mannequin().description().ragdoll->layout().size());

    CHECK(contains(refusal(must(Simulation::create({.max_characters = 3})).restore(snapshot)),
                   "has 4 characters"));
}

TEST_CASE("every limit is reported") {
    CHECK(check_table(SimulationSettings::fields()).empty());
    CHECK(contains(refusal(Simulation::create({.dt = 0})), "dt: "));
    Simulation simulation =
        must(Simulation::create({.max_characters = 2, .max_changes = 1, .max_events = 1}));
    must(simulation.add(5, mannequin(), {0, 3, 0}));
    CHECK(refusal(simulation.add(5, mannequin(), {0, 0, 0})) == "character 5: its id is taken");
    CHECK(contains(refusal(simulation.add(6, mannequin(), {NAN, 0, 0})), "not finite"));
    CHECK(contains(refusal(simulation.add(6, mannequin(), {1e9F, 0, 0})), "too far"));
    must(simulation.add(6, mannequin(), {2, 3, 0}));
    CHECK(contains(refusal(simulation.add(7, mannequin(), {4, 0, 0})), "max_characters"));
    CHECK_FALSE(simulation.set_command(7, {}));
    CHECK_FALSE(simulation.queue(7, Change::face(0)));
    CHECK_FALSE(simulation.remove(7));
    CHECK(simulation.queue(6, Change::block("absent")));
    CHECK_FALSE(simulation.queue(6, Change::face(0)));

    // Each enters the first states of its graph and its animation, and touches nothing.
    const TickReport report = simulation.tick(World());
    CHECK(report.dropped_events == 3);
    CHECK(report.character == 6);
    CHECK(report.move.refused == std::string("change.name"));
}

}  // namespace lope::test
