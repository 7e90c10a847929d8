#include <lope/trajectory/spring.hpp>

#include "support/test.hpp"

#include <cmath>

namespace lope::test {
namespace {

Transform standing(const Vector3f& position, float yaw) {
    return {position, axis_angle({0, 1, 0}, yaw)};
}

TrajectorySampling sampling(std::vector<float> times, float model_yaw = 0) {
    return must(TrajectorySampling::create(times, model_yaw));
}

/// All that a game writes for a generator of its own.
class StraightOn final : public TrajectoryGenerator {
public:
    using TrajectoryGenerator::TrajectoryGenerator;

private:
    void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const override {
        for (TrajectoryPoint& point : future) {
            point.position = input.wished_velocity * point.time;
            point.facing = normalized(input.wished_velocity, {0, 0, 1});
        }
    }
};

/// Walks along +Z at 1 m/s for 2 s, to (0, 0, 2).
StateBlock walk(const TrajectoryGenerator& generator) {
    StateBlock state(generator.layout());
    generator.reset(state, {});
    for (int i = 1; i <= 120; ++i) {
        const Transform place = standing({0, 0, static_cast<float>(i) / 60}, 0);
        generator.update(state, {.place = place, .wished_velocity = {0, 0, 1}}, 1.0F / 60);
    }
    return state;
}

/// Turns left at 2 m/s round a circle of radius 5 m.
Transform on_circle(float time) {
    const float yaw = time * 2 / 5;
    return standing({5 - 5 * std::cos(yaw), 0, 5 * std::sin(yaw)}, yaw);
}

}  // namespace

TEST_CASE("the trajectory tables cover their structs") {
    CHECK(check_table(Trajectory::fields()).empty());
    CHECK(check_table(SpringSettings::fields()).empty());
    const StraightOn generator;
    for (const auto& section : generator.layout().sections()) CHECK(check_table(*section.table).empty());
}

TEST_CASE("moved and turned after recording: the past is positions, the future directions") {
    // Now at (3, 0, 2) and facing +X, it has the world's +Z on its right, which is -X.
    const Transform moved = standing({3, 0, 2}, 90 * degree);
    const StraightOn plain(sampling({-1, 0.5F}));
    const Trajectory seen = plain.extract(walk(plain), moved);
    REQUIRE(seen.size == 2);
    CHECK(distance(seen.points[0].position, {1, 0, -3}) < 1e-4F);
    CHECK(distance(seen.points[0].facing, {-1, 0, 0}) < 1e-5F);
    CHECK(distance(seen.points[1].position, {-0.5F, 0, 0}) < 1e-5F);
    CHECK(distance(seen.points[1].facing, {-1, 0, 0}) < 1e-5F);

    // A model turned a further 90° has its +Z along the world's -Z.
    const StraightOn sideways(sampling({-1, 0.5F}, 90 * degree));
    const Trajectory turned = sideways.extract(walk(sideways), moved);
    CHECK(distance(turned.points[0].position, {3, 0, 1}) < 1e-4F);
    CHECK(distance(turned.points[0].facing, {0, 0, -1}) < 1e-5F);
    CHECK(distance(turned.points[1].position, {0, 0, -0.5F}) < 1e-5F);
    CHECK(distance(turned.points[1].facing, {0, 0, -1}) < 1e-5F);
}

TEST_CASE("a circle recorded at 30 and at 144 Hz gives the same past") {
    const StraightOn generator(sampling({-1, -0.7F, -0.25F, -0.01F, 0}));
    const auto record = [&](int rate) {
        StateBlock state(generator.layout());
        generator.reset(state, on_circle(0));
        const float dt = 1.0F / static_cast<float>(rate);
        for (int i = 1; i <= rate * 7 / 2; ++i)
            generator.update(state, {on_circle(static_cast<float>(i) * dt)}, dt);
        return generator.extract(state, on_circle(3.5F));
    };
    const Trajectory slow = record(30);
    const Trajectory fast = record(144);
    REQUIRE(slow.size == 5);
    for (std::uint32_t i = 0; i < slow.size; ++i) {
        // Seen from any point of a circle, the rest of it is as it is from the start.
        const Transform truth = on_circle(slow.points[i].time);
        CHECK(distance(slow.points[i].position, fast.points[i].position) < 1e-3F);
        CHECK(distance(slow.points[i].position, truth.position) < 1e-3F);
        CHECK(distance(slow.points[i].facing, rotate(truth.rotation, {0, 0, 1})) < 1e-3F);
    }
}

TEST_CASE("a tick longer than the whole history is recorded") {
    const StraightOn generator(sampling({-0.1F}));
    StateBlock state(generator.layout());
    generator.reset(state, {});
    generator.update(state, {standing({0, 0, 1}, 0)}, 1);
    generator.update(state, {standing({9, 9, 9}, 0)}, NAN);
    CHECK(distance(generator.extract(state, {}).points[0].position, {0, 0, 0.9F}) < 1e-4F);
}

TEST_CASE("a reset after a teleport leaves no trail") {
    const StraightOn generator;
    StateBlock state = walk(generator);
    const Transform there = standing({100, 5, -40}, 1);
    generator.reset(state, there);
    generator.update(state, {there}, 1.0F / 60);
    const Trajectory seen = generator.extract(state, there);
    CHECK(seen.size == 6);
    for (const TrajectoryPoint& point : seen) CHECK(length(point.position) < 1e-4F);
}

TEST_CASE("the spring halves its gaps every half-life, whichever way is up") {
    const Quaternionf frame = axis_angle({1, 0, 0}, GENERATE(0.0F, 2.0F));
    const auto spring = must(make_spring_generator({0.2F, 0.5F}, sampling({0.5F, 1})));
    StateBlock state(spring->layout());
    const Transform place{{7, 0, 7}, frame};
    spring->reset(state, place);
    spring->update(
        state, {place, rotate(frame, {0, 0, 2}), rotate(frame, {3, 0, 0}), rotate(frame, {3, 0, 0})}, 0.01F);
    const Trajectory seen = spring->extract(state, place);

    Vector3f position(0, 0, 0);
    for (int i = 0; i < 1000; ++i) {
        const float left = std::exp2(-(static_cast<float>(i) + 0.5F) * 0.001F / 0.2F);
        position += Vector3f(3 * (1 - left), 0, 2 * left) * 0.001F;
    }
    CHECK(distance(seen.points[1].position, position) < 1e-3F);
    CHECK(distance(seen.points[0].facing, {std::sin(45 * degree), 0, std::cos(45 * degree)}) < 1e-5F);
    CHECK(distance(seen.points[1].facing, {std::sin(67.5F * degree), 0, std::cos(67.5F * degree)}) < 1e-5F);
}

TEST_CASE("bad sample times and half-lives are refused by name") {
    CHECK(refusal(TrajectorySampling::create(std::vector<float>{0.5F, 0.5F, NAN})) ==
          "times[1]: is not later than the one before\ntimes[2]: is not within a minute of now");
    CHECK(
        contains(refusal(TrajectorySampling::create(std::vector<float>(17))), "17 are more than the limit"));
    CHECK(contains(refusal(make_spring_generator({.move_half_life = -1})), "move_half_life"));
}

}  // namespace lope::test
