#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/rig.hpp>
#include <lope/io/scenario.hpp>

#include "formats/fixtures.hpp"

namespace lope::test {

TEST_CASE("0.1's motion graphs open") {
    const MotionGraph graph = must(load_graph(fixture("walker.graph.json")));
    const MotionNode& root = graph.description().root;
    REQUIRE(root.states.size() == 3);
    CHECK(root.default_state == "Ground");
    CHECK(root.states[0].states.at(1).state.type == "move");
    CHECK(root.states[0].connections.at(1).to == "Jump");
    CHECK(graph.button_mask("bow") == 1U << 2U);
    CHECK(graph.parameters().declarations()[1].lifetime == 0.1F);
    StateBlock state(graph.layout());
    graph.initialise(state);
    REQUIRE(graph.add_override(state, "quick") == OverrideResult::done);
    REQUIRE(graph.add_override(state, "slow") == OverrideResult::done);
    CHECK(graph.motion_value(state, "walk_speed") == (3.0F + 1) / 2);

    const MotionGraph athlete = must(load_graph(fixture("athlete.graph.json")));
    CHECK(athlete.description().root.states.size() == 15);
    CHECK(athlete.button_mask("animated") == 1U << 10U);
}

TEST_CASE("0.1's state machine opens") {
    const StateMachineDescription machine =
        must(load_state_machine_description(fixture("walker.animation.json")));
    REQUIRE(machine.layers.size() == 2);
    const AnimationLayer& legs = machine.layers[0];
    REQUIRE(legs.states.size() == 4);
    CHECK(legs.states[1].blend.value_or(BlendSpace()).points.at(1).x == 2);
    CHECK(legs.states[2].warps.at(0).to == 0.75F);
    CHECK(legs.states[3].source.type == "matching");
    CHECK(legs.transitions.at(0).fade.easing == Easing::smooth);
    CHECK(legs.transitions.at(2).exit_time == 0.9F);
    const AnimationLayer& back = machine.layers[1];
    CHECK(
        (back.name == "back" && back.settings.blend == LayerBlend::additive && back.settings.weight == 0.5F));
    CHECK(back.mask.at(0).joint == "Spine");
    CHECK(back.states.at(1).playback.wrap == Wrap::ping_pong);
}

TEST_CASE("0.1's rig opens") {
    const RigDescription rig = must(load_rig_description(fixture("legs.rig.json")));
    REQUIRE(rig.bodies.size() == 3);
    CHECK(rig.bodies[0].mass == 10);
    CHECK(rig.bodies[1].parent == "Hips");
    CHECK(rig.bodies[1].limits.swing_z == within(pi / 3, 1e-6));
    CHECK(rig.bodies[1].drive.max_torque == 150);
    CHECK(rig.bodies[2].limits.min_twist == within(-pi / 2, 1e-6));
}

TEST_CASE("0.1's characters open") {
    const Character& walker = fixture_cast()[0];
    const CharacterDescription& parts = walker.description();
    CHECK(parts.name == "walker");
    CHECK((parts.controller.height == 1.5F && parts.controller.mass == 26 && parts.controller.gravity == 10));
    CHECK(parts.own_settings.back() == "gravity");
    CHECK(parts.trajectory->path_follower() != nullptr);
    CHECK(walker.motion_value(walker.spawn({0, 0, 0}), "walk_speed") == 2.0F);
    CHECK((parts.model.has_value() && parts.animation.has_value() && parts.ragdoll.has_value()));

    const CharacterDescription& athlete = fixture_cast()[1].description();
    CHECK(athlete.name == "athlete");
    CHECK(athlete.trajectory->profile().bands().back().speed == 3.5F);
}

TEST_CASE("0.1's scenario opens and plays") {
    const Scenario scenario = must(load_scenario(fixture("jump.scenario.json")));
    REQUIRE(scenario.ticks == 60);
    ScenarioPlayer player = must(ScenarioPlayer::create(scenario));
    while (player.last_tick() < scenario.ticks) player.step();
    // A jump of 1.25 m takes half a second to its top.
    CHECK(player.body(0).position.y() == within(1.25, 0.02));
    CHECK(player.body(1).position.z() == within(2, 0.04));
}

}  // namespace lope::test
