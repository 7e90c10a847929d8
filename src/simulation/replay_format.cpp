#include "simulation/replay_format.hpp"

#include "core/hash.hpp"

#include <algorithm>

namespace lope {
namespace {

bool is_here(const Kind& kind, const Column& column) {
    return kind.lanes[column.first_lane].offset != Lane::absent;
}

/// The fields of a kind whose hashes differ, as far as this release has them.
std::vector<std::string_view> differing_fields(const Kind& kind, std::span<const std::uint16_t> recorded,
                                               std::span<const std::uint16_t> found) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (recorded[i] != found[i] && is_here(kind, kind.columns[i]))
            names.emplace_back(kind.columns[i].name);
    }
    return names;
}

/// If it lacks a field, the characters' own hashes cannot agree, and the columns' must do.
bool has_all_fields(const Kind& kind) {
    return std::ranges::all_of(kind.columns,
                               [&](const Column& each) { return !each.is_ticked || is_here(kind, each); });
}

std::string and_more(std::size_t count) {
    return count > 1 ? fmt::format(" (and {} more)", count - 1) : "";
}

}  // namespace

const FieldTable& HostAnswer::fields() {
    static constexpr Field list[] = {LOPE_FIELD(HostAnswer, id), LOPE_FIELD(HostAnswer, name),
                                     LOPE_FIELD(HostAnswer, value)};
    static constexpr auto table = make_table<HostAnswer>(list);
    return table;
}

const FieldTable& MoveSettings::fields() {
    static constexpr Field list[] = {LOPE_FIELD(MoveSettings, dt, .unit = "s"),
                                     LOPE_FIELD(MoveSettings, crowd), LOPE_FIELD(MoveSettings, colliders)};
    static constexpr auto table = make_table<MoveSettings>(list);
    return table;
}

const FieldTable& OriginShift::fields() {
    static constexpr Field list[] = {LOPE_FIELD(OriginShift, offset, .unit = "m")};
    static constexpr auto table = make_table<OriginShift>(list);
    return table;
}

Kinds replay_kinds() {
    Kinds kinds;
    add_scenery_kinds(kinds);
    kinds.add(exact_kind(Group::command, Command::fields()));
    kinds.add(exact_kind(Group::answer, HostAnswer::fields()));
    kinds.add(exact_kind(Group::settings, MoveSettings::fields()));
    kinds.add(exact_kind(Group::shift, OriginShift::fields()));
    return kinds;
}

void MoveHashes::compute(const Image& image, const Kinds& kinds) {
    characters.clear();
    columns.resize(kinds.size());
    for (std::uint32_t i = 0; i < kinds.size(); ++i) {
        columns[i].assign(kinds[i].group == Group::character ? kinds[i].columns.size() : 0, 0);
    }
    for (const Row& row : image.group(Group::character)) {
        std::uint64_t whole = 0;
        std::uint16_t* sum = columns[row.kind].data();
        for (const Column& column : kinds[row.kind].columns) {
            if (column.is_ticked) {
                std::uint64_t hash = row.id;
                const std::uint32_t* words = &image.words[row.at + column.first_lane];
                for (const std::uint32_t word : std::span(words, lane_count(column.type)))
                    hash = mix(hash, word);
                hash = mix(hash, 0);
                *sum = static_cast<std::uint16_t>(*sum + (hash >> 48U));
                whole = mix(whole, hash);
            }
            ++sum;
        }
        characters.push_back(static_cast<std::uint32_t>(whole >> 32U));
    }
}

void MoveHashes::write(BitWriter& out, const MoveHashes& last) const {
    for (const std::uint32_t hash : characters) out.bits(hash, 32);
    for (std::size_t kind = 0; kind < columns.size(); ++kind) {
        for (std::size_t i = 0; i < columns[kind].size(); ++i) {
            const std::uint16_t old = kind < last.columns.size() ? last.columns[kind][i] : 0;
            if (out.flag(columns[kind][i] != old)) out.bits(columns[kind][i], 16);
        }
    }
}

void MoveHashes::read(BitReader& in, const MoveHashes& like) {
    characters.resize(like.characters.size());
    for (std::uint32_t& hash : characters) hash = in.bits(32);
    columns.resize(like.columns.size());
    for (std::size_t kind = 0; kind < columns.size(); ++kind) {
        columns[kind].resize(like.columns[kind].size());
        for (std::uint16_t& hash : columns[kind]) {
            if (in.flag()) hash = static_cast<std::uint16_t>(in.bits(16));
        }
    }
}

std::optional<Error> MoveHashes::mismatch(const MoveHashes& recorded, const Image& image,
                                          const Kinds& kinds) const {
    std::vector<std::vector<CharacterId>> by_kind(kinds.size());
    for (const Row& row : image.group(Group::character)) {
        if (recorded.characters[row.index] != characters[row.index]) by_kind[row.kind].push_back(row.id);
    }
    for (std::uint32_t index = 0; index < kinds.size(); ++index) {
        const std::vector<std::string_view> fields =
            differing_fields(kinds[index], recorded.columns[index], columns[index]);
        std::vector<CharacterId>& ids = by_kind[index];
        if (!ids.empty() && !has_all_fields(kinds[index])) ids.clear();
        if (fields.empty() && ids.empty()) continue;
        return Error{"", ids.empty() ? "" : fmt::format("character {}{}", ids.front(), and_more(ids.size())),
                     fmt::format("{}{} differs from the recording",
                                 fields.empty() ? "its state" : fields.front(), and_more(fields.size()))};
    }
    return std::nullopt;
}

void repack_characters(const Snapshot& snapshot, const Kinds& kinds, Image& image) {
    for (const Row& row : image.group(Group::character)) {
        kinds[row.kind].pack(SnapshotParts::block(snapshot, row.index).data(), image.words.data() + row.at);
    }
}

}  // namespace lope
