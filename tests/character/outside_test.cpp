// What game code does to a whole character, and hears from it.
#include <lope/collision/world.hpp>
#include <lope/core/subscribers.hpp>
#include <lope/io/graph.hpp>
#include <lope/simulation/simulation.hpp>

#include "support/test.hpp"

#include <fmt/format.h>

namespace lope::test {
namespace {

struct Yard {
    Yard() {
        must(world.add(Shape::box({200, 2, 200}), {.pose = {{0, -1, 0}}}));
        for (const CharacterId id : {1U, 2U})
            must(simulation.add(id, hero, {static_cast<float>(id) * 5, 0.01F, 0}));
    }

    /// Character 1's speed after walking for half a second.
    float pace() {
        for (int i = 0; i < 30; ++i) {
            simulation.set_command(1, {.move = {0, Command::full_stick}});
            simulation.tick(world);
        }
        return hero.body(simulation.state(1)).velocity.z();
    }

    Character hero = must(Character::create({
        .graph = must(parse_graph(R"({
            "parameters": {"hurt": "event", "limps": "event"}, "motion_data": {"pace": 4}, "override_capacity": 1,
            "default": "Walk", "states": {
                "Walk": {"type": "move", "speed": "pace",
                         "connections": [{"to": "Limp", "all": [{"type": "host", "name": "wounded"}]}]},
                "Limp": {"type": "move", "behaviours": [{"type": "raise", "parameter": "hurt"},
                                                        {"type": "raise", "parameter": "limps"}]}}})",
                                  "")),
        .overrides = {{.name = "laden", .multiply = {{"pace", 0.25F}}}},
    }));
    World world;
    Simulation simulation = must(Simulation::create());
};

struct WoundedFrom final : MotionHost {
    Tick first = 1000;

    std::optional<float> ask(Key /*name*/, CharacterId character, Tick tick) const override {
        return tick >= first + character ? 1.0F : 0.0F;
    }
};

struct Told final : Trace {
    std::string text;

    void add(const TraceEntry& entry) override { text += to_string(entry) + "\n"; }
};

}  // namespace

TEST_CASE("an override set is a change, so it rolls back, and one too many is reported") {
    Yard yard;
    const WoundedFrom host;
    yard.simulation.set_host(&host);
    Snapshot before;
    yard.simulation.save(before);
    yard.simulation.queue(1, Change::add_override("laden"));
    CHECK(yard.pace() == within(1, 1e-3));
    CHECK(yard.hero.motion_value(yard.simulation.state(1), "pace") == 1.0F);
    CHECK(yard.hero.motion_value(yard.simulation.state(2), "pace") == 4.0F);
    yard.simulation.queue(1, Change::add_override("laden"));
    CHECK(yard.simulation.tick(yard.world).move.refused == std::string("override_capacity"));

    Snapshot laden;
    yard.simulation.save(laden);
    must(yard.simulation.restore(before));
    CHECK(yard.pace() == within(4, 1e-3));
    must(yard.simulation.restore(laden));
    CHECK(yard.pace() == within(1, 1e-3));
    yard.simulation.queue(1, Change::remove_override("laden"));
    CHECK(yard.pace() == within(4, 1e-3));
}

TEST_CASE("a simulation asks its host, traces one character, and its events reach subscribers in order") {
    Yard yard;
    CHECK(yard.simulation.tick(yard.world).move.refused == std::string("wounded"));
    WoundedFrom host;
    host.first = 2;
    Told told;
    yard.simulation.set_host(&host);
    yard.simulation.set_trace(2, &told);

    std::string heard;
    Subscribers subscribers;
    const auto note = [&](const char* what) {
        return [&heard, what](const Event& event) {
            heard += fmt::format("{}:{}@{} ", what, event.character, event.tick);
        };
    };
    subscribers.subscribe("limps", note("limps"), 2);
    subscribers.subscribe("hurt", note("hurt"));
    for (int i = 0; i < 3; ++i) {
        CHECK(yard.simulation.tick(yard.world).move.refused == nullptr);
        subscribers.deliver(yard.simulation.events());
    }
    CHECK(heard == "hurt:1@3 hurt:2@4 limps:2@4 ");
    CHECK(told.text ==
          "Walk -> Limp: wounded is false\nWalk -> Limp: wounded is false\nWalk -> Limp: taken\n");
}

TEST_CASE("a handler may unsubscribe itself and others, and subscribe more") {
    Subscribers subscribers;
    std::string heard;
    Subscribers::Id first = 0;
    Subscribers::Id second = 0;
    first = subscribers.subscribe("ping", [&](const Event& /*event*/) {
        CHECK(subscribers.unsubscribe(first));
        CHECK(subscribers.unsubscribe(second));
        subscribers.subscribe("ping", [&](const Event& /*event*/) { heard += "c"; });
        heard += "a";
    });
    second = subscribers.subscribe("ping", [&](const Event& /*event*/) { heard += "b"; });
    subscribers.deliver(std::array{Event{"ping"}, Event{"pong"}, Event{"ping"}});
    CHECK(heard == "ac");
    CHECK_FALSE(subscribers.unsubscribe(first));
}

}  // namespace lope::test
