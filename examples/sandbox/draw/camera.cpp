#include "draw/camera.hpp"

#include <lope/collision/queries.hpp>

#include "world/open_space.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

Vector3f look_along(float yaw, float pitch) {
    return cos(pitch) * heading(yaw) + sin(pitch) * Vector3f::UnitY();
}

/// How far a camera can back away. It is a ball, so that no corner of the picture is in a wall.
float room_behind(const CollisionWorld& world, const Vector3f& subject, const Vector3f& forward,
                  float limit) {
    constexpr float camera_radius = 0.15F;
    const std::optional<Hit> hit = cast_sphere(world, subject, camera_radius, -limit * forward);
    return hit ? hit->distance : limit;
}

}  // namespace

void OrbitCamera::zoom(float steps) {
    wished_distance_ = std::clamp(wished_distance_ * std::pow(0.88F, steps), 1.2F, 20.0F);
}

View OrbitCamera::update(const CollisionWorld& world, const Vector3f& subject, float yaw, float pitch,
                         float seconds) {
    // A level look is seen from a little above, so that the ground ahead shows.
    constexpr float tilt = -14 * degree;
    const Vector3f forward = look_along(yaw, std::max(pitch + tilt, -88 * degree));
    const float eased = std::lerp(wished_distance_, distance_, decay(0.15F, seconds));
    distance_ = room_behind(world, subject, forward, eased);
    return {subject - distance_ * forward, forward, subject};
}

View portrait(const CollisionWorld& world, const Vector3f& subject, float yaw) {
    constexpr float distance = 4.4F;
    View best;
    float best_score = std::numeric_limits<float>::lowest();
    for (const float turn : {120.0F, -120.0F, 95.0F, -95.0F, 145.0F, -145.0F, 60.0F, -60.0F, 180.0F, 0.0F}) {
        for (const float pitch : {-9.0F, -25.0F}) {
            const Vector3f forward = look_along(yaw + turn * degree, pitch * degree);
            const float room = room_behind(world, subject, forward, distance);
            const float lit = -dot(forward, sun_direction());
            const float score = room + 0.2F * lit - std::abs(std::abs(turn) - 120) / 100 + pitch / 50;
            if (score > best_score) {
                best = {subject - room * forward, forward, subject, 2 * atan2(1.45F, std::max(room, 1.5F))};
                best_score = score;
            }
        }
    }
    return best;
}

Vector3f sun_direction() {
    return normalized(Vector3f(0.55F, 0.8F, -0.3F));
}

}  // namespace lope::sandbox
