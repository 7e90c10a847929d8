#pragma once

#include <lope/pose/clip.hpp>

#include <cstdint>
#include <span>
#include <vector>

// Most of a pose is the same in every clip: bones keep their lengths, and an additive clip turns a few
// joints. Finding that out once lets each mix pass over the rest.
namespace lope {

/// Some joints, each with a factor on a mix's weight. Both lists repeat their last to fill the widest vector.
struct JointList {
    std::size_t count = 0;
    /// Where each is in a pose, in floats.
    std::vector<std::uint16_t> offsets;
    std::vector<float> mask;
};

struct PoseParts {
    JointList rotations;
    /// Positions and scales.
    JointList places;
};

/// Gathers the parts in which some poses differ from others.
class PoseChanges {
public:
    explicit PoseChanges(std::size_t joint_count) : turns_(joint_count), moves_(joint_count) {}

    void compare(std::span<const JointTransform> pose, std::span<const JointTransform> other);
    /// At any time of the clip. One with no keys differs in nothing.
    void compare(const Clip& clip, std::span<const JointTransform> other);
    void include_all();

    /// Those that differ and that the mask lets through. An empty mask is all ones.
    PoseParts parts(std::span<const float> mask) const;

private:
    std::vector<bool> turns_;
    std::vector<bool> moves_;
};

}  // namespace lope
