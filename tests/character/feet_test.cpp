#include <lope/character/feet.hpp>
#include <lope/collision/world.hpp>
#include <lope/pose/ik.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lope::test {
namespace {

/// The mannequin with no Character: a clip, a place and a world.
class Walker {
public:
    static constexpr float dt = 1.0F / 60;

    World world;
    FeetInput input{.dt = dt};
    FeetState state;
    std::vector<JointTransform> local;

    explicit Walker(const FootSettings& settings = {}) : rig_(must(make_foot_rig(model_, settings))) {}

    void add_box(ColliderId id, const Vector3f& size, const Transform& pose) {
        must(world.add(Shape::box(size), {.id = id, .pose = pose}));
    }
    /// Its top is the plane y = 0 of `top`.
    void add_floor(const Transform& top = {}) { add_box(1, {40, 1, 40}, compose(top, {{0, -0.5F, 0}})); }

    /// Moves on by a tick, at the input's velocity. With no clip, it stands in the reference pose.
    bool step(const char* clip = nullptr) {
        time_ += input.dt;
        input.place.position += input.velocity * input.dt;
        local = model_.reference_pose;
        if (clip != nullptr) model_.find_clip(clip)->sample(time_, local);
        return place();
    }
    bool place() {
        const WorldGround ground(world);
        FeetInput on_ground = input;
        on_ground.ground = &ground;
        return rig_.place(on_ground, state, local);
    }
    void stand(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) step();
    }

    Vector3f at(const std::string& joint, const Vector3f& offset = Vector3f::Zero()) const {
        const JointTransform model =
            joint_to_model(model_.skeleton, local, model_.skeleton.find(joint).value());
        return transform_point(input.place, model.position + rotate(model.rotation, offset));
    }
    Vector3f heel(const std::string& side) const { return at(side + "Foot", {0, -0.08F, -0.06F}); }
    Vector3f ball(const std::string& side) const { return at(side + "ToeBase", {0, -0.02F, 0}); }
    Vector3f sole_normal(const std::string& side) const {
        return at(side + "Foot", {0, 1, 0}) - at(side + "Foot");
    }

private:
    Model model_ = examples::make_mannequin();
    FootRig rig_;
    float time_ = 0;
};

/// Walks for three seconds, and gives the furthest that the left ball goes while it is on the floor.
float skid_of(Walker& walker, const char* clip) {
    float skid = 0;
    int ticks_down = 0;
    std::optional<Vector3f> landed;
    for (int tick = 0; tick < 180; ++tick) {
        walker.step(clip);
        const Vector3f ball = walker.ball("Left");
        if (ball.y() > 0.002F) landed.reset();
        if (ball.y() > 0.002F || tick < 30) continue;
        if (!landed) landed = ball;
        skid = std::max(skid, distance(ball, *landed));
        ++ticks_down;
    }
    CHECK(ticks_down > 25);
    return skid;
}

}  // namespace

TEST_CASE("Feet lie on a slope, whichever way it runs and whichever way is up") {
    const Quaternionf frame = GENERATE(Quaternionf::Identity(), axis_angle(normalized(Vector3f(1, 0, 2)), 2));
    const float way = GENERATE(0.0F, 0.9F, pi / 2, pi);
    const Quaternionf slope = compose(frame, axis_angle({std::cos(way), 0, std::sin(way)}, 25 * degree));
    const Vector3f origin(3, 4, 5);
    Walker walker;
    walker.add_floor({origin, slope});
    walker.input.place = {origin, frame};
    walker.stand(30);
    const Vector3f normal = rotate(slope, Vector3f::UnitY());
    for (const char* side : {"Left", "Right"}) {
        CHECK(dot(Vector3f(walker.heel(side) - origin), normal) == within(0, 0.002));
        CHECK(dot(Vector3f(walker.ball(side) - origin), normal) == within(0, 0.002));
    }
}

TEST_CASE("A sole tilts no further than its limit, and stays out of the slope") {
    const Quaternionf slope = axis_angle(Vector3f::UnitX(), -40 * degree);
    Walker walker({.max_tilt = 20 * degree});
    walker.add_floor({.rotation = slope});
    walker.stand(30);
    CHECK(std::acos(walker.sole_normal("Left").y()) == within(20 * degree, 1e-3));
    const Vector3f tip = walker.at("LeftToeTip", {0, -0.02F, 0});
    CHECK(dot(tip, rotate(slope, Vector3f::UnitY())) == within(0, 0.003));
}

TEST_CASE("The pelvis sinks to let a foot reach a lower step, as far as it may") {
    const auto [drop, sinks] = GENERATE(table<float, float>({{0.2F, 0.2F}, {0.5F, 0.4F}, {2, 0}}));
    Walker walker;
    walker.add_floor({{0, -drop, 0}});
    walker.add_box(2, {2, 4, 2}, {{1, -2, 0}});
    walker.stand(60);
    CHECK(walker.at("Hips").y() == within(1 - sinks, 0.002));
    CHECK(walker.ball("Left").y() == within(0, 0.001));
    CHECK(walker.at("RightFoot").y() == within(0.08 - sinks, 0.002));
    // The upper leg's knee bends forwards.
    CHECK(walker.at("LeftLeg").z() >= (sinks > 0 ? 0.2F : -0.001F));
}

TEST_CASE("A pose that is sunk into the floor bends its knees, and stands on it") {
    Walker walker;
    walker.add_floor();
    walker.stand(5);
    walker.local = examples::make_mannequin().reference_pose;
    walker.local[0].position.y() -= 0.06F;
    REQUIRE(walker.place());
    CHECK(walker.at("Hips").y() == within(0.94, 0.002));
    CHECK(walker.ball("Left").y() == within(0, 0.003));
    CHECK(walker.heel("Right").y() == within(0, 0.003));
}

TEST_CASE("On level ground at the clip's own speed, foot placement leaves the walk alone") {
    Walker placed;
    Walker plain;
    placed.add_floor();
    placed.input.velocity = plain.input.velocity = {0, 0, 1.4F};
    plain.input.weight = 0;
    for (int tick = 0; tick < 130; ++tick) {
        placed.step("walk");
        plain.step("walk");
        CHECK(distance(placed.at("Hips"), plain.at("Hips")) < 0.01F);
        CHECK(distance(placed.at("LeftFoot"), plain.at("LeftFoot")) < 0.015F);
    }
}

TEST_CASE("Locking holds a foot whose clip is slower than the character") {
    const float rate = GENERATE(30.0F, 60.0F, 144.0F);
    const auto skid = [&](bool lock) {
        Walker walker({.lock = lock});
        walker.add_floor();
        walker.input.dt = 1 / rate;
        walker.input.velocity = {0.1F, 0, 1.55F};
        return skid_of(walker, "walk");
    };
    // The ball is down for about half a second, at 0.18 m/s.
    CHECK(skid(false) > 0.06F);
    CHECK(skid(true) < 0.01F);
}

TEST_CASE("A pause neither plants a swinging foot nor lifts a planted one") {
    // So generous a height leaves the speed alone to tell a swing by.
    Walker walker({.contact_height = 1});
    walker.add_floor();
    walker.input.velocity = {0, 0, 1.4F};
    int swinging = 0;
    for (int tick = 0; tick < 70; ++tick) {
        walker.input.dt = Walker::dt;
        walker.step("walk");
        const bool locked = walker.state.feet[0].locked;
        if (!locked) ++swinging;
        walker.input.dt = 0;
        walker.step("walk");
        CHECK(walker.state.feet[0].locked == locked);
    }
    CHECK((swinging > 10 && swinging < 60));
}

TEST_CASE("A given contact overrules the pose") {
    Walker walker;
    walker.add_floor();
    walker.input.contact = {1.0F, 0.0F};
    walker.stand(1);
    const Vector3f left = walker.ball("Left");
    const Vector3f right = walker.ball("Right");
    walker.input.velocity = {0, 0, 2};
    walker.stand(3);
    CHECK(distance(walker.ball("Left"), left) < 0.003F);
    CHECK(distance(walker.ball("Right"), right + Vector3f(0, 0, 0.1F)) < 0.003F);
}

TEST_CASE("With a clearance, the only foot that is down stays there while the other is carried") {
    Walker walker({.clearance = 0.03F});
    walker.add_floor();
    walker.input.contact = {0.0F, 0.0F};
    walker.stand(2);
    const Vector3f right = walker.ball("Right");
    walker.input.velocity = {0, 0, 1};
    walker.stand(6);
    CHECK(walker.ball("Left").y() == within(0.03, 0.002));
    CHECK(distance(walker.ball("Right"), right) < 0.002F);
}

TEST_CASE("With a clearance, a curve does not lock a foot in full swing") {
    Walker walker({.clearance = 0.1F});
    walker.add_floor();
    walker.input.velocity = {0, 0, 1.4F};
    walker.step("walk");
    int swinging = 0;
    bool fast = false;
    for (int tick = 0; tick < 120; ++tick) {
        const float before = walker.ball("Left").z();
        walker.input.contact[0] = fast ? 1.0F : 0.0F;
        walker.step("walk");
        if (fast) CHECK(!walker.state.feet[0].locked);
        fast = walker.ball("Left").z() - before > 3.2F * Walker::dt;
        swinging += fast ? 1 : 0;
    }
    CHECK(swinging > 10);
}

TEST_CASE("Feet that are left behind step back under the body, one at a time") {
    Walker walker;
    walker.add_floor();
    walker.stand(1);
    walker.input.place = {{0.1F, 0, 0}, axis_angle(Vector3f::UnitY(), 40 * degree)};
    float highest = 0;
    for (int tick = 0; tick < 60; ++tick) {
        walker.step();
        CHECK(std::min(walker.ball("Left").y(), walker.ball("Right").y()) == within(0, 0.005));
        highest = std::max(highest, walker.ball("Left").y());
    }
    CHECK(highest > 0.03F);
    CHECK(distance(walker.ball("Left"), transform_point(walker.input.place, {0.09F, 0, 0.14F})) < 0.001F);
    CHECK(distance(walker.ball("Right"), transform_point(walker.input.place, {-0.09F, 0, 0.14F})) < 0.001F);
}

TEST_CASE("Locked feet ride a platform that rises and turns, and a shift of the origin") {
    Walker walker;
    walker.add_floor();
    for (int tick = 0; tick < 120; ++tick) {
        const float time = static_cast<float>(tick) * Walker::dt;
        const Transform top{{4 * time + (tick > 60 ? 500.0F : 0), 2 * time, 0},
                            axis_angle(Vector3f::UnitY(), time)};
        walker.world.place(1, compose(top, {{0, -0.5F, 0}}));
        // The body drifts over the platform, and the foot must not.
        walker.input.place = compose(top, {{3, 0, 0.02F * time}});
        walker.step();
        CHECK(distance(walker.ball("Left"), transform_point(top, {3.09F, 0, 0.14F})) < 0.002F);
    }
}

TEST_CASE("Feet let go after a teleport, and in the air") {
    Walker walker;
    walker.add_floor({.rotation = axis_angle(Vector3f::UnitZ(), 20 * degree)});
    walker.stand(10);
    walker.input.place.position.z() = 10;
    walker.stand(1);
    CHECK(walker.ball("Left").z() == within(10.14, 0.001));
    CHECK(walker.ball("Left").y() == within(0.09 * std::tan(20 * degree), 0.001));
    walker.input.grounded = false;
    walker.stand(40);
    CHECK_FALSE(walker.state.feet[0].locked);
    CHECK(distance(walker.ball("Left"), {0.09F, 0, 10.14F}) < 0.001F);
    CHECK(walker.at("Hips").y() == within(1, 0.001));
}

TEST_CASE("Foot placement allocates nothing, and refuses bad input") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Walker walker;
    walker.add_floor();
    walker.stand(2);
    const std::size_t before = allocation_count();
    walker.place();
    const std::size_t after = allocation_count();
    CHECK(after == before);
    for (const FeetInput& bad :
         {FeetInput{.place = {{nan, 0, 0}}}, {.dt = -1}, {.dt = nan}, {.weight = nan}}) {
        walker.input = bad;
        CHECK_FALSE(walker.place());
    }
    walker.input = {};
    walker.local[0].position.x() = nan;
    CHECK_FALSE(walker.place());
    CHECK(walker.step());
    CHECK(distance(walker.ball("Left"), {0.09F, 0, 0.14F}) < 0.001F);
    walker.local.pop_back();
    CHECK_FALSE(walker.place());
}

TEST_CASE("A foot rig names its faults") {
    const Model model = examples::make_mannequin();
    const std::string faults = refusal(make_foot_rig(model, {.left = {"LeftUpLeg", "Knee", "LeftFoot"},
                                                             .right = {"RightUpLeg", "LeftLeg", "LeftFoot"},
                                                             .max_step = -1}));
    CHECK(contains(faults, "left.knee: the skeleton has no joint \"Knee\""));
    CHECK(contains(faults, "right.knee: \"LeftLeg\" is not a descendant of \"RightUpLeg\""));
    CHECK(contains(faults, "max_step"));
    CHECK(contains(refusal(make_foot_rig(model, {.right = {"LeftUpLeg", "LeftLeg", "LeftFoot"}})),
                   "side by side"));
    const Model rod{must(Skeleton::create({{"rod"}})), {{}}};
    CHECK(contains(refusal(make_foot_rig(rod)), "name the hip, the knee and the ankle"));
}

}  // namespace lope::test
