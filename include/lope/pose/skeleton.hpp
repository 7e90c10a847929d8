#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/math.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lope {

/// Where a joint is: in its parent's space in a local pose, in the character's in a model-space pose.
/// It scales first, then rotates, then translates. Model space has +Y up, +Z forward and the feet at zero.
struct JointTransform {
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f position = Vector3f::Zero();  ///< m.
    alignas(16) Vector3f scale = Vector3f::Ones();
};

struct Joint {
    static constexpr int no_parent = -1;

    std::string name{};
    int parent = no_parent;  ///< An earlier joint.
    JointTransform rest{};   ///< Local.
};

/// A tree of named joints, parents first. A pose is one JointTransform for each, in this order.
/// It is constant, so any number of threads may share it.
class Skeleton {
public:
    static constexpr std::size_t capacity = 1024;

    LOPE_API static Result<Skeleton> create(std::vector<Joint> joints);

    std::size_t size() const { return joints_.size(); }
    std::span<const Joint> joints() const { return joints_; }
    LOPE_API std::optional<std::size_t> find(std::string_view name) const;

private:
    friend LOPE_API void local_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                                        std::span<JointTransform> model);

    std::vector<Joint> joints_;
    /// The order in which `local_to_model` visits the joints.
    std::vector<std::uint16_t> schedule_;
};

/// Both spans hold a whole pose. They may be the same. Scales multiply axis by axis, which is exact unless a
/// joint turns under an unevenly scaled one; for that, see <lope/pose/skinning.hpp>.
LOPE_API void local_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                             std::span<JointTransform> model);

}  // namespace lope
