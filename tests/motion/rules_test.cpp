#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/states/move.hpp>

#include "motion/runner.hpp"

#include <fmt/format.h>

namespace lope::test {
namespace {

/// The hooks that have run, in order.
std::string calls;

struct Probe {
    static constexpr std::string_view type_name = "probe";
    static constexpr std::string_view help = "Notes each call, as a state or as a behaviour";

    std::string name;
    ParameterName locked;
    bool completes = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Probe, name), LOPE_FIELD(Probe, locked),
                                         LOPE_FIELD(Probe, completes)};
        static constexpr auto table = make_table<Probe>(list);
        return table;
    }

    void note(const char* mark) const {
        if (!name.empty()) calls += mark + name + " ";
    }
    bool can_enter(const MotionTick& tick) const { return !get_bool(tick.parameter_state(), locked.handle); }
    void enter(MotionTick& /*tick*/) const { note("+"); }
    void exit(MotionTick& /*tick*/) const { note("-"); }
    void update(MotionTick& tick) const {
        note("");
        if (completes) tick.complete();
    }
};

/// A graph whose first state is A, with switches a to d and triggers t and u, after its first tick.
struct Rules : Runner {
    static Result<MotionGraph> parse(std::string_view states, std::string_view more = "") {
        Registry registry = motion_library();
        must(registry.add(motion_state_type<Probe>));
        must(registry.add(motion_behaviour_type<Probe>));
        constexpr const char* parameters = R"({"a": "switch", "b": "switch", "c": "switch", "d": "switch",
            "t": {"type": "trigger", "lifetime": 0.05}, "u": {"type": "trigger", "lifetime": "until_consumed"}})";
        return parse_graph(fmt::format(R"({{"parameters": {}, {} "default": "A", "states": {{{}}}}})",
                                       parameters, more, states),
                           "rules.json", registry);
    }

    explicit Rules(std::string_view states, std::string_view more = "") : Runner(must(parse(states, more))) {
        calls.clear();
        tick();
    }

    /// Sets the parameters that these letters name, ticks, and gives the current state.
    std::string after(std::string_view letters) {
        calls.clear();
        for (const char letter : letters) set(std::string(1, letter));
        tick();
        return current();
    }
};

}  // namespace

TEST_CASE("a sub-graph's connections come before those of the state in it") {
    Rules rules(R"("A": {"default": "Walk", "connections": [{"to": "Airborne", "all": ["b"]}], "states": {
                       "Walk": {"type": "probe", "connections": [{"to": "Sprint", "all": ["a"]}]},
                       "Sprint": {"type": "probe", "name": "sprint"}}},
                   "Airborne": {"type": "probe"})");
    CHECK(rules.current() == "A/Walk");
    SECTION("both hold") {
        CHECK(rules.after("ab") == "Airborne");
        CHECK(calls.empty());
    }
    SECTION("only the inner holds") {
        CHECK(rules.after("a") == "A/Sprint");
    }
}

TEST_CASE("the outer connection wins even where the inner would lead out of its reach") {
    Rules rules(
        R"("A": {"default": "In", "connections": [{"to": "B", "all": ["b"]}, {"to": "C", "all": ["b"]}],
                         "states": {"In": {"type": "probe", "connections": [{"to": "C", "all": ["a"]}]}}},
                   "B": {"type": "probe"}, "C": {"type": "probe"})");
    CHECK(rules.after("ab") == "B");
}

TEST_CASE("a chain ends in one tick, and the states on the way are never entered") {
    Rules rules(R"("A": {"type": "probe", "name": "A", "connections": [{"to": "B", "all": ["a"]}]},
                   "B": {"type": "probe", "name": "B", "connections": [{"to": "C", "all": ["b"]}],
                         "behaviours": [{"type": "probe", "name": "b"}]},
                   "C": {"type": "probe", "name": "C", "connections": [{"to": "D"}]},
                   "D": {"type": "probe", "name": "D"})");
    CHECK(rules.after("ab") == "D");
    CHECK(calls == "-A +D D ");
    CHECK(rules.named_by(events::motion_state) == "D ");
}

TEST_CASE("a cycle with no conditions is refused by name, also through a sub-graph's default") {
    CHECK(refusal(Rules::parse(R"("A": {"type": "probe", "connections": [{"to": "B"}]},
                                  "B": {"default": "In", "connections": [{"to": "A"}],
                                        "states": {"In": {"type": "probe"}}})")) ==
          "rules.json: states.A: connections with no conditions go round for ever: A -> B/In -> A");
    CHECK(Rules::parse(R"("A": {"type": "probe", "connections": [{"to": "B"}]},
                          "B": {"type": "probe", "connections": [{"to": "A", "muted": true}]})"));
}

TEST_CASE("a cycle whose conditions hold stops, is reported by name, and does not flicker") {
    Rules rules(R"("A": {"type": "probe", "name": "A", "connections": [{"to": "B", "all": ["a"]}]},
                   "B": {"type": "probe", "name": "B", "connections": [{"to": "A", "all": ["a"]}]})");
    for (int i = 0; i < 2; ++i) {
        CHECK(rules.after("a") == "A");
        CHECK(calls == "A ");
        CHECK(rules.named_by(events::motion_cycle) == "A B ");
    }
}

TEST_CASE("a trigger that a failed connection read lasts its lifetime") {
    Rules rules(
        R"("A": {"type": "probe", "connections": [{"to": "B", "all": ["t", "a"]}]}, "B": {"type": "probe"})");
    CHECK(rules.after("t") == "A");
    rules.tick();
    rules.tick();
    SECTION("50 ms on, it is taken and consumed") {
        CHECK(rules.after("a") == "B");
        CHECK_FALSE(rules.is_set("t"));
    }
    SECTION("a tick later it has gone") {
        rules.tick();
        CHECK(rules.after("a") == "A");
    }
}

TEST_CASE("one press takes one connection") {
    Rules rules(R"("A": {"type": "probe", "connections": [{"to": "B", "all": ["u"]}]},
                   "B": {"type": "probe", "name": "B",
                         "connections": [{"to": "A", "all": ["u"]}, {"to": "B", "all": ["t"]}]})");
    CHECK(rules.after("u") == "B");
    CHECK(rules.after("t") == "B");
    CHECK(calls == "-B +B B ");
    CHECK(rules.after("u") == "A");
    CHECK(rules.named_by(events::motion_cycle).empty());
}

TEST_CASE("only the triggers that made a connection hold are consumed") {
    Rules rules(R"("A": {"type": "probe", "connections": [{"to": "B", "any": [{"all": ["u", "a"]}, "t"]}]},
                   "B": {"type": "probe"})");
    CHECK(rules.after("tu") == "B");
    CHECK(rules.is_set("u"));
    CHECK_FALSE(rules.is_set("t"));
}

TEST_CASE("groups of all and any nest") {
    const unsigned bits = GENERATE(range(0U, 16U));
    Rules rules(R"("A": {"type": "probe",
                         "connections": [{"to": "B", "all": ["a"], "any": ["b", {"all": ["c", {"any": ["d"]}]}]}]},
                   "B": {"type": "probe"})");
    const bool a = (bits & 1U) != 0;
    const bool b = (bits & 2U) != 0;
    const bool c = (bits & 4U) != 0;
    const bool d = (bits & 8U) != 0;
    rules.set("a", a);
    rules.set("b", b);
    rules.set("c", c);
    rules.set("d", d);
    CHECK((rules.after("") == "B") == (a && (b || (c && d))));
}

TEST_CASE("entering a sub-graph tries its entries in order, and then its default") {
    Rules rules(R"("A": {"type": "probe", "connections": [{"to": "Sub", "any": ["t", "a"]}]},
                   "Sub": {"default": "Last",
                           "entries": [{"to": "Last", "muted": true}, {"to": "Deep", "all": ["b"]},
                                       {"to": "Second", "all": ["t"]}],
                           "states": {"Deep": {"default": "X", "entries": [{"to": "Y", "all": ["c"]}],
                                               "states": {"X": {"type": "probe"}, "Y": {"type": "probe"}}},
                                      "Second": {"type": "probe"}, "Last": {"type": "probe"}}})");
    const auto [letters, expected] = GENERATE(table<const char*, const char*>(
        {{"a", "Sub/Last"}, {"t", "Sub/Second"}, {"tb", "Sub/Deep/X"}, {"abc", "Sub/Deep/Y"}}));
    CHECK(rules.after(letters) == expected);
    CHECK_FALSE(rules.is_set("t"));
}

TEST_CASE("a state that refuses entry passes the turn on, and costs no trigger") {
    Rules rules(
        R"("A": {"type": "probe", "connections": [{"to": "Sub", "all": ["u"]}, {"to": "B", "all": ["b"]}]},
                   "B": {"type": "probe"},
                   "Sub": {"default": "Y", "entries": [{"to": "X"}],
                           "states": {"X": {"type": "probe", "locked": "c"}, "Y": {"type": "probe", "locked": "d"}}})");
    SECTION("to the default") {
        CHECK(rules.after("uc") == "Sub/Y");
    }
    SECTION("to the next connection") {
        CHECK(rules.after("ucdb") == "B");
        CHECK(rules.is_set("u"));
    }
}

TEST_CASE("a first state that refuses is entered once it stops refusing") {
    Runner runner(must(Rules::parse(R"("A": {"type": "probe", "locked": "a"})")));
    runner.set("a");
    runner.tick();
    CHECK(runner.current().empty());
    runner.set("a", false);
    runner.tick();
    CHECK(runner.current() == "A");
}

TEST_CASE("completion belongs to the state that reported it") {
    Rules rules(
        R"("A": {"type": "probe", "completes": true, "connections": [{"to": "B", "all": [{"type": "completed"}]}]},
                   "B": {"type": "probe", "connections": [{"to": "A", "all": [{"type": "completed"}]}]})");
    CHECK(rules.current() == "A");
    CHECK(rules.after("") == "B");
    CHECK(rules.after("") == "B");
}

TEST_CASE("the root's connections apply everywhere, and rest once they have led somewhere") {
    Rules rules(R"("A": {"type": "probe"}, "Dead": {"type": "probe", "name": "dead"})",
                R"("connections": [{"to": "Dead", "all": ["d"]}],)");
    CHECK(rules.after("d") == "Dead");
    CHECK(rules.after("d") == "Dead");
    CHECK(calls == "dead ");
    CHECK(rules.named_by(events::motion_cycle).empty());
}

TEST_CASE("behaviours run outermost first on the way in, and last on the way out") {
    Rules rules(R"("A": {"default": "X", "behaviours": [{"type": "probe", "name": "sub"}],
                         "connections": [{"to": "B", "all": ["b"]}], "states": {
                       "X": {"type": "probe", "name": "X", "connections": [{"to": "Y", "all": ["a"]}],
                             "behaviours": [{"type": "probe", "name": "x1"}, {"type": "probe", "name": "x2"}]},
                       "Y": {"type": "probe", "name": "Y"}}},
                   "B": {"type": "probe", "name": "B"})",
                R"("behaviours": [{"type": "probe", "name": "root"}],)");
    CHECK(calls == "+root +sub +X +x1 +x2 root sub x1 x2 X ");
    rules.after("a");
    CHECK(calls == "-x2 -x1 -X +Y root sub Y ");
    rules.after("b");
    CHECK(calls == "-Y -sub +B root B ");
}

TEST_CASE("a switch with two blockers reads false until both have gone") {
    Rules rules(
        R"("A": {"type": "probe", "connections": [{"to": "B", "all": ["a"]}]}, "B": {"type": "probe"})");
    block(rules.values(), rules.find("a"));
    block(rules.values(), rules.find("a"));
    CHECK(rules.after("a") == "A");
    unblock(rules.values(), rules.find("a"));
    CHECK(rules.after("") == "A");
    unblock(rules.values(), rules.find("a"));
    CHECK(rules.after("") == "B");
}

TEST_CASE("buttons drive switches and triggers, and a quick tap counts") {
    Rules rules(R"("A": {"type": "probe"})", R"("buttons": {"a": 3, "u": 15},)");
    CHECK(rules.graph.button_mask("a") == 8);
    CHECK(rules.graph.button_mask("b") == 0);
    CHECK(rules.graph.button_mask("absent") == 0);
    rules.tick({.held = 0x8000, .pressed = 8, .released = 8});
    CHECK(rules.is_set("a"));
    CHECK_FALSE(rules.is_set("u"));
    rules.tick({.pressed = 0x8000});
    CHECK_FALSE(rules.is_set("a"));
    CHECK(rules.is_set("u"));
}

TEST_CASE("a graph built in C++ with a chain of a thousand states ends it in one tick") {
    MotionGraphDescription description{.parameters = {{"go", ParameterType::toggle}}};
    description.root.default_state = "0";
    for (int i = 0; i < 1000; ++i) {
        MotionNode& node = description.root.states.emplace_back();
        node = {.name = std::to_string(i), .state = MoveState{}};
        const MotionCondition go = any_of({GroundedCondition{}, all_of({ParameterCondition{{"go"}}})});
        if (i < 999) node.connections = {{std::to_string(i + 1), {go}}};
    }
    Runner runner(must(MotionGraph::create(description)));
    runner.tick();
    CHECK(runner.current() == "0");
    runner.set("go");
    const std::size_t allocations = allocation_count();
    runner.tick();
    CHECK(allocation_count() == allocations);
    CHECK(runner.current() == "999");
}

}  // namespace lope::test
