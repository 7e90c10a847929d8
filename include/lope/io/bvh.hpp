#pragma once

#include <lope/core/error.hpp>
#include <lope/pose/clip.hpp>
#include <lope/pose/skeleton.hpp>

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace lope {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// What a BVH file does not say of itself. The defaults leave it as it is stored.
struct BvhOptions {
    /// Metres in one of the file's units: 0.01 for centimetres.
    float unit = 1;
    /// The file's axes that become +Y and +Z.
    Axis up = Axis::y;
    Axis forward = Axis::z;
};

struct Bvh {
    /// Its rest pose is the file's offsets. An End Site is a joint, named as its parent with "_End" added.
    Skeleton skeleton;
    /// A key for each frame. A file with no frames has one key, which is the rest pose.
    RawClip clip;
    /// From the lowest joint to the highest in the first frame, in metres. One that no human has is a
    /// warning, since the unit or the up axis is then probably wrong.
    float height = 0;
};

Result<Bvh> load_bvh(const std::filesystem::path& path, const BvhOptions& options = {});
/// `file` names the text in errors.
Result<Bvh> parse_bvh(std::string_view text, std::string_view file, const BvhOptions& options = {});

}  // namespace lope
