#include <lope/io/animation.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "bullet/scene.hpp"
#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <functional>
#include <random>

using namespace lope;
using namespace lope::test;

namespace {

const Model& mannequin() {
    static const Model model = examples::make_mannequin();
    return model;
}

Rig rig_for(const Model& model, const HumanoidOptions& options = {}) {
    return must(make_humanoid_rig(model.skeleton, model.reference_pose, options));
}

/// Between the bodies and the animation, over every joint and tick.
struct Tracking {
    float mean = 0;    ///< Degrees, of a body against its parent.
    float worst = 0;   ///< Degrees.
    float pelvis = 0;  ///< Metres, at worst.
    int resets = 0;
};

std::ostream& operator<<(std::ostream& out, const Tracking& tracking) {
    return out << "mean " << tracking.mean << ", worst " << tracking.worst << ", pelvis " << tracking.pelvis;
}

/// Sets the input's place and strength for a time.
using Script = std::function<void(float time, RagdollInput& input)>;

/// Plays a clip, and measures from `settle` seconds on. It compares the rigid bodies themselves with the
/// animation, so what a hinge or a limit cannot do counts as error.
Tracking track(Puppet& puppet, const Clip& clip, const Script& script, float duration = 3,
               float settle = 0.5F) {
    const std::span<const RigBody> bodies = puppet.rig.bodies();
    std::vector<JointTransform> pose(clip.joint_count());
    std::vector<JointTransform> model(pose.size());
    const auto physical = [&](std::size_t i) {
        return compose(puppet.bodies.body(i).pose, inverse(bodies[i].in_joint));
    };
    Tracking result;
    float samples = 0;
    for (int tick = 0; tick < puppet.ticks_in(duration); ++tick) {
        const float time = static_cast<float>(tick) * puppet.seconds;
        clip.sample(time, pose);
        RagdollInput input{.pose = pose};
        script(time, input);
        result.resets += puppet.tick(input) == RagdollOutcome::reset ? 1 : 0;
        if (time < settle) continue;
        local_to_model(puppet.rig.skeleton(), pose, model);
        const Vector3f pelvis = transform_point(input.place, model[bodies[0].joint].position);
        result.pelvis = std::max(result.pelvis, distance(physical(0).position, pelvis));
        for (std::size_t i = 1; i < bodies.size(); ++i, ++samples) {
            const std::size_t parent = bodies[i].parent;
            const float error = angle_between(
                compose(inverse(physical(parent).rotation), physical(i).rotation),
                compose(inverse(model[bodies[parent].joint].rotation), model[bodies[i].joint].rotation));
            result.mean += error / degree;
            result.worst = std::max(result.worst, error / degree);
        }
    }
    result.mean /= samples;
    return result;
}

void stay(float /*time*/, RagdollInput& /*input*/) {}

/// At 5 m/s from the first tick; a half turn in a fifth of a second; then a jump of 1.2 m.
Script obstacle_run(float seconds) {
    return [seconds, position = Vector3f(0, 0, 0)](float time, RagdollInput& input) mutable {
        input.place.rotation = axis_angle(Vector3f::UnitY(), pi * std::clamp((time - 1) / 0.2F, 0.0F, 1.0F));
        position += rotate(input.place.rotation, {0, 0, 5 * seconds});
        const float flight = (time - 1.9F) / 0.35F;
        input.place.position = position + Vector3f(0, 1.2F * std::max(0.0F, 1 - flight * flight), 0);
    };
}

float energy_of(const Puppet& puppet) {
    float energy = 0;
    for (std::size_t i = 0; i < puppet.rig.bodies().size(); ++i) {
        const RigBody& body = puppet.rig.bodies()[i];
        const BodyState state = puppet.bodies.body(i);
        const Vector3f spin = rotate(inverse(state.pose.rotation), state.angular_velocity);
        energy += body.mass * (gravity * state.pose.position.y() + length_squared(state.velocity) / 2) +
                  dot(spin, Vector3f(spin.cwiseProduct(body.inertia))) / 2;
    }
    return energy;
}

/// The most of some measure of a body.
float most_of(const Puppet& puppet, const std::function<float(std::size_t)>& measure) {
    float most = measure(0);
    for (std::size_t i = 1; i < puppet.rig.bodies().size(); ++i) most = std::max(most, measure(i));
    return most;
}

float lowest_point(const Puppet& puppet) {
    return -most_of(puppet, [&](std::size_t i) {
        const RigBody& body = puppet.rig.bodies()[i];
        const Transform pose = puppet.bodies.body(i).pose;
        return body.radius + std::abs(rotate(pose.rotation, {0, body.half_length, 0}).y()) -
               pose.position.y();
    });
}

float limit_overshoot(const Puppet& puppet) {
    return most_of(puppet, [&](std::size_t i) {
        const Quaternionf joint = puppet.joint_rotation(i);
        return i == 0 ? 0 : angle_between(joint, clamp_to_limits(puppet.rig.bodies()[i].limits, joint));
    });
}

float widest_joint_gap(const Puppet& puppet) {
    return most_of(puppet, [&](std::size_t i) {
        const RigBody& body = puppet.rig.bodies()[i];
        return distance(transform_point(puppet.bodies.body(i).pose, body.frame.position),
                        transform_point(puppet.bodies.body(body.parent).pose, body.parent_frame.position));
    });
}

}  // namespace

TEST_CASE("with its pelvis held, the mannequin's drives alone follow its gaits") {
    const std::string clip = GENERATE("walk", "run");
    const float rate = GENERATE(30.0F, 60.0F, 120.0F);
    Puppet puppet(rig_for(mannequin()), rate);
    const Tracking tracking = track(puppet, *mannequin().find_clip(clip), stay, 2);
    CAPTURE(clip, rate, tracking);
    CHECK(tracking.mean < (clip == "walk" ? 1.5F : 5.0F));
}

TEST_CASE("with no torque in its joints, the mannequin does not follow its run") {
    RigDefinition definition = must(describe_humanoid(mannequin().skeleton, mannequin().reference_pose));
    for (BodyDefinition& body : std::span(definition.bodies).subspan(1)) body.drive.max_torque = 0;
    Puppet puppet(must(Rig::create(mannequin().skeleton, mannequin().reference_pose, definition)));
    const Tracking tracking = track(puppet, *mannequin().find_clip("run"), stay, 2);
    CAPTURE(tracking);
    CHECK(tracking.mean > 25);
    CHECK(tracking.pelvis < 0.02F);
}

TEST_CASE("the mannequin keeps up with a character that runs, turns about and jumps on a floor") {
    const float carry = GENERATE(1.0F, 0.0F);
    Puppet puppet(rig_for(mannequin(), {.follow = {.carry = carry}}));
    puppet.scene.add_floor();
    const Tracking tracking = track(puppet, *mannequin().find_clip("run"), obstacle_run(puppet.seconds));
    CAPTURE(carry, tracking);
    CHECK(tracking.mean < (carry == 1 ? 3.0F : 8.0F));
    CHECK(tracking.pelvis < (carry == 1 ? 0.03F : 0.5F));
    CHECK(tracking.resets == 0);
}

TEST_CASE("a teleport in mid-run does not show in the pose, announced or not") {
    const bool announced = GENERATE(false, true);
    const auto run = [&](const Transform& jump) {
        Puppet puppet(rig_for(mannequin()));
        bool arrived = false;
        const auto script = [&](float time, RagdollInput& input) {
            input.place.position.z() = 4.5F * time;
            if (time < 1) return;
            input.place = compose(jump, input.place);
            input.teleported = announced && !std::exchange(arrived, true);
        };
        return track(puppet, *mannequin().find_clip("run"), script, 1.3F, 0.9F);
    };
    const Tracking plain = run({});
    const Tracking moved = run({{50, 7, -20}, axis_angle(Vector3f::UnitY(), 2)});
    CHECK(moved.mean == within(plain.mean, 0.1));
    CHECK(moved.pelvis == within(plain.pelvis, 0.002));
    CHECK(moved.resets == 0);
}

TEST_CASE("the mannequin collapses in mid-walk, is left behind, and comes back") {
    Puppet puppet(rig_for(mannequin()));
    puppet.scene.add_floor();
    float lowest_head = 2;
    const auto script = [&](float time, RagdollInput& input) {
        input.place.position.z() = 1.4F * time;
        input.strength = time > 0.5F && time < 2.5F ? 0 : 1;
        if (time < 0.5F) return;
        lowest_head =
            std::min(lowest_head, puppet.bodies.body(puppet.rig.find("head").value_or(0)).pose.position.y());
    };
    const Tracking tracking = track(puppet, *mannequin().find_clip("walk"), script, 5, 4);
    CAPTURE(tracking);
    CHECK(lowest_head < 0.5F);
    CHECK(tracking.mean < 2);
    CHECK(tracking.pelvis < 0.02F);
    CHECK(tracking.resets == 0);
}

TEST_CASE("dropped limp from 1 m, the mannequin gains no energy, keeps its limits and comes to rest") {
    std::mt19937 random(GENERATE(range(0U, 20U)));
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    const Quaternionf tilt = normalized(Quaternionf{any(), any(), any(), any()});
    RagdollInput input{.pose = mannequin().reference_pose, .place = {{0, 5, 0}, tilt}, .strength = 0};
    Puppet puppet(rig_for(mannequin()));
    puppet.scene.add_floor();
    puppet.tick(input);
    input.place.position.y() += 1 - lowest_point(puppet);
    input.teleported = true;
    puppet.tick(input);
    input.teleported = false;
    float least = energy_of(puppet);
    float gain = 0;
    float overshoot = 0;
    for (int i = 0; i < puppet.ticks_in(5); ++i) {
        puppet.tick(input);
        if (i > puppet.ticks_in(2)) continue;
        const float energy = energy_of(puppet);
        least = std::min(least, energy);
        gain = std::max(gain, energy - least);
        overshoot = std::max(overshoot, limit_overshoot(puppet));
    }
    CHECK(gain < 7);
    CHECK(overshoot / degree < 5);
    CHECK(most_of(puppet, [&](std::size_t i) { return length(puppet.bodies.body(i).velocity); }) < 0.05F);
    CHECK(lowest_point(puppet) == within(0, 0.01));
}

TEST_CASE("a limp mannequin that falls 15 m stays on top of a floor of triangles") {
    Puppet puppet(rig_for(mannequin()));
    puppet.scene.add_floor();
    const Quaternionf tilt = axis_angle(Vector3f::UnitX(), GENERATE(0.0F, 1.0F, 1.6F, 3.0F));
    for (int i = 0; i < puppet.ticks_in(5); ++i) {
        puppet.tick({.pose = mannequin().reference_pose, .place = {{0, 15, 0}, tilt}, .strength = 0});
    }
    CHECK(lowest_point(puppet) == within(0, 0.01));
}

TEST_CASE("a blow to a limp forearm moves the whole body by its momentum, and opens no joint") {
    Puppet puppet(rig_for(mannequin()), GENERATE(30.0F, 60.0F, 120.0F));
    puppet.scene.world.setGravity({0, 0, 0});
    const RagdollInput input{.pose = mannequin().reference_pose, .strength = 0};
    puppet.tick(input);
    puppet.bodies.rigid_body(puppet.rig.find("left_forearm").value_or(0)).applyCentralImpulse({0, 0, 30});
    for (int i = 0; i < 3; ++i) puppet.tick(input);
    Vector3f momentum = Vector3f::Zero();
    for (std::size_t i = 0; i < puppet.rig.bodies().size(); ++i) {
        momentum += puppet.bodies.body(i).velocity * puppet.rig.bodies()[i].mass;
    }
    CHECK(distance(momentum / 70, {0, 0, 0.429F}) < 0.008F);
    // At 30 Hz the forearm leaves at 0.8 m a step, and three steps do not quite mend that.
    CHECK(widest_joint_gap(puppet) < (puppet.ticks_in(1) == 30 ? 0.04F : 0.02F));
}

TEST_CASE("a captured skeleton follows its gaits with no tuning", "[data]") {
    const Model model =
        must(load_model(source_path("examples/assets/accad.json"), data_path("data/mocap/accad-male1")));
    const std::string name = GENERATE("walk", "run");
    const Clip* clip = model.find_clip(name);
    REQUIRE(clip);
    Puppet held(rig_for(model));
    const Tracking in_place = track(held, *clip, stay);
    Puppet free(rig_for(model));
    free.scene.add_floor();
    const auto travel = [&](float time, RagdollInput& input) {
        input.place.position.z() = clip->timing().speed * time;
    };
    const Tracking on_floor = track(free, *clip, travel);
    Puppet limp(rig_for(model));
    limp.scene.add_floor();
    const Tracking fallen = track(limp, *clip, [](float, RagdollInput& input) { input.strength = 0; });
    CAPTURE(name, in_place, on_floor, fallen);
    // Nearly all of it is how far the captured knees and elbows turn off a hinge's axis.
    const float most = name == "walk" ? 4 : 6;
    CHECK(in_place.mean < most);
    CHECK(on_floor.mean < most);
    CHECK(fallen.mean > 20);
}
