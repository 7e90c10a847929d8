#pragma once

#include <lope/collision/shape.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>

#include <filesystem>
#include <string_view>

namespace lope {

/// The triangles of an OBJ, glTF or GLB file, by its extension, in the file's own units and axes.
/// Faces may be concave. A glTF scene's node transforms are applied.
LOPE_IO_API Result<TriangleMesh> load_level(const std::filesystem::path& path);

/// The same for OBJ text. `file` names it in errors.
LOPE_IO_API Result<TriangleMesh> parse_obj(std::string_view text, std::string_view file);

}  // namespace lope
