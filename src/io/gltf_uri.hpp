#pragma once

#include <lope/core/error.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace lope {

/// The bytes that a URI in the glTF file at `gltf` holds or names. It opens no file of over `most` bytes, and
/// none outside that file's folder and those below it. An error has only a cause.
Result<std::string> read_gltf_uri(const std::filesystem::path& gltf, std::string_view uri, std::size_t most);

}  // namespace lope
