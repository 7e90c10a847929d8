#include "simulation/replay_format.hpp"

#include "core/hash.hpp"

namespace lope {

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

void add_replay_kinds(Kinds& kinds) {
    add_scenery_kinds(kinds);
    kinds.add(exact_kind(Group::command, Command::fields()));
    kinds.add(exact_kind(Group::answer, HostAnswer::fields()));
    kinds.add(exact_kind(Group::settings, MoveSettings::fields()));
    kinds.add(exact_kind(Group::shift, OriginShift::fields()));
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

void repack_characters(const Snapshot& snapshot, const Kinds& kinds, Image& image) {
    for (const Row& row : image.group(Group::character)) {
        kinds[row.kind].pack(SnapshotParts::block(snapshot, row.index).data(), image.words.data() + row.at);
    }
}

}  // namespace lope
