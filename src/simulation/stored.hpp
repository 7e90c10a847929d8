#pragma once

#include <lope/core/error.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

// The container of stored snapshots and replays: eight letters, a version, and chunks that each have their
// size and a checksum.
namespace lope {

inline constexpr std::size_t heading_size = 9;
inline constexpr std::size_t chunk_head_size = 4;

struct StoredFormat {
    std::string_view magic;
    /// For messages.
    const char* what = "";
};

void write_heading(const StoredFormat& format, std::vector<std::byte>& file);
/// Takes it off the front.
Status read_heading(const StoredFormat& format, std::span<const std::byte>& file);

void write_chunk(std::span<const std::byte> content, std::vector<std::byte>& file);
/// Takes it off the front.
Result<std::span<const std::byte>> read_chunk(std::span<const std::byte>& file);

}  // namespace lope
