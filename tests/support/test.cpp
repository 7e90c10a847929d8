#define CATCH_CONFIG_RUNNER
#include "support/test.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

namespace lope::test {

float distance(const Vector3f& a, const Vector3f& b) {
    return (a - b).norm();
}

float angle_between(const Quaternionf& a, const Quaternionf& b) {
    return a.angularDistance(b);
}

std::filesystem::path data_path(const std::filesystem::path& relative) {
    const char* chosen = std::getenv("LOPE_DATA_DIR");
    const std::filesystem::path folder = source_path(chosen ? chosen : "../shared");
    if (!std::filesystem::is_directory(folder / "data")) {
        std::printf("Skipped: no data in %s; set LOPE_DATA_DIR\n", folder.string().c_str());
        std::fflush(stdout);
        std::_Exit(77);
    }
    return folder / relative;
}

TempFolder::TempFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / ("lope-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
}

}  // namespace lope::test

// NOLINTNEXTLINE(bugprone-exception-escape): the session catches what tests throw.
int main(int argc, char** argv) {
    return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
}
