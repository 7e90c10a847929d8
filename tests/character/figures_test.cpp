#include <lope/character/feet.hpp>
#include <lope/collision/world.hpp>
#include <lope/controller/surfaces.hpp>
#include <lope/io/character.hpp>
#include <lope/pose/ik.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

// The shipped characters, played whole.
namespace lope::test {
namespace {

Character shipped_character(const std::string& name) {
    const Result<Character> character =
        load_character(source_path("examples/assets/" + name + ".json"), {examples::make_mannequin()});
    CHECK(to_string(character.warnings()).empty());
    return must(character);
}

const Character& layered_hero() {
    static const Character character = shipped_character("sandbox");
    return character;
}

const Character& rooted_hero() {
    static const Character character = shipped_character("third_person");
    return character;
}

/// A character at the origin of a floor, with its feet placed after each tick.
class Stage {
public:
    World world;
    StateBlock state;
    Command command;
    Tick tick = 0;
    float dt = 1.0F / 60;
    bool places_feet = true;
    FeetState feet;
    /// The furthest that the ball of a foot has gone while it was within 2 mm of y = 0, and for how many
    /// ticks one was.
    float skid = 0;
    int ticks_down = 0;

    explicit Stage(const Character& character)
        : state(character.spawn({0, 0.01F, 0})),
          character_(character),
          rig_(must(make_foot_rig(*character.description().model))),
          memory_(character.pose_memory()) {
        add_block({-40, -1, -40}, {80, 1, 80});
    }

    void add_block(const Vector3f& corner, const Vector3f& size) {
        must(world.add(Shape::box(size), {.id = blocks_++, .pose = {corner + size / 2}}));
    }
    void hold(Key button) { command.held |= character_.description().graph.button_mask(button); }
    void press(Key button) { command.pressed = character_.description().graph.button_mask(button); }
    void push(int right, int ahead) {
        command.move = {static_cast<std::int8_t>(right), static_cast<std::int8_t>(ahead)};
    }

    void play(float seconds, const std::function<void()>& each = {}) {
        for (long count = std::lround(seconds / dt); count > 0; --count) {
            const TickScene scene{.world = world, .dt = dt, .tick = ++tick};
            character_.tick(state, command, {}, scene);
            command.pressed = 0;
            const std::span<JointTransform> local = character_.pose(state, memory_);
            if (places_feet) place_feet(rig_, character_, state, scene, feet, local);
            watch_feet();
            if (each) each();
        }
    }

    const ControllerState& body() const { return character_.body(state); }
    std::string graph() const {
        return std::string(character_.description().graph.current_state(character_.graph_state(state)));
    }
    std::string layer(std::size_t index) const {
        return std::string(
            character_.description().animation->current_state(character_.animation_state(state), index));
    }
    Transform joint(const std::string& name) const {
        const Skeleton& skeleton = character_.description().model->skeleton;
        const JointTransform model = joint_to_model(skeleton, memory_, skeleton.find(name).value());
        return compose(character_.place_of(state), {model.position, model.rotation});
    }
    /// The sole, under the ball of the foot.
    Vector3f ball(std::size_t side) const {
        return transform_point(joint(side == 0 ? "LeftToeBase" : "RightToeBase"), {0, -0.02F, 0});
    }

private:
    void watch_feet() {
        // Without foot placement, the model floats on the controller's skin.
        const float floor = places_feet ? 0 : body().position.y();
        for (std::size_t side = 0; side < 2; ++side) {
            const Vector3f now = ball(side);
            const bool down = std::abs(now.y() - floor) < 0.002F;
            if (!down || !down_[side]) landed_[side] = now;
            down_[side] = down;
            skid = std::max(skid, distance(now, landed_[side]));
            if (down) ++ticks_down;
        }
    }

    Character character_;
    FootRig rig_;
    std::vector<JointTransform> memory_;
    std::array<Vector3f, 2> landed_{Vector3f::Zero(), Vector3f::Zero()};
    std::array<bool, 2> down_{};
    ColliderId blocks_ = 0;
};

constexpr int full = Command::full_stick;

}  // namespace

TEST_CASE("Root motion alone carries the third-person character over planted feet") {
    const auto [right, ahead, runs, speed] = GENERATE(table<int, int, bool, float>({{0, 1, false, 1.4F},
                                                                                    {1, 0, false, 1.4F},
                                                                                    {0, -1, false, 1.4F},
                                                                                    {0, 1, true, 4.5F},
                                                                                    {-1, 0, true, 3.5F}}));
    Stage stage(rooted_hero());
    stage.places_feet = false;
    stage.hold("aim");
    if (runs) stage.hold("run");
    stage.push(right * full, ahead * full);
    stage.play(1.2F);
    const Vector3f from = stage.body().position;
    stage.skid = 0;
    stage.ticks_down = 0;
    stage.play(1.5F);
    // The character's right is -X.
    const Vector3f way = Eigen::Vector3i(-right, 0, ahead).cast<float>();
    CHECK(distance(stage.body().position - from, way * speed * 1.5F) < 0.02F);
    CHECK(stage.ticks_down > 30);
    CHECK(stage.skid < 0.01F);
}

TEST_CASE("Locked feet do not slide as a character starts, curves and stops") {
    const bool rooted = GENERATE(false, true);
    const auto skid = [&](bool places_feet) {
        Stage stage(rooted ? rooted_hero() : layered_hero());
        stage.places_feet = places_feet;
        stage.play(0.3F);
        stage.push(0, full);
        stage.play(1);
        stage.command.look[0] = 150;
        stage.play(1.5F);
        stage.command = {};
        stage.play(1.2F);
        CHECK(stage.ticks_down > 150);
        return stage.skid;
    };
    CHECK(skid(false) > 0.05F);
    CHECK(skid(true) < 0.02F);
}

TEST_CASE("Root motion stops at a wall, and falls off a ledge") {
    Stage stage(rooted_hero());
    stage.push(0, full);
    SECTION("wall") {
        stage.add_block({-5, 0, 2}, {10, 4, 1});
        stage.play(3);
        CHECK(stage.body().position.z() == within(1.69, 0.005));
        CHECK(length(flatten(stage.joint("Hips").position - stage.body().position, Vector3f::UnitY())) <
              0.05F);
    }
    SECTION("ledge") {
        stage.add_block({-5, 0, -5}, {10, 2, 6});
        stage.state = rooted_hero().spawn({0, 2.01F, 0});
        float air_time = 0;
        stage.play(3, [&] { air_time = std::max(air_time, stage.body().ground.air_time); });
        CHECK(air_time == within(std::sqrt(2 * 2 / 9.81), 0.06));
        CHECK(stage.body().position.y() == within(0.01, 0.002));
        CHECK(stage.graph() == "Grounded/Move");
        CHECK(stage.body().velocity.z() == within(1.4, 0.02));
    }
}

TEST_CASE("The warped mantle arrives on ledges of different heights and distances") {
    const auto [height, gap, rate] = GENERATE(table<float, float, float>(
        {{1.2F, 0.4F, 60}, {0.7F, 0.35F, 60}, {1.7F, 0.35F, 30}, {0.9F, 0.7F, 144}, {1.6F, 0.7F, 60}}));
    CAPTURE(height, gap, rate);
    Stage stage(rooted_hero());
    stage.dt = 1 / rate;
    stage.add_block({-5, 0, gap}, {10, height, 5});
    stage.play(0.2F);
    stage.press("jump");
    float seconds = 0;
    float fastest = 0;
    stage.play(1.6F, [&] {
        if (stage.graph() == "Mantle") seconds += stage.dt;
        fastest = std::max(fastest, length(stage.body().velocity));
    });
    // It takes the clip's time, however far it has to go. An eased rise peaks at 1.5 times its mean speed.
    CHECK(seconds == within(0.9, 0.08));
    CHECK(fastest < std::max(1.6F * height / 0.42F, 1.6F * (gap + 0.5F) / 0.42F));
    CHECK(stage.graph() == "Grounded/Move");
    CHECK(stage.body().position.y() == within(height + 0.01, 0.002));
    const Parameter ledge = rooted_hero().description().graph.parameters().find("ledge");
    CHECK(distance(stage.body().position,
                   get_transform(rooted_hero().parameter_state(stage.state), ledge).position) < 0.04F);
    CHECK(stage.body().position.z() > gap + 0.1F);
}

TEST_CASE(
    "The third-person character rolls back through a mantle and a fall, with or without its feet placed") {
    Stage stage(rooted_hero());
    stage.add_block({-5, 0, 1.5F}, {10, 1.3F, 1.2F});
    std::set<std::string> seen;
    for (int round = 0; round < 30; ++round) {
        const StateBlock saved = stage.state;
        const auto play = [&](bool predicted) {
            stage.state = saved;
            stage.tick = static_cast<Tick>(8 * round);
            stage.push(predicted ? full : 0, full);
            if (round == 8) stage.press("jump");
            stage.play(8 * stage.dt);
            return rooted_hero().hash(stage.state);
        };
        stage.places_feet = false;
        const std::uint64_t plain = play(false);
        stage.places_feet = true;
        play(true);
        CHECK(play(false) == plain);
        seen.insert(stage.graph());
    }
    CHECK(seen.contains("Mantle"));
    CHECK(seen.contains("Airborne/Fall"));
}

TEST_CASE("Feet stand still under a character that a belt or a platform carries") {
    const bool is_belt = GENERATE(true, false);
    Conveyor belt;
    belt.velocity = {1.5F, 0, 1};
    Stage stage(layered_hero());
    constexpr ColliderId deck = 100;
    Transform pose{{0, 0.5F, 0}, axis_angle(Vector3f::UnitY(), 1)};
    must(stage.world.add(Shape::box({30, 1, 30}),
                         {.id = deck, .pose = pose, .processor = is_belt ? &belt : nullptr}));
    stage.state = layered_hero().spawn({0, 1.01F, 0});
    const auto carry = [&] {
        if (is_belt) return;
        pose.position += belt.velocity * stage.dt;
        stage.world.move(deck, pose, stage.tick + 1);
    };
    stage.play(1, carry);
    const auto stance = [&](std::size_t side) { return Vector3f(stage.ball(side) - stage.body().position); };
    const std::array start{stance(0), stance(1)};
    const Vector3f from = stage.body().position;
    float strayed = 0;
    stage.play(2, [&] {
        strayed = std::max({strayed, distance(stance(0), start[0]), distance(stance(1), start[1])});
        carry();
    });
    CHECK(distance(stage.body().position, from + belt.velocity * 2) < 0.01F);
    CHECK(strayed < 0.005F);
    CHECK((stage.feet.feet[0].locked && stage.feet.feet[1].locked));
}

TEST_CASE("On stairs, a planted foot stands on a tread and no foot goes into one") {
    const bool climbs = GENERATE(true, false);
    constexpr float rise = 0.17F;
    constexpr float tread = 0.3F;
    Stage stage(layered_hero());
    for (int step = 0; step < 10; ++step) {
        const auto n = static_cast<float>(step);
        stage.add_block({-2, 0, 1 + tread * n}, {4, rise * (n + 1), 8});
    }
    const auto ground = [&](float z) {
        return rise * std::clamp(std::floor((z - 1) / tread) + 1, 0.0F, 10.0F);
    };
    if (!climbs) stage.state = layered_hero().spawn({0, 10 * rise + 0.01F, 4.7F}, pi);
    stage.push(0, full);
    float deepest = 0;
    int planted = 0;
    int on_tread = 0;
    stage.play(3.4F, [&] {
        for (std::size_t side = 0; side < 2; ++side) {
            const Vector3f ball = stage.ball(side);
            const std::string name = side == 0 ? "Left" : "Right";
            const Vector3f heel = transform_point(stage.joint(name + "Foot"), {0, -0.08F, -0.06F});
            const Vector3f tip = transform_point(stage.joint(name + "ToeTip"), {0, -0.02F, 0});
            const auto gap = [&](const Vector3f& point) { return point.y() - ground(point.z()); };
            deepest = std::max({deepest, -gap(ball), -gap(heel)});
            if (!stage.feet.feet[side].locked) continue;
            ++planted;
            if (std::min({gap(heel), gap((heel + ball) / 2), gap(ball), gap(tip)}) < 0.015F) ++on_tread;
        }
    });
    CHECK(stage.body().position.y() == within(climbs ? 10 * rise + 0.01 : 0.01, 0.002));
    CHECK(deepest < 0.02F);
    // For the rest of the time, it is settling.
    CHECK(planted > 200);
    CHECK(on_tread > planted * 9 / 10);
}

TEST_CASE("The sandbox character's locomotion and full-body layers follow its graph") {
    Stage stage(layered_hero());
    stage.press("jump");
    stage.play(0.2F);
    CHECK(stage.layer(1) == "jump");
    stage.play(0.95F);
    CHECK(stage.layer(1) == "land");
    CHECK(stage.joint("Hips").position.y() < 0.85F);
    stage.hold("run");
    stage.push(0, full);
    stage.play(0.6F);
    CHECK(stage.layer(0) + " " + stage.layer(1) == "run none");
    stage.hold("crouch");
    stage.play(0.6F);
    CHECK(stage.layer(0) == "crouch_walk");
    CHECK(stage.joint("HeadTop").position.y() < stage.body().height + 0.08F);
}

TEST_CASE("The parkour runner shows its slide and its mantle, and the shooter strafes") {
    const Character runner = shipped_character("parkour");
    Stage stage(runner);
    stage.add_block({-5, 0, 14}, {10, 1.4F, 20});
    stage.hold("run");
    stage.push(0, full);
    stage.play(0.6F);
    stage.hold("crouch");
    stage.play(0.4F);
    CHECK(stage.layer(1) == "slide");
    CHECK(stage.joint("Hips").position.y() < 0.3F);
    stage.command.held = 0;
    stage.play(3);
    stage.press("jump");
    stage.play(0.2F);
    CHECK(stage.layer(1) == "mantle");
    stage.play(1);
    CHECK(stage.layer(0) + " " + stage.layer(1) == "run none");

    Stage range(shipped_character("shooter"));
    range.push(full, 0);
    range.play(1);
    // The toes point the way that it goes, which is -X, while the head looks ahead.
    CHECK(rotate(range.joint("LeftToeBase").rotation, Vector3f::UnitX()).z() > 0.7F);
    CHECK(rotate(range.joint("Head").rotation, Vector3f::UnitZ()).z() > 0.95F);
}

TEST_CASE("The sandbox character looks, aims, turns on the spot and shoots") {
    Stage stage(layered_hero());
    const auto head_yaw = [&] {
        const Vector3f gaze = rotate(stage.joint("Head").rotation, Vector3f::UnitZ());
        return std::atan2(gaze.x(), gaze.z());
    };
    const float way = GENERATE(1.0F, -1.0F);
    stage.command.look[0] = static_cast<std::int16_t>(way * 1000);
    stage.play(0.2F);
    stage.command = {};
    stage.play(0.5F);
    const float look = stage.body().look_yaw;
    REQUIRE(look * way > 50 * degree);
    CHECK(stage.body().facing == 0);
    CHECK(head_yaw() == within(look, 4 * degree));

    stage.hold("aim");
    stage.play(0.2F);
    CHECK(stage.layer(2) == (way > 0 ? "turn_left" : "turn_right"));
    stage.play(1);
    CHECK(stage.layer(2) == "none");
    CHECK(stage.body().facing == within(look, 3 * degree));
    CHECK(stage.skid < 0.02F);

    const float aimed = stage.joint("RightHandTip").position.y();
    CHECK(aimed == within(1.46, 0.05));
    stage.press("shoot");
    stage.play(0.08F);
    CHECK(stage.joint("RightHandTip").position.y() > aimed + 0.06F);
    stage.play(0.4F);
    CHECK(stage.joint("RightHandTip").position.y() == within(aimed, 0.01));
}

}  // namespace lope::test
