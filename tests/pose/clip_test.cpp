#include <lope/pose/model.hpp>

#include "figures.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lope::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// One joint, at x = 0, 10 and 40 at 0, 1 and 4 s: always ten times the time.
RawClip uneven_slide() {
    RawClip raw{.name = "slide"};
    for (const float time : {0.0F, 1.0F, 4.0F}) raw.keys.push_back({time, {{.position = {10 * time, 0, 0}}}});
    return raw;
}

Result<Clip> lone_joint(const RawClip& raw, float tolerance = 0) {
    return Clip::create(raw, must(Skeleton::create({{"joint"}})), {tolerance});
}

JointTransform sampled(const Clip& clip, float time) {
    JointTransform joint;
    clip.sample(time, {&joint, 1});
    return joint;
}

/// The furthest that a joint is from where the raw keys put it, at each key and halfway to the next.
double worst_joint(const Skeleton& skeleton, const RawClip& raw, const Clip& clip) {
    double worst = 0;
    for (std::size_t half = 0; half + 1 < 2 * raw.keys.size(); ++half) {
        const float time = (raw.keys[half / 2].time + raw.keys[(half + 1) / 2].time) / 2;
        const auto found = true_matrices(skeleton, pose_at(clip, time));
        const auto due = true_matrices(skeleton, true_pose(raw, time));
        for (std::size_t i = 0; i < due.size(); ++i) {
            const double error = (found[i].translation() - due[i].translation()).norm();
            worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
        }
    }
    return worst;
}

}  // namespace

TEST_CASE("A clip refuses keys that cannot be played, and names the key") {
    RawClip raw = uneven_slide();
    std::string expected;
    SECTION("none") {
        raw.keys.clear();
        expected = "has no keys";
    }
    SECTION("a late start") {
        raw.keys[0].time = 0.5F;
        expected = "key 0: the first key's time is 0.5";
    }
    SECTION("a time that goes back") {
        raw.keys[2].time = 0.5F;
        expected = "key 2: its time, 0.5, does not follow 1";
    }
    SECTION("a time that is no number") {
        raw.keys[1].time = not_a_number;
        expected = "key 1: its time";
    }
    SECTION("another joint count") {
        raw.keys[1].pose.emplace_back();
        expected = "key 1: has 2 joints";
    }
    SECTION("no position") {
        raw.keys[2].pose[0].position.y() = not_a_number;
        expected = "joint \"joint\" is not finite";
    }
    SECTION("no rotation") {
        raw.keys[2].pose[0].rotation = {0, 0, 0, 0};
        expected = "has a rotation of zero length";
    }
    SECTION("a position that would overflow") {
        raw.keys[1].pose[0].position.x() = 3e38F;
        expected = "a position or a scale over 1e9";
    }
    SECTION("no end") {
        raw.keys[2].time = std::numeric_limits<float>::infinity();
        expected = "key 2: its time, inf, is over 1e9";
    }
    SECTION("a speed below zero") {
        raw.speed = -1;
        expected = "clip \"slide\": its speed";
    }
    CHECK(contains(refusal(lone_joint(raw)), expected));
}

TEST_CASE("A clip of one key is that pose at any time") {
    const Clip clip = must(lone_joint({.keys = {{0, {{turn_about_z(30)}}}}, .loop = GENERATE(false, true)}));
    CHECK(clip.timing().duration == 0);
    for (const float time : {-1.0F, 0.0F, 7.0F})
        CHECK(angle_between(sampled(clip, time).rotation, turn_about_z(30)) < 1e-3F);
}

TEST_CASE("Unevenly spaced keys are sampled in any order, without allocating") {
    const Clip clip = must(lone_joint(uneven_slide()));
    for (const float time : {3.0F, 0.25F, 4.0F, 1.0F, 0.0F, 1.5F}) {
        const std::size_t before = allocation_count();
        const float x = sampled(clip, time).position.x();
        const std::size_t after = allocation_count();
        CHECK(after == before);
        CHECK(x == within(10.0 * time, 1e-5));
    }
}

TEST_CASE("Times outside a clip clamp, or wrap if it loops") {
    RawClip raw = uneven_slide();
    const Clip once = must(lone_joint(raw));
    raw.loop = true;
    const Clip loop = must(lone_joint(raw));
    CHECK(sampled(once, 9).position.x() == 40);
    CHECK(sampled(once, -1).position.x() == 0);
    CHECK(sampled(loop, 9).position.x() == within(10, 1e-5));
    CHECK(sampled(loop, -1).position.x() == within(30, 1e-5));
    CHECK(sampled(loop, not_a_number).position.x() == 0);
    CHECK(sampled(loop, std::numeric_limits<float>::infinity()).position.x() == 0);
}

TEST_CASE("A clip with every second key negated turns steadily") {
    RawClip raw;
    for (int i = 0; i <= 36; ++i) {
        Quaternionf rotation = turn_about_z(10.0F * static_cast<float>(i));
        if (i % 2 == 1) rotation.coeffs() *= -1;
        raw.keys.push_back({static_cast<float>(i), {{rotation}}});
    }
    const Clip clip = must(lone_joint(raw, GENERATE(0.0F, 0.001F)));
    for (int degrees = 0; degrees <= 360; degrees += 3) {
        const auto angle = static_cast<float>(degrees);
        CHECK(angle_between(sampled(clip, angle / 10).rotation, turn_about_z(angle)) < 0.1F * degree);
    }
}

TEST_CASE("Two keys at one time make a jump, and that time shows the second") {
    RawClip raw;
    for (const auto& [time, x] : {std::pair(0.0F, 9.0F), {0, 1}, {1, 1}, {1, 5}, {2, 7}, {2, -3}})
        raw.keys.push_back({time, {{.position = {x, 0, 0}}}});
    const Clip clip = must(lone_joint(raw));
    CHECK(sampled(clip, 0).position.x() == 1);
    CHECK(sampled(clip, std::nextafter(1.0F, 0.0F)).position.x() == 1);
    CHECK(sampled(clip, 1).position.x() == 5);
    CHECK(sampled(clip, 1.5F).position.x() == 6);
    CHECK(sampled(clip, 2).position.x() == -3);

    raw.keys.resize(2);
    CHECK(sampled(must(lone_joint(raw)), 3).position.x() == 1);
}

TEST_CASE("The right keys are found, however the times are spread") {
    const int spread = GENERATE(0, 1, 2, 3);
    Dice dice(1);
    RawClip raw;
    for (int i = 0; i < 200; ++i) {
        const auto n = static_cast<float>(i);
        const float times[] = {n / 30, (n + dice.between(-0.04F, 0.04F)) / 30, n * n * n,
                               std::floor(n / 2) / 24};
        raw.keys.push_back({i == 0 ? 0 : times[spread], {{.position = dice.vector(-1, 1)}}});
    }
    const Clip clip = must(lone_joint(raw));
    double gap = 0;
    for (const RawKey& key : raw.keys) {
        for (const float time : {key.time, std::nextafter(key.time, 0.0F), std::nextafter(key.time, 1e9F),
                                 dice.between(0, clip.timing().duration)})
            gap = std::max(gap, pose_gap(pose_at(clip, time), true_pose(raw, time)));
    }
    CHECK(gap < 1e-6);
}

TEST_CASE("A clip of any number of joints fills those joints, and no more") {
    for (std::uint32_t joints = 1; joints <= 21; ++joints) {
        Dice dice(joints);
        const Skeleton skeleton = dice.skeleton(joints);
        const RawClip raw = dice.clip(skeleton, 4);
        for (const float tolerance : {0.0F, 0.005F}) {
            const Clip clip = must(Clip::create(raw, skeleton, {tolerance}));
            Pose pose = dice.pose(joints + 1);
            for (const float time : {0.0F, 0.7F * clip.timing().duration, 9.0F}) {
                Pose due = true_pose(raw, time);
                due.push_back(pose.back());
                clip.sample(time, pose);
                CHECK(pose_gap(pose, due) < (tolerance == 0 ? 1e-6 : 1e-4));
            }
        }
    }
}

TEST_CASE("Packing keeps every joint within the tolerance, between keys too") {
    // In metres, tightly, in centimetres, as a giant, and in centimetres under a root that scales to metres.
    const auto [bone, root_scale, tolerance] = GENERATE(table<float, float, float>(
        {{0.2F, 1, 1e-3F}, {0.2F, 1, 5e-5F}, {20, 1, 0.1F}, {0.2F, 60, 1e-3F}, {20, 0.01F, 1e-3F}}));
    Dice dice(7);
    const Skeleton bare = dice.skeleton(14, bone);
    std::vector<Joint> joints = {{"root", Joint::no_parent, {.scale = Vector3f::Constant(root_scale)}}};
    for (const Joint& joint : bare.joints()) joints.push_back({joint.name, joint.parent + 1, joint.rest});
    const Skeleton skeleton = must(Skeleton::create(joints));
    const RawClip raw = dice.clip(skeleton, 12);
    const Clip clip = must(Clip::create(raw, skeleton, {tolerance}));
    CHECK(worst_joint(skeleton, raw, clip) <= tolerance);
    CHECK(clip.key_bytes() < must(Clip::create(raw, skeleton, {0})).key_bytes());
}

TEST_CASE("A long journey, and a tremor at the end of a long bone, are both kept") {
    const Skeleton skeleton = must(Skeleton::create({{"hips"}, {"tip", 0, {.position = {100, 0, 0}}}}));
    const bool journey = GENERATE(false, true);
    RawClip raw;
    for (int i = 0; i < 30; ++i) {
        const auto n = static_cast<float>(i);
        // Sixteen bits over 840 m are 13 mm apart. The tremor is 0.002 degrees, and 3.5 mm at the tip.
        const JointTransform hips = journey ? JointTransform{.position = {0, 0, n * n}}
                                            : JointTransform{turn_about_z(i % 2 == 0 ? 0 : 0.002F)};
        raw.keys.push_back({n, {hips, skeleton.joints()[1].rest}});
    }
    CHECK(worst_joint(skeleton, raw, must(Clip::create(raw, skeleton))) <= 0.001);
}

TEST_CASE("A key takes 8 bytes for each joint that turns, and nothing for what is still") {
    Dice dice(3);
    const Skeleton skeleton = dice.skeleton(20, 0.05F);
    const auto bytes = [&](int keys, std::size_t turning) {
        RawClip raw;
        for (int key = 0; key < keys; ++key) {
            Pose pose;
            for (const Joint& joint : skeleton.joints()) {
                pose.push_back(joint.rest);
                // An exporter's rounding is not movement.
                pose.back().position += dice.vector(-1e-7F, 1e-7F);
                if (pose.size() <= turning) pose.back().rotation = dice.rotation();
            }
            raw.keys.push_back({static_cast<float>(key) / 30, pose});
        }
        return must(Clip::create(raw, skeleton)).key_bytes();
    };
    CHECK(bytes(30, 13) - bytes(20, 13) == 10 * (13 * std::size_t{8} + sizeof(float)));
    CHECK(bytes(30, 0) == bytes(1, 0));
}

TEST_CASE("A clip with no joint keys keeps its timing, and leaves a pose alone") {
    RawClip raw = uneven_slide();
    raw.tracks.events.push_back({"step", 1});
    Model model{must(Skeleton::create({{"joint"}})), {}, {must(lone_joint(raw))}};
    const Clip whole = model.clips[0];
    model.strip_keys();
    CHECK(sampled(whole, 1).position.x() == 10);
    for (const Clip& clip :
         {model.clips[0], must(Clip::create_keyless("slide", {4, false, 0, raw.tracks}))}) {
        CHECK(clip.name() == "slide");
        CHECK(clip.timing().duration == 4);
        CHECK(clip.timing().tracks.events.size() == 1);
        CHECK(clip.joint_count() == 0);
        CHECK(clip.key_bytes() == 0);
        CHECK(sampled(clip, 1).position.x() == 0);
    }
    CHECK(contains(refusal(Clip::create_keyless("a", {-1})), "clip \"a\": its duration, -1,"));
    CHECK(contains(refusal(lone_joint(raw, not_a_number)), "its tolerance"));
}

}  // namespace lope::test
