#include <lope/io/check.hpp>
#include <lope/io/rig.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "ragdoll/figure.hpp"

using namespace lope;
using namespace lope::test;

TEST_CASE("a humanoid's rig comes back from its file as it was") {
    const Figure figure = make_figure({}, true);
    const Rig built =
        must(make_humanoid_rig(figure.skeleton, figure.pose, {.mass = 55, .gravity_compensation = 1}));
    const TempFolder folder;
    const std::filesystem::path path = folder.path() / "hero.json";
    must(save_rig(path, built.description()));
    CHECK(must(check_file(path)) == "a ragdoll's rig");
    const Rig loaded = must(load_rig(path, figure.skeleton, figure.pose));
    REQUIRE(loaded.bodies().size() == built.bodies().size());
    for (std::size_t i = 0; i < built.bodies().size(); ++i) {
        const RigBody& a = built.bodies()[i];
        const RigBody& b = loaded.bodies()[i];
        CAPTURE(a.name);
        CHECK((a.name == b.name && a.joint == b.joint && a.mass == b.mass && a.inertia == b.inertia));
        CHECK((a.limits.type == b.limits.type && a.drive.limit == b.drive.limit &&
               b.gravity_compensation == 1));
        CHECK(a.limits.swing_z == Approx(b.limits.swing_z));
        CHECK(a.drive.stiffness == Approx(b.drive.stiffness));
        CHECK(a.frame.rotation.isApprox(b.frame.rotation));
        CHECK(a.parent_frame.rotation.isApprox(b.parent_frame.rotation));
        for (std::size_t other = 0; other < i; ++other)
            CHECK(built.collides(i, other) == loaded.collides(i, other));
    }
    CHECK(loaded.part("left_arm") == built.part("left_arm"));
}

TEST_CASE("a character file names a rig's file") {
    const Character dog = must(load_character(source_path("examples/assets/dog.json")));
    const std::optional<Rig>& rig = dog.description().ragdoll;
    CHECK((rig ? rig->mass() : 0) == within(27.2, 1e-3));
}

TEST_CASE("a body that comes before its parent is refused with no skeleton at hand") {
    const TempFolder folder;
    const auto path = folder.write(
        "x.rig.json", R"({"bodies": [{"name": "a", "mass": 1, "parent": "b"}, {"name": "b", "mass": 1}]})");
    CHECK(contains(refusal(load_rig_description(path)), R"(body "b": it must come before "a")"));
}

TEST_CASE("a bad rig file is refused with the body's name and the cause") {
    const TempFolder folder;
    const Skeleton skeleton = must(Skeleton::create({{"a"}, {"b", 0}}));
    using Case = std::array<const char*, 2>;
    for (const auto& [rest, cause] :
         {Case{R"({"name": "b"}])", R"(body "b")"},
          Case{R"({"name": "b", "mass": 0}])", R"(body "b".mass: 0 is below)"},
          Case{R"({"name": "b", "mass": 1, "radios": 1}])", R"(did you mean "radius")"},
          Case{R"({"name": "b", "mass": 1, "joint": "c"}])", R"(body "b": unknown joint "c")"},
          Case{R"({"name": "b", "mass": 1, "parent": "b"}])",
               R"(body "b": its parents form a cycle: b -> b)"},
          Case{R"({"name": "b", "mass": 1, "parent": "z"}])", R"(body "b".parent: unknown body "z")"},
          Case{R"({"name": "b", "mass": 1, "axis": [0, 0, 0]}])", R"(body "b".axis: it has no direction)"},
          Case{R"({"name": "a", "mass": 1}])", "another body has this name"}, Case{R"(7])", "bodies[1]"},
          Case{R"({"name": "b", "mass": 1}], "no_collision": [["a"]])",
               "no_collision[0]: a pair has two names"},
          Case{R"({"name": "b", "mass": 1}], "parts": {"p": ["q"]})", R"(part "p": unknown body "q")"},
          Case{R"({"name": "b", "mass": 1}], "max_joint_gap": 0)", "max_joint_gap: it must be above zero"}}) {
        const auto path =
            folder.write("x.rig.json", std::string(R"({"bodies": [{"name": "a", "mass": 1}, )") + rest + "}");
        const std::string text = refusal(load_rig(path, skeleton, std::vector<JointTransform>(2)));
        CHECK(contains(text, "x.rig.json: "));
        CHECK(contains(text, cause));
    }
    CHECK(contains(refusal(save_rig(folder.path() / "none.json", {})), "a rig has 1 to 64, not 0"));
    CHECK_FALSE(std::filesystem::exists(folder.path() / "none.json"));
}
