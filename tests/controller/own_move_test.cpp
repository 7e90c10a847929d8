#include <lope/controller/surfaces.hpp>

#include "controller/rig.hpp"

#include <string>

using namespace lope;
using namespace lope::test;

TEST_CASE("an input's own traction stands in for the settings', and ice still weakens it") {
    const bool icy = GENERATE(false, true);
    Ice ice;
    ice.grip = 0.25F;
    Rig rig;
    rig.floor({.processor = icy ? &ice : nullptr});
    rig.stand();
    rig.input = {.velocity = {10, 0, 0}, .traction = {.acceleration = 4}, .own_traction = true};
    rig.run(1);
    CHECK(rig.state.kinematic_velocity.x() == within(icy ? 1 : 4, 1e-4));

    rig.input.traction.drag = -1;
    rig.judged = false;
    rig.step();
    CHECK(std::string(rig.report.refused ? rig.report.refused : "") == "drag");
}

TEST_CASE("a character's own pushes act while external ones are off") {
    Rig rig;
    rig.spawn({0, 50, 0});
    rig.input = {
        .velocity = {2, 0, 0}, .add_velocity = {0, 0, 9}, .thrust = {0, 11.81F, 0}, .external = false};
    rig.input.kinematic_change = {2, 0, 0};
    rig.input.dynamic_change = {0, 3, 0};
    rig.step();
    rig.input.kinematic_change = rig.input.dynamic_change = Vector3f::Zero();
    rig.run(1 - rig.dt);
    CHECK(distance(rig.feet(), {2, 50 + 3 + 2.0F / 2, 0}) < 1e-3F);
}
