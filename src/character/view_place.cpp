#include "character/view_place.hpp"

#include "character/footing.hpp"

#include <algorithm>

namespace lope {
namespace {

/// Of a tick's `turn`, the part that the player `asked` for and was allowed comes at once. The rest is the
/// graph's own doing, and takes the whole tick.
float look_turn(float turn, float asked, float fraction) {
    const float extra = wrap_angle(turn - asked);
    const float held_back = std::clamp(extra, std::min(-asked, 0.0F), std::max(-asked, 0.0F));
    return asked + held_back + (extra - held_back) * fraction;
}

}  // namespace

ViewPlace place_of(const ControllerState& body) {
    return {visual_position(body), body.frame, body.facing, body.look_yaw, body.look_pitch, body.height};
}

ViewPlace gap_between(const ViewPlace& from, const ViewPlace& to) {
    const bool tilts = from.frame.coeffs() != to.frame.coeffs();
    return {to.position - from.position,
            tilts ? compose(to.frame, inverse(from.frame)) : Quaternionf(1, 0, 0, 0),
            wrap_angle(to.facing - from.facing),
            wrap_angle(to.look_yaw - from.look_yaw),
            to.look_pitch - from.look_pitch,
            to.height - from.height};
}

ViewPlace moved_by(const ViewPlace& place, const ViewPlace& gap, float share) {
    ViewPlace moved{
        place.position + gap.position * share,         place.frame,
        wrap_angle(place.facing + gap.facing * share), wrap_angle(place.look_yaw + gap.look_yaw * share),
        place.look_pitch + gap.look_pitch * share,     place.height + gap.height * share};
    if (gap.frame.x() != 0 || gap.frame.y() != 0 || gap.frame.z() != 0) {
        moved.frame =
            normalized(compose(from_rotation_vector(to_rotation_vector(gap.frame) * share), place.frame));
    }
    return moved;
}

Ride ride_of(const ControllerState& body, const ControllerSettings& settings, const TickScene& scene) {
    const std::optional<Passage> passage = passage_under(body, scene);
    if (!passage) return {.ground = body.ground.collider};
    const Quaternionf turn = compose(passage->to.rotation, inverse(passage->from.rotation));
    const Vector3f slide = passage->to.position - passage->from.position;
    const Vector3f arm = body.position - passage->to.position;
    return {body.ground.collider, slide + (arm - rotate(inverse(turn), arm)),
            slide + (rotate(turn, arm) - arm),
            settings.turn_with_platform ? dot(to_rotation_vector(turn), up_direction(body)) : 0.0F};
}

ViewPlace predicted_place(const ControllerState& now, const ControllerState& ahead, const Command& command,
                          const Ride& ride, float fraction) {
    const ViewPlace gap = gap_between(place_of(now), place_of(ahead));
    ViewPlace place = moved_by(place_of(now), gap, fraction);
    place.position -= ride.carry + (ride.next_carry - ride.carry) * fraction;

    const Vector2f asked = get_look(command);
    const float turn = look_turn(gap.look_yaw - ride.yaw, asked.x(), fraction);
    place.look_yaw = wrap_angle(now.look_yaw + turn + ride.yaw * (fraction - 1));
    place.look_pitch = now.look_pitch + look_turn(gap.look_pitch, asked.y(), fraction);
    const bool faces_look = now.facing == now.look_yaw && ahead.facing == ahead.look_yaw;
    place.facing = faces_look ? place.look_yaw : wrap_angle(place.facing - ride.yaw);
    return place;
}

}  // namespace lope
