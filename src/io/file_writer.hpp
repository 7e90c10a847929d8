#pragma once

#include <lope/core/error.hpp>

#include <filesystem>
#include <string_view>

namespace lope {

/// The file appears whole or not at all. One that is replaced keeps its permissions, and a link its target.
Status write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace lope
