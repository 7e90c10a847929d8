#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "ragdoll/figure.hpp"

using namespace lope;
using namespace lope::test;

namespace {

/// Bodies with no physics, which stay where they are put and remember what they were told.
struct StillBodies final : RagdollBodies {
    BodyState body(std::size_t index) const override { return states[index]; }
    void place(std::size_t index, const BodyState& state) override { states[index] = state; }
    void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) override {
        states[index].velocity += linear;
        states[index].angular_velocity += angular;
    }
    void set_drive(std::size_t index, const JointDrive& drive) override { drives[index] = drive; }
    void set_pin(std::size_t index, const Pin& pin) override { pins[index] = pin; }

    std::array<BodyState, 16> states;
    std::array<JointDrive, 16> drives;
    std::array<Pin, 16> pins;
};

struct Dummy {
    Figure figure = make_figure({}, true);
    Rig rig = must(make_humanoid_rig(figure.skeleton, figure.pose));
    StateBlock state{rig.layout()};
    StillBodies bodies;
    std::vector<JointTransform> pose = figure.pose;
    RagdollInput input{.pose = pose, .place = {{3, 1, -2}, axis_angle(Vector3f::UnitY(), 1)}};

    RagdollOutcome tick() { return drive_ragdoll(rig, input, 0.02F, state, bodies); }
    std::size_t index(const char* body) const { return rig.find(body).value_or(0); }

    std::vector<JointTransform> in_model(std::vector<JointTransform> local) const {
        local_to_model(figure.skeleton, local, local);
        return local;
    }

    std::vector<JointTransform> shown() const {
        std::vector<JointTransform> result = pose;
        read_ragdoll_pose(rig, state, bodies, input.place, result);
        return in_model(result);
    }

    /// Turns every joint a little, those without bodies too, and past what the hinges can do.
    void wriggle() {
        for (JointTransform& joint : pose) {
            joint.rotation = compose(joint.rotation, from_rotation_vector({0.2F, -0.1F, 0.3F}));
        }
    }
};

}  // namespace

TEST_CASE_METHOD(Dummy, "bodies that are where the animation put them give that animation back") {
    wriggle();
    CHECK(tick() == RagdollOutcome::started);
    const std::vector<JointTransform> animated = in_model(pose);
    const std::vector<JointTransform> physical = shown();
    for (std::size_t i = 0; i < pose.size(); ++i) {
        CHECK(distance(physical[i].position, animated[i].position) < 1e-4F);
        CHECK(angle_between(physical[i].rotation, animated[i].rotation) < 0.1F * degree);
    }
}

TEST_CASE_METHOD(Dummy, "a limp skeleton lies exactly on its bodies, whatever the animation does") {
    wriggle();
    input.strength = 0;
    tick();
    for (BodyState& body : bodies.states) {
        body.pose = compose(Transform{{1, 0, 4}, axis_angle(Vector3f::UnitZ(), 2)}, body.pose);
    }
    wriggle();
    const std::vector<JointTransform> physical = shown();
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        const JointTransform& joint = physical[rig.bodies()[i].joint];
        const Transform body = compose(
            input.place, compose(Transform{joint.position, joint.rotation}, rig.bodies()[i].in_joint));
        CHECK(distance(body.position, bodies.states[i].pose.position) < 1e-4F);
        CHECK(angle_between(body.rotation, bodies.states[i].pose.rotation) < 0.1F * degree);
    }
}

TEST_CASE_METHOD(Dummy, "a drive targets its twin's rotation and angular velocity") {
    tick();
    const std::size_t knee = rig.bodies()[index("left_shin")].joint;
    const Vector3f across = rotate(inverse(in_model(pose)[knee].rotation), Vector3f::UnitX());
    pose[knee].rotation = compose(pose[knee].rotation, axis_angle(across, 0.1F));
    CHECK(tick() == RagdollOutcome::driven);
    const JointDrive& drive = bodies.drives[index("left_shin")];
    CHECK(angle_between(drive.rotation, axis_angle(Vector3f::UnitX(), 0.1F)) < 0.1F * degree);
    CHECK(distance(drive.angular_velocity, {5, 0, 0}) < 1e-2F);
    CHECK(length(bodies.drives[index("left_foot")].angular_velocity) < 1e-2F);
}

TEST_CASE_METHOD(Dummy, "a character's change of speed goes to every body once") {
    tick();
    for (int i = 0; i < 3; ++i) {
        input.place.position.x() += 0.1F;
        tick();
        CHECK(distance(bodies.states[index("head")].velocity, {5, 0, 0}) < 1e-3F);
        CHECK(distance(bodies.pins[0].target.velocity, {5, 0, 0}) < 1e-3F);
    }
}

TEST_CASE_METHOD(Dummy, "strength fades at its set rates, and keeps the damping ratio") {
    tick();
    input.strength = 0;
    for (int i = 0; i < 6; ++i) tick();
    CHECK(ragdoll_strength(state) == 0);
    CHECK(bodies.drives[1].spring.stiffness == 0);
    CHECK(bodies.pins[0].pull.limit + bodies.pins[0].turn.limit == 0);
    input.strength = 1;
    for (int i = 0; i < 20; ++i) tick();
    CHECK(ragdoll_strength(state) == within(0.5, 1e-4));
    const auto ratio = [](const Spring& spring) { return spring.damping / std::sqrt(spring.stiffness); };
    CHECK(ratio(bodies.drives[1].spring) == Approx(ratio(rig.bodies()[1].drive)));
}

TEST_CASE_METHOD(Dummy, "a limp ragdoll stays where it lies, unless it is told of a teleport") {
    input.strength = 0;
    tick();
    const Vector3f before = bodies.states[0].pose.position;
    input.teleported = GENERATE(false, true);
    input.place.position.z() += 10;
    CHECK(tick() == RagdollOutcome::driven);
    CHECK(distance(bodies.states[0].pose.position, before + Vector3f(0, 0, input.teleported ? 10 : 0)) <
          1e-4F);
}

TEST_CASE_METHOD(Dummy, "a ragdoll that is lost is put back in the pose") {
    tick();
    const Vector3f head = bodies.states[index("head")].pose.position;
    SECTION("not finite") {
        bodies.states[index("head")].pose.position.x() = NAN;
        CHECK(is_finite(shown().back().position));
    }
    SECTION("torn apart") {
        bodies.states[index("head")].pose.position.x() += 3;
    }
    SECTION("left behind") {
        for (BodyState& body : bodies.states) body.pose.position.x() += 3;
    }
    CHECK(tick() == RagdollOutcome::reset);
    CHECK(distance(bodies.states[index("head")].pose.position, head) < 1e-5F);
}

TEST_CASE_METHOD(Dummy, "input that is not usable changes nothing") {
    tick();
    const StateBlock before = state;
    input.place.position.x() += 0.1F;
    float seconds = 0.02F;
    SECTION("the pose") {
        pose[4].rotation.x() = NAN;
    }
    SECTION("a short pose") {
        input.pose = input.pose.first(3);
    }
    SECTION("the place") {
        input.place.position.y() = INFINITY;
    }
    SECTION("the strength") {
        input.strength = NAN;
    }
    SECTION("the time") {
        seconds = 0;
    }
    CHECK(drive_ragdoll(rig, input, seconds, state, bodies) == RagdollOutcome::refused);
    CHECK(rig.layout().first_difference(before, state).empty());
}

TEST_CASE_METHOD(Dummy, "a ragdoll's tick allocates nothing") {
    const std::size_t before = allocation_count();
    for (int i = 0; i < 3; ++i) {
        input.strength = i == 0 ? 1 : 0;
        input.teleported = i == 2;
        tick();
        read_ragdoll_pose(rig, state, bodies, input.place, pose);
    }
    const std::size_t after = allocation_count();
    CHECK(after == before);
}
