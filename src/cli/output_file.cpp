#include "output_file.hpp"

#include <cerrno>
#include <random>

namespace lope::cli {

OutputFile::~OutputFile() {
    stream_.close();
    std::error_code ignored;
    if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

Error OutputFile::failure(const std::error_code& cause) const {
    return {path_.string(), "cannot write", cause.message()};
}

Status OutputFile::open(const std::string& path) {
    path_ = path;
    std::error_code ignored;
    const auto status = std::filesystem::symlink_status(path_, ignored);
    if (!exists(status) || is_regular_file(status))
        draft_ = path + ".part" + std::to_string(std::random_device()());
    stream_.open(draft_.empty() ? path_ : draft_, std::ios::binary);
    if (!stream_) return failure({errno, std::generic_category()});
    return success;
}

Status OutputFile::commit() {
    stream_.close();
    if (!stream_) return failure({errno, std::generic_category()});
    std::error_code cause;
    if (!draft_.empty()) std::filesystem::rename(draft_, path_, cause);
    if (cause) return failure(cause);
    return success;
}

}  // namespace lope::cli
