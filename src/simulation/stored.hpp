#pragma once

#include "simulation/image.hpp"

#include <string_view>

// What stored snapshots and replays share. A file is eight letters, a version and chunks, each with its size
// and a checksum. A kind is declared, by the names and types of its columns, before the first row that uses
// it.
namespace lope {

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

/// Declares those from `first` on.
void write_kinds(BitWriter& out, const Kinds& kinds, std::uint32_t first);

/// What a file's kinds are matched with.
struct KnownKinds {
    /// `add_definition`'s and the other groups'.
    Kinds kinds;
    /// Whether a definition that has changed stands in for the one that the file names.
    bool allow_changed = false;
};

/// Appends kinds whose lanes are the file's, at this release's offsets. Its warnings name the fields that
/// only one side has.
Status read_kinds(BitReader& in, const KnownKinds& known, Kinds& kinds);

}  // namespace lope
