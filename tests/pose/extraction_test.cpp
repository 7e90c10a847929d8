#include <lope/pose/extraction.hpp>

#include "support/test.hpp"

#include <cmath>

namespace lope::test {
namespace {

Quaternionf yawed(float angle) {
    return axis_angle(Vector3f::UnitY(), angle);
}

/// A root on the floor, and hips 1 m above it whose own axes point anywhere.
struct Traveller {
    Quaternionf askew = axis_angle(normalized(Vector3f(1, 2, 3)), 2);
    std::vector<JointTransform> standing{{}, {askew, {0, 1, 0}}};
    Skeleton skeleton = must(Skeleton::create({{"root"}, {"hips", 0}}));
    RawClip clip;

    /// Two seconds in which `place` moves one joint from where it stands.
    template <typename Place>
    void record(std::size_t joint, const Place& place) {
        for (int frame = 0; frame <= 60; ++frame) {
            const float time = static_cast<float>(frame) / 30;
            const Transform move = place(time);
            JointTransform& moved = clip.keys.emplace_back(RawKey{time, standing}).pose[joint];
            moved = {compose(move.rotation, moved.rotation), move.position + moved.position};
        }
    }

    JointTransform hips(std::size_t key) const {
        std::vector<JointTransform> model(2);
        local_to_model(skeleton, clip.keys.at(key).pose, model);
        return model[1];
    }
};

}  // namespace

TEST_CASE_METHOD(Traveller, "three quarters of a circle come out as root motion, wherever they were walked") {
    const std::size_t joint = GENERATE(0, 1);
    const Transform studio{{7, 0, -3}, yawed(2.5F)};
    const auto circle = [](float time) {
        const float angle = 0.75F * pi * time;
        return Transform{{2 - 2 * std::cos(angle), 0, 2 * std::sin(angle)}, yawed(angle)};
    };
    record(joint, [&](float time) { return compose(studio, circle(time)); });
    must(extract_root_motion(clip, skeleton, {.joint = joint}, standing));
    REQUIRE(clip.tracks.root.size() == 61);
    for (std::size_t i = 0; i <= 60; i += 5) {
        const RootKey& key = clip.tracks.root[i];
        CHECK(distance(key.motion.translation, circle(key.time).position) < 1e-4F);
        CHECK(key.motion.yaw == within(0.75 * pi * key.time, 1e-4));
        CHECK(distance(hips(i).position, {0, 1, 0}) < 1e-4F);
        CHECK(angle_between(hips(i).rotation, askew) < 1e-3F);
    }
    CHECK(clip.speed == within(1.5 * pi, 0.01));
}

TEST_CASE_METHOD(Traveller, "the axes that are not taken stay in the keys") {
    record(0, [](float time) { return Transform{Vector3f(1, 2, 3) * time, yawed(time)}; });
    must(extract_root_motion(clip, skeleton, {.x = false, .y = true, .yaw = false}));
    CHECK(distance(clip.tracks.root.back().motion.translation, {0, 4, 6}) < 1e-5F);
    CHECK(clip.tracks.root.back().motion.yaw == 0);
    CHECK(distance(hips(60).position, {2, 1, 0}) < 1e-5F);
    CHECK(angle_between(hips(60).rotation, compose(yawed(2), askew)) < 1e-3F);
}

TEST_CASE_METHOD(Traveller, "smoothing leaves the hips' sway in the keys, across a loop's seam too") {
    clip.loop = GENERATE(true, false);
    const auto sway = [](float time) { return std::sin(2 * pi * time); };
    record(1, [&](float time) {
        return Transform{{0.05F * sway(time), 0, 1.5F * time}, yawed(0.1F * sway(time))};
    });
    // A raised cosine that is two periods wide passes none of that period.
    must(extract_root_motion(clip, skeleton, {.joint = 1, .smoothing = 2}, standing));
    for (std::size_t i = 0; i <= 60; i += 4) {
        const RootKey& key = clip.tracks.root.at(i);
        CHECK(distance(key.motion.translation, {0, 0, 1.5F * key.time}) < 1e-3F);
        CHECK(key.motion.yaw == within(0, 1e-3));
        CHECK(distance(hips(i).position, {0.05F * sway(key.time), 1, 0}) < 1e-3F);
    }
}

TEST_CASE_METHOD(Traveller, "a forward roll has no yaw, and hips that start low stay low") {
    record(1, [](float time) {
        return Transform{{0, time - 0.5F, time}, axis_angle(Vector3f::UnitX(), pi * time)};
    });
    must(extract_root_motion(clip, skeleton, {.joint = 1, .y = true}, standing));
    for (const RootKey& key : clip.tracks.root) CHECK(key.motion.yaw == within(0, 1e-4));
    CHECK(distance(clip.tracks.root.back().motion.translation, {0, 2, 2}) < 1e-4F);
    CHECK(distance(hips(40).position, {0, 0.5F, 0}) < 1e-4F);
}

TEST_CASE_METHOD(Traveller, "a clip that stays put has no root motion, and a faulty one is refused") {
    CHECK(contains(refusal(extract_root_motion(clip, skeleton, {})), "has no keys"));
    record(0, [](float /*time*/) { return Transform(); });
    must(extract_root_motion(clip, skeleton, {.smoothing = 1}));
    CHECK(clip.tracks.root.empty());
    CHECK(contains(refusal(extract_root_motion(clip, skeleton, {.joint = 2})), "joint 2 is beyond"));
    clip.keys[9].pose[0].position.x() = NAN;
    CHECK(contains(refusal(extract_root_motion(clip, skeleton, {})), "at 0.3 s is not finite"));
    clip.keys[9].pose.pop_back();
    CHECK(contains(refusal(extract_root_motion(clip, skeleton, {})), "key 9 is not a pose"));
}

}  // namespace lope::test
