#include <lope/core/comparison.hpp>
#include <lope/core/parameters.hpp>

#include "support/test.hpp"

namespace lope::test {
namespace {

struct Fixture {
    Parameters parameters = must(Parameters::create({
        {.name = "speed", .initial = 3},
        {.name = "ammo", .type = ParameterType::integer, .initial = 16777217},
        {.name = "aim", .type = ParameterType::toggle, .initial = 1},
        {.name = "tap", .type = ParameterType::trigger},
        {.name = "jump", .type = ParameterType::trigger, .lifetime = 0.1F},
        {.name = "use", .type = ParameterType::trigger, .lifetime = ParameterDeclaration::until_consumed},
        {.name = "wind", .type = ParameterType::vector, .initial_transform = {Vector3f(3, 0, 4)}},
        {.name = "grip", .type = ParameterType::transform},
    }));
    StateBlock state{parameters.layout()};

    Fixture() { parameters.initialise(state); }

    int ticks_set(Key key) {
        set_bool(state, parameters.find(key), true);
        int ticks = 0;
        for (; ticks < 100 && get_bool(state, parameters.find(key)); ++ticks)
            parameters.end_tick(state, 1.0F / 60);
        return ticks;
    }

    bool passes(Comparison comparison) const {
        REQUIRE(bind(comparison, parameters).empty());
        return holds(comparison, state);
    }
};

}  // namespace

TEST_CASE_METHOD(Fixture, "a trigger lasts for its lifetime") {
    CHECK(ticks_set("tap") == 1);
    CHECK(ticks_set("jump") == 7);  // At 0, 1/60 ... 6/60 s.
    CHECK(ticks_set("use") == 100);
}

TEST_CASE_METHOD(Fixture, "a switch gets its value back when its last blocker goes") {
    const Parameter aim = parameters.find("aim");
    block(state, aim);
    block(state, aim);
    unblock(state, aim);
    CHECK_FALSE(get_bool(state, aim));
    unblock(state, aim);
    CHECK(get_bool(state, aim));
}

TEST_CASE_METHOD(Fixture, "testing a trigger does not consume it") {
    Comparison used{"use"};
    REQUIRE(bind(used, parameters).empty());
    set_bool(state, used.parameter.handle, true);
    CHECK(holds(used, state));
    CHECK(holds(used, state));
    consume(used, state);
    CHECK_FALSE(holds(used, state));
}

TEST_CASE_METHOD(Fixture, "comparisons read each type") {
    CHECK(passes({"speed", Compare::greater_or_equal, 3}));
    CHECK_FALSE(passes({"speed", Compare::greater, 3}));
    CHECK(passes({"ammo", Compare::greater, 16777216}));
    CHECK(passes({"wind", Compare::equal, 5}));
    CHECK(passes({"speed", Compare::less, 0, "wind"}));
    Comparison bad{"sped", Compare::less, 0, "grip"};
    CHECK(to_string(bind(bad, parameters)) ==
          "parameter: unknown parameter \"sped\"; did you mean \"speed\"?\n"
          "other: \"grip\" is of type transform, which cannot be compared");
}

TEST_CASE("two swapped letters are a smaller slip than two wrong ones") {
    Comparison swapped{"hpo"};
    CHECK(contains(to_string(bind(swapped, must(Parameters::create({{"go"}, {"hop"}})))),
                   R"(did you mean "hop"?)"));
}

TEST_CASE_METHOD(Fixture, "bad writes change nothing") {
    const std::uint64_t before = parameters.layout().hash(state);
    set_float(state, parameters.find("speed"), NAN);
    set_float(state, parameters.find("nothing"), 1);
    set_bool(state, parameters.find("wind"), true);
    set_vector(state, parameters.find("speed"), Vector3f(1, 2, 3));
    CHECK(parameters.layout().hash(state) == before);
    CHECK(refusal(Parameters::create({{.name = "a"}, {.name = "a"}})) == "parameters.a: is declared twice");
}

}  // namespace lope::test
