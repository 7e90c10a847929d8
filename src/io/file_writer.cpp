#include <lope/io/file.hpp>

#include "io/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace lope {
namespace {

/// A new file beside its target, which is removed unless it takes the target's place.
class DraftFile {
public:
    explicit DraftFile(const std::filesystem::path& target)
        : path_(target.parent_path() / fmt::format("lope-{:08x}.part", std::random_device()())) {
#ifdef _WIN32
        file_ = _wfopen(path_.c_str(), L"wb");
#else
        file_ = std::fopen(path_.c_str(), "wbx");
#endif
        note(file_ != nullptr);
        if (fault) path_.clear();
    }
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile() {
        if (file_ != nullptr) std::fclose(file_);
        std::error_code ignored;
        if (!path_.empty()) std::filesystem::remove(path_, ignored);
    }

    void append(std::string_view bytes) {
        if (!fault && !bytes.empty()) note(std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
    }

    void replace(const std::filesystem::path& target, const std::filesystem::file_status& old) {
        note(std::fflush(file_) == 0);
        // Otherwise the new name may reach the disk before the bytes do. Some file systems cannot sync.
#ifdef _WIN32
        _commit(_fileno(file_));
#else
        note(fsync(fileno(file_)) == 0 || errno == EINVAL || errno == ENOTSUP);
#endif
        note(std::fclose(std::exchange(file_, nullptr)) == 0);
        if (std::error_code ignored; exists(old))
            std::filesystem::permissions(path_, old.permissions(), ignored);
        if (!fault) std::filesystem::rename(path_, target, fault);
        if (!fault) path_.clear();
    }

    /// The first.
    std::error_code fault;

private:
    void note(bool worked) {
        if (!worked && !fault) fault = {errno != 0 ? errno : EIO, std::generic_category()};
    }

    std::filesystem::path path_;
    std::FILE* file_ = nullptr;
};

}  // namespace

Status write_file(const std::filesystem::path& path, const std::function<Status(const AppendBytes&)>& make) {
    const auto refusal = [&](std::string cause) {
        return Error{path_text(path), "cannot write", std::move(cause)};
    };
    std::error_code ignored;
    std::error_code fault;
    const std::filesystem::file_status old = std::filesystem::status(path, ignored);
    if (exists(old) && !is_regular_file(old)) return refusal("it is there already, and is not a file");
    const std::filesystem::path target = exists(old) ? std::filesystem::canonical(path, fault) : path;
    if (fault) return refusal(fault.message());

    DraftFile draft(target);
    if (draft.fault) return refusal(draft.fault.message());
    Status made = make([&](std::string_view bytes) { draft.append(bytes); });
    if (!made) return made;
    draft.replace(target, old);
    if (draft.fault) return refusal(draft.fault.message());
    return made;
}

Status write_file(const std::filesystem::path& path, std::string_view text) {
    return write_file(path, [&](const AppendBytes& append) -> Status {
        append(text);
        return success;
    });
}

Status write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
    return write_file(path, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

}  // namespace lope
