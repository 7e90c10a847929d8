#include "collision/world_parts.hpp"
#include "core/hash.hpp"
#include "simulation/snapshot_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace lope {
namespace {

template <typename List>
auto at_index(List& list, std::size_t index) {
    return list.begin() + static_cast<std::ptrdiff_t>(index);
}

template <typename T>
bool same_fields(const T& a, const T& b) {
    return hash_fields(T::fields(), &a) == hash_fields(T::fields(), &b);
}

std::string character_difference(const Snapshot& a, const Snapshot& b, CharacterId id) {
    const Character* one = a.character(id);
    const Character* other = b.character(id);
    if (one == nullptr || other == nullptr) return "is in only one";
    if (one->identity() != other->identity() || one->layout().size() != other->layout().size()) {
        return "definition";
    }
    if (one->hash(a.state(id)) == one->hash(b.state(id))) return {};
    return one->layout().first_difference(a.state(id), b.state(id));
}

}  // namespace

const FieldTable& Snapshot::Queued::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Queued, change), LOPE_FIELD(Queued, id)};
    static constexpr auto table = make_table<Queued>(list);
    return table;
}

std::size_t Snapshot::Roster::find(CharacterId id) const {
    // Most games count their characters up from somewhere.
    const std::size_t guess = ids.empty() ? 0 : id - ids.front();
    if (guess < ids.size() && ids[guess] == id) return guess;
    const auto found = std::ranges::lower_bound(ids, id);
    return found != ids.end() && *found == id ? static_cast<std::size_t>(found - ids.begin()) : ids.size();
}

const Snapshot::Roster& SnapshotParts::roster(const Snapshot& snapshot) {
    static const Roster nobody{.offsets = {}};
    return snapshot.roster_ ? *snapshot.roster_ : nobody;
}

Snapshot::Roster& SnapshotParts::own_roster(Snapshot& snapshot) {
    if (!snapshot.roster_) snapshot.roster_ = std::make_shared<Roster>();
    if (snapshot.roster_.use_count() > 1) snapshot.roster_ = std::make_shared<Roster>(*snapshot.roster_);
    return *snapshot.roster_;
}

ConstState SnapshotParts::block(const Snapshot& snapshot, std::size_t index) {
    const std::vector<std::size_t>& offsets = snapshot.roster_->offsets;
    return std::as_bytes(std::span(snapshot.blocks_))
        .subspan(offsets[index], offsets[index + 1] - offsets[index]);
}

State SnapshotParts::block(Snapshot& snapshot, std::size_t index) {
    const std::vector<std::size_t>& offsets = snapshot.roster_->offsets;
    return std::as_writable_bytes(std::span(snapshot.blocks_))
        .subspan(offsets[index], offsets[index + 1] - offsets[index]);
}

bool SnapshotParts::same_members(const Snapshot& a, const Snapshot& b) {
    return a.roster_ == b.roster_ ||
           (roster(a).ids == roster(b).ids && roster(a).characters == roster(b).characters);
}

std::size_t SnapshotParts::insert(Snapshot& snapshot, CharacterId id, const Character& character,
                                  ConstState block) {
    Roster& members = own_roster(snapshot);
    const auto index =
        static_cast<std::size_t>(std::ranges::lower_bound(members.ids, id) - members.ids.begin());
    const std::size_t size = character.layout().size();
    const std::size_t offset = members.offsets[index];
    members.ids.insert(at_index(members.ids, index), id);
    members.characters.insert(at_index(members.characters, index), character);
    members.offsets.insert(at_index(members.offsets, index), offset);
    for (std::size_t& later : std::span(members.offsets).subspan(index + 1)) later += size;
    snapshot.blocks_.insert(at_index(snapshot.blocks_, offset / state_alignment), size / state_alignment, {});
    std::memcpy(SnapshotParts::block(snapshot, index).data(), block.data(), size);
    return index;
}

void SnapshotParts::erase(Snapshot& snapshot, std::size_t index) {
    Roster& members = own_roster(snapshot);
    const std::size_t begin = members.offsets[index];
    const std::size_t end = members.offsets[index + 1];
    std::erase_if(snapshot.queued_, [&](const Queued& each) { return each.id == members.ids[index]; });
    snapshot.blocks_.erase(at_index(snapshot.blocks_, begin / state_alignment),
                           at_index(snapshot.blocks_, end / state_alignment));
    members.ids.erase(at_index(members.ids, index));
    members.characters.erase(at_index(members.characters, index));
    members.offsets.erase(at_index(members.offsets, index));
    for (std::size_t& later : std::span(members.offsets).subspan(index)) later -= end - begin;
}

void SnapshotParts::enqueue(Snapshot& snapshot, const Queued& queued) {
    snapshot.queued_.insert(std::ranges::upper_bound(snapshot.queued_, queued.id, {}, &Queued::id), queued);
}

std::uint64_t SnapshotParts::hash(const Snapshot& snapshot, const World* world) {
    const Roster& members = roster(snapshot);
    std::uint64_t result = mix(0, snapshot.tick_);
    for (std::size_t i = 0; i < members.size(); ++i) {
        result = mix(mix(result, members.ids[i]), members.characters[i].hash(block(snapshot, i)));
    }
    if (world) {
        result = WorldParts::hash_movers(*world, snapshot.tick_, result);
    } else {
        for (const Mover& mover : snapshot.movers_) result = hash_fields(Mover::fields(), &mover, result);
    }
    for (const Queued& queued : snapshot.queued_) result = hash_fields(Queued::fields(), &queued, result);
    return result;
}

std::span<const CharacterId> Snapshot::ids() const {
    return SnapshotParts::roster(*this).ids;
}

const Character* Snapshot::character(CharacterId id) const {
    const Roster& members = SnapshotParts::roster(*this);
    const std::size_t index = members.find(id);
    return index < members.size() ? &members.characters[index] : nullptr;
}

ConstState Snapshot::state(CharacterId id) const {
    const Roster& members = SnapshotParts::roster(*this);
    const std::size_t index = members.find(id);
    return index < members.size() ? SnapshotParts::block(*this, index) : ConstState();
}

std::uint64_t Snapshot::hash() const {
    return SnapshotParts::hash(*this, nullptr);
}

std::string first_difference(const Snapshot& a, const Snapshot& b) {
    using Queued = SnapshotParts::Queued;
    if (a.tick() != b.tick()) return "tick";
    for (const CharacterId id : a.ids()) {
        const std::string field = character_difference(a, b, id);
        if (!field.empty()) return fmt::format("character {}: {}", id, field);
    }
    for (const CharacterId id : b.ids()) {
        if (!a.character(id)) return fmt::format("character {}: is in only one", id);
    }
    const std::span<const Mover> ours = a.movers();
    const std::span<const Mover> theirs = b.movers();
    const auto [one, other] = std::ranges::mismatch(ours, theirs, same_fields<Mover>);
    const ColliderId collider =
        std::min(one == ours.end() ? no_collider : one->id, other == theirs.end() ? no_collider : other->id);
    if (collider != no_collider) return fmt::format("collider {}", collider);
    const bool same =
        std::ranges::equal(SnapshotParts::queued(a), SnapshotParts::queued(b), same_fields<Queued>);
    return same ? "" : "queued changes";
}

}  // namespace lope
