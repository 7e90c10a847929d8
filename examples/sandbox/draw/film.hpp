#pragma once

#include "app/window.hpp"

#include <filesystem>

namespace lope::sandbox {

/// Writes what has been drawn, and not yet presented, as a PNG file.
Status save_screenshot(const std::filesystem::path& path, Size size);

}  // namespace lope::sandbox
