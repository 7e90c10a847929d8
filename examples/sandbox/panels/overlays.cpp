#include "panels/overlays.hpp"

#include <lope/ragdoll/ragdoll.hpp>

namespace lope::sandbox {
namespace {

/// A flat ring with a tick that shows the facing.
void draw_marker(DebugDraw& draw, const Vector3f& centre, const Vector3f& facing, Colour colour) {
    constexpr int sides = 16;
    const Quaternionf turn = axis_angle(Vector3f::UnitY(), 2 * pi / sides);
    Vector3f spoke = 0.06F * facing;
    draw.line(centre + spoke, centre + 3 * spoke, colour);
    for (int side = 0; side < sides; ++side) {
        const Vector3f next = rotate(turn, spoke);
        draw.line(centre + spoke, centre + next, colour);
        spoke = next;
    }
}

void draw_trajectory(DebugDraw& draw, const Trajectory& trajectory, const Transform& place) {
    std::optional<Vector3f> last;
    for (const TrajectoryPoint& point : trajectory) {
        const Colour colour = point.time > 0 ? 0x0A58E0 : 0xFFFFFF;
        const Vector3f here = transform_point(place, point.position + 0.03F * Vector3f::UnitY());
        draw_marker(draw, here, rotate(place.rotation, point.facing), colour);
        if (last) draw.line(*last, here, colour);
        last = here;
    }
}

void draw_skeleton(DebugDraw& draw, const Skeleton& skeleton, const Stance& stance) {
    const auto at = [&](std::size_t joint) {
        return transform_point(stance.place, stance.animated[joint].position);
    };
    for (std::size_t joint = 0; joint < skeleton.size(); ++joint) {
        const int parent = skeleton.joints()[joint].parent;
        if (parent != Joint::no_parent) draw.line(at(static_cast<std::size_t>(parent)), at(joint), 0xFFF04A);
    }
}

}  // namespace

void draw_overlays(DebugDraw& draw, const Game& game, const Shown& shown) {
    const Stance& stance = game.stance();
    if (shown.trajectory) draw_trajectory(draw, game.character().trajectory(game.state()), stance.place);
    if (shown.skeleton) draw_skeleton(draw, game.model().skeleton, stance);
    if (shown.drives && game.doll()) draw_ragdoll(draw, game.doll()->rig(), game.doll()->bodies(), 0xE0249A);
    if (shown.capsule) {
        const ControllerState& body = game.body();
        const Vector3f up = up_direction(body);
        const Vector3f feet = stance.place.position - body.visual_offset * up;
        draw_capsule(draw, feet + body.radius * up, feet + (body.height - body.radius) * up, body.radius,
                     body.grounded ? 0x13A04B : 0xE03A2A);
        if (body.grounded) draw_arrow(draw, body.ground.point, 0.5F * body.ground.normal, 0x13A04B);
    }
}

}  // namespace lope::sandbox
