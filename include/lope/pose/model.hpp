#pragma once

#include <lope/core/api.hpp>
#include <lope/pose/clip.hpp>
#include <lope/pose/mesh.hpp>
#include <lope/pose/skeleton.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lope {

/// Constant data that a higher module made for a model, such as a matching database. It is how a motion
/// source reaches such data by name. Use that module's functions, which know the type.
struct ModelAttachment {
    std::string kind{};
    std::string name{};
    std::shared_ptr<const void> data{};
};

/// A figure and the clips that it can play, in metres. Copies share the keys and the mesh.
struct Model {
    Skeleton skeleton{};
    /// A local pose that stands, faces +Z and has its soles on y = 0. Whatever must know how the body is
    /// built, such as a ragdoll, measures this: the rest pose of captured data is often no human pose.
    std::vector<JointTransform> reference_pose{};
    std::vector<Clip> clips{};
    /// For a host to draw; null if the model has none.
    std::shared_ptr<const SkinnedMesh> mesh{};
    /// A baked model does not keep these.
    std::vector<ModelAttachment> attachments{};

    /// The first clip of that name, or null.
    LOPE_API const Clip* find_clip(std::string_view name) const;
    /// Drops every clip's joint keys, and keeps all that a tick needs. For a server.
    LOPE_API void strip_keys();
};

}  // namespace lope
