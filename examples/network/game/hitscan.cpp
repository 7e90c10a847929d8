#include "hitscan.hpp"

#include <lope/collision/queries.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace lope::network {
namespace {

/// m. A shot of no width would slip between the capsules of a torso.
constexpr float shot_radius = 0.03F;

/// How far a shot goes before it is in a capsule, to within the capsule's radius.
std::optional<float> distance_to(const Capsule& capsule, const Shot& shot) {
    // Seen along the shot, which is then a point.
    const Vector3f start = flatten(capsule.a - shot.from, shot.direction);
    const Vector3f axis = flatten(capsule.b - capsule.a, shot.direction);
    const float along = std::clamp(-dot(start, axis) / std::max(length_squared(axis), 1e-12F), 0.0F, 1.0F);
    const float inside = capsule.radius * capsule.radius - length_squared(start + axis * along);
    const float depth =
        dot(Vector3f(capsule.a + (capsule.b - capsule.a) * along - shot.from), shot.direction);
    if (inside < 0 || depth + std::sqrt(inside) < 0) return std::nullopt;
    return depth - std::sqrt(inside);
}

Capsule capsule_of(const RigBody& body, const Transform& place, const JointTransform& joint) {
    const Transform pose = compose(place, compose(Transform{joint.position, joint.rotation}, body.in_joint));
    return {transform_point(pose, {0, -body.half_length, 0}), transform_point(pose, {0, body.half_length, 0}),
            body.radius + shot_radius};
}

}  // namespace

std::optional<Wound> trace_shot(const Shot& shot, const History& history, Tick tick) {
    const Snapshot* past = history.at(tick);
    if (!past) return std::nullopt;
    std::optional<Wound> wound;
    float nearest = shot.range;
    std::vector<JointTransform> memory;
    for (const CharacterId id : past->ids()) {
        if (id == shot.shooter) continue;
        const Character& character = *past->character(id);
        // Only those whom the shot passes near are posed.
        const ControllerState& body = character.body(past->state(id));
        const Vector3f middle = body.position + Vector3f(0, body.height / 2, 0);
        if (distance_to({middle, middle, body.height}, shot).value_or(nearest) >= nearest) continue;

        const Rig& rig = *character.description().ragdoll;
        memory.resize(character.pose_memory());
        const std::span<JointTransform> pose = history.pose(id, tick, memory);
        local_to_model(rig.skeleton(), pose, pose);
        const Transform place = character.place_of(past->state(id));
        for (const RigBody& part : rig.bodies()) {
            const float distance =
                distance_to(capsule_of(part, place, pose[part.joint]), shot).value_or(nearest);
            if (distance >= nearest) continue;
            nearest = distance;
            wound = {id, part.name == "head"};
        }
    }
    return wound;
}

}  // namespace lope::network
