#include "simulation/stored.hpp"

#include "core/field_values.hpp"
#include "simulation/snapshot_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lope {
namespace {

constexpr std::uint32_t stored_version = 1;
constexpr std::size_t heading_size = 9;

constexpr std::uint32_t most_kinds = 1024;
constexpr std::uint32_t most_columns = 65536;
constexpr std::uint32_t longest_name = 4096;
/// Of the start of a name that may repeat the last one's. It bounds what a few bytes can stand for.
constexpr std::uint32_t longest_prefix = 63;

constexpr StoredFormat snapshot_format{"LOPESNAP", "snapshot"};

/// As a file declares a kind.
struct Declaration {
    Group group = Group::character;
    std::uint32_t name = 0;
    std::uint64_t identity = 0;
    std::vector<Column> columns;
};

Declaration read_declaration(BitReader& in) {
    Declaration declared;
    const std::uint32_t group = in.number();
    declared.group = static_cast<Group>(group % static_cast<std::uint32_t>(Group::count));
    declared.name = in.bits(32);
    declared.identity = in.bits(32);
    declared.identity |= std::uint64_t{in.bits(32)} << 32U;
    const std::uint32_t count = in.number();
    if (group >= static_cast<std::uint32_t>(Group::count) || count > most_columns) in.fail();
    std::string name;
    for (std::uint32_t i = 0; i < count && !in.failed(); ++i) {
        const std::uint32_t shared = in.bits(6);
        name = name.substr(0, shared) + in.text();
        const std::uint32_t type = in.bits(5);
        if (type > static_cast<std::uint32_t>(FieldType::choice) || name.size() > longest_name) in.fail();
        declared.columns.push_back({name, static_cast<FieldType>(type)});
    }
    return declared;
}

/// An integer may have grown or shrunk. Its value is checked when it is read.
bool is_compatible(FieldType stored, FieldType local) {
    const auto is_word = [](FieldType type) { return is_integer(type) && type != FieldType::uint64; };
    return stored == local || (is_word(stored) && is_word(local));
}

/// A declaration laid over a kind of this release.
struct Binding {
    Kind kind;
    /// The names that only the file has, and that only this release has.
    std::vector<std::string> dropped;
    std::vector<std::string> added;
};

Binding bind(const Declaration& declared, const Kind& local) {
    Binding result{{.group = declared.group, .name = declared.name, .character = local.character}};
    std::multimap<std::string_view, const Column*> unused;
    for (const Column& column : local.columns) unused.emplace(column.name, &column);
    for (const Column& column : declared.columns) {
        result.kind.add(column, Lane::absent);
        const auto twin = unused.lower_bound(column.name);
        if (twin == unused.end() || twin->first != column.name ||
            !is_compatible(column.type, twin->second->type)) {
            result.dropped.push_back(column.name);
            continue;
        }
        const Lane* from = &local.lanes[twin->second->first_lane];
        for (Lane& lane : result.kind.lanes_of(result.kind.columns.back())) {
            lane.offset = from->offset;
            lane.type = (from++)->type;
        }
        unused.erase(twin);
    }
    for (const auto& [name, column] : unused) result.added.emplace_back(name);
    result.kind.is_partial = !unused.empty();
    return result;
}

/// Of those with its identity, or failing that of all, the one that differs in the fewest fields.
std::optional<Binding> best_binding(const Declaration& declared, const KnownKinds& known) {
    std::optional<Binding> best;
    const auto worth = [&](const Binding& each) {
        const bool is_other = each.kind.character && each.kind.character->identity() != declared.identity;
        return std::pair(is_other, each.dropped.size() + each.added.size());
    };
    for (std::uint32_t i = 0; i < known.kinds.size(); ++i) {
        const Kind& local = known.kinds[i];
        const bool is_other = local.character && local.character->identity() != declared.identity;
        if (local.group != declared.group || (is_other && !known.allow_changed)) continue;
        Binding binding = bind(declared, local);
        if (!best || worth(binding) < worth(*best)) best = std::move(binding);
    }
    return best;
}

void warn_of(const Declaration& declared, const Binding& binding, Status& status) {
    const std::optional<Character>& character = binding.kind.character;
    const std::string place = character ? fmt::format("definition {:016x}", declared.identity) : "";
    if (character && character->identity() != declared.identity) {
        status.warn(
            {"", place, fmt::format("is not here, so {:016x} stands in for it", character->identity())});
    }
    const auto list = [&](const std::vector<std::string>& names, const char* fate) {
        if (names.empty()) return;
        const std::string more = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
        status.warn({"", place, fmt::format("{}: {}{}", fate, names.front(), more)});
    };
    list(binding.dropped, "stored, but unknown here");
    list(binding.added, "not stored, so at the default");
}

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
    if (const auto version = std::to_integer<std::uint32_t>(file[magic.size()]); version != stored_version) {
        return Error{"", "",
                     fmt::format("is a {} of version {}, and this release reads {}", format.what, version,
                                 stored_version)};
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
    constexpr std::size_t size_bytes = 4;
    const std::size_t size = BitReader(file).bits(32);
    if (file.size() < size_bytes + checksum_size || size > file.size() - size_bytes - checksum_size) {
        return Error{"", "", "is cut short"};
    }
    const std::span<const std::byte> whole = file.first(size_bytes + size + checksum_size);
    if (!is_sealed(whole)) return Error{"", "", "is damaged"};
    file = file.subspan(whole.size());
    return whole.subspan(size_bytes, size);
}

void write_kinds(BitWriter& out, const Kinds& kinds, std::uint32_t first) {
    out.number(kinds.size() - first);
    for (std::uint32_t i = first; i < kinds.size(); ++i) {
        const Kind& kind = kinds[i];
        const std::uint64_t identity = kind.character ? kind.character->identity() : 0;
        out.number(static_cast<std::uint32_t>(kind.group));
        out.bits(kind.name, 32);
        out.bits(static_cast<std::uint32_t>(identity), 32);
        out.bits(static_cast<std::uint32_t>(identity >> 32U), 32);
        out.number(static_cast<std::uint32_t>(kind.columns.size()));
        std::string_view last;
        for (const Column& column : kind.columns) {
            const std::string_view name = column.name;
            const auto alike =
                static_cast<std::uint32_t>(std::ranges::mismatch(name, last).in1 - name.begin());
            out.bits(std::min(alike, longest_prefix), 6);
            out.text(name.substr(std::min(alike, longest_prefix)));
            out.bits(static_cast<std::uint32_t>(column.type), 5);
            last = name;
        }
    }
}

Status read_kinds(BitReader& in, const KnownKinds& known, Kinds& kinds) {
    Status status = success;
    for (std::uint32_t count = in.number(); count > 0; --count) {
        const Declaration declared = read_declaration(in);
        if (in.failed() || kinds.named(declared.name) != Kinds::none) return Error{"", "", "is damaged"};
        if (kinds.size() == most_kinds)
            return Error{"", "", fmt::format("names over {} definitions", most_kinds)};
        std::optional<Binding> binding = best_binding(declared, known);
        if (!binding && declared.group != Group::character) return Error{"", "", "is damaged"};
        if (!binding) {
            return Error{"", fmt::format("definition {:016x}", declared.identity),
                         "is not among the characters given"};
        }
        warn_of(declared, *binding, status);
        kinds.add(std::move(binding->kind));
    }
    return status;
}

std::vector<std::byte> write_snapshot(const Snapshot& snapshot) {
    Kinds kinds;
    add_scenery_kinds(kinds);
    for (const Character& character : SnapshotParts::roster(snapshot).characters) {
        add_definition(kinds, character, exact_kind);
    }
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
    return file;
}

Result<Snapshot> read_snapshot(std::span<const std::byte> bytes, std::span<const Character> characters) {
    if (Status heading = read_heading(snapshot_format, bytes); !heading) return heading.errors();
    const Result<std::span<const std::byte>> content = read_chunk(bytes);
    if (!content) return content.errors();
    if (!bytes.empty()) return Error{"", "", fmt::format("has {} bytes after its end", bytes.size())};

    KnownKinds known;
    add_scenery_kinds(known.kinds);
    for (const Character& character : characters) add_definition(known.kinds, character, exact_kind);
    BitReader in(*content);
    Kinds kinds;
    const Status declared = read_kinds(in, known, kinds);
    if (!declared) return declared.errors();
    Image image{.tick = in.bits(32)};
    const bool is_exact = in.flag();
    if (Status read = read_delta(in, kinds, {}, Image::most_characters, image); !read) return read.errors();
    if (!in.is_finished()) return Error{"", "", "is damaged"};

    Result<Snapshot> snapshot = Snapshot();
    if (Status made = make_snapshot(image, kinds, false, *snapshot); !made) return made.errors();
    SnapshotParts::exact(*snapshot) = is_exact;
    for (const Error& warning : declared.warnings()) snapshot.warn(warning);
    return snapshot;
}

}  // namespace lope
