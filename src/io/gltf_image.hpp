#pragma once

#include "io/gltf_document.hpp"

namespace lope {

/// The bytes of one of a character's images, of which its document has only the URI or the view, unchecked.
/// It reads no file that `load_gltf` would not. An error has only a cause.
Result<std::string> read_gltf_image(const GltfDocument& document, const tinygltf::Image& image);

}  // namespace lope
