// A whole character in a host with no exceptions and no RTTI. It drops to the floor and walks into a wall.
// Its shoulder is 1.5 m up, and its arm, which is 0.6 m long, points ahead while it walks.

#include <lope/core/version.hpp>
#include <lope/io/character.hpp>
#include <lope/kit/stage.hpp>
#include <lope/motion/builder.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/move.hpp>

#ifdef LOPE_HAS_JOLT
#include <lope/jolt/stage.hpp>
#endif
#ifdef LOPE_HAS_BULLET
#include <lope/bullet/stage.hpp>
#endif

#include <cstdio>
#include <vector>

namespace {

using lope::Vector3f;

constexpr float dt = 1.0F / 60;

bool expect(const char* what, bool holds) {
    if (!holds) std::printf("Wrong: %s\n", what);
    return holds;
}

bool expect(const char* what, const Vector3f& found, const Vector3f& expected, float tolerance) {
    std::printf("%s: %.3f, %.3f, %.3f\n", what, found.x(), found.y(), found.z());
    return expect(what, lope::length(Vector3f(found - expected)) < tolerance);
}

Vector3f hand_from_feet(const lope::Character& hero, lope::ConstState state) {
    std::vector<lope::JointTransform> memory(hero.pose_memory());
    const std::span<lope::JointTransform> pose = hero.pose(state, memory);
    const lope::Skeleton& skeleton = hero.description().model->skeleton;
    local_to_model(skeleton, pose, pose);
    const Vector3f hand = pose[skeleton.find("Hand").value_or(0)].position;
    return transform_point(hero.place_of(state), hand) - hero.body(state).position;
}

/// The types that the game names are those that the file does, though each binary has its own copy of a
/// template.
bool keeps_its_state_in_a_graph_from_code(const lope::Character& hero, lope::ConstState state) {
    lope::MotionGraphBuilder builder;
    builder.state("Fall", lope::FallState{});
    builder.state("Move", lope::MoveState{});
    const lope::Result<lope::MotionGraph> graph = builder.build();
    if (!graph) return false;
    const lope::Result<lope::Character> next = lope::Character::create({.graph = *graph});
    return next && graph->current_state(next->graph_state(next->carry_over(hero, state))) == "Move";
}

bool walks_to_the_wall(const lope::Character& hero, lope::Stage&& stage, const char* engine) {
    if (!stage.add(lope::BoxGeometry{{20, 1, 20}}, {.id = 1, .pose = {{0, -0.5F, 0}}}, false) ||
        !stage.add(lope::BoxGeometry{{20, 4, 1}}, {.id = 2, .pose = {{0, 2, 5.5F}}}, false)) {
        return false;
    }
    lope::StateBlock state = hero.spawn({0, 0.5F, 0});
    lope::Command command;
    lope::set_move(command, {0, 1});
    lope::Tick tick = 0;
    const auto walk_a_second = [&] {
        const Vector3f start = hero.body(state).position;
        for (int i = 0; i < 60; ++i) {
            ++tick;
            hero.tick(state, command, {}, {.world = stage.begin_tick(tick, dt), .dt = dt, .tick = tick});
            stage.end_tick({}, dt);
        }
        return Vector3f(hero.body(state).position - start);
    };

    walk_a_second();
    if (!expect("a second's walk", walk_a_second(), {0, 0, 2}, 0.002F)) return false;
    if (!expect("the walking hand", hand_from_feet(hero, state), {0, 1.5F, 0.6F}, 0.002F)) return false;
    walk_a_second();
    walk_a_second();
    // The wall's face is at 5 m. The controller keeps a gap of a centimetre from it, and from the floor.
    const bool passes = expect("the feet at the wall", hero.body(state).position, {0, 0, 4.7F}, 0.02F) &&
                        expect("the idle hand", hand_from_feet(hero, state), {0, 0.9F, 0}, 0.002F) &&
                        expect("the state after a reload", keeps_its_state_in_a_graph_from_code(hero, state));
    if (passes) std::printf("Played on %s\n", engine);
    return passes;
}

}  // namespace

int play(const char* character_file) {
    const lope::Result<lope::Character> hero = lope::load_character(character_file);
    if (!hero) std::puts(lope::to_string(hero.errors()).c_str());
    bool passes = hero && expect("the version", lope::library_version() == LOPE_VERSION) &&
                  walks_to_the_wall(*hero, std::move(*lope::make_builtin_stage()), "Lope");
#ifdef LOPE_HAS_JOLT
    passes = passes && walks_to_the_wall(*hero, lope::JoltStage(), "Jolt");
#endif
#ifdef LOPE_HAS_BULLET
    passes = passes && walks_to_the_wall(*hero, lope::BulletStage(), "Bullet");
#endif
    return passes ? 0 : 1;
}
