#pragma once

#include <lope/ragdoll/humanoid.hpp>

#include <array>
#include <optional>

namespace lope {

/// From the trunk outwards: upper arm, forearm and hand, or thigh, shin and foot.
using LimbJoints = std::array<std::size_t, 3>;

/// The skeleton's joint for each of a humanoid's bodies.
struct HumanoidRoles {
    std::size_t pelvis = 0;
    std::optional<std::size_t> abdomen;
    std::size_t chest = 0;
    std::size_t head = 0;
    std::array<LimbJoints, 2> arms{};  ///< Left, then right.
    std::array<LimbJoints, 2> legs{};
};

/// Fills in what `given` leaves empty. `model` is the reference pose in model space.
Result<HumanoidRoles> find_roles(const Skeleton& skeleton, std::span<const JointTransform> model,
                                 const HumanoidJoints& given, bool with_abdomen = false);

/// The legs alone, by their names: left, then right.
Result<std::array<LimbJoints, 2>> find_legs(const Skeleton& skeleton);

}  // namespace lope
