#pragma once

#include <lope/core/api.hpp>
#include <lope/core/axes.hpp>
#include <lope/core/error.hpp>
#include <lope/pose/clip.hpp>
#include <lope/pose/mesh.hpp>
#include <lope/pose/skeleton.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

// docs/import.md says what is read of each format.
namespace lope {

/// How a file's space maps to Lope's. The defaults leave it as it is stored.
struct ImportSettings {
    /// Metres in one of the file's units: 0.01 for centimetres.
    float unit = 1;
    /// The file's axis that becomes +Y.
    Axis up = Axis::y;
    /// The one that becomes +Z. By default it is z; or minus_y, as in Blender, if z or minus_z is up.
    std::optional<Axis> forward{};
};

enum class ImportFormat : std::uint8_t { bvh, gltf };

/// All that one file holds of a character.
struct Imported {
    ImportFormat format = ImportFormat::bvh;
    Skeleton skeleton{};
    /// A local pose: glTF's rest pose, or BVH's first frame, since its offsets alone are often no human pose.
    std::vector<JointTransform> reference_pose{};
    /// In the file's order, each with a name of its own. BVH has one, with a key for each frame.
    std::vector<RawClip> clips{};
    /// It has no parts if the file has none.
    SkinnedMesh mesh{};
    /// The `figure_height` of the reference pose, in metres. One that no human has is a warning, since the
    /// unit or the up axis is then probably wrong.
    float height = 0;
    /// What to pack its clips with: the defaults, made finer for a figure under 1.8 m.
    PackSettings packing{};
};

/// Reads a BVH, glTF or GLB file, by its extension. A glTF file reads nothing outside its own folder.
LOPE_IO_API Result<Imported> import_file(const std::filesystem::path& path,
                                         const ImportSettings& settings = {});

/// The same for BVH text. `file` names it in errors, and its stem names the clip.
LOPE_IO_API Result<Imported> parse_bvh(std::string_view text, std::string_view file,
                                       const ImportSettings& settings = {});

}  // namespace lope
