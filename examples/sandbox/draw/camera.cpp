#include "draw/camera.hpp"

#include <lope/collision/queries.hpp>

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

Vector3f look_along(float yaw, float pitch) {
    return {cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw)};
}

/// How far a camera can back away. It is a ball, so that no corner of the picture is in a wall.
float room_behind(const CollisionWorld& world, const Vector3f& subject, const Vector3f& forward,
                  float limit) {
    constexpr float camera_radius = 0.15F;
    const std::optional<Hit> hit = cast_sphere(world, subject, camera_radius, -limit * forward);
    return hit ? hit->distance : limit;
}

Vector3f subject_of(const Game& game, float share_of_height) {
    const Stance& stance = game.stance();
    Vector3f point = share_of_height * stance.height * Vector3f::UnitY();
    if (game.doll() && game.doll()->state().down)
        point = stance.physical[game.rig()->bodies().front().joint].position + 0.35F * Vector3f::UnitY();
    return transform_point(stance.place, point);
}

}  // namespace

void Camera::zoom(float steps) {
    wished_distance_ = std::clamp(wished_distance_ * std::pow(0.88F, steps), 1.2F, 20.0F);
}

View Camera::update(const Game& game, bool /*first_person*/, float seconds) {
    const Vector3f subject = subject_of(game, 0.72F);
    const Vector3f forward = rotate(game.stance().look, look_along(0, -14 * degree));
    const float eased = std::lerp(wished_distance_, distance_, decay(0.15F, seconds));
    distance_ = room_behind(game.level().world, subject, forward, eased);
    return {subject - distance_ * forward, forward, rotate(game.stance().look, Vector3f::UnitY()), subject};
}

View portrait(const Game& game, const std::optional<Angle>& angle) {
    const Angle from = angle.value_or(Angle{120 * degree});
    const Vector3f subject = subject_of(game, 0.55F);
    const Quaternionf& body = game.stance().place.rotation;
    const Vector3f forward = rotate(body, look_along(from.yaw, from.pitch));
    const float room = room_behind(game.level().world, subject, forward, from.distance);
    return {subject - room * forward, forward, rotate(body, Vector3f::UnitY()), subject, 40 * degree};
}

}  // namespace lope::sandbox
