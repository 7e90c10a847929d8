#pragma once

#include <lope/pose/skeleton.hpp>

#include <span>
#include <string_view>
#include <vector>

// What both rig builders ask of a skeleton.
namespace lope {

/// A local reference pose in model space, if it is whole and finite.
Result<std::vector<JointTransform>> reference_in_model(const Skeleton& skeleton,
                                                       std::span<const JointTransform> reference);

/// The joint of that name, or an error at `place` that suggests the nearest.
Result<std::size_t> joint_named(const Skeleton& skeleton, std::string_view name, std::string_view place);

inline std::optional<std::size_t> parent_joint(const Skeleton& skeleton, std::size_t joint) {
    const int parent = skeleton.joints()[joint].parent;
    if (parent == Joint::no_parent) return std::nullopt;
    return static_cast<std::size_t>(parent);
}

/// Whether `ancestor` is on the way from `joint` to its root. No joint is its own ancestor.
bool is_ancestor(const Skeleton& skeleton, std::size_t ancestor, std::size_t joint);

}  // namespace lope
