#pragma once

#include <lope/matching/description.hpp>

#include <optional>

namespace lope {

/// What building a database must know of a skeleton. Pairs are left, then right.
struct MatchingBody {
    const Skeleton* skeleton = nullptr;
    /// The reference pose: local, and in model space.
    std::span<const JointTransform> reference;
    std::vector<JointTransform> standing;
    std::size_t hips = 0;
    std::array<std::size_t, 2> ankles{};
    /// An ankle that has no child is its own toe.
    std::array<std::size_t, 2> toes{};
    /// The hips' height, which all tolerances are shares of.
    float size = 1;
    /// For each joint, its like on the other side, or itself.
    std::vector<std::size_t> twins;
};

/// It points into the description.
Result<MatchingBody> measure_body(const MatchingDescription& description);

Result<std::size_t> find_joint(const Skeleton& skeleton, const std::string& name, std::string place);

}  // namespace lope
