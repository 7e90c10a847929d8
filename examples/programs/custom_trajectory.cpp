// A game's own trajectory generator: one function, which predicts. The base keeps the past and the spaces.
#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

/// A horse, say: it cannot step aside, so it comes round to the wished direction on an arc.
class Arc final : public lope::TrajectoryGenerator {
    static constexpr float turn_rate = 90 * lope::degree;

    void predict(const lope::TrajectoryInput& input, std::span<lope::TrajectoryPoint> future) const override {
        const lope::Quaternionf& body = input.place.rotation;
        const lope::Vector3f wish = lope::rotate(lope::inverse(body), input.wished_velocity);
        const float speed = lope::length(wish);
        const float turn = lope::atan2(wish.x(), wish.z());
        const float rate = std::copysign(turn_rate, turn);
        for (lope::TrajectoryPoint& point : future) {
            const float turning = std::min(point.time, turn / rate);
            const float yaw = rate * turning;
            const lope::Vector3f heading(lope::sin(yaw), 0, lope::cos(yaw));
            const lope::Vector3f arc = lope::Vector3f(1 - heading.z(), 0, heading.x()) * (speed / rate);
            // From the origin, in the world's axes.
            point.position = lope::rotate(body, arc + heading * (speed * (point.time - turning)));
            point.facing = lope::rotate(body, heading);
        }
    }
};

constexpr std::string_view graph_text =
    R"({"default": "Ride", "states": {"Ride": {"type": "move", "speed": 3, "face": "keep"}}})";

}  // namespace

int main() {
    const auto graph = lope::parse_graph(graph_text, "rider");
    if (!graph) return 1;
    const auto rider = lope::Character::create({.graph = *graph, .trajectory = std::make_shared<Arc>()});
    lope::World world;
    if (!rider || !world.add(lope::Shape::box({50, 1, 50}), {.pose = {{0, -0.5F, 0}}})) return 1;

    lope::StateBlock state = rider->spawn({0, 0.01F, 0});
    lope::Command left;
    lope::set_move(left, {-1, 0});
    rider->tick(state, left, {}, {.world = world});

    const lope::Trajectory trajectory = rider->trajectory(state);
    for (const lope::TrajectoryPoint& point : trajectory) {
        std::printf("%5.2f s: %5.2f m left, %5.2f m ahead\n", point.time, point.position.x(),
                    point.position.z());
    }
    // A quarter of a circle in the second, at 3 m/s.
    const float radius = 3 / (lope::pi / 2);
    return lope::length(lope::Vector3f(trajectory.points[5].position - lope::Vector3f(radius, 0, radius))) <
                   0.001F
               ? 0
               : 1;
}
