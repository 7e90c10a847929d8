#pragma once

#include <filesystem>

namespace lope {

/// Tells a `files_read_by` that is under way on this thread.
void note_reading(const std::filesystem::path& path);

}  // namespace lope
