#pragma once

#include <lope/collision/shape.hpp>
#include <lope/core/error.hpp>

#include <filesystem>

namespace lope {

/// The triangles of a glTF or GLB file's default scene. Only in a build with tinygltf.
Result<TriangleMesh> load_gltf_level(const std::filesystem::path& path);

}  // namespace lope
