#include <lope/motion/builder.hpp>
#include <lope/motion/root_motion.hpp>

#include "motion/runner.hpp"

#include <cmath>

namespace lope::test {
namespace {

/// Wishes a velocity along +X, and either leaves the acceleration to the controller or does its own.
struct Drift {
    static constexpr std::string_view type_name = "drift";
    static constexpr std::string_view help = "Moves along +X";

    float speed = 0;
    bool accelerates_itself = false;
    /// m/s². Zero is the controller's.
    float traction = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Drift, speed), LOPE_FIELD(Drift, accelerates_itself),
                                         LOPE_FIELD(Drift, traction)};
        static constexpr auto table = make_table<Drift>(list);
        return table;
    }

    void steer(MotionTick& tick) const {
        ControllerInput& input = tick.input();
        input.velocity = {speed, 0, 0};
        input.face = ControllerFacing::keep;
        input.traction.acceleration = traction;
        input.own_traction = traction > 0;
        input.instant = accelerates_itself;
        if (!accelerates_itself) return;
        input.velocity = move_towards(tick.body().kinematic_velocity, input.velocity, 40 * tick.dt());
    }
};

/// On a floor, with a clip that goes at a steady velocity and rate of turn.
struct Animated : Runner {
    static MotionGraph made(const MotionGraphBuilder& builder) {
        Registry registry = motion_library();
        must(registry.add(motion_state_type<Drift>));
        return must(builder.build(registry));
    }

    Animated(const MotionGraphBuilder& builder, int rate) : Runner(made(builder)) {
        dt = 1.0F / static_cast<float>(rate);
        must(world.add(Shape::box({200, 1, 200}), {.pose = {{0, -0.51F, 0}}}));
        controller.move(body, {}, {.world = world, .dt = dt});
    }

    /// How far it goes.
    Vector3f play(float seconds, const Vector3f& velocity, float turn = 0, const Command& command = {}) {
        const Vector3f start = body.position;
        root_motion = {velocity * dt, turn * dt};
        for (long i = std::lround(seconds / dt); i > 0; --i) move(command);
        return body.position - start;
    }
};

Command stick_at(float right, float forward) {
    Command command;
    set_move(command, {right, forward});
    return command;
}

}  // namespace

TEST_CASE("a root-motion state goes as the clip does, in the body's own space, whatever the stick says") {
    MotionGraphBuilder builder;
    builder.state("Animated", RootMotionState{});
    Animated hero(builder, 60);
    hero.body.facing = pi / 2;
    CHECK(distance(hero.play(1, {0, 5, 2}, 0, stick_at(1, 0)), {2, 0, 0}) < 0.001F);

    // Half a circle of radius 2 / pi, to its left.
    CHECK(length(hero.play(1, {0, 0, 2}, pi)) == within(4 / pi, 0.001));
    CHECK(hero.body.position.z() == within(-4 / pi, 0.002));
    CHECK(hero.body.facing == within(-pi / 2, 1e-4));
}

TEST_CASE("a root-motion state that flies follows the clip up, and hangs there") {
    MotionGraphBuilder builder;
    builder.state("Climb", RootMotionState{.fly = true});
    Animated hero(builder, 60);
    CHECK(distance(hero.play(0.5F, {0, 2, 1}), {0, 1, 0.5F}) < 0.001F);
    CHECK(length(hero.play(0.5F, {0, 0, 0})) < 0.001F);
}

TEST_CASE("a root-motion state hands the stick on as the body sees it") {
    MotionGraphBuilder builder;
    for (const char* name : {"x", "y", "size", "angle"}) builder.parameter(name, ParameterType::real);
    builder.state("Animated", RootMotionState{"x", "y", "size", "angle"});
    Animated hero(builder, 60);
    const auto read = [&](Key name) { return get_float(hero.values(), hero.find(name)); };
    // The body has turned left of the look, so the look's forward is to its right.
    hero.body.facing = pi / 2;
    hero.tick(stick_at(0, 0.5F));
    CHECK(read("x") == within(0.5, 0.005));
    CHECK(read("y") == within(0, 1e-5));
    CHECK(read("size") == within(0.5, 0.005));
    CHECK(read("angle") == within(-90, 0.01));
    hero.tick();
    CHECK(std::abs(read("size")) + std::abs(read("angle")) == 0);
}

TEST_CASE("a body moved by root motion can face its stick or a target instead of turning with the clip") {
    MotionGraphBuilder builder;
    builder.parameter("lock", ParameterType::toggle).parameter("foe", ParameterType::transform);
    builder.state("Steered", RootMotionState{.face = Facing::travel}).to("Locked").when("lock");
    builder.state("Locked", RootMotionState{.face = Facing::target, .face_target = "foe"});
    Animated hero(builder, 60);
    hero.play(1, {1, 0, 0}, 3, stick_at(1, 0));
    CHECK(hero.body.facing == within(-pi / 2, 1e-4));

    hero.set("lock");
    set_transform(hero.values(), hero.find("foe"), {hero.body.position + Vector3f(3, 7, 3)});
    hero.play(1, {0, 0, 0}, 3);
    CHECK(hero.body.facing == within(pi / 4, 1e-3));

    builder.state("Lost", RootMotionState{.face = Facing::target});
    builder.state("Wrong", RootMotionState{.face = Facing::target, .face_target = "lock"});
    CHECK(refusal(builder.build()) == R"(states.Lost.face_target: is missing
states.Wrong.face_target: expected a parameter of type vector or transform, but "lock" is of type switch)");
}

TEST_CASE("half strength goes at the mean of both moves, at any tick rate") {
    const int rate = GENERATE(30, 144);
    const bool accelerates_itself = GENERATE(false, true);
    MotionGraphBuilder builder;
    builder.state("Mixed", Drift{4, accelerates_itself}).behaviour(RootMotionBehaviour{.strength = 0.5F});
    Animated hero(builder, rate);
    hero.play(0.5F, {0, 0, 2});
    CHECK(distance(hero.play(1, {0, 0, 2}), {2, 0, 1}) < 0.002F);
    hero.play(1, {0, 0, 0}, 1);
    CHECK(hero.body.facing == within(0.5, 1e-4));
}

TEST_CASE("a state's own acceleration holds while root motion is mixed in") {
    MotionGraphBuilder builder;
    builder.state("Mixed", Drift{.speed = 4, .traction = 2}).behaviour(RootMotionBehaviour{0.5F, 0.0F});
    Animated hero(builder, 60);
    CHECK(distance(hero.play(1, {0, 0, 2}), {0.5F, 0, 1}) < 0.002F);
}

TEST_CASE("root motion fades in, fades out after its state has gone, and rolls back") {
    const int rate = GENERATE(30, 144);
    MotionGraphBuilder builder;
    builder.trigger("stop");
    builder.state("Lunge", Drift{})
        .behaviour(RootMotionBehaviour{.fade_in = 0.25F, .fade_out = 1.0F})
        .to("Stand")
        .when("stop");
    builder.state("Stand", Drift{});
    Animated hero(builder, rate);
    // The areas under the ramps.
    CHECK(hero.play(1, {0, 0, 2}).z() == within(2 * (1 - 0.125), 0.001));
    hero.set("stop");
    CHECK(hero.play(0.5F, {0, 0, 2}).z() == within(2 * 0.375, 0.001));
    CHECK(hero.current() == "Stand");
    const StateBlock saved = hero.state;
    for (int replay = 0; replay < 2; ++replay) {
        hero.state = saved;
        CHECK(hero.graph.root_motion_strength(hero.state) == within(0.5, 1e-4));
        CHECK(hero.play(1, {0, 0, 2}).z() == within(2 * 0.125, 0.001));
        CHECK(hero.graph.root_motion_strength(hero.state) == 0);
    }
    CHECK_FALSE(hero.tick().instant);
}

TEST_CASE("a sub-graph's root-motion strength comes back when that of the state in it ends") {
    MotionGraphBuilder builder;
    builder.trigger("stop").root().behaviour(RootMotionBehaviour{0.25F, 0.0F, 0.0F});
    builder.state("Lunge", Drift{}).behaviour(RootMotionBehaviour{1.0F, 0.0F, 0.0F}).to("Stand").when("stop");
    builder.state("Stand", Drift{});
    Animated hero(builder, 60);
    CHECK(hero.play(1, {0, 0, 2}).z() == within(2, 0.001));
    hero.set("stop");
    CHECK(hero.play(1, {0, 0, 2}).z() == within(0.5, 0.001));
}

}  // namespace lope::test
