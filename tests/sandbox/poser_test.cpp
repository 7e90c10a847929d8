#include "game/poser.hpp"

#include <lope/collision/world.hpp>
#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <cmath>

namespace lope::test {
namespace {

using sandbox::Poser;

/// A shipped character on a floor, with its pose from before the poser and from after.
class Posing {
public:
    World world;
    Command command;

    explicit Posing(const std::string& name, const Vector3f& start = {0, 0.01F, 0})
        : character_(must(load_character(source_path("examples/assets/" + name + ".json"),
                                         {examples::make_mannequin()}))),
          view_(must(CharacterView::create(character_))),
          poser_(character_),
          state_(character_.spawn(start)) {
        must(world.add(Shape::box({80, 1, 80}), {.pose = {{0, -0.5F, 0}}}));
    }

    void hold(Key button) {
        command.pressed = command.held = character_.description().graph.button_mask(button);
    }
    void play(int ticks) {
        for (; ticks > 0; --ticks) {
            const TickScene scene{.world = world, .tick = ++tick_};
            character_.tick(state_, command, {}, scene);
            command.pressed = 0;
            const Appearance& shown = view_.update(state_, scene);
            plain_.assign(shown.pose.begin(), shown.pose.end());
            poser_.adjust(character_, state_, scene, shown, std::nullopt);
        }
    }

    const ControllerState& body() const { return character_.body(state_); }
    Vector3f anchor() const {
        const Parameter parameter = character_.description().graph.parameters().find("anchor");
        return get_vector(character_.parameter_state(state_), parameter);
    }
    /// In the world.
    Vector3f at(const std::string& joint) const { return in(view_.appearance().pose, joint); }
    /// How far the poser has moved it.
    Vector3f moved(const std::string& joint) const { return at(joint) - in(plain_, joint); }
    Vector3f line(const std::string& from, const std::string& to) const {
        return normalized(Vector3f(at(to) - at(from)));
    }

private:
    Vector3f in(std::span<const JointTransform> pose, const std::string& joint) const {
        const Skeleton& skeleton = character_.description().model->skeleton;
        return transform_point(view_.appearance().place,
                               joint_to_model(skeleton, pose, skeleton.find(joint).value()).position);
    }

    Character character_;
    CharacterView view_;
    Poser poser_;
    StateBlock state_;
    std::vector<JointTransform> plain_;
    Tick tick_ = 0;
};

}  // namespace

TEST_CASE("The poser leans a runner into a start, a turn and a stop, and not otherwise") {
    Posing runner("sandbox");
    runner.play(10);
    runner.hold("run");
    set_move(runner.command, {0, 1});
    runner.play(15);
    CHECK(runner.moved("Head").z() > 0.1F);
    runner.play(90);
    CHECK(length(runner.moved("Head")) < 0.002F);

    set_look(runner.command, {2 * degree, 0});
    runner.play(40);
    const Vector3f left = cross(Vector3f::UnitY(), normalized(runner.body().velocity));
    CHECK(dot(runner.moved("Head"), left) > 0.1F);
    runner.command.look = {};
    runner.play(60);

    const Vector3f ahead = normalized(runner.body().velocity);
    runner.command = {};
    runner.play(14);
    CHECK(dot(runner.moved("Head"), ahead) < -0.1F);
    runner.play(6);
    for (const char* foot : {"LeftFoot", "RightFoot"}) CHECK(length(runner.moved(foot)) < 0.01F);
}

TEST_CASE("The poser aims along the look, standing or crouched, and leaves the feet alone") {
    const float pitch = GENERATE(-70.0F, 0.0F, 70.0F) * degree;
    const bool crouches = GENERATE(false, true);
    Posing shooter("shooter");
    if (crouches) shooter.hold("crouch");
    const auto crouch = shooter.command.held;
    shooter.hold("aim");
    shooter.command.held |= crouch;
    set_look(shooter.command, {0, pitch / 20});
    shooter.play(20);
    shooter.command.look = {};
    shooter.play(40);
    CAPTURE(pitch, crouches);
    CHECK(std::asin(shooter.line("RightHand", "RightHandTip").y()) == within(pitch, 4 * degree));
    CHECK(distance(shooter.at("LeftHandTip"), shooter.at("RightHandTip")) < 0.06F);
    CHECK(length(shooter.moved("LeftFoot")) < 0.002F);
}

TEST_CASE("The poser ducks the parkour runner under the course's 1.2 m tunnel") {
    Posing runner("parkour");
    runner.hold("crouch");
    set_move(runner.command, {0, GENERATE(0.0F, 1.0F)});
    runner.play(50);
    for (int tick = 0; tick < 50; ++tick) {
        runner.play(1);
        CHECK(runner.at("HeadTop").y() < 1.2F);
    }
}

TEST_CASE("The poser puts a foot on a rung, wherever the ladder was caught") {
    Posing climber("parkour", {0, GENERATE(1.0F, 1.1F, 1.2F), 0});
    must(climber.world.add(Shape::box({0.8F, 9, 0.6F}),
                           {.id = 1,
                            .surface = 101,
                            .pose = {{0, 4.5F, 0.35F}, axis_angle(Vector3f::UnitY(), pi)},
                            .trigger = true}));
    set_move(climber.command, {0, 1});
    climber.play(30);
    for (int tick = 0; tick < 40; ++tick) {
        climber.play(1);
        // The ball of the foot is 2 cm above the sole, and that is 2 cm above the rung's middle.
        const auto miss = [&](const char* toe) {
            return std::abs(std::remainder(climber.at(toe).y() - 0.04F, 0.3F));
        };
        CHECK(std::min(miss("LeftToeBase"), miss("RightToeBase")) < 0.015F);
    }
    CHECK(climber.body().position.y() > 3);
}

TEST_CASE("The poser reaches a hand up the grapple's rope") {
    Posing swinger("parkour", {0, 20, 0});
    must(swinger.world.add(Shape::box({40, 1, 40}), {.id = 1, .pose = {{0, 26, 0}}}));
    set_look(swinger.command, {0, 10 * degree});
    swinger.play(4);
    swinger.command = {};
    swinger.hold("grapple");
    for (int round = 0; round < 4; ++round) {
        swinger.play(25);
        const Vector3f rope = normalized(Vector3f(swinger.anchor() - swinger.at("RightArm")));
        CHECK(dot(swinger.line("RightArm", "RightHand"), rope) > std::cos(3 * degree));
        CHECK(dot(swinger.line("Hips", "Neck"), rope) > std::cos(25 * degree));
    }
}

}  // namespace lope::test
