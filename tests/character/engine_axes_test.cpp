#include <lope/character/feet.hpp>
#include <lope/character/view.hpp>
#include <lope/motion/builder.hpp>
#include <lope/motion/states/move.hpp>
#include <lope/pose/axes.hpp>

#include "support/test.hpp"

namespace lope::test {
namespace {

/// Hips and legs, with nothing above them, as a left-handed, Z-up engine in centimetres has them.
std::vector<Joint> unreal_legs() {
    const auto at = [](float x, float y, float z) { return JointTransform{.position = {x, y, z}}; };
    return {{"pelvis", Joint::no_parent, at(0, 0, 95)},
            {"thigh_l", 0, at(0, -10, -5)},
            {"calf_l", 1, at(2, 0, -42)},
            {"foot_l", 2, at(-2, 0, -40)},
            {"thigh_r", 0, at(0, 10, -5)},
            {"calf_r", 4, at(2, 0, -42)},
            {"foot_r", 5, at(-2, 0, -40)}};
}

Result<Character> character_from(std::vector<Joint> joints, const EngineAxes& taken_for) {
    convert(must(AxisConverter::create(taken_for)), joints);
    Model model;
    for (const Joint& joint : joints) model.reference_pose.push_back(joint.rest);
    model.skeleton = must(Skeleton::create(std::move(joints)));
    MotionGraphBuilder graph;
    graph.state("Move", MoveState{});
    return Character::create({.graph = must(graph.build()), .model = std::move(model)});
}

std::string warnings_when_taken_for(const EngineAxes& axes) {
    const Result<Character> character = character_from(unreal_legs(), axes);
    REQUIRE(character);
    return to_string(character.warnings());
}

}  // namespace

TEST_CASE("A model that is left in another engine's unit or axes is warned of") {
    CHECK(warnings_when_taken_for(unreal_axes).empty());
    CHECK(warnings_when_taken_for({Axis::y, Axis::z, Axis::x}) ==
          "model: has a joint 95 m from its feet, but the capsule is 1.8 m high: is it in metres?");
    CHECK(contains(warnings_when_taken_for({.unit = 0.01F}), "is +Y up?"));
    CHECK(contains(warnings_when_taken_for({Axis::minus_y, Axis::z, Axis::x, 0.01F}), "is it right-handed?"));
}

TEST_CASE("Feet are placed on a skeleton with no arms, and a view warns of one with no legs") {
    std::vector<Joint> joints = unreal_legs();
    const Character walker = must(character_from(joints, unreal_axes));
    CHECK(must(make_foot_rig(*walker.description().model)).settings().left.knee == "calf_l");
    CHECK(CharacterView::create(walker).warnings().empty());

    joints.resize(1);
    const Result<CharacterView> view = CharacterView::create(must(character_from(joints, unreal_axes)));
    REQUIRE(view);
    CHECK(contains(to_string(view.warnings()), "feet: they will not be placed"));
}

TEST_CASE("A clip and a box come over from a left-handed, Z-up engine") {
    const AxisConverter in = must(AxisConverter::create(unreal_axes));
    // It goes 2 m ahead, and turns a quarter to the right. Its one joint is 1 m up, and stretched upwards.
    RawClip clip{.keys = {{0, {{.position = {0, 0, 100}, .scale = {1, 1, 3}}}}},
                 .speed = 150,
                 .tracks = {.root = {{1, {{200, 0, 0}, pi / 2}}}}};
    convert(in, clip);
    CHECK(distance(clip.keys[0].pose[0].position, {0, 1, 0}) < 1e-6F);
    CHECK(clip.keys[0].pose[0].scale == Vector3f(1, 3, 1));
    CHECK(clip.speed == within(1.5, 1e-6));
    CHECK(distance(clip.tracks.root[0].motion.translation, {0, 0, 2}) < 1e-6F);
    CHECK(clip.tracks.root[0].motion.yaw == -pi / 2);

    // From 1 m to 3 m to the right.
    const Aabb box = convert(in, Aabb{{0, 100, 0}, {50, 300, 200}});
    CHECK(distance(box.min, {-3, 0, 0}) < 1e-6F);
    CHECK(distance(box.max, {-1, 2, 0.5F}) < 1e-6F);
}

}  // namespace lope::test
