#include <lope/animation/source.hpp>
#include <lope/motion/types.hpp>

#include "properties/definitions.hpp"
#include "properties/runner.hpp"
#include "support/test.hpp"

// NOLINTBEGIN(readability-container-size-empty): a failed comparison prints the faults.

namespace lope::test {
namespace {

/// Plays samples until each of these has been seen, and returns those that have not.
std::vector<std::string> unreached(Property property, Lab& lab, std::vector<std::string> wanted) {
    for (Seed seed = 0; seed < 2000 && (seed < 20 || !wanted.empty()); ++seed) {
        const Case trial = sample_case(seed);
        CAPTURE(trial);
        REQUIRE(property(trial, lab) == std::string());
        std::erase_if(wanted, [&](const std::string& name) { return lab.seen[name] > 0; });
    }
    return wanted;
}

template <typename Kind>
void want_each(const Registry& registry, std::vector<std::string>& wanted) {
    const std::vector<const Kind*> types = types_of<Kind>(registry);
    REQUIRE_FALSE(types.empty());
    for (const Kind* type : types) wanted.push_back(std::string(type->kind) + " " + std::string(type->name));
}

}  // namespace

TEST_CASE("Any controller in any world stays finite and out of things", "[property]") {
    CHECK(holds_for_all("controller", try_controller));
}

TEST_CASE("Any state machine stays finite, and keeps its weights and ranges in order", "[property]") {
    CHECK(holds_for_all("machine", try_machine));
}

TEST_CASE("Any character stays finite and out of things, and goes the same way from a snapshot",
          "[property]") {
    CHECK(holds_for_all("characters", try_characters));
}

TEST_CASE("Random controllers stand, ride, meet walls and ceilings, and are wedged and crushed") {
    Lab lab;
    CHECK(unreached(try_controller, lab, {"grounded", "riding", "wall", "ceiling", "wedged", "crushed"}) ==
          std::vector<std::string>());
    // Being crushed excuses much.
    CHECK(lab.seen["crushed"] < lab.seen["free"] / 5);
}

TEST_CASE("Random machines are accepted, and play every kind of state") {
    Lab lab;
    std::vector<std::string> wanted = {"event",   "range", "fade",       "interrupted fade",
                                       "markers", "warp",  "blend line", "blend plane"};
    want_each<MotionSourceType>(lab.registry, wanted);
    CHECK(unreached(try_machine, lab, wanted) == std::vector<std::string>());
    INFO(to_string(lab.refusals));
    CHECK(std::ssize(lab.refusals) <= lab.seen["accepted"] / 10);
}

TEST_CASE("Random graphs are accepted, and run every type in the registry") {
    Lab lab;
    std::vector<std::string> wanted = {"sub-graph", "cycle", "bump", "reload"};
    want_each<MotionStateType>(lab.registry, wanted);
    want_each<MotionConditionType>(lab.registry, wanted);
    want_each<MotionBehaviourType>(lab.registry, wanted);
    const Property without_animation = [](const Case& trial, Lab& own) {
        Case plain = trial;
        plain.layers.clear();
        return try_characters(plain, own);
    };
    CHECK(unreached(without_animation, lab, wanted) == std::vector<std::string>());
    INFO(to_string(lab.refusals));
    CHECK(std::ssize(lab.refusals) <= lab.seen["accepted"] / 10);
}

TEST_CASE("Random settings reach both ends of their range, and never leave it") {
    Roll roll({.setup = 5}, 0);
    std::vector<float> drawn(1000);
    for (float& each : drawn) each = roll.real(2, {.min = 0.5F, .max = 700});
    CHECK(std::ranges::min(drawn) == 0.5F);
    CHECK(std::ranges::max(drawn) == 700);
}

}  // namespace lope::test
// NOLINTEND(readability-container-size-empty)
