#include <lope/collision/world.hpp>
#include <lope/io/animation.hpp>
#include <lope/io/character.hpp>
#include <lope/pose/ik.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cmath>

// The mannequin's clips, as the shipped state machines mix them.
namespace lope::test {
namespace {

Vector3f point_on(const Skeleton& skeleton, std::span<const JointTransform> pose, const std::string& joint,
                  const Vector3f& offset = Vector3f::Zero()) {
    const JointTransform place = joint_to_model(skeleton, pose, skeleton.find(joint).value());
    return place.position + rotate(place.rotation, offset);
}

/// The least distance between the middles of the two legs, from each knee to its toes.
float gap_between_legs(const Skeleton& skeleton, std::span<const JointTransform> pose) {
    const auto line = [&](const std::string& side) {
        return std::array{point_on(skeleton, pose, side + "Leg"), point_on(skeleton, pose, side + "Foot"),
                          point_on(skeleton, pose, side + "ToeTip")};
    };
    const std::array left = line("Left");
    const std::array right = line("Right");
    constexpr std::size_t parts = 8;
    float least = 1;
    for (std::size_t i = 0; i <= 2 * parts; ++i) {
        const std::size_t bone = i / (parts + 1);
        const Vector3f point =
            left[bone] + (left[bone + 1] - left[bone]) * (static_cast<float>(i - bone * parts) / parts);
        for (std::size_t other = 0; other < 2; ++other) {
            const Vector3f span = right[other + 1] - right[other];
            const float share = dot(Vector3f(point - right[other]), span) / length_squared(span);
            least = std::min(least, distance(point, right[other] + span * std::clamp(share, 0.0F, 1.0F)));
        }
    }
    return least;
}

/// A state machine that is told how its character moves.
class Treadmill {
public:
    explicit Treadmill(const std::string& name)
        : model_(examples::make_mannequin()),
          machine_(
              must(load_state_machine(source_path("examples/assets/" + name + ".animation.json"), model_))),
          state_(machine_.layout()),
          pose_(machine_.joint_count()),
          scratch_(machine_.scratch_size()) {
        machine_.initialise(state_);
    }

    /// Does nothing if the machine has no such parameter.
    void set(Key name, float value) {
        if (const Parameter parameter = machine_.parameters().find(name))
            set_float(machine_.parameter_state(state_), parameter, value);
    }
    /// Lets the fades finish, and gives the state.
    std::string_view settle() {
        for (int tick = 0; tick < 4; ++tick) machine_.advance(state_, {.dt = 0.3F});
        return machine_.current_state(state_);
    }
    /// Over a second, which is about the longest cycle.
    float least_gap() {
        float least = 1;
        for (int tick = 0; tick < 47; ++tick) {
            machine_.advance(state_, {.dt = 0.023F});
            machine_.pose(state_, pose_, scratch_);
            least = std::min(least, gap_between_legs(model_.skeleton, pose_));
        }
        return least;
    }

private:
    Model model_;
    StateMachine machine_;
    StateBlock state_;
    std::vector<JointTransform> pose_;
    std::vector<JointTransform> scratch_;
};

}  // namespace

TEST_CASE("In no direction does a blend space put one of the mannequin's legs through the other") {
    // Speeds are in m/s for the sandbox's machine, and shares of the stick for the other.
    const auto [file, state, speeds] = GENERATE(table<std::string, std::string, std::vector<float>>(
        {{"sandbox", "walk", {0.3F, 0.6F, 1, 1.4F}},
         {"sandbox", "run", {1.9F, 2.8F, 3.5F, 6}},
         {"sandbox", "crouch_walk", {0.3F, 0.6F, 1, 1.5F, 2}},
         {"third_person", "walk", {0.3F, 0.6F, 1}},
         {"third_person", "run", {0.3F, 0.6F, 1}}}));
    Treadmill treadmill(file);
    treadmill.set("run", state == "run" ? 1 : 0);
    treadmill.set("crouched", state == "crouch_walk" ? 1 : 0);
    for (const float speed : speeds) {
        for (int step = 0; step < 64; ++step) {
            const float degrees = 5.625F * static_cast<float>(step);
            CAPTURE(file, state, speed, degrees);
            for (const char* name : {"speed", "input_size"}) treadmill.set(Key(name), speed);
            for (const char* name : {"right_speed", "input_x"})
                treadmill.set(Key(name), speed * std::sin(degrees * degree));
            for (const char* name : {"forward_speed", "input_y"})
                treadmill.set(Key(name), speed * std::cos(degrees * degree));
            REQUIRE(treadmill.settle() == state);
            // Two ankles, each 4 cm in radius, would touch.
            CHECK(treadmill.least_gap() > 0.08F);
        }
    }
}

TEST_CASE("The mannequin climbs with its hands and feet on rungs 0.3 m apart") {
    const Model model = examples::make_mannequin();
    const Clip& clip = *model.find_clip("climb");
    std::vector<JointTransform> pose(clip.joint_count());
    for (int key = 0; key < 37; ++key) {
        const float time = clip.timing().duration * static_cast<float>(key) / 37;
        clip.sample(time, pose);
        const auto off_rung = [&](const std::string& joint, const Vector3f& offset) {
            const Vector3f point = point_on(model.skeleton, pose, joint, offset);
            return std::hypot(std::remainder(point.y() + time * clip.timing().speed, 0.3F),
                              point.z() - 0.29F);
        };
        CAPTURE(time);
        // From the middle of a rung 2 cm in radius: to the sole, and to the palm.
        const Vector3f sole(0, -0.02F, 0);
        const Vector3f palm(0, -0.09F, 0);
        CHECK(std::min(off_rung("LeftToeBase", sole), off_rung("RightToeBase", sole)) < 0.03F);
        CHECK(std::min(off_rung("LeftHand", palm), off_rung("RightHand", palm)) < 0.04F);
    }
}

TEST_CASE("Each of the parkour runner's stunts has a pose, which it takes and leaves with no cut") {
    const auto [button, expected] = GENERATE(table<const char*, std::string>(
        {{"jet", "jetpack"}, {"fly", "fly"}, {"ski", "ski"}, {"dash", "dash"}, {"dodge", "dash"}}));
    CAPTURE(button);
    const Character runner =
        must(load_character(source_path("examples/assets/parkour.json"), {examples::make_mannequin()}));
    const CharacterDescription& parts = runner.description();
    World world;
    must(world.add(Shape::box({80, 1, 80}), {.pose = {{0, -0.5F, 0}}}));
    StateBlock state = runner.spawn({0, 0.01F, 0});
    std::vector<JointTransform> memory(runner.pose_memory());
    Tick tick = 0;
    std::optional<Vector3f> hand;
    float furthest = 0;
    const auto play = [&](int ticks, Command command) {
        for (; ticks > 0; --ticks) {
            runner.tick(state, command, {}, {.world = world, .tick = ++tick});
            command.pressed = 0;
            const Vector3f now = point_on(parts.model->skeleton, runner.pose(state, memory), "LeftHand");
            furthest = std::max(furthest, distance(now, hand.value_or(now)));
            hand = now;
        }
        return parts.animation->current_state(runner.animation_state(state), 1);
    };
    Command press;
    press.held = press.pressed = parts.graph.button_mask(Key(button));
    play(10, {});
    CHECK(play(12, press) == expected);
    press.pressed = 0;
    play(30, press);
    press.pressed = press.held;
    CHECK(play(240, expected == "fly" ? press : Command{}) == "none");
    // A hand that is thrown as fast as a boxer's goes 0.15 m in a tick.
    CHECK(furthest < 0.15F);
}

}  // namespace lope::test
