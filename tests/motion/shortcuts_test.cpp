// A graph reads a switch or a trigger itself if the condition is the library's own constant. A host of a
// shared library may register a copy of that, or a type of its own by the same name.
#include <lope/motion/builder.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/states/guided.hpp>

#include "motion/runner.hpp"

namespace lope::test {
namespace {

struct Contrary : ParameterCondition {
    bool holds(const MotionTick& tick) const { return !ParameterCondition::holds(tick); }
};

Registry with_only(const MotionConditionType& condition) {
    Registry registry;
    must(registry.add(motion_state_type<NullState>));
    must(registry.add(condition));
    return registry;
}

/// Whether a connection is taken that asks for a flag to be on, or off.
bool is_taken(const Registry& registry, ParameterType type, bool asked, bool set, bool blocked) {
    MotionGraphBuilder builder;
    builder.parameter("flag", type);
    builder.state("A", NullState{}).to("B").when("flag", asked ? Compare::not_equal : Compare::equal, 0);
    builder.state("B", NullState{});
    Runner runner(must(builder.build(registry)));
    runner.set("flag", set);
    if (blocked) block(runner.values(), runner.find("flag"));
    runner.tick();
    return runner.current() == "B";
}

}  // namespace

TEST_CASE("a copy of the parameter condition gives the same, and a type that takes its name is asked") {
    static constexpr MotionConditionType copy = motion_condition_type<ParameterCondition>;
    const ParameterType type = GENERATE(ParameterType::toggle, ParameterType::trigger);
    const bool asked = GENERATE(false, true);
    const bool set = GENERATE(false, true);
    const bool blocked = GENERATE(false, true);
    CAPTURE(type, asked, set, blocked);
    const bool due = asked == (set && !blocked);
    CHECK(is_taken(motion_library(), type, asked, set, blocked) == due);
    CHECK(is_taken(with_only(copy), type, asked, set, blocked) == due);
    CHECK(is_taken(with_only(motion_condition_type<Contrary>), type, asked, set, blocked) != due);
}

}  // namespace lope::test
