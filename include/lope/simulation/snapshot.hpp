#pragma once

#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/core/api.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// All of a Simulation between two ticks: who is there, each one's block, the changes that the phases have
/// queued for the next tick, and the moving colliders of its World. Copying into a used one reuses its
/// memory.
class Snapshot {
public:
    Tick tick() const { return tick_; }
    /// Rising.
    LOPE_API std::span<const CharacterId> ids() const;
    /// Null, and empty, for an unknown id.
    LOPE_API const Character* character(CharacterId id) const;
    LOPE_API ConstState state(CharacterId id) const;
    std::span<const Mover> movers() const { return movers_; }
    /// False for one from light packets, which is for drawing, and cannot be restored.
    bool is_exact() const { return exact_; }

    /// Of all but the ragdolls' memory. It is the same on every machine.
    LOPE_API std::uint64_t hash() const;

private:
    friend struct SnapshotParts;
    struct Roster;

    struct alignas(state_alignment) Chunk {
        std::byte bytes[state_alignment];
    };

    struct Queued {
        Change change;
        CharacterId id = 0;

        LOPE_API static const FieldTable& fields();
    };

    Tick tick_ = 0;
    bool exact_ = true;
    /// Shared between snapshots for as long as nobody comes or goes.
    std::shared_ptr<Roster> roster_;
    std::vector<Chunk> blocks_;
    std::vector<Mover> movers_;
    std::vector<Queued> queued_;
};

/// The first thing that `hash` covers in which two differ, such as "character 3: controller.position". Empty
/// if there is none.
LOPE_API std::string first_difference(const Snapshot& a, const Snapshot& b);

/// Portable bytes for a file. They name every field, so later releases open them too. It refuses what would
/// not open, such as a field of the game's that is out of its range.
LOPE_API Result<std::vector<std::byte>> write_snapshot(const Snapshot& snapshot);
/// The bytes need no trust. `characters` holds the definitions, in any order: each is found by its
/// `identity`, or with a warning by its `name`, so it may have been retuned. A field that the bytes lack is
/// as on spawning, and one that is no longer there is dropped; both are warnings. docs/compatibility.md has
/// the rules.
LOPE_API Result<Snapshot> read_snapshot(std::span<const std::byte> bytes,
                                        std::span<const Character> characters);

}  // namespace lope
