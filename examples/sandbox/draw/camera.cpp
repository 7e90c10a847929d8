#include "draw/camera.hpp"

#include <lope/collision/queries.hpp>

#include "draw/anatomy.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

/// It is a ball, so that no corner of the picture is in a wall.
constexpr float camera_radius = 0.14F;

/// Takes +Z to that direction.
Quaternionf turn_by(float yaw, float pitch) {
    return compose(axis_angle(Vector3f::UnitY(), yaw), axis_angle(Vector3f::UnitX(), -pitch));
}

/// How far a camera can go in a direction. Loose props do not stop it, or it would jump at each crate.
float room_along(const Game& game, const Vector3f& from, const Vector3f& direction, float limit) {
    std::vector<ColliderId> loose;
    for (const Prop& prop : game.level().props) {
        if (prop.mass > 0) loose.push_back(prop.id);
    }
    const std::optional<Hit> hit = cast_sphere(game.level().world, from, camera_radius, limit * direction,
                                               {.filter = {.ignore = loose}});
    return hit ? hit->distance : limit;
}

/// As near to `to` as a camera can get from `from`.
Vector3f go_towards(const Game& game, const Vector3f& from, const Vector3f& to) {
    const Vector3f direction = normalized(to - from, Vector3f::UnitY());
    // Stopping short leaves room for the next cast to start.
    const float wanted = length(Vector3f(to - from));
    return from + std::max(room_along(game, from, direction, wanted + 0.02F) - 0.02F, 0.0F) * direction;
}

bool is_down(const Game& game) {
    return game.doll() != nullptr && game.doll()->state().down;
}

/// A point in the world that is clear of walls, and from which the body can be seen: on the capsule's axis,
/// or over a ragdoll that has fallen away from it.
Vector3f subject_of(const Game& game, float share_of_height) {
    const Stance& stance = game.stance();
    if (!is_down(game)) return transform_point(stance.place, Vector3f(0, share_of_height * stance.height, 0));
    const Vector3f root = stance.physical[game.rig()->bodies().front().joint].position;
    return transform_point(stance.place, root + Vector3f(0, 0.3F, 0));
}

/// In the world. It follows the head, or a body that leans would be seen from behind.
Vector3f eye_of(const Game& game) {
    const Stance& stance = game.stance();
    Vector3f middle(0, 0.92F * stance.height, 0);
    if (const std::optional<Transform> head = body_place(game, stance.physical, "head")) {
        // A rig knows only joints, so it puts a cartoon's great head down by the neck.
        const Model& model = game.model();
        const float neck =
            joint_to_model(model.skeleton, model.reference_pose, find_body(game, "head")->joint).position.y();
        const float lack = std::max(0.75F * game.character().description().controller.height - neck, 0.0F);
        middle = transform_point(*head, Vector3f(0, lack, lack / 2));
    }
    // As a neck does, it leans out to look down.
    const Vector3f crown = rotate(stance.look, Vector3f(0, 0.09F, 0.08F));
    return transform_point(stance.place, middle) + crown -
           rotate(stance.place.rotation, Vector3f(0, 0.06F, 0));
}

View view_along(const Quaternionf& look, const Vector3f& eye, const Vector3f& subject, float field_of_view) {
    return {eye, rotate(look, Vector3f::UnitZ()), rotate(look, Vector3f::UnitY()), subject, field_of_view};
}

}  // namespace

void Camera::zoom(float steps) {
    wished_distance_ = std::clamp(wished_distance_ * std::pow(0.88F, steps), 1.2F, 20.0F);
}

View Camera::update(const Game& game, bool first_person, float seconds) {
    const Stance& stance = game.stance();
    const Vector3f safe = subject_of(game, 0.72F);
    const Vector3f goal = first_person ? eye_of(game) : safe;
    const bool down = is_down(game);
    // A seek along the timeline, or a long frame, is a cut too.
    const bool cut =
        !goal_ || stance.cut || first_person != first_person_ || length(Vector3f(goal - *goal_)) > 4;

    // It eases in the body's own space, so it never trails a fast body. That space jumps as a ragdoll falls
    // or gets up, so then it eases from where it was in the world.
    const Transform to_body = inverse(stance.place);
    if (down || down_) offset_ = transform_point(to_body, focus_);
    const float kept = cut ? 0 : decay(first_person ? 0.04F : 0.09F, seconds);
    const Vector3f wanted = transform_point(to_body, goal);
    offset_ = wanted + kept * (offset_ - wanted);
    focus_ = go_towards(game, safe, transform_point(stance.place, offset_));
    goal_ = goal;
    down_ = down;
    first_person_ = first_person;

    if (first_person) return view_along(stance.look, focus_, focus_, 68 * degree);
    // A level look is seen from a little above, so that the ground ahead shows. The body is below the middle
    // of the picture, and further so as the look rises, or the camera would be on the floor with the body in
    // its way.
    const float pitch = game.look().y();
    const float lift = 4 * degree + std::clamp(0.6F * pitch, 0.0F, 18 * degree);
    const Quaternionf look = compose(stance.look, turn_by(0, -8 * degree * cos(pitch)));
    const Vector3f back = rotate(compose(look, turn_by(0, -lift)), -Vector3f::UnitZ());
    const float eased = std::lerp(wished_distance_, distance_, cut ? 0 : decay(0.15F, seconds));
    distance_ = room_along(game, focus_, back, eased);
    return view_along(look, focus_ + distance_ * back, focus_, 55 * degree);
}

View portrait(const Game& game, const std::optional<Angle>& angle) {
    const Vector3f subject = subject_of(game, 0.55F);
    const auto take = [&](const Angle& from) {
        const Quaternionf look = compose(game.stance().place.rotation, turn_by(from.yaw, from.pitch));
        const Vector3f back = rotate(look, -Vector3f::UnitZ());
        const float room = room_along(game, subject, back, from.distance);
        // Against a wall, a wider lens takes in as much.
        const float lens = 2 * atan2(tan(20 * degree) * from.distance, std::max(room, 0.4F * from.distance));
        return view_along(look, subject + room * back, subject, lens);
    };
    if (angle) return take(*angle);

    View best;
    float best_score = std::numeric_limits<float>::lowest();
    for (const float turn : {120.0F, -120.0F, 95.0F, -95.0F, 145.0F, -145.0F, 60.0F, -60.0F, 180.0F, 0.0F}) {
        for (const float pitch : {-9.0F, -25.0F}) {
            const View view = take({turn * degree, pitch * degree});
            const float lit = -dot(view.forward, sun_direction());
            const float score = length(Vector3f(view.eye - subject)) + 0.5F * lit -
                                std::abs(std::abs(turn) - 120) / 100 + pitch / 50;
            if (score > best_score) best = view;
            best_score = std::max(best_score, score);
        }
    }
    return best;
}

}  // namespace lope::sandbox
