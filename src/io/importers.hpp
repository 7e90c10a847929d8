#pragma once

#include <lope/io/import.hpp>

#include "io/limits.hpp"

#include <string>
#include <unordered_map>

// Each format's reader gives a character in the file's own units and axes, with no height yet.
namespace lope {

Result<Imported> read_bvh(std::string_view text, std::string_view file);
Result<Imported> read_gltf(const std::filesystem::path& path);

/// Hands out names that differ, by adding "_2", "_3" and so on.
class UniqueNames {
public:
    std::string take(const std::string& wanted);

private:
    /// The last suffix that was tried for each name.
    std::unordered_map<std::string, int> copies_;
};

}  // namespace lope
