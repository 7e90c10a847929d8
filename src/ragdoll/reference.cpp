#include "ragdoll/reference.hpp"

#include "core/suggest.hpp"

#include <fmt/format.h>

namespace lope {

Result<std::vector<JointTransform>> reference_in_model(const Skeleton& skeleton,
                                                       std::span<const JointTransform> reference) {
    if (reference.size() != skeleton.size()) {
        return Error{"", "reference pose",
                     fmt::format("it has {} joints, and the skeleton {}", reference.size(), skeleton.size())};
    }
    std::vector<JointTransform> model(skeleton.size());
    local_to_model(skeleton, reference, model);
    for (std::size_t i = 0; i < model.size(); ++i) {
        const Quaternionf& rotation = reference[i].rotation;
        if (!is_finite(model[i].position) || !(std::abs(dot(rotation, rotation) - 1) < 0.02F)) {
            return Error{"", "reference pose",
                         fmt::format("joint \"{}\" needs a finite position and a unit quaternion",
                                     skeleton.joints()[i].name)};
        }
        model[i].rotation = normalized(model[i].rotation);
    }
    return model;
}

Result<std::size_t> joint_named(const Skeleton& skeleton, std::string_view name, std::string_view place) {
    if (const std::optional<std::size_t> joint = skeleton.find(name)) return *joint;
    std::vector<std::string> names;
    for (const Joint& joint : skeleton.joints()) names.push_back(joint.name);
    return Error{"", std::string(place), unknown_name("joint", name, names)};
}

bool is_ancestor(const Skeleton& skeleton, std::size_t ancestor, std::size_t joint) {
    for (auto above = parent_joint(skeleton, joint); above; above = parent_joint(skeleton, *above)) {
        if (*above == ancestor) return true;
    }
    return false;
}

}  // namespace lope
