#pragma once

#include <lope/pose/clip.hpp>

#include <cstdint>
#include <random>
#include <span>
#include <vector>

// Made-up skeletons and clips, and references in doubles to judge results by.
namespace lope::test {

using Pose = std::vector<JointTransform>;

/// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high);
    Vector3f vector(float low, float high);
    /// Of either sign.
    Quaternionf rotation();
    /// Scales are uneven.
    Pose pose(std::size_t joints);
    /// Bones are up to about `bone` long. Most joints hang from the one before, and a few are roots.
    Skeleton skeleton(std::size_t joints, float bone = 0.2F);
    /// About a second at uneven times, with one jump. Some rotations, positions and scales move.
    RawClip clip(const Skeleton& skeleton, std::size_t keys);

private:
    std::mt19937 engine_;
};

Quaternionf turn_about_z(float degrees);
Pose pose_at(const Clip& clip, float time);
std::vector<std::uint32_t> bits_of(std::span<const JointTransform> pose);

JointTransform true_blend(const JointTransform& from, const JointTransform& to, double weight);
Pose true_pose(const RawClip& clip, float time);
std::vector<Eigen::Affine3d> true_matrices(const Skeleton& skeleton, std::span<const JointTransform> local);
/// The most that any number differs between two poses, whatever the quaternions' signs.
double pose_gap(std::span<const JointTransform> a, std::span<const JointTransform> b);

}  // namespace lope::test
