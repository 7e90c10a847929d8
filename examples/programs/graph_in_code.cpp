// A motion graph built in code, with no files: it walks, and jumps as high as its motion data says.
#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/motion/builder.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/move.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace {

lope::Result<lope::Character> make_hero() {
    lope::MotionGraphBuilder graph;
    graph.trigger("jump", 0.12F).button("jump", 0).data("pace", 2).data("jump_height", 1.5F);
    auto move = graph.state("Move", lope::MoveState{.speed = "pace"});
    move.to("Fall").when(lope::GroundedCondition{false});
    move.to("Jump").when("jump");
    graph.state("Jump", lope::JumpState{.height = "jump_height"}).to("Fall").when(lope::CompletedCondition{});
    graph.state("Fall", lope::FallState{}).to("Move").when(lope::GroundedCondition{});

    const lope::Result<lope::MotionGraph> made = graph.build();
    if (!made) return made.errors();
    return lope::Character::create({.graph = *made});
}

}  // namespace

int main() {
    const lope::Result<lope::Character> hero = make_hero();
    if (!hero) std::puts(lope::to_string(hero.errors()).c_str());
    lope::World world;
    if (!hero || !world.add(lope::Shape::box({50, 1, 50}), {.pose = {{0, -0.5F, 0}}})) return 1;
    const lope::MotionGraph& graph = hero->description().graph;

    lope::StateBlock state = hero->spawn({0, 0.01F, 0});
    std::string route;
    float highest = 0;
    for (int tick = 0; tick < 180; ++tick) {
        lope::Command command;
        lope::set_move(command, {0, 1});
        if (tick == 30) command.pressed = graph.button_mask("jump");
        hero->tick(state, command, {}, {.world = world});

        highest = std::max(highest, hero->body(state).position.y() - 0.01F);
        const std::string_view now = graph.current_state(hero->graph_state(state));
        if (!route.ends_with(now)) route.append(" ").append(now);
    }
    std::printf("it rose %.2f m, by way of%s\n", highest, route.c_str());
    return std::abs(highest - 1.5F) < 0.01F && route.ends_with("Move Jump Fall Move") ? 0 : 1;
}
