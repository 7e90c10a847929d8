#pragma once

#include <lope/simulation/snapshot.hpp>

namespace lope {

/// Who is in a snapshot, by rising id, and where their blocks are.
struct Snapshot::Roster {
    std::vector<CharacterId> ids;
    std::vector<Character> characters;
    /// In bytes, with one more for the end.
    std::vector<std::size_t> offsets = {0};

    std::size_t size() const { return ids.size(); }
    /// Its index, or `size()`.
    std::size_t find(CharacterId id) const;
};

/// This module's way into a Snapshot.
struct SnapshotParts {
    using Roster = Snapshot::Roster;
    using Queued = Snapshot::Queued;

    static const Roster& roster(const Snapshot& snapshot);
    static ConstState block(const Snapshot& snapshot, std::size_t index);
    static State block(Snapshot& snapshot, std::size_t index);
    static const std::vector<Queued>& queued(const Snapshot& snapshot) { return snapshot.queued_; }
    static std::vector<Queued>& queued(Snapshot& snapshot) { return snapshot.queued_; }
    static std::vector<Mover>& movers(Snapshot& snapshot) { return snapshot.movers_; }
    static Tick& tick(Snapshot& snapshot) { return snapshot.tick_; }
    static bool& exact(Snapshot& snapshot) { return snapshot.exact_; }

    /// Whether both hold the same ids with the same definitions.
    static bool same_members(const Snapshot& a, const Snapshot& b);
    /// The id must be new. Returns its index.
    static std::size_t insert(Snapshot& snapshot, CharacterId id, const Character& character,
                              ConstState block);
    /// Its queued changes go with it.
    static void erase(Snapshot& snapshot, std::size_t index);
    /// After all for the same character and for lower ids, so that the order of the acts leaves no mark.
    static void enqueue(Snapshot& snapshot, const Queued& queued);
    /// With a world's movers in place of its own, unless that is null.
    static std::uint64_t hash(const Snapshot& snapshot, const World* world);

private:
    static Roster& own_roster(Snapshot& snapshot);
};

}  // namespace lope
