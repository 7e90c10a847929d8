// What draws a character goes by its own settings, as its ticks do, and not by its definition's.
#include <lope/character/feet.hpp>
#include <lope/character/view.hpp>
#include <lope/pose/ik.hpp>

#include "character/fixtures.hpp"

namespace lope::test {
namespace {

Character with_own_setting(const char* name) {
    CharacterDescription parts = mannequin().description();
    parts.own_settings = {name};
    parts.controller.max_pitch = 0.5F;
    return must(Character::create(parts));
}

}  // namespace

TEST_CASE("A view looks as far up as the character's own limit allows") {
    const Character hero = with_own_setting("max_pitch");
    const World world = yard_world();
    StateBlock state = hero.spawn({0, 0, -7});
    CharacterView view = must(CharacterView::create(hero));
    const Change change = Change::set_controller("max_pitch", 1.25);
    Command command;
    set_look(command, {0, 0.25F});
    for (Tick tick = 1; tick <= 10; ++tick) {
        hero.tick(state, command, {&change, 1}, {world, 1.0F / 60, tick});
        view.update(state, {world, 1.0F / 60, tick}, {.fraction = 1});
    }
    CHECK(view.appearance().look_pitch == 1.25F);
}

TEST_CASE("Feet are not placed on a layer that the character has been set to pass through") {
    const Character hero = with_own_setting("collides_with");
    World world;
    must(world.add(Shape::box({9, 1, 9}), {.id = 0, .layers = 1, .pose = {{0, -0.5F, 0}}}));
    must(world.add(Shape::box({9, 0.15F, 9}), {.id = 1, .layers = 2, .pose = {{0, 0.075F, 0}}}));
    StateBlock state = hero.spawn({0, 0.02F, 0});
    CharacterView view = must(CharacterView::create(hero));
    const Model& model = *hero.description().model;
    const FootRig rig = must(make_foot_rig(model));
    FeetState feet;
    std::vector<JointTransform> memory(hero.pose_memory());
    std::span<JointTransform> pose;
    const Change change = Change::set_controller("collides_with", 1);
    for (Tick tick = 1; tick <= 60; ++tick) {
        const TickScene scene{world, 1.0F / 60, tick};
        hero.tick(state, {}, {&change, 1}, scene);
        view.update(state, scene, {.fraction = 1});
        pose = hero.pose(state, memory);
        place_feet(rig, hero, state, scene, feet, pose);
    }
    REQUIRE(hero.body(state).position.y() == within(0.01, 0.005));
    const auto toe_height = [&](std::span<const JointTransform> local) {
        return joint_to_model(model.skeleton, local, model.skeleton.find("LeftToeBase").value()).position.y();
    };
    // The joint is 2 cm above the sole. On the slab, it would be at 16 cm.
    CHECK(toe_height(pose) < 0.04F);
    CHECK(toe_height(view.appearance().pose) < 0.04F);
}

}  // namespace lope::test
