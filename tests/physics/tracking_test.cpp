#include <lope/io/animation.hpp>
#include <lope/io/rig.hpp>
#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/pins.hpp>

#include "physics/doll.hpp"
#include "support/test.hpp"

using namespace lope;
using namespace lope::test;

namespace {

/// Between the bodies and the animation, over every joint and tick.
struct Tracking {
    float mean = 0;    ///< Degrees, of a body against its parent.
    float pelvis = 0;  ///< Metres, at worst.
};

/// Sets the doll's input for a time.
using TrackingScript = std::function<void(float time)>;

/// Plays a clip, and measures from `settle` seconds on. It compares the rigid bodies themselves with the
/// animation, so what a hinge or a limit cannot do counts as error.
Tracking track_clip(Doll& doll, const Clip& clip, const TrackingScript& script, float duration = 2,
                    float settle = 0.5F) {
    const std::span<const RigBody> bodies = doll.rig.bodies();
    std::vector<JointTransform> model(doll.pose.size());
    const auto physical = [&](std::size_t i) {
        return compose(doll.bodies->body(i).pose, inverse(bodies[i].in_joint));
    };
    Tracking result;
    float samples = 0;
    for (int tick = 0; tick < doll.ticks_in(duration); ++tick) {
        const float time = static_cast<float>(tick) * doll.seconds;
        clip.sample(time, doll.pose);
        script(time);
        doll.tick();
        if (time < settle) continue;
        local_to_model(doll.rig.skeleton(), doll.pose, model);
        const Vector3f pelvis = transform_point(doll.input.place, model[bodies[0].joint].position);
        result.pelvis = std::max(result.pelvis, distance(physical(0).position, pelvis));
        for (std::size_t i = 1; i < bodies.size(); ++i, ++samples) {
            const std::size_t parent = bodies[i].parent;
            result.mean += angle_between(
                compose(inverse(physical(parent).rotation), physical(i).rotation),
                compose(inverse(model[bodies[parent].joint].rotation), model[bodies[i].joint].rotation));
        }
    }
    result.mean /= samples * degree;
    CHECK(doll.count(events::ragdoll_reset) == 0);
    return result;
}

float error_with_pelvis_held(Doll&& doll, const Clip* clip) {
    REQUIRE(clip);
    doll.input.kinematic = body_set(0);
    return track_clip(doll, *clip, [](float) {}).mean;
}

}  // namespace

TEST_CASE("with its pelvis held, the mannequin's drives alone follow its gaits at any rate") {
    const std::string clip = GENERATE("walk", "run");
    const float rate = GENERATE(30.0F, 60.0F, 120.0F, 240.0F);
    CAPTURE(clip, rate);
    CHECK(error_with_pelvis_held(Doll(humanoid_rig(), rate), doll_model().find_clip(clip)) <
          (clip == "walk" ? 1.5F : 4.0F));
}

TEST_CASE("with no torque in its joints, the mannequin does not follow its run") {
    CHECK(error_with_pelvis_held(Doll(humanoid_rig(doll_model(), {.torque_scale = 0})),
                                 doll_model().find_clip("run")) > 25);
}

TEST_CASE("a pinned mannequin keeps up with a character that runs, turns about and jumps on a floor") {
    const float carry = GENERATE(1.0F, 0.0F);
    const bool root_only = GENERATE(false, true);
    Doll doll;
    doll.scene->add_floor();
    PinModule& pins = *doll.ragdoll.attach(PinModule{.carry = carry});
    if (root_only) pins.set_weight(~body_set(0), 0);
    // At 5 m/s from the first tick; a half turn in a fifth of a second; then a jump of 1.2 m.
    Transform& place = doll.input.place;
    const auto script = [&](float time) {
        place.rotation = axis_angle(Vector3f::UnitY(), pi * std::clamp((time - 1) / 0.2F, 0.0F, 1.0F));
        place.position += rotate(place.rotation, {0, 0, 5 * doll.seconds});
        const float flight = (time - 1.9F) / 0.35F;
        place.position.y() = 1.2F * std::max(0.0F, 1 - flight * flight);
    };
    const Tracking tracking = track_clip(doll, *doll_model().find_clip("run"), script, 3);
    CAPTURE(carry, root_only);
    CHECK(tracking.mean < (carry == 1 ? 3.0F : 8.0F));
    CHECK(tracking.pelvis < (carry == 1 ? 0.03F : 0.5F));
}

TEST_CASE("a teleport in mid-run does not show in the pose") {
    const auto run = [&](const Transform& jump) {
        Doll doll;
        doll.ragdoll.attach<PinModule>();
        bool arrived = false;
        const auto script = [&](float time) {
            doll.input.place = {{0, 0, 4.5F * time}};
            if (time < 1) return;
            doll.input.place = compose(jump, doll.input.place);
            if (!std::exchange(arrived, true)) doll.ragdoll.teleport({}, jump);
        };
        return track_clip(doll, *doll_model().find_clip("run"), script, 1.3F, 0.9F);
    };
    const Tracking plain = run({});
    const Tracking moved = run({{50, 7, -20}, axis_angle(Vector3f::UnitY(), 2)});
    CHECK(moved.mean == within(plain.mean, 0.1));
    CHECK(moved.pelvis == within(plain.pelvis, 0.002));
}

TEST_CASE("the mannequin collapses in mid-walk, is left behind, and is pulled back") {
    Doll doll;
    doll.scene->add_floor();
    PinModule& pins = *doll.ragdoll.attach<PinModule>();
    float lowest_head = 2;
    const auto script = [&](float time) {
        doll.input.place.position.z() = 1.4F * time;
        doll.input.strength = pins.weight = time < 0.5F ? 1 : std::clamp(time - 2.5F, 0.0F, 1.0F);
        if (time > 0.5F) lowest_head = std::min(lowest_head, doll.body("head").pose.position.y());
    };
    const Tracking tracking = track_clip(doll, *doll_model().find_clip("walk"), script, 5, 4.2F);
    CHECK(lowest_head < 0.5F);
    CHECK(tracking.mean < 2);
    CHECK(tracking.pelvis < 0.02F);
}

TEST_CASE("published skeletons follow their walks with no tuning", "[data]") {
    using Source = std::array<const char*, 2>;
    const Source source =
        GENERATE(Source{"examples/assets/accad.json", "data/mocap/accad-male1"},
                 Source{"tests/bench/cmu.json", "data/mocap/cmu-16"},
                 Source{"examples/assets/quaternius.json", "data/characters/quaternius-ual"});
    const Model model = must(load_model(source_path(source[0]), data_path(source[1])));
    CAPTURE(source[0]);
    CHECK(error_with_pelvis_held(Doll(humanoid_rig(model)), model.find_clip("walk")) < 3);
}

TEST_CASE("a dog written as a file stands on its legs with no balance, and wags its tail") {
    const Model model = must(load_model(source_path("examples/assets/dog.json")));
    Doll dog(
        must(load_rig(source_path("examples/assets/dog.rig.json"), model.skeleton, model.reference_pose)));
    dog.scene->add_floor();
    const BalanceSenses& sensed = dog.ragdoll.attach(BalanceModule{.mode = BalanceMode::none})->sensed;
    const Tracking tracking = track_clip(dog, *model.find_clip("wag"), [](float) {});
    CHECK(tracking.mean < 2);
    CHECK(tracking.pelvis < 0.04F);
    CHECK(sensed.grounded == dog.rig.part("feet"));
    CHECK(sensed.margin == within(0.135, 0.02));
}
