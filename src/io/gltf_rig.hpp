#pragma once

#include <lope/pose/clip.hpp>
#include <lope/pose/mesh.hpp>
#include <lope/pose/skeleton.hpp>

#include "io/gltf_document.hpp"

#include <span>
#include <string>
#include <vector>

namespace lope {

/// Which of a document's nodes are joints, and how their transforms become a pose.
///
/// What stands still above the skeleton is folded into its roots. A uniform scale up there goes into the
/// bones' lengths and the inverse bind matrices, so that IK and ragdolls find a skeleton of scale 1.
class GltfRig {
public:
    static constexpr int none = -1;

    /// A node as seen from the joint that carries it.
    struct Anchor {
        int joint = none;
        Affine matrix;
    };

    static Result<GltfRig> create(const GltfDocument& document);

    const Skeleton& skeleton() const { return skeleton_; }
    /// The nodes of the scene, parents first.
    std::span<const std::size_t> scene() const { return scene_; }
    /// `none` for a node that is no joint.
    int joint_of(std::size_t node) const { return joint_of_[node]; }
    const Anchor& anchor(std::size_t node) const { return anchors_[node]; }
    /// The joints' nodes, as they are stored.
    const std::vector<JointTransform>& stored() const { return stored_; }

    /// Turns a transform for each joint's node into a local pose.
    void to_pose(std::span<JointTransform> transforms) const;
    /// The cause of a warning if `local_to_model` would misplace some joint of a local pose; or else nothing.
    std::string uneven_scale_warning(std::span<const JointTransform> pose) const;

private:
    struct Link {
        int parent = Joint::no_parent;
        /// What was folded into a root, without its scale.
        Transform above;
        /// The scale that was taken out above the joint, and of the joint itself.
        float carried = 1;
        float own = 1;
    };
    class Builder;

    Skeleton skeleton_;
    std::vector<std::size_t> scene_;
    std::vector<int> joint_of_;
    std::vector<Anchor> anchors_;
    std::vector<JointTransform> stored_;
    std::vector<Link> links_;
};

Result<std::vector<RawClip>> read_gltf_clips(const GltfDocument& document, const GltfRig& rig);
Result<SkinnedMesh> read_gltf_mesh(const GltfDocument& document, const GltfRig& rig);

}  // namespace lope
