#include "simulation/stored.hpp"

#include "simulation/bits.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

constexpr std::uint32_t stored_version = 1;

}  // namespace

void write_heading(const StoredFormat& format, std::vector<std::byte>& file) {
    for (const char letter : format.magic) file.push_back(static_cast<std::byte>(letter));
    file.push_back(static_cast<std::byte>(stored_version));
}

Status read_heading(const StoredFormat& format, std::span<const std::byte>& file) {
    const auto magic = std::as_bytes(std::span(format.magic));
    if (file.size() < heading_size || !std::ranges::equal(file.first(magic.size()), magic)) {
        return Error{"", "", fmt::format("is not a Lope {}", format.what)};
    }
    const auto version = std::to_integer<std::uint32_t>(file[magic.size()]);
    if (version == 0) return damaged();
    if (version > stored_version) {
        return Error{"", "",
                     fmt::format("is a {} of version {}, from a later release; this one reads up to {}",
                                 format.what, version, stored_version)};
    }
    file = file.subspan(heading_size);
    return success;
}

void write_chunk(std::span<const std::byte> content, std::vector<std::byte>& file) {
    const std::size_t begin = file.size();
    BitWriter(file).bits(static_cast<std::uint32_t>(content.size()), 32);
    file.insert(file.end(), content.begin(), content.end());
    seal(file, begin);
}

Result<std::span<const std::byte>> read_chunk(std::span<const std::byte>& file) {
    const std::size_t size = BitReader(file).bits(32);
    if (file.size() < chunk_head_size + checksum_size ||
        size > file.size() - chunk_head_size - checksum_size) {
        return Error{"", "", "is cut short"};
    }
    const std::span<const std::byte> whole = file.first(chunk_head_size + size + checksum_size);
    if (!is_sealed(whole)) return damaged();
    file = file.subspan(whole.size());
    return whole.subspan(chunk_head_size, size);
}

}  // namespace lope
