// A stored snapshot is one chunk: its kinds, its tick, whether it is exact, and its rows.
#include "simulation/binding.hpp"
#include "simulation/snapshot_image.hpp"
#include "simulation/stored.hpp"

namespace lope {
namespace {

constexpr StoredFormat snapshot_format{"LOPESNAP", "snapshot"};

}  // namespace

Result<std::vector<std::byte>> write_snapshot(const Snapshot& snapshot) {
    const std::vector<Character>& characters = SnapshotParts::roster(snapshot).characters;
    Kinds kinds;
    add_scenery_kinds(kinds);
    for (const Character& character : characters) add_definition(kinds, character, stored_kind);
    Image image;
    make_image(snapshot, kinds, image);
    std::vector<std::byte> content;
    BitWriter out(content);
    write_kinds(out, kinds, 0);
    out.bits(snapshot.tick(), 32);
    out.flag(snapshot.is_exact());
    write_delta(out, kinds, {}, image.all());
    out.finish();

    std::vector<std::byte> file;
    write_heading(snapshot_format, file);
    write_chunk(content, file);
    // A save that would not open is better found while the last good one is still there.
    if (const Result<Snapshot> again = read_snapshot(file, characters); !again) return again.errors();
    return file;
}

Result<Snapshot> read_snapshot(std::span<const std::byte> bytes, std::span<const Character> characters) {
    if (Status heading = read_heading(snapshot_format, bytes); !heading) return heading.errors();
    const Result<std::span<const std::byte>> content = read_chunk(bytes);
    if (!content) return content.errors();
    if (!bytes.empty()) return Error{"", "", fmt::format("has {} bytes after its end", bytes.size())};

    Kinds known;
    add_scenery_kinds(known);
    BitReader in(*content);
    Kinds kinds;
    const Status declared = KindBinder(std::move(known), characters).read(in, kinds);
    if (!declared) return declared.errors();
    Image image{.tick = in.bits(32)};
    const bool is_exact = in.flag();
    if (Status read = read_delta(in, kinds, {}, Image::most_characters, image); !read) return read.errors();
    if (!in.is_finished()) return damaged();

    Result<Snapshot> snapshot = Snapshot();
    if (Status made = make_snapshot(image, kinds, false, *snapshot); !made) return made.errors();
    SnapshotParts::exact(*snapshot) = is_exact;
    for (const Error& warning : declared.warnings()) snapshot.warn(warning);
    return snapshot;
}

}  // namespace lope
