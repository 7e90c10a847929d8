#include "character/figure.hpp"

#include "core/vector_math.hpp"
#include "ragdoll/roles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {

Errors check_figure(const CharacterDescription& parts) {
    const std::size_t joints = parts.model ? parts.model->skeleton.size() : 0;
    Errors errors;
    const auto expect = [&](const char* place, std::size_t count) {
        if (count == joints) return;
        errors.push_back({"", place,
                          parts.model ? fmt::format("is for {} joints, but the model has {}", count, joints)
                                      : "needs a model"});
    };
    if (parts.model) expect("model.reference_pose", parts.model->reference_pose.size());
    if (parts.animation) expect("animation", parts.animation->joint_count());
    if (parts.ragdoll) expect("ragdoll", parts.ragdoll->skeleton().size());
    return errors;
}

Errors figure_warnings(const CharacterDescription& parts) {
    if (!parts.model) return {};
    const Skeleton& skeleton = parts.model->skeleton;
    std::vector<JointTransform> pose(skeleton.size());
    local_to_model(skeleton, parts.model->reference_pose, pose);
    Errors warnings;
    const auto warn = [&](std::string cause) { warnings.push_back({"", "model", std::move(cause)}); };

    float reach = 0;
    for (const JointTransform& joint : pose) reach = std::max(reach, length(joint.position));
    // A long tail reaches a few capsule heights. The least slip of unit, inches for metres, is 39 times.
    if (reach > 10 * parts.controller.height) {
        warn(fmt::format(
            "has a joint {:.3g} m from its feet, but the capsule is {:.3g} m high: is it in metres?", reach,
            parts.controller.height));
    }

    const Result<std::array<LimbJoints, 2>> legs = find_legs(skeleton);
    if (!legs) return warnings;
    const Vector3f& left_hip = pose[(*legs)[0][0]].position;
    const Vector3f& right_hip = pose[(*legs)[1][0]].position;
    const Vector3f leg = left_hip - pose[(*legs)[0][2]].position;
    const Vector3f across = left_hip - right_hip;
    if (leg.y() < 0.5F * length(leg)) {
        warn("its hips are not above its ankles: is +Y up?");
    } else if (across.x() < 0.5F * length(across)) {
        warn("its left hip is not towards +X: does it face +Z, and is it right-handed?");
    }
    return warnings;
}

}  // namespace lope
