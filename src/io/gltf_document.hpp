#pragma once

#include <lope/core/error.hpp>

#include "pose/affine.hpp"

#include <tiny_gltf.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lope {

/// Where an image is. Neither part has been checked.
struct GltfImage {
    std::string uri;
    std::optional<std::size_t> view;
};

/// A glTF or GLB file with its buffers, and none of its images' bytes.
///
/// In a loaded one, the indices that tie scenes, nodes, meshes, accessors, views and buffers together are in
/// range, a node's matrix or TRS has the right number of entries, and every view lies inside its buffer.
struct GltfDocument {
    /// The most elements that one accessor may have.
    static constexpr std::size_t most_elements = std::size_t{1} << 24U;

    std::string name;  ///< The file, for errors.
    tinygltf::Model model;
    /// These take the place of the model's own.
    std::vector<std::string> buffers;
    std::vector<GltfImage> images;
    /// The bytes of its JSON and its buffers.
    std::size_t size = 0;
};

/// A level uses no skins, animations or materials, so only a character's are checked and safe to read.
enum class GltfUse : std::uint8_t { level, character };

/// Reads no file outside the folder that `path` is in, and those below it.
Result<GltfDocument> load_gltf(const std::filesystem::path& path, GltfUse use);

/// It reads no file that `load_gltf` would not, nor one of over `most` bytes. An error has only a cause.
Result<std::string> read_gltf_image(const GltfDocument& document, const GltfImage& image, std::size_t most);

/// Of the default scene, or the first; with no scenes, every node that is no other's child.
std::vector<int> gltf_scene_roots(const tinygltf::Model& model);

/// A node's translation, rotation and scale, which one with a matrix lacks.
JointTransform gltf_node_parts(const tinygltf::Node& node);
/// Its transform, whichever way it is given.
Affine gltf_node_matrix(const tinygltf::Node& node);

/// Whether a channel sets a translation, a rotation or a scale.
bool moves_a_node(const tinygltf::AnimationChannel& channel);

/// The elements of an accessor that exists.
std::size_t gltf_count(const GltfDocument& document, int accessor);

/// Whether it has positions, and is a list, a strip or a fan.
bool has_triangles(const tinygltf::Primitive& primitive);
/// No fewer than the corners of such a primitive's triangles, without reading them.
std::size_t gltf_corners(const GltfDocument& document, const tinygltf::Primitive& primitive);

/// The components of an accessor, which must be of `type`: a TINYGLTF_TYPE other than a matrix of 2 or 3
/// rows. Normalised integers are scaled, and every value is finite.
Result<std::vector<float>> read_gltf_floats(const GltfDocument& document, int accessor, int type);

/// The values of an accessor of unsigned scalars.
Result<std::vector<std::uint32_t>> read_gltf_indices(const GltfDocument& document, int accessor);

/// Of a primitive that has them. Each corner is one of its vertices.
Result<std::vector<std::array<std::uint32_t, 3>>> read_gltf_triangles(const GltfDocument& document,
                                                                      const tinygltf::Primitive& primitive);

}  // namespace lope
