// Apart from all else, so that a checkout in another folder compiles only this again.
#include <filesystem>

namespace lope::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
    return std::filesystem::path(LOPE_SOURCE_DIR) / relative;
}

}  // namespace lope::test
