#include <lope/pose/ik.hpp>

#include "pose/ancestry.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

/// Turns a joint, whose rotation in model space is `model`, by a rotation in model space.
void turn_joint(JointTransform& local, const Quaternionf& model, const Quaternionf& turn) {
    local.rotation = normalized(compose(local.rotation, compose(inverse(model), compose(turn, model))));
}

/// From one vector to another as seen along a unit axis. Zero if either lies along it.
float angle_about(const Vector3f& axis, const Vector3f& from, const Vector3f& to) {
    const Vector3f a = flatten(from, axis);
    const Vector3f b = flatten(to, axis);
    if (length_squared(a) <= 1e-10F * length_squared(from)) return 0;
    if (length_squared(b) <= 1e-10F * length_squared(to)) return 0;
    return atan2(dot(cross(a, b), axis), dot(a, b));
}

/// The unit axis that a limb folds about, from the first of these that gives one.
Vector3f fold_axis(const Vector3f& upper, const Vector3f& lower, const Vector3f& hinge,
                   const Vector3f& pole) {
    const Vector3f along = normalized(upper);
    const Vector3f choices[] = {normalized(hinge), cross(along, normalized(lower)),
                                cross(normalized(pole), along), Vector3f::UnitX()};
    for (const Vector3f& choice : choices) {
        if (length_squared(cross(choice, along)) > 1e-6F) return normalized(choice);
    }
    return Vector3f::UnitZ();
}

/// Follows `wanted` up to `start`, and from there closes on `most` with no jump in its slope.
float soften(float wanted, float start, float most) {
    const float range = most - start;
    if (wanted <= start) return wanted;
    return range > 1e-6F * most ? most - range * exp((start - wanted) / range) : most;
}

/// The turn about `axis` that puts the end `wanted` from the root, or as near to that as it can be.
float fold_angle(const Vector3f& upper, const Vector3f& lower, const Vector3f& axis, float wanted,
                 float softness, float weight) {
    // What lies along the axis stays as it is; the rest is a triangle.
    const float along = dot(Vector3f(upper + lower), axis);
    const float a = length(flatten(upper, axis));
    const float b = length(flatten(lower, axis));
    const float most = std::sqrt(along * along + (a + b) * (a + b));
    const float start = std::max(most * (1 - softness), length(Vector3f(upper + lower)));
    const float reach = soften(wanted, start, most);
    // The half-angle form keeps its digits when the limb is nearly straight.
    const float open = std::max((most - reach) * (most + reach), 0.0F);
    const float shut = std::max(4 * a * b - open, 0.0F);
    const float bend = angle_about(axis, upper, lower);
    // A limb that is posed bent backwards comes through straight as the weight rises, or it would pop.
    const float backwards = bend < 0 && bend > -pi / 2 ? 2 * bend * (1 - weight) : 0.0F;
    return 2 * atan2(std::sqrt(open), std::sqrt(shut)) + backwards - bend;
}

bool is_usable(const TwoBoneGoal& goal) {
    return is_finite(goal.position) && is_finite(goal.pole) && std::isfinite(goal.weight) &&
           std::isfinite(goal.softness) && (!goal.rotation || is_finite(*goal.rotation)) &&
           std::isfinite(length_squared(goal.position));
}

bool is_usable(const Skeleton& skeleton, const LookChain& chain, const LookGoal& goal) {
    const auto fits = [&](const LookLink& link) {
        return carries(skeleton, link.joint, chain.eye) && std::isfinite(link.weight) && link.max_yaw >= 0 &&
               link.max_pitch >= 0;
    };
    return chain.eye < skeleton.size() && std::ranges::all_of(chain.links, fits) && is_finite(chain.origin) &&
           length_squared(normalized(chain.forward)) > 0 && std::isfinite(length_squared(goal.position)) &&
           std::isfinite(goal.weight) && std::isfinite(goal.fade_yaw);
}

struct SightLine {
    Vector3f origin;
    Vector3f direction;
};

SightLine sight_line(const Skeleton& skeleton, const LookChain& chain,
                     std::span<const JointTransform> local) {
    const JointTransform eye = joint_to_model(skeleton, local, chain.eye);
    return {eye.position + rotate(eye.rotation, eye.scale.cwiseProduct(chain.origin)),
            normalized(rotate(eye.rotation, chain.forward))};
}

float elevation_of(const Vector3f& vector) {
    return atan2(vector.y(), length(Vector2f(vector.x(), vector.z())));
}

/// A pitch upwards from `from`, and then a yaw.
Quaternionf yaw_and_pitch(const Vector3f& from, float yaw, float pitch) {
    const Vector3f side = normalized(cross(from, Vector3f::UnitY()), -Vector3f::UnitX());
    return compose(axis_angle(Vector3f::UnitY(), yaw), axis_angle(side, pitch));
}

/// Turns one link so that the line of sight goes its share of the way to `target`.
void turn_link(const LookLink& link, const JointTransform& pivot, const SightLine& sight,
               const Vector3f& target, JointTransform& local) {
    // The point of the line that is as far from the pivot as the target is: turning it there is exact.
    const Vector3f to = target - pivot.position;
    const Vector3f offset = sight.origin - pivot.position;
    const Vector3f nearest = flatten(offset, sight.direction);
    const float beyond = length_squared(to) - length_squared(nearest);
    const Vector3f from = nearest + sight.direction * std::sqrt(std::max(beyond, 0.0F));
    if (!(length_squared(to) > 1e-12F)) return;

    const float share = std::clamp(link.weight, 0.0F, 1.0F);
    const float yaw = share * angle_about(Vector3f::UnitY(), from, to);
    const float pitch = share * (elevation_of(to) - elevation_of(from));
    turn_joint(local, pivot.rotation,
               yaw_and_pitch(from, std::clamp(yaw, -link.max_yaw, link.max_yaw),
                             std::clamp(pitch, -link.max_pitch, link.max_pitch)));
}

}  // namespace

JointTransform joint_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                              std::size_t joint) {
    assert(joint < skeleton.size() && local.size() >= skeleton.size());
    JointTransform result = local[joint];
    for (int parent = skeleton.joints()[joint].parent; parent != Joint::no_parent;
         parent = skeleton.joints()[static_cast<std::size_t>(parent)].parent) {
        const JointTransform& outer = local[static_cast<std::size_t>(parent)];
        result = {compose(outer.rotation, result.rotation),
                  outer.position + rotate(outer.rotation, outer.scale.cwiseProduct(result.position)),
                  outer.scale.cwiseProduct(result.scale)};
    }
    return result;
}

bool solve_two_bone(const Skeleton& skeleton, const TwoBoneChain& chain, const TwoBoneGoal& goal,
                    std::span<JointTransform> local) {
    if (local.size() < skeleton.size() || !carries(skeleton, chain.root, chain.middle) ||
        !carries(skeleton, chain.middle, chain.end) || !is_finite(chain.hinge) || !is_usable(goal)) {
        return false;
    }
    const JointTransform root = joint_to_model(skeleton, local, chain.root);
    const JointTransform middle = joint_to_model(skeleton, local, chain.middle);
    const JointTransform end = joint_to_model(skeleton, local, chain.end);
    const Vector3f upper = middle.position - root.position;
    const Vector3f lower = end.position - middle.position;
    if (!(length_squared(normalized(upper)) > 0 && length_squared(normalized(lower)) > 0)) return false;
    const float weight = std::min(goal.weight, 1.0F);
    if (weight <= 0) return true;

    const Vector3f reach = end.position + (goal.position - end.position) * weight - root.position;
    const Vector3f axis = fold_axis(upper, lower, rotate(middle.rotation, chain.hinge), goal.pole);
    const Quaternionf fold = axis_angle(
        axis, fold_angle(upper, lower, axis, length(reach), std::clamp(goal.softness, 0.0F, 1.0F), weight));

    const Vector3f folded = normalized(upper + rotate(fold, lower), normalized(upper));
    const Vector3f aim = normalized(reach, folded);
    Quaternionf swing = rotation_between(folded, aim);
    // The way that the knee points comes from its axis, which a straight limb has too.
    const float twist = angle_about(aim, cross(aim, rotate(swing, axis)), goal.pole);
    swing = compose(axis_angle(aim, twist * weight), swing);

    turn_joint(local[chain.middle], middle.rotation, fold);
    turn_joint(local[chain.root], root.rotation, swing);
    if (goal.rotation) {
        const Quaternionf carried = compose(swing, compose(fold, end.rotation));
        const Quaternionf wanted = slerp(end.rotation, normalized(*goal.rotation), weight);
        turn_joint(local[chain.end], carried, compose(wanted, inverse(carried)));
    }
    return true;
}

bool solve_look_at(const Skeleton& skeleton, const LookChain& chain, const LookGoal& goal,
                   std::span<JointTransform> local) {
    if (local.size() < skeleton.size() || !is_usable(skeleton, chain, goal)) return false;
    const SightLine sight = sight_line(skeleton, chain, local);
    const Vector3f to = goal.position - sight.origin;
    const float yaw = angle_about(Vector3f::UnitY(), sight.direction, to);
    float weight = std::min(goal.weight, 1.0F);
    if (goal.fade_yaw < pi) weight *= std::clamp((pi - std::abs(yaw)) / (pi - goal.fade_yaw), 0.0F, 1.0F);
    if (!(weight > 0 && length_squared(to) > 1e-12F)) return true;

    // Less weight moves the target towards where the eye looks already, so the limits mean the same.
    const float pitch = elevation_of(to) - elevation_of(sight.direction);
    const Vector3f direction =
        rotate(yaw_and_pitch(sight.direction, yaw * weight, pitch * weight), sight.direction);
    const Vector3f target = weight < 1 ? Vector3f(sight.origin + direction * length(to)) : goal.position;
    for (const LookLink& link : chain.links) {
        turn_link(link, joint_to_model(skeleton, local, link.joint), sight_line(skeleton, chain, local),
                  target, local[link.joint]);
    }
    return true;
}

}  // namespace lope
