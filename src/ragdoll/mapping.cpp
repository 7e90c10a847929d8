#include "ragdoll/mapping.hpp"

#include <lope/ragdoll/ragdoll.hpp>

#include "ragdoll/memory.hpp"
#include "ragdoll/scratch.hpp"
#include "ragdoll/share.hpp"
#include "ragdoll/tables.hpp"

// Each function walks only the few joints between two bodies, so none needs room for a model-space pose.
namespace lope {
namespace {

/// Unlike `normalized`, it leaves what is not a rotation not finite.
Quaternionf unit_rotation(const Quaternionf& rotation) {
    const float scale = 1 / std::sqrt(dot(rotation, rotation));
    return {rotation.w() * scale, rotation.x() * scale, rotation.y() * scale, rotation.z() * scale};
}

JointTransform under(const JointTransform& outer, const JointTransform& inner) {
    return {compose(outer.rotation, inner.rotation),
            outer.position + rotate(outer.rotation, outer.scale.cwiseProduct(inner.position)),
            outer.scale.cwiseProduct(inner.scale)};
}

/// The model-space transform of the parent of the root's joint.
JointTransform above_root(const Rig& rig, std::span<const JointTransform> pose) {
    JointTransform space;
    for (const std::uint16_t joint : RigTables::of(rig).bodies[0].between) space = under(space, pose[joint]);
    return space;
}

/// Takes the space that a body's joint is posed in to its `parent_frame`.
Quaternionf into_parent_frame(const BodyTables& body, std::span<const JointTransform> pose) {
    Quaternionf rotation = body.into_parent_frame;
    for (const std::uint16_t joint : body.between) rotation = compose(rotation, pose[joint].rotation);
    return rotation;
}

/// A body's `frame` in its `parent_frame`, whatever the limits say.
Quaternionf animated_joint(const Rig& rig, std::span<const JointTransform> pose, std::size_t body) {
    const BodyTables& tables = RigTables::of(rig).bodies[body];
    return unit_rotation(compose(into_parent_frame(tables, pose),
                                 compose(pose[rig.bodies()[body].joint].rotation, tables.frame_in_joint)));
}

/// How far each joint goes from the animated pose to the physical one.
struct BlendWeights {
    float all = 1;
    std::span<const float> joints;

    float operator[](std::size_t joint) const {
        return as_share(joint < joints.size() ? all * joints[joint] : all);
    }
};

/// Without this a limp ragdoll would go on walking with its toes and collar bones, and its skin would part
/// from its bodies, whose pivots are those of the reference pose.
void relax_joints(const Rig& rig, std::span<const BodyMemory> memories, const BlendWeights& weights,
                  std::span<JointTransform> pose) {
    const std::span<const std::uint8_t> carriers = RigTables::of(rig).carriers;
    for (std::size_t i = 0; i < carriers.size(); ++i) {
        if (carriers[i] == RigTables::no_body || memories[carriers[i]].tone == 1) continue;
        const float share = (1 - memories[carriers[i]].tone) * weights[i];
        if (share == 0) continue;
        const JointTransform& reference = rig.reference_pose()[i];
        pose[i].rotation = nlerp(pose[i].rotation, reference.rotation, share);
        pose[i].position += (reference.position - pose[i].position) * share;
    }
}

Quaternionf blended(const Quaternionf& animated, const Quaternionf& physical, float weight) {
    if (weight == 0) return animated;
    return weight == 1 ? normalized(physical) : slerp(animated, normalized(physical), weight);
}

void pose_root(const Rig& rig, const Transform& body_in_model, float weight, std::span<JointTransform> pose) {
    const RigBody& root = rig.bodies()[0];
    const Transform joint = compose(body_in_model, inverse(root.in_joint));
    const JointTransform above = above_root(rig, pose);
    const Quaternionf back = inverse(above.rotation);
    const Vector3f position = rotate(back, joint.position - above.position).cwiseQuotient(above.scale);
    JointTransform& local = pose[root.joint];
    local.rotation = blended(local.rotation, compose(back, joint.rotation), weight);
    // Under a scale of zero, any position is as good as another.
    if (is_finite(position)) local.position += (position - local.position) * weight;
}

}  // namespace

Transform animated_root(const Rig& rig, std::span<const JointTransform> pose) {
    const RigBody& root = rig.bodies()[0];
    const JointTransform joint = under(above_root(rig, pose), pose[root.joint]);
    return compose(Transform{joint.position, unit_rotation(joint.rotation)}, root.in_joint);
}

Quaternionf joint_target(const Rig& rig, std::span<const JointTransform> pose, std::size_t body) {
    Quaternionf animated = animated_joint(rig, pose, body);
    if (!std::isfinite(animated.w())) return animated;
    return clamp_to_limits(rig.bodies()[body].limits, RigTables::of(rig).bodies[body].sines, animated);
}

Transform hang_body(const Rig& rig, std::size_t body, const Transform& parent, const Quaternionf& target) {
    const Transform pivot = compose(parent, rig.bodies()[body].parent_frame);
    return compose(Transform{pivot.position, compose(pivot.rotation, target)},
                   RigTables::of(rig).bodies[body].from_frame);
}

Vector3f turn_rate(const Quaternionf& from, const Quaternionf& to, float dt) {
    const Quaternionf turn = compose(to, inverse(from));
    const Vector3f part = turn.vec();
    const float square = length_squared(part);
    if (square > 0.04F) return to_rotation_vector(turn) / dt;
    // The series of 2 asin(s) / s, which is good to 3 parts in a million here.
    return part * (std::copysign(2 + square * (1.0F / 3 + square * 0.15F), turn.w()) / dt);
}

BodyState arriving(const Transform& from, const Transform& to, float dt) {
    return {to, (to.position - from.position) / dt, turn_rate(from.rotation, to.rotation, dt)};
}

void Ragdoll::read_pose(const Transform& place, std::span<JointTransform> pose, float weight,
                        std::span<const float> joint_weights) const {
    const Rig& rig = *rig_;
    if (!core_memory(state_).started || pose.size() < rig.skeleton().size() || !is_finite(place)) return;
    const std::span<const RigBody> bodies = rig.bodies();
    const std::span<const BodyTables> tables = RigTables::of(rig).bodies;
    const std::span<const BodyMemory> memories = body_memories(rig, state_);
    const BlendWeights weights{weight, joint_weights};

    PerBody<Transform> physical(bodies.size());
    PerBody<Quaternionf> animated(bodies.size(), Quaternionf::Identity());
    PerBody<Quaternionf> unreachable(bodies.size(), Quaternionf::Identity());
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        physical[i] = bodies_->body(i).pose;
        // The next `sense` resets such a ragdoll. Until then the animation stands in for it.
        if (!is_finite(physical[i])) return;
        animated[i] = pose[bodies[i].joint].rotation;
        if (i == 0 || memories[i].tone == 0) continue;
        const Quaternionf wanted = animated_joint(rig, pose, i);
        unreachable[i] = compose(inverse(clamp_to_limits(bodies[i].limits, tables[i].sines, wanted)), wanted);
        if (memories[i].tone < 1)
            unreachable[i] = nlerp(Quaternionf::Identity(), unreachable[i], memories[i].tone);
    }
    relax_joints(rig, memories, weights, pose);
    const Transform model = inverse(Transform{place.position, normalized(place.rotation)});
    pose_root(rig, compose(model, physical[0]), weights[bodies[0].joint], pose);
    for (std::size_t i = 1; i < bodies.size(); ++i) {
        const RigBody& body = bodies[i];
        const Quaternionf joint =
            compose(inverse(compose(physical[body.parent].rotation, body.parent_frame.rotation)),
                    compose(physical[i].rotation, body.frame.rotation));
        const Quaternionf local =
            compose(inverse(into_parent_frame(tables[i], pose)),
                    compose(compose(joint, unreachable[i]), inverse(tables[i].frame_in_joint)));
        pose[body.joint].rotation = blended(animated[i], local, weights[body.joint]);
    }
}

}  // namespace lope
