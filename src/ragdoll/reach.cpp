#include <lope/pose/ik.hpp>
#include <lope/ragdoll/reach.hpp>

#include "ragdoll/mapping.hpp"
#include "ragdoll/share.hpp"
#include "ragdoll/tables.hpp"

namespace lope {
namespace {

/// Moves `faded` towards `weight`, and returns it.
float fade_weight(float& faded, float weight, float fade_time, float dt) {
    const float step = fade_time > 0 ? dt / fade_time : 1;
    const float wanted = as_share(weight);
    faded = std::clamp(wanted, as_share(faded) - step, as_share(faded) + step);
    return faded;
}

/// Where the drives would put a body, in model space.
Transform driven_body(const Rig& rig, std::span<const JointTransform> pose, std::size_t body) {
    if (body == 0) return animated_root(rig, pose);
    return hang_body(rig, body, driven_body(rig, pose, rig.bodies()[body].parent),
                     joint_target(rig, pose, body));
}

/// The limb that ends in a body, if it has three bodies besides the root.
std::optional<TwoBoneChain> limb_of(const Rig& rig, std::size_t end) {
    const std::size_t middle = rig.bodies()[end].parent;
    const RigBody& lower = rig.bodies()[middle];
    if (lower.parent == 0) return std::nullopt;
    TwoBoneChain chain{rig.bodies()[lower.parent].joint, lower.joint, rig.bodies()[end].joint};
    if (lower.limits.type == JointType::hinge) {
        const float fold = lower.limits.min_twist + lower.limits.max_twist < 0 ? -1.0F : 1.0F;
        chain.hinge = rotate(RigTables::of(rig).bodies[middle].frame_in_joint, Vector3f(fold, 0, 0));
    }
    return chain;
}

void reach_for(const RagdollAnimation& animation, const ReachGoal& limb, float weight) {
    const Rig& rig = animation.rig;
    const std::span<JointTransform> pose = animation.pose;
    const std::optional<std::size_t> end = rig.find(limb.body);
    const std::optional<TwoBoneChain> chain = end ? limb_of(rig, *end) : std::nullopt;
    if (!end || !chain) return;
    const Transform model = inverse(animation.place);
    const Vector3f target = transform_point(model, limb.target);
    const Quaternionf root = pose[chain->root].rotation;
    const Quaternionf middle = pose[chain->middle].rotation;

    // The solver moves the wrist, and the goal is for the centre of a hand that turns with the arm. Each
    // pass aims off by what the last one missed.
    const float hand = length(rig.bodies()[*end].frame.position);
    TwoBoneGoal goal{.position = target, .pole = rotate(model.rotation, limb.pole)};
    for (int pass = 0; pass < 4; ++pass) {
        pose[chain->root].rotation = root;
        pose[chain->middle].rotation = middle;
        if (!solve_two_bone(rig.skeleton(), *chain, goal, pose)) return;
        const Vector3f miss = target - driven_body(rig, pose, *end).position;
        goal.position = move_towards(target, goal.position + miss, 2 * hand);
    }
    pose[chain->root].rotation = slerp(root, pose[chain->root].rotation, weight);
    pose[chain->middle].rotation = slerp(middle, pose[chain->middle].rotation, weight);
}

}  // namespace

void ReachModule::animate(const RagdollAnimation& animation) {
    for (ReachGoal& limb : limbs) {
        const float weight = fade_weight(limb.faded, limb.weight, fade_time, animation.dt);
        if (weight > 0) reach_for(animation, limb, weight);
    }
}

void ReachModule::shift_origin(const Vector3f& offset) {
    for (ReachGoal& limb : limbs) limb.target += offset;
}

void LookModule::animate(const RagdollAnimation& animation) {
    const Rig& rig = animation.rig;
    const float share = fade_weight(faded, weight, fade_time, animation.dt);
    const std::optional<std::size_t> index = rig.find(body);
    if (share == 0 || index.value_or(0) == 0) return;
    const RigBody& head = rig.bodies()[index.value_or(0)];
    const LookLink links[] = {{rig.bodies()[head.parent].joint, as_share(parent_share), max_yaw, max_pitch},
                              {head.joint, 1, max_yaw, max_pitch}};
    const JointTransform rest = joint_to_model(rig.skeleton(), rig.reference_pose(), head.joint);
    const LookChain chain{.links = std::span(links).subspan(head.parent == 0 ? 1 : 0),
                          .eye = head.joint,
                          .origin = head.in_joint.position.cwiseQuotient(rest.scale),
                          .forward = rotate(inverse(rest.rotation), Vector3f::UnitZ())};
    solve_look_at(rig.skeleton(), chain, {transform_point(inverse(animation.place), target), share},
                  animation.pose);
}

void LookModule::shift_origin(const Vector3f& offset) {
    target += offset;
}

const FieldTable& ReachGoal::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ReachGoal, body,
                   .help = "The limb's last body. By default, the hands and then the feet, left first"),
        LOPE_FIELD(ReachGoal, target, .unit = "m", .help = "Where that body's centre goes, in the world"),
        LOPE_FIELD(ReachGoal, weight, .min = 0, .max = 1, .help = "How much of the way it goes"),
        LOPE_FIELD(ReachGoal, pole,
                   .help = "Where the elbow or the knee points. If zero, the limb swings by the least "
                           "angle"),
        LOPE_FIELD(ReachGoal, faded, .min = 0, .max = 1, .help = "Output: the weight so far"),
    };
    static constexpr auto table = make_table<ReachGoal>(list);
    return table;
}

const FieldTable& ReachModule::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ReachModule, limbs, .help = "Each has a goal of its own"),
        LOPE_FIELD(ReachModule, fade_time, .unit = "s", .min = 0,
                   .help = "The time for a weight to go from 0 to 1, or back"),
    };
    static constexpr auto table = make_table<ReachModule>(list);
    return table;
}

const FieldTable& LookModule::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(LookModule, target, .unit = "m", .help = "What it looks at, in the world"),
        LOPE_FIELD(LookModule, weight, .min = 0, .max = 1, .help = "How much of the way it turns"),
        LOPE_FIELD(LookModule, body, .help = "The body that turns. By default, `head`"),
        LOPE_FIELD(LookModule, parent_share, .min = 0, .max = 1,
                   .help = "The share of the turn that the body's parent takes"),
        LOPE_FIELD(LookModule, max_yaw, .unit = "rad", .min = 0, .max = pi,
                   .help = "The most that each of the two turns to the side"),
        LOPE_FIELD(LookModule, max_pitch, .unit = "rad", .min = 0, .max = pi,
                   .help = "The most that each of the two turns up or down"),
        LOPE_FIELD(LookModule, fade_time, .unit = "s", .min = 0,
                   .help = "The time for the weight to go from 0 to 1, or back"),
        LOPE_FIELD(LookModule, faded, .min = 0, .max = 1, .help = "Output: the weight so far"),
    };
    static constexpr auto table = make_table<LookModule>(list);
    return table;
}

}  // namespace lope
