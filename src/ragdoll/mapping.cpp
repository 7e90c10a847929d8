#include "ragdoll/mapping.hpp"

#include <lope/ragdoll/ragdoll.hpp>

#include "ragdoll/follow_state.hpp"
#include "ragdoll/reference.hpp"

#include <cassert>

// Each function walks only the few joints between two bodies, so none needs room for a model-space pose.
namespace lope {
namespace {

/// The model-space transform of a joint's parent.
JointTransform space_above(const Skeleton& skeleton, std::span<const JointTransform> pose,
                           std::size_t joint) {
    const std::optional<std::size_t> parent = parent_joint(skeleton, joint);
    if (!parent) return {};
    const JointTransform outer = space_above(skeleton, pose, *parent);
    const JointTransform& inner = pose[*parent];
    return {compose(outer.rotation, inner.rotation),
            outer.position + rotate(outer.rotation, outer.scale.cwiseProduct(inner.position)),
            outer.scale.cwiseProduct(inner.scale)};
}

/// Takes the space that a body's joint is posed in to its `parent_frame`.
Quaternionf into_parent_frame(const Rig& rig, std::span<const JointTransform> pose, const RigBody& body) {
    const RigBody& parent = rig.bodies()[body.parent];
    Quaternionf between = Quaternionf::Identity();
    for (auto joint = parent_joint(rig.skeleton(), body.joint); joint && *joint != parent.joint;
         joint = parent_joint(rig.skeleton(), *joint)) {
        between = compose(pose[*joint].rotation, between);
    }
    return compose(inverse(compose(parent.in_joint.rotation, body.parent_frame.rotation)), between);
}

/// A body's `frame` in the space of its skeleton joint.
Quaternionf frame_in_joint(const RigBody& body) {
    return compose(body.in_joint.rotation, body.frame.rotation);
}

/// Without this a limp ragdoll would go on walking with its toes and collar bones, and its skin would part
/// from its bodies, whose pivots are those of the reference pose.
void fade_to_reference(const Rig& rig, float strength, std::span<JointTransform> pose) {
    for (std::size_t i = 0; i < rig.reference().size(); ++i) {
        const JointTransform& reference = rig.reference()[i];
        pose[i].rotation = nlerp(reference.rotation, pose[i].rotation, strength);
        pose[i].position = reference.position + (pose[i].position - reference.position) * strength;
    }
}

void pose_root(const Rig& rig, const Transform& body_in_model, std::span<JointTransform> pose) {
    const RigBody& root = rig.bodies()[0];
    const Transform joint = compose(body_in_model, inverse(root.in_joint));
    const JointTransform above = space_above(rig.skeleton(), pose, root.joint);
    const Quaternionf back = inverse(above.rotation);
    const Vector3f position = rotate(back, joint.position - above.position).cwiseQuotient(above.scale);
    pose[root.joint].rotation = normalized(compose(back, joint.rotation));
    // Under a scale of zero, any position is as good as another.
    if (is_finite(position)) pose[root.joint].position = position;
}

}  // namespace

Transform animated_root(const Rig& rig, std::span<const JointTransform> pose) {
    const RigBody& root = rig.bodies()[0];
    const JointTransform above = space_above(rig.skeleton(), pose, root.joint);
    const JointTransform& local = pose[root.joint];
    return compose(
        Transform{above.position + rotate(above.rotation, above.scale.cwiseProduct(local.position)),
                  normalized(compose(above.rotation, local.rotation))},
        root.in_joint);
}

Quaternionf animated_joint(const Rig& rig, std::span<const JointTransform> pose, const RigBody& body) {
    return normalized(compose(into_parent_frame(rig, pose, body),
                              compose(pose[body.joint].rotation, frame_in_joint(body))));
}

void read_ragdoll_pose(const Rig& rig, ConstState state, const RagdollBodies& bodies, const Transform& place,
                       std::span<JointTransform> pose) {
    assert(pose.size() >= rig.skeleton().size() && state.size() >= rig.layout().size());
    const auto& follow = state_at<FollowState>(state, 0);
    if (!follow.started) return;

    std::array<Transform, Rig::capacity> physical;
    std::array<Quaternionf, Rig::capacity> unreachable;
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        physical[i] = bodies.body(i).pose;
        // The next tick resets such a ragdoll. Until then the animation stands in for it.
        if (!is_finite(physical[i].position) || !is_finite(physical[i].rotation)) return;
        if (i == 0) continue;
        const Quaternionf animated = animated_joint(rig, pose, rig.bodies()[i]);
        unreachable[i] = compose(inverse(clamp_to_limits(rig.bodies()[i].limits, animated)), animated);
    }
    if (follow.strength < 1) fade_to_reference(rig, follow.strength, pose);
    pose_root(rig, compose(inverse(place), physical[0]), pose);
    for (std::size_t i = 1; i < rig.bodies().size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        const Quaternionf joint =
            compose(inverse(compose(physical[body.parent].rotation, body.parent_frame.rotation)),
                    compose(physical[i].rotation, body.frame.rotation));
        const Quaternionf shown =
            compose(joint, nlerp(Quaternionf::Identity(), unreachable[i], follow.strength));
        pose[body.joint].rotation = normalized(compose(inverse(into_parent_frame(rig, pose, body)),
                                                       compose(shown, inverse(frame_in_joint(body)))));
    }
}

}  // namespace lope
