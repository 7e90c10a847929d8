#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>

#include "support/test.hpp"

#include <cmath>

namespace lope::test {
namespace {

InputProfile walk_and_run() {
    const InputBand bands[] = {{0.2F, 1.5F, 0.1F, 0.1F}, {0.7F, 4, 0.25F, 0.5F}};
    return must(InputProfile::create(bands, 0.1F));
}

/// A point that does just what a path follower asks.
struct Follower {
    Follower(const PathSettings& settings, const std::vector<Vector3f>& path, float rate = 60,
             const Quaternionf& frame = Quaternionf::Identity())
        : generator(must(make_path_follower(settings))), state(generator->layout()), dt(1 / rate) {
        input.place.rotation = frame;
        generator->reset(state, input.place);
        for (const Vector3f& point : path) REQUIRE(follower().add_waypoint(state, rotate(frame, point)));
    }

    const PathFollower& follower() const { return *generator->path_follower(); }
    std::size_t left() const { return follower().waypoints(state).size(); }
    const Vector3f& position() const { return input.place.position; }

    void tick() {
        input.velocity = input.wished_velocity =
            generator->steer(state, input, dt).value_or(Vector3f::Zero());
        input.place.position += input.velocity * dt;
        generator->update(state, input, dt);
    }

    /// The seconds that it takes, up to a minute.
    float finish() {
        float time = 0;
        for (; left() > 0 && time < 60; time += dt) tick();
        return time;
    }

    std::shared_ptr<const TrajectoryGenerator> generator;
    StateBlock state;
    TrajectoryInput input;
    float dt;
};

}  // namespace

TEST_CASE("a band is entered at its threshold, and left only below the hysteresis") {
    const auto spring = must(make_spring_generator({}, {}, walk_and_run()));
    StateBlock state(spring->layout());
    const std::pair<float, float> script[] = {
        {0.15F, 0},    {0.21F, 1.5F}, {0.11F, 1.5F}, {0.69F, 1.5F}, {0.71F, 4}, {0.62F, 4}, {0.72F, 4},
        {0.59F, 1.5F}, {1, 4},        {0.09F, 0},    {0.19F, 0},    {1, 4},     {0, 0}};
    for (const auto& [stick, speed] : script) {
        CAPTURE(stick);
        const Vector3f way(0.6F, 0, -0.8F);
        CHECK(distance(spring->steer(state, {.stick = way * stick}, 0.01F).value(), way * speed) < 1e-5F);
    }
    CHECK_FALSE(must(make_spring_generator())->steer(state, {.stick = {1, 0, 0}}, 0.01F));

    const InputBand low[] = {{0.05F, 1}};
    CHECK(must(InputProfile::create(low, 0.2F)).select(0, 1) == 0);
}

TEST_CASE("the spring takes its responses from the stick's band") {
    const auto spring =
        must(make_spring_generator({.face = TrajectoryFacing::travel},
                                   must(TrajectorySampling::create(std::vector{0.5F})), walk_and_run()));
    StateBlock state(spring->layout());
    TrajectoryInput input{.stick = {1, 0, 0}};
    input.wished_velocity = spring->steer(state, input, 0.01F).value();
    spring->update(state, input, 0.01F);
    // Two half-lives of the move, and one of the turn.
    const TrajectoryPoint point = spring->extract(state, {}).points[0];
    CHECK(point.position.x() == within(4 * (0.5 - 0.75 * 0.25 / std::log(2.0)), 1e-5));
    CHECK(distance(point.facing, {std::sqrt(0.5F), 0, std::sqrt(0.5F)}) < 1e-5F);
}

TEST_CASE("the spring faces its wish, its travel or its look") {
    const TrajectoryInput input{
        .wished_velocity = {2, 0, 0}, .wished_facing = {0, 0, -1}, .look = {-1, 0, 0}};
    const auto facing = [&](TrajectoryFacing face) {
        const auto spring = must(make_spring_generator({0, 0, face}));
        StateBlock state(spring->layout());
        spring->update(state, input, 0);
        const TrajectoryPoint point = spring->extract(state, {}).points[5];
        CHECK(distance(point.position, {2, 0, 0}) < 1e-6F);
        return point.facing;
    };
    CHECK(distance(facing(TrajectoryFacing::wish), {0, 0, -1}) < 1e-5F);
    CHECK(distance(facing(TrajectoryFacing::travel), {1, 0, 0}) < 1e-5F);
    CHECK(distance(facing(TrajectoryFacing::look), {-1, 0, 0}) < 1e-5F);
}

TEST_CASE("a stick is relative to the camera, however that is pitched and whichever way is up") {
    const Quaternionf frame = axis_angle({0, 0, 1}, GENERATE(0.0F, 2.0F));
    const float pitch = GENERATE(0.0F, 40.0F, 90.0F, -90.0F) * degree;
    // It heads along +X, which has +Z on its right.
    const Quaternionf camera =
        compose(frame, compose(axis_angle({0, 1, 0}, 90 * degree), axis_angle({1, 0, 0}, pitch)));
    CHECK(distance(camera_relative({0.3F, 0.4F}, camera, rotate(frame, {0, 1, 0})),
                   rotate(frame, {0.4F, 0, 0.3F})) < 1e-5F);
}

TEST_CASE("bad bands and path settings are refused by name") {
    const InputBand bands[] = {{0.5F, -1}, {0.5F, 1}};
    CHECK(refusal(InputProfile::create(bands, NAN)) ==
          "hysteresis: is not from 0 to 1\nbands[0].speed: -1 is below the least, 0\n"
          "bands[1].from: is not above that of the band before");
    CHECK(contains(refusal(InputProfile::create(std::vector<InputBand>(17))), "17 are more than the limit"));
    CHECK(contains(refusal(make_path_follower({.capacity = 0})), "capacity"));
    CHECK(check_table(PathSettings::fields()).empty());
    const auto follower = must(make_path_follower({}, {}, walk_and_run()));
    for (const auto& section : follower->layout().sections()) CHECK(check_table(*section.table).empty());
}

TEST_CASE("on a straight path it speeds up, cruises, and brakes to stop at the end") {
    Follower walker({.speed = 4, .acceleration = 8, .braking = 2, .tolerance = 0.001F},
                    {{0, 0, 3}, {0, 0, 12}}, GENERATE(30.0F, 60.0F, 144.0F));
    float time = 0;
    for (; walker.position().z() < 10; time += walker.dt) walker.tick();
    // v² = 2 b d.
    CHECK(length(walker.input.velocity) == within(std::sqrt(4 * (12 - walker.position().z())), 0.05));
    // The way at full speed, and half of each ramp's time.
    CHECK(time + walker.finish() == within(12.0 / 4 + 0.5 / 2 + 2.0 / 2, 0.06));
    CHECK(distance(walker.position(), {0, 0, 12}) < 0.002F);
}

TEST_CASE("a corner is rounded within its room, at the speed that the acceleration allows") {
    const Quaternionf frame = axis_angle({1, 0, 0}, GENERATE(0.0F, 2.0F));
    Follower walker({.speed = 5, .acceleration = 6, .corner = 1}, {{0, 0, 10}, {10, 0, 10}}, 120, frame);
    float nearest = 100;
    float entry_speed = 0;
    float widest = 0;
    float hardest = 0;
    while (walker.position().dot(Vector3f::UnitX()) < 9) {
        const Vector3f before = walker.input.velocity;
        if (walker.left() == 2) entry_speed = length(before);
        walker.tick();
        const Vector3f here = rotate(inverse(frame), walker.position());
        hardest = std::max(hardest, distance(before, walker.input.velocity) / walker.dt);
        nearest = std::min(nearest, distance(here, {0, 0, 10}));
        widest = std::max({widest, here.z() - 10, -here.x()});
    }
    CHECK(entry_speed == within(std::sqrt(6 / std::sqrt(0.5)), 0.05));
    CHECK(hardest < 6.01F);
    CHECK(widest < 0.06F);
    CHECK(nearest > 0.2F);
    CHECK(nearest < 0.5F);
}

TEST_CASE("any path is finished: doubled points, hairpins, short legs and a running start the wrong way") {
    std::uint32_t dice = 1;
    const auto roll = [&] {
        return static_cast<float>((dice = dice * 1664525 + 1013904223) >> 16U) / 32768 - 1;
    };
    for (int trial = 0; trial < 60; ++trial) {
        const float size = trial % 2 == 0 ? 3.0F : 0.3F;
        std::vector<Vector3f> path;
        for (int i = 0; i < 5; ++i) {
            const float x = roll() * size;
            path.emplace_back(x, 0, roll() * size);
        }
        path.insert(path.begin() + 2, {path[1], path[0]});
        Follower walker({.speed = 5, .corner = 0.25F * static_cast<float>(trial % 3)}, path, 30);
        walker.input.velocity = {roll() * 5, 0, roll() * 5};
        CAPTURE(trial);
        CHECK(walker.finish() < 30);
        CHECK(distance(walker.position(), path.back()) < 0.1F);
    }
}

TEST_CASE("the path's prediction is where it then goes, round the corner and to the stop") {
    Follower walker({.speed = 3}, {{0, 0, 4}, {3, 0, 4}});
    std::vector<Vector3f> places;
    std::vector<Trajectory> predictions;
    for (int i = 0; i < 300; ++i) {
        walker.tick();
        places.push_back(walker.position());
        predictions.push_back(walker.generator->extract(walker.state, walker.input.place));
    }
    float worst = 0;
    for (std::size_t i = 0; i < 240; ++i) {
        for (std::size_t k = 1; k <= 3; ++k) {
            const Vector3f foreseen = places[i] + predictions[i].points[2 + k].position;
            worst = std::max(worst, distance(foreseen, places[i + 20 * k]));
        }
    }
    // The way of one of its steps, a thirtieth of a second.
    CHECK(worst < 0.1F);
    // Before the corner, it already expects to face along the second leg.
    CHECK(places[80].x() == 0);
    CHECK(predictions[80].points[5].facing.x() > 0.95F);
}

TEST_CASE("a path has a capacity, makes room as it goes, and moves with the origin") {
    Follower walker({.capacity = 2}, {{0, 0, 1}, {0, 0, 2}});
    CHECK_FALSE(walker.follower().add_waypoint(walker.state, {0, 0, 3}));
    while (walker.left() == 2) walker.tick();
    CHECK_FALSE(walker.follower().add_waypoint(walker.state, {NAN, 0, 3}));
    CHECK(walker.follower().add_waypoint(walker.state, {0, 0, 3}));

    const Trajectory before = walker.generator->extract(walker.state, walker.input.place);
    walker.generator->shift_origin(walker.state, {64, 8, -32});
    walker.input.place.position += Vector3f(64, 8, -32);
    const Trajectory after = walker.generator->extract(walker.state, walker.input.place);
    for (std::size_t i = 0; i < 6; ++i)
        CHECK(distance(before.points[i].position, after.points[i].position) < 1e-5F);
    walker.finish();
    CHECK(distance(walker.position(), {64, 8, -29}) < 0.021F);
}

}  // namespace lope::test
