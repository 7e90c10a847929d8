#pragma once

#include "simulation/binding.hpp"
#include "simulation/simulation_data.hpp"
#include "simulation/snapshot_image.hpp"
#include "simulation/stored.hpp"

// A replay's first chunk is its notes. Each of the others is a move: new kinds, the tick, an image of all
// that the move starts from, as a delta against the last move's result, and hashes of its own result.
//
// A release that simulates otherwise has other results, so no delta may depend on what a tick wrote: a
// character whose ticked fields the game has changed is written whole. So is everything, now and then.
namespace lope {

inline constexpr StoredFormat replay_format{"LOPEPLAY", "replay"};

/// What the host said to a character's graph.
struct HostAnswer {
    CharacterId id = 0;
    Key name;
    float value = 0;

    static const FieldTable& fields();
};

/// The settings that can change a move.
struct MoveSettings {
    float dt = 1.0F / 60;
    bool crowd = true;
    /// A hash of the ids in the simulation's World. It only explains a mismatch.
    std::uint32_t colliders = 0;

    static const FieldTable& fields();
};

/// One `shift_origin` since the last move. Each rounds, so they are not summed.
struct OriginShift {
    Vector3f offset = Vector3f::Zero();

    static const FieldTable& fields();
};

/// Those of every group but the characters.
Kinds replay_kinds();

/// Hashes of what a tick writes. Those by character say whose state differs, and those by column which field.
struct MoveHashes {
    std::vector<std::uint32_t> characters;
    /// For each kind, one for each column, summed over its characters. Empty for other groups.
    std::vector<std::vector<std::uint16_t>> columns;

    void compute(const Image& image, const Kinds& kinds);
    /// A column's hash takes one bit if it is as it was in `last`.
    void write(BitWriter& out, const MoveHashes& last) const;
    /// Over the last move's, with the shape of `like`.
    void read(BitReader& in, const MoveHashes& like);
    /// Who first differs from the recording, and in which field. `image` is what these are of.
    std::optional<Error> mismatch(const MoveHashes& recorded, const Image& image, const Kinds& kinds) const;
};

/// Brings the characters' rows up to date, after a move.
void repack_characters(const Snapshot& snapshot, const Kinds& kinds, Image& image);

}  // namespace lope
