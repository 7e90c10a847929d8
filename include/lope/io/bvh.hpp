#pragma once

#include <lope/io/import.hpp>

namespace lope {

using BvhOptions = ImportOptions;

struct Bvh {
    Skeleton skeleton;
    RawClip clip;
    float height = 0;
};

/// `import_file`, for a file with one clip.
Result<Bvh> load_bvh(const std::filesystem::path& path, const BvhOptions& options = {});

}  // namespace lope
