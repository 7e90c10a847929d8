#include "io/gltf_uri.hpp"

#include "io/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace lope {
namespace {

std::string decode_uri(std::string_view uri) {
    std::string text;
    while (!uri.empty()) {
        unsigned char code = 0;
        const bool escape = uri.size() >= 3 && uri[0] == '%' &&
                            std::from_chars(uri.data() + 1, uri.data() + 3, code, 16).ptr == uri.data() + 3;
        text += escape && code != 0 ? static_cast<char>(code) : uri[0];
        uri.remove_prefix(escape && code != 0 ? 3 : 1);
    }
    return text;
}

/// Where a URI leads, through any links, if that is in `folder` or below it.
std::optional<std::filesystem::path> path_inside(const std::filesystem::path& folder, std::string_view uri) {
    const std::string text = decode_uri(uri);
    // A colon starts a scheme, a drive or a stream. The system would cut a name short at a zero.
    if (text.find_first_of(std::string_view(":\0", 2)) != std::string::npos) return std::nullopt;
    const std::filesystem::path relative = portable_path(text).lexically_normal();
    if (relative.empty() || relative.has_root_path() || *relative.begin() == "..") return std::nullopt;
    if (host_reads_files()) return folder / relative;
    std::error_code fault;
    const std::filesystem::path base = std::filesystem::canonical(folder / ".", fault);
    if (fault) return std::nullopt;
    std::filesystem::path path = std::filesystem::weakly_canonical(base / relative, fault);
    if (fault || std::mismatch(base.begin(), base.end(), path.begin(), path.end()).first != base.end()) {
        return std::nullopt;
    }
    return path;
}

/// Nothing unless it is well formed.
std::optional<std::string> decode_data_uri(std::string_view uri) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) return std::nullopt;
    uri.remove_prefix(start + marker.size());
    std::string bytes;
    std::size_t bits = 0;
    unsigned count = 0;
    for (const char letter : uri.substr(0, uri.find('='))) {
        const std::size_t digit = digits.find(letter);
        if (digit == std::string_view::npos) return std::nullopt;
        bits = bits << 6U | digit;
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes += static_cast<char>(bits >> count & 0xFFU);
    }
    return bytes;
}

}  // namespace

Result<std::string> read_gltf_uri(const std::filesystem::path& gltf, std::string_view uri, std::size_t most) {
    if (uri.starts_with("data:")) {
        std::optional<std::string> bytes = decode_data_uri(uri);
        if (!bytes) return Error{.cause = "its URI is not base64"};
        return *std::move(bytes);
    }
    const std::optional<std::filesystem::path> path = path_inside(gltf.parent_path(), uri);
    if (!path) return Error{.cause = fmt::format("\"{:.200}\" is not a file in this file's folder", uri)};
    Result<std::string> bytes = read_file(*path, most);
    if (!bytes) return Error{.cause = bytes.errors().front().message()};
    return bytes;
}

}  // namespace lope
