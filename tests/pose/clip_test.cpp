#include <lope/pose/blend.hpp>
#include <lope/pose/model.hpp>

#include "support/test.hpp"

#include <cmath>
#include <limits>

namespace lope::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Quaternionf about_z(float degrees) {
    return axis_angle(Vector3f::UnitZ(), degrees * degree);
}

/// One joint, at x = 0, 10 and 40 at 0, 1 and 4 s: always ten times the time.
RawClip uneven_slide() {
    RawClip raw{.name = "slide"};
    for (const float time : {0.0F, 1.0F, 4.0F}) raw.keys.push_back({time, {{.position = {10 * time, 0, 0}}}});
    return raw;
}

Result<Clip> create(const RawClip& raw) {
    return Clip::create(raw, must(Skeleton::create({{"joint"}})), {.tolerance = 0});
}

JointTransform sampled(const Clip& clip, float time) {
    JointTransform joint;
    clip.sample(time, {&joint, 1});
    return joint;
}

JointTransform blended(const JointTransform& from, const JointTransform& to, float weight) {
    JointTransform joint;
    blend({&from, 1}, {&to, 1}, weight, {&joint, 1});
    return joint;
}

}  // namespace

TEST_CASE("A skeleton refuses what is no tree of named joints") {
    CHECK(contains(refusal(Skeleton::create({})), "1 to 1024, not 0"));
    CHECK(contains(refusal(Skeleton::create({{"a"}, {"a", 0}})), "another joint has this name"));
    CHECK(contains(refusal(Skeleton::create({{"a", 1}, {"b"}})), "not an earlier joint"));
    CHECK(contains(refusal(Skeleton::create({{"a", -1, {.position = {not_a_number, 0, 0}}}})), "not finite"));
}

TEST_CASE("A joint is scaled, turned and moved by each of its ancestors") {
    const Skeleton skeleton = must(Skeleton::create({{"a"}, {"b", 0}, {"c", 1}}));
    std::vector<JointTransform> pose = {
        {about_z(90), {1, 0, 0}, {2, 2, 2}}, {about_z(90), {1, 0, 0}}, {about_z(0), {1, 0, 0}}};
    local_to_model(skeleton, pose, pose);
    CHECK(distance(pose[1].position, {1, 2, 0}) < 1e-5F);
    CHECK(distance(pose[2].position, {-1, 2, 0}) < 1e-5F);
    CHECK(angle_between(pose[2].rotation, about_z(180)) < 1e-3F);
}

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
        expected = "joint 0 is not finite";
    }
    SECTION("no rotation") {
        raw.keys[2].pose[0].rotation = {0, 0, 0, 0};
        expected = "of joint 0 is zero";
    }
    SECTION("a speed below zero") {
        raw.speed = -1;
        expected = "clip \"slide\": its speed";
    }
    CHECK(contains(refusal(create(raw)), expected));
}

TEST_CASE("A clip of one key is that pose at any time") {
    const Clip clip = must(create({.keys = {{0, {{about_z(30)}}}}, .loop = GENERATE(false, true)}));
    CHECK(clip.timing().duration == 0);
    for (const float time : {-1.0F, 0.0F, 7.0F})
        CHECK(angle_between(sampled(clip, time).rotation, about_z(30)) < 1e-3F);
}

TEST_CASE("Unevenly spaced keys are sampled in any order, without allocating") {
    const Clip clip = must(create(uneven_slide()));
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
    const Clip once = must(create(raw));
    raw.loop = true;
    const Clip loop = must(create(raw));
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
        Quaternionf rotation = about_z(10.0F * static_cast<float>(i));
        if (i % 2 == 1) rotation.coeffs() *= -1;
        raw.keys.push_back({static_cast<float>(i), {{rotation}}});
    }
    const Clip clip = must(create(raw));
    for (int degrees = 0; degrees <= 360; degrees += 3) {
        const auto angle = static_cast<float>(degrees);
        CHECK(angle_between(sampled(clip, angle / 10).rotation, about_z(angle)) < 0.1F * degree);
    }
}

TEST_CASE("Blends go the short way round") {
    CHECK(angle_between(blended({about_z(170)}, {about_z(-170)}, 0.5F).rotation, about_z(180)) < 1e-3F);
    const Quaternionf negated(-about_z(50).coeffs());
    CHECK(angle_between(blended({about_z(50)}, {negated}, 0.5F).rotation, about_z(50)) < 1e-3F);
}

TEST_CASE("Positions and scales blend in a straight line") {
    const JointTransform joint =
        blended({about_z(0), {4, 0, 0}, {1, 1, 1}}, {about_z(0), {0, 8, 0}, {5, 1, 1}}, 0.25F);
    CHECK(joint.position == Vector3f(3, 2, 0));
    CHECK(joint.scale == Vector3f(2, 1, 1));
}

}  // namespace lope::test
