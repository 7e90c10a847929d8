#include <lope/pose/skeleton.hpp>

#include <fmt/core.h>

#include <cassert>
#include <unordered_set>

namespace lope {

Result<Skeleton> Skeleton::create(std::vector<Joint> joints) {
    if (joints.empty() || joints.size() > capacity) {
        return Error{"", "joints", fmt::format("a skeleton has 1 to {}, not {}", capacity, joints.size())};
    }
    Errors errors;
    std::unordered_set<std::string_view> names;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        Joint& joint = joints[i];
        const auto fail = [&](const char* cause) {
            errors.push_back({"", fmt::format("joint \"{}\"", joint.name), cause});
        };
        if (!names.insert(joint.name).second) fail("another joint has this name");
        if (joint.parent < Joint::no_parent || joint.parent >= static_cast<int>(i)) {
            fail("its parent is not an earlier joint");
        }
        if (!is_finite(joint.rest.position) || !is_finite(joint.rest.rotation) ||
            !is_finite(joint.rest.scale)) {
            fail("its rest transform is not finite");
        }
        joint.rest.rotation = normalized(joint.rest.rotation);
    }
    if (!errors.empty()) return errors;
    Skeleton skeleton;
    skeleton.joints_ = std::move(joints);
    return skeleton;
}

std::optional<std::size_t> Skeleton::find(std::string_view name) const {
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        if (joints_[i].name == name) return i;
    }
    return std::nullopt;
}

void local_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                    std::span<JointTransform> model) {
    assert(local.size() >= skeleton.size() && model.size() >= skeleton.size());
    for (std::size_t i = 0; i < skeleton.size(); ++i) {
        const int parent = skeleton.joints()[i].parent;
        if (parent == Joint::no_parent) {
            model[i] = local[i];
            continue;
        }
        const JointTransform& outer = model[static_cast<std::size_t>(parent)];
        model[i] = {compose(outer.rotation, local[i].rotation),
                    outer.position + rotate(outer.rotation, outer.scale.cwiseProduct(local[i].position)),
                    outer.scale.cwiseProduct(local[i].scale)};
    }
}

}  // namespace lope
