#pragma once

#include "io/gltf_document.hpp"
#include "io/json.hpp"

namespace lope {

/// Checks all of a document's JSON that `use` will read, and returns its buffers. `chunk` is a GLB's binary
/// one. Faults go to the file.
std::vector<std::string> check_gltf_json(const JsonFile& file, GltfUse use, const std::filesystem::path& path,
                                         std::string_view chunk);

}  // namespace lope
