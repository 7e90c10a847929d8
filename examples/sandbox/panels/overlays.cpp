#include "panels/overlays.hpp"

#include <lope/character/feet.hpp>

#include <algorithm>

namespace lope::sandbox {
namespace {

constexpr Colour white_line = 0xFFFFFF;
constexpr Colour green_line = 0x14C85A;
constexpr Colour red_line = 0xF03020;
constexpr Colour blue_line = 0x0A6CF0;
constexpr Colour amber_line = 0xFFB020;
constexpr Colour ghost_line = 0xC050FF;

/// About a unit `axis`.
void draw_ring(DebugDraw& draw, const Vector3f& centre, const Vector3f& axis, float radius, Colour colour) {
    constexpr int sides = 16;
    const Quaternionf turn = axis_angle(axis, 2 * pi / sides);
    Vector3f spoke = radius * axis.unitOrthogonal();
    for (int side = 0; side < sides; ++side) {
        const Vector3f next = rotate(turn, spoke);
        draw.line(centre + spoke, centre + next, colour);
        spoke = next;
    }
}

void draw_trajectory(DebugDraw& draw, const Trajectory& trajectory, const Transform& place) {
    constexpr float radius = 0.06F;
    const Vector3f up = rotate(place.rotation, Vector3f::UnitY());
    std::optional<Vector3f> last;
    for (const TrajectoryPoint& point : trajectory) {
        const Colour colour = point.time > 0 ? blue_line : white_line;
        const Vector3f here = transform_point(place, point.position) + 0.03F * up;
        const Vector3f facing = rotate(place.rotation, point.facing);
        draw_ring(draw, here, up, radius, colour);
        draw.line(here + radius * facing, here + 3 * radius * facing, colour);
        if (last) draw.line(*last, here, colour);
        last = here;
    }
}

void draw_skeleton(DebugDraw& draw, const Skeleton& skeleton, const Stance& stance) {
    const auto at = [&](std::size_t joint) {
        return transform_point(stance.place, stance.animated[joint].position);
    };
    for (std::size_t joint = 0; joint < std::min(skeleton.size(), stance.animated.size()); ++joint) {
        const int parent = skeleton.joints()[joint].parent;
        if (parent != Joint::no_parent) draw.line(at(static_cast<std::size_t>(parent)), at(joint), 0xFFF04A);
    }
}

void draw_upright(DebugDraw& draw, const ControllerState& body, const Vector3f& feet, const Vector3f& up,
                  Colour colour) {
    draw_capsule(draw, feet + body.radius * up, feet + (body.height - body.radius) * up, body.radius, colour);
}

void draw_contacts(DebugDraw& draw, const Game& game) {
    game.explain(draw);
    for (const Event& event : game.events()) {
        const bool touches = event.type == events::contact_enter || event.type == events::contact_stay;
        if (event.character != player || !touches || length_squared(event.vector) < 0.5F) continue;
        const Colour colour = event.type == events::contact_enter ? amber_line : red_line;
        draw_ring(draw, event.point + 0.005F * event.vector, event.vector, 0.1F, colour);
        draw_arrow(draw, event.point, 0.4F * event.vector, colour);
    }
}

void draw_feet(DebugDraw& draw, const Game& game) {
    const Transform& place = game.stance().place;
    const WorldGround ground(game.level().world, {.tick = game.timeline().shown().tick()});
    for (const FootState& foot : game.view().feet().feet) {
        const Vector3f ball = transform_point(place, foot.ball);
        draw.line(transform_point(place, foot.heel), ball, white_line);
        const std::optional<Transform> body =
            foot.on_ground ? ground.collider_pose(foot.collider, ball, 2) : std::nullopt;
        if (!body) continue;
        const Vector3f target = transform_point(*body, foot.ground);
        const Vector3f normal = rotate(body->rotation, foot.normal);
        const Colour colour = foot.locked ? green_line : amber_line;
        draw.line(ball, target, white_line);
        draw_ring(draw, target + 0.005F * normal, normal, 0.12F, colour);
        draw_arrow(draw, target, 0.25F * normal, colour);
        if (!foot.locked) continue;
        const Vector3f anchor = transform_point(*body, foot.anchor);
        draw_ring(draw, target + 0.005F * normal, normal, 0.1F, colour);
        draw_capsule(draw, anchor, anchor, 0.02F, colour);
    }
}

/// From red, through yellow, to green.
Colour strength_colour(float strength) {
    const auto level = [](float share) { return static_cast<Colour>(230 * std::clamp(share, 0.0F, 1.0F)); };
    return level(2 - 2 * strength) << 16U | level(2 * strength) << 8U | 0x30U;
}

void draw_drives(DebugDraw& draw, const Doll& doll) {
    const DollState& state = doll.state();
    for (std::size_t index = 0; index < std::min(state.drives.size(), state.bodies.size()); ++index) {
        const RigBody& body = doll.rig().bodies()[index];
        const BodyDrive& drive = state.drives[index];
        const Transform& pose = state.bodies[index].pose;
        const Vector3f end = body.half_length * Vector3f::UnitY();
        const Vector3f tip = end + body.radius * Vector3f::UnitY();
        const Colour colour = drive.kinematic ? blue_line : strength_colour(drive.strength);
        draw_capsule(draw, transform_point(pose, -end), transform_point(pose, end), body.radius, colour);
        draw.line(transform_point(drive.target, -tip), transform_point(drive.target, tip), white_line);
        if (drive.strength > 0) draw.line(pose.position, drive.target.position, amber_line);
    }
}

void draw_ghost(DebugDraw& draw, const ControllerState& body, const Transform& place) {
    const Vector3f up = rotate(place.rotation, Vector3f::UnitY());
    draw_upright(draw, body, place.position, up, ghost_line);
    draw_arrow(draw, place.position + 0.03F * up, rotate(place.rotation, 0.5F * Vector3f::UnitZ()),
               ghost_line);
}

}  // namespace

void draw_overlays(DebugDraw& draw, const Game& game, const Shown& shown) {
    const Stance& stance = game.stance();
    const ControllerState& body = game.body();
    if (shown.trajectory) draw_trajectory(draw, game.character().trajectory(game.state()), stance.place);
    if (shown.skeleton) draw_skeleton(draw, game.model().skeleton, stance);
    if (shown.contacts) draw_contacts(draw, game);
    if (shown.ik) draw_feet(draw, game);
    if (shown.drives && game.doll()) draw_drives(draw, *game.doll());
    if (shown.capsule) {
        const Vector3f up = up_direction(body);
        draw_upright(draw, body, stance.place.position - body.visual_offset * up, up,
                     body.grounded ? green_line : red_line);
    }
    const std::optional<Transform>& confirmed = game.timeline().shown().confirmed_place;
    if (shown.ghost && confirmed) draw_ghost(draw, body, *confirmed);
}

}  // namespace lope::sandbox
