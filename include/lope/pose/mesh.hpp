#pragma once

#include <lope/core/api.hpp>
#include <lope/pose/skeleton.hpp>
#include <lope/pose/skinning.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lope {

struct MeshVertex {
    /// As it was stored. The inverse bind matrices hold any change of units and axes.
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();
    /// Indices into the skinning matrices, the heaviest first.
    std::array<std::uint16_t, 4> bindings{};
    /// They sum to 1.
    std::array<float, 4> weights{1, 0, 0, 0};
};

/// Triangles of one material.
struct MeshPart {
    /// Several parts may share one.
    std::string name{};
    /// Linear red, green, blue and alpha.
    std::array<float, 4> base_colour{1, 1, 1, 1};
    std::vector<MeshVertex> vertices{};
    /// Anticlockwise from outside, once they are posed.
    std::vector<std::array<std::uint32_t, 3>> triangles{};
    /// Where each vertex is in its texture, from (0, 0) at the top left to (1, 1). Empty if it has none.
    std::vector<Vector2f> uvs{};
    /// With `uvs`, which of the mesh's images multiplies the base colour.
    std::size_t image = 0;
};

/// A surface that follows a skeleton, for a host to draw. Lope's runtime never needs it.
struct SkinnedMesh {
    /// These two are as `skinning_matrices` takes them: a joint and a matrix for each binding. A joint has
    /// several bindings if skins or rigid parts are bound to it differently.
    std::vector<std::uint16_t> joints{};
    std::vector<JointMatrix> inverse_binds{};
    std::vector<MeshPart> parts{};
    /// The bytes of PNG or JPEG files, in sRGB. Lope neither decodes nor checks them. A baked model keeps
    /// neither these nor the `uvs`.
    std::vector<std::string> images{};
};

/// Skins a part on the CPU, for tools and simple renderers. `matrices` are from `skinning_matrices`.
/// `positions` has room for each vertex; so has `normals`, or it is empty.
LOPE_API void skin_part(const MeshPart& part, std::span<const JointMatrix> matrices,
                        std::span<Vector3f> positions, std::span<Vector3f> normals = {});

/// From the lowest point of a figure in a local pose to the highest: of its mesh, or with none, of its
/// joints.
LOPE_API float figure_height(const Skeleton& skeleton, std::span<const JointTransform> local,
                             const SkinnedMesh* mesh);

}  // namespace lope
