#include "trajectory/walker.hpp"

#include <algorithm>
#include <cmath>

// A velocity that goes straight from one leg's to the next at acceleration a draws a parabola, which touches
// both legs at v² sin(turn / 2) / a from the corner. That gives both where to turn and how fast to be there.
namespace lope {

PathWalker::Corner PathWalker::corner(std::size_t index, const Vector3f& approach) const {
    const Vector3f leg = level(waypoints[index], waypoints[index + 1]);
    const Vector3f way = normalized(approach);
    return {length(Vector3f(normalized(leg, way) - way)) / 2, std::min(settings.corner, length(leg) / 2)};
}

bool PathWalker::has_reached(float dt) const {
    const Vector3f gap = level(position, waypoints[0]);
    const float distance = length(gap);
    if (distance <= settings.tolerance) return true;
    // One that it has run just past is not worth coming back for.
    if (distance <= settings.corner && dot(gap, level(from, waypoints[0])) < 0) return true;
    if (waypoints.size() == 1) return false;
    const Corner next = corner(0, gap);
    const float speed = length(velocity);
    const float turn_from = std::min(speed * speed * next.sharpness / settings.acceleration, next.room);
    return distance <= turn_from + speed * dt;
}

float PathWalker::safe_speed(float dt) const {
    const float braking = std::min(settings.braking, settings.acceleration);
    // The speed that, held for this step and shed from then on, is down to the given one in that distance.
    const auto approach_speed = [&](float squared_speed, float distance) {
        const float lag = braking * dt / 2;
        return std::sqrt(lag * lag + squared_speed + 2 * braking * std::max(distance, 0.0F)) - lag;
    };
    float speed = cruise;
    float distance = 0;
    for (std::size_t i = 0; i < waypoints.size(); ++i) {
        const Vector3f leg = level(i == 0 ? position : waypoints[i - 1], waypoints[i]);
        distance += length(leg);
        if (approach_speed(0, distance - settings.corner) >= speed) break;
        if (i + 1 == waypoints.size()) return std::min(speed, approach_speed(0, distance));
        const Corner next = corner(i, leg);
        if (next.sharpness < 1e-4F) continue;
        const float squared_speed = settings.acceleration * next.room / next.sharpness;
        speed = std::min(speed, approach_speed(squared_speed, distance - next.room));
    }
    return speed;
}

void PathWalker::steer(float dt) {
    while (!waypoints.empty() && has_reached(dt)) {
        from = waypoints[0];
        waypoints = waypoints.subspan(1);
    }
    if (waypoints.empty()) {
        velocity.setZero();
        return;
    }
    velocity = flatten(velocity, up);
    const Vector3f way = normalized(level(position, waypoints[0]));
    const float speed = length(velocity);
    const float safe = safe_speed(dt);
    // Speeding up before it has come round would carry it wide.
    float aligned = std::max(dot(normalized(velocity, way), way), 0.0F);
    for (int i = 0; i < 3; ++i) aligned *= aligned;
    const float wished = std::min(safe, speed + (safe - speed) * aligned);
    velocity = move_towards(velocity, way * wished, settings.acceleration * dt);
    velocity = move_towards(Vector3f::Zero(), velocity, std::max(cruise, 0.0F));
}

}  // namespace lope
