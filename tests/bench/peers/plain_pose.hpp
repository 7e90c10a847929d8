#pragma once

#include <Eigen/Geometry>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The pose benchmark's baseline: Eigen, even float keys and an nlerp for each joint.
namespace lope::bench {

/// It has no scale, which Lope does carry. That favours the baseline in both time and size.
struct PlainTransform {
    Eigen::Quaternionf rotation = Eigen::Quaternionf::Identity();
    Eigen::Vector3f position = Eigen::Vector3f::Zero();
};

/// Its padding is not counted against it.
inline constexpr std::size_t plain_key_bytes = 7 * sizeof(float);

struct PlainClip {
    float rate = 0;
    int key_count = 0;  ///< At least two.
    /// A whole pose for each key.
    std::vector<PlainTransform> keys;
};

struct PoseJob {
    std::array<std::uint32_t, 2> clips{};
    std::array<float, 2> times{};
    float weight = 0;
};

/// `a` and `b` are scratch.
void plain_pose(std::span<const PlainClip> clips, std::span<const int> parents, const PoseJob& job,
                std::span<PlainTransform> a, std::span<PlainTransform> b, std::span<PlainTransform> model);

}  // namespace lope::bench
