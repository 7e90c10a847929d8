#pragma once

#include <lope/core/error.hpp>

#include <tiny_gltf.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lope {

/// A glTF or GLB file with its buffers, and none of its images.
///
/// In a loaded one, the indices that tie scenes, nodes, meshes, accessors, views and buffers together are in
/// range, a node's matrix or TRS has the right number of entries, and every view lies inside its buffer.
struct GltfDocument {
    /// The most elements that one accessor may have.
    static constexpr std::size_t most_elements = std::size_t{1} << 24U;

    std::string name;  ///< The file, for errors.
    tinygltf::Model model;
};

/// Reads no file outside the folder that `path` is in, and those below it.
Result<GltfDocument> load_gltf(const std::filesystem::path& path);

/// The components of an accessor, which must be of `type`: a TINYGLTF_TYPE other than a matrix of 2 or 3
/// rows. Normalised integers are scaled, and every value is finite.
Result<std::vector<float>> read_gltf_floats(const GltfDocument& document, int accessor, int type);

/// The values of an accessor of unsigned scalars.
Result<std::vector<std::uint32_t>> read_gltf_indices(const GltfDocument& document, int accessor);

}  // namespace lope
