#include "io/file.hpp"

#include <lope/io/file.hpp>

#include "io/file_stamps.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace lope {
namespace {

std::string over_the_limit(std::uintmax_t size, std::size_t most) {
    const std::size_t mebibytes = most >> 20U;
    return fmt::format("its {} bytes are over the limit of {} {}", size,
                       mebibytes < 1024 ? mebibytes : mebibytes / 1024, mebibytes < 1024 ? "MiB" : "GiB");
}

/// Names the host's reader while it lives. The alternative is an argument to every loader.
class HostFiles {
public:
    explicit HostFiles(const FileReader* reader) { current = reader; }
    HostFiles(const HostFiles&) = delete;
    HostFiles& operator=(const HostFiles&) = delete;
    ~HostFiles() { current = outer_; }

    static inline thread_local const FileReader* current = nullptr;

private:
    const FileReader* outer_ = current;
};

}  // namespace

void with_file_reader(const FileReader& reader, const std::function<void()>& load) {
    const HostFiles files(reader ? &reader : nullptr);
    load();
}

bool host_reads_files() {
    return HostFiles::current != nullptr;
}

std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path text_path(std::string_view text) {
    // Where paths are wide, making one from what is not UTF-8 throws.
    const std::string bytes =
        sizeof(std::filesystem::path::value_type) > 1 ? utf8_text(text) : std::string(text);
    return std::u8string(bytes.begin(), bytes.end());
}

std::filesystem::path portable_path(std::string text) {
    std::replace(text.begin(), text.end(), '\\', '/');
    return text_path(text);
}

std::filesystem::path file_identity(const std::filesystem::path& path) {
    if (host_reads_files()) return path.lexically_normal();
    std::error_code fault;
    std::filesystem::path whole = std::filesystem::canonical(path, fault);
    return fault ? path : whole;
}

std::string lower_case_extension(const std::filesystem::path& path) {
    std::string extension = path_text(path.extension());
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
    return extension;
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most) {
    const auto refusal = [&](std::string cause) {
        return Error{path_text(path), "cannot read", std::move(cause)};
    };
    note_reading(path);
    if (host_reads_files()) {
        Result<std::string> bytes = (*HostFiles::current)(path.lexically_normal());
        if (!bytes) return located(bytes.errors(), path_text(path));
        if (bytes->size() > most) return refusal(over_the_limit(bytes->size(), most));
        return bytes;
    }
    std::error_code fault;
    const std::uintmax_t size = std::filesystem::file_size(path, fault);
    if (fault) return refusal(fault.message());
    if (size > most) return refusal(over_the_limit(size, most));
    std::ifstream stream(path, std::ios::binary);
    if (!stream) return refusal("it cannot be opened; check its permissions");
    std::string bytes(size, '\0');
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) return refusal("it ended early");
    return bytes;
}

Result<std::string_view> plain_text(std::string_view bytes, std::string_view file, std::size_t most) {
    if (bytes.size() > most)
        return Error{std::string(file), "cannot read", over_the_limit(bytes.size(), most)};
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return Error{std::string(file), "line 1", "the text is UTF-16; save it as UTF-8"};
    }
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace lope
