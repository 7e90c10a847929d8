#include "io/file_writer.hpp"

#include "io/file.hpp"

#include <cerrno>
#include <fstream>
#include <random>

namespace lope {

Status write_file(const std::filesystem::path& path, std::string_view bytes) {
    const auto refusal = [&](std::string cause) {
        return Error{path_text(path), "cannot write", std::move(cause)};
    };
    std::error_code ignored;
    std::error_code fault;
    const std::filesystem::file_status old = std::filesystem::status(path, ignored);
    if (exists(old) && !is_regular_file(old)) return refusal("it is there already, and is not a file");
    const std::filesystem::path target = exists(old) ? std::filesystem::canonical(path, fault) : path;
    if (fault) return refusal(fault.message());

    std::filesystem::path draft = target;
    draft += ".part" + std::to_string(std::random_device()());
    errno = 0;
    std::ofstream stream(draft, std::ios::binary);
    stream << bytes;
    stream.close();
    if (!stream) fault = {errno != 0 ? errno : EIO, std::generic_category()};
    if (!fault && exists(old)) std::filesystem::permissions(draft, old.permissions(), ignored);
    if (!fault) std::filesystem::rename(draft, target, fault);
    if (!fault) return success;
    std::filesystem::remove(draft, ignored);
    return refusal(fault.message());
}

}  // namespace lope
