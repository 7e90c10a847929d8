#include "simulation/snapshot_image.hpp"

#include "collision/boxes.hpp"

#include <algorithm>

namespace lope {
namespace {

using Queued = SnapshotParts::Queued;

void take_members(std::span<const Row> rows, const Kinds& kinds, bool in_place, Snapshot& snapshot) {
    const SnapshotParts::Roster& members = SnapshotParts::roster(snapshot);
    const auto definition = [&](const Row& row) -> const Character& { return *kinds[row.kind].character; };
    if (std::ranges::equal(rows, members.ids, {}, &Row::id) &&
        std::ranges::equal(rows, members.characters, {}, definition)) {
        return;
    }
    Snapshot next;
    for (const Row& row : rows) {
        const Character& character = definition(row);
        const Character* old = in_place ? snapshot.character(row.id) : nullptr;
        if (old != nullptr && *old == character) {
            SnapshotParts::insert(next, row.id, character, snapshot.state(row.id));
        } else {
            SnapshotParts::insert(next, row.id, character, character.spawn(Vector3f::Zero()));
        }
    }
    snapshot = std::move(next);
}

Status take_character(const Kind& kind, const std::uint32_t* words, bool is_new, State block) {
    const Character& character = *kind.character;
    if (Status unpacked = kind.unpack(words, block.data()); !unpacked) return unpacked;
    // The fields that it lacks may depend on where it stands, and the old ones may not suit the rest.
    if (kind.is_partial && (is_new || character.fault(block) != nullptr)) {
        const ControllerState body = character.body(block);
        character.spawn(block, body.position, body.facing);
        if (Status unpacked = kind.unpack(words, block.data()); !unpacked) return unpacked;
    }
    if (kind.complete) kind.complete(character, block);
    if (const char* field = character.fault(block))
        return Error{"", "", fmt::format("{} is out of range", field)};
    return success;
}

Status take_movers(const Image& image, const Kinds& kinds, Snapshot& snapshot) {
    std::vector<Mover>& movers = SnapshotParts::movers(snapshot);
    movers.clear();
    for (const Row& row : image.group(Group::mover)) {
        const Result<Mover> mover = row_value<Mover>(image, kinds, row);
        if (!mover || mover->id != row.id || first_faulty(Mover::fields(), &*mover) != nullptr ||
            !in_range(mover->from.position) || !in_range(mover->pose.position)) {
            return Error{"", fmt::format("collider {}", row.id), "is out of range"};
        }
        movers.push_back(*mover);
    }
    return success;
}

Status take_queued(const Image& image, const Kinds& kinds, Snapshot& snapshot) {
    std::vector<Queued>& list = SnapshotParts::queued(snapshot);
    list.clear();
    for (const Row& row : image.group(Group::queued)) {
        // A tick refuses a change that is not finite, as it did where this was sent from.
        const Result<Queued> queued = row_value<Queued>(image, kinds, row);
        if (!queued) return located(queued.errors(), "", fmt::format("change {}", row.id));
        if (!snapshot.character(queued->id) || (!list.empty() && queued->id < list.back().id)) {
            return Error{"", fmt::format("change {}", row.id), "is for no character"};
        }
        list.push_back(*queued);
    }
    return success;
}

}  // namespace

void add_definition(Kinds& kinds, const Character& character, Kind (*make)(const Character&)) {
    if (kinds.of(character) != Kinds::none) return;
    Kind kind = make(character);
    if (const std::uint32_t twin = kinds.named(kind.name); twin != Kinds::none)
        return kinds.alias(character, twin);
    kinds.add(std::move(kind));
}

void add_scenery_kinds(Kinds& kinds) {
    kinds.add(exact_kind(Group::mover, Mover::fields()));
    kinds.add(exact_kind(Group::queued, Queued::fields()));
}

void make_image(const Snapshot& snapshot, const Kinds& kinds, Image& image) {
    image.clear(snapshot.tick());
    const SnapshotParts::Roster& members = SnapshotParts::roster(snapshot);
    for (std::size_t i = 0; i < members.size(); ++i) {
        image.add(kinds, kinds.of(members.characters[i]), members.ids[i],
                  SnapshotParts::block(snapshot, i).data());
    }
    if (const std::uint32_t kind = kinds.of(Group::mover); kind != Kinds::none) {
        for (const Mover& mover : snapshot.movers()) image.add(kinds, kind, mover.id, &mover);
    }
    if (const std::uint32_t kind = kinds.of(Group::queued); kind != Kinds::none) {
        std::uint32_t index = 0;
        for (const Queued& queued : SnapshotParts::queued(snapshot)) image.add(kinds, kind, index++, &queued);
    }
}

Status make_snapshot(const Image& image, const Kinds& kinds, bool in_place, Snapshot& snapshot) {
    const std::span<const Row> rows = image.group(Group::character);
    // Only partial kinds ask who was here.
    std::vector<bool> stays(in_place ? rows.size() : 0);
    for (std::size_t i = 0; i < stays.size(); ++i) {
        const Character* old = snapshot.character(rows[i].id);
        stays[i] = old != nullptr && *old == *kinds[rows[i].kind].character;
    }
    take_members(rows, kinds, in_place, snapshot);
    SnapshotParts::tick(snapshot) = image.tick;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        const Status taken = take_character(kinds[row.kind], image.words.data() + row.at,
                                            !in_place || !stays[i], SnapshotParts::block(snapshot, i));
        if (!taken) return located(taken.errors(), "", fmt::format("character {}", row.id));
    }
    if (Status taken = take_movers(image, kinds, snapshot); !taken) return taken;
    return take_queued(image, kinds, snapshot);
}

}  // namespace lope
