#pragma once

#include <lope/character/character.hpp>

#include <filesystem>

namespace lope::network {

inline constexpr std::uint32_t tick_rate = 60;

/// A player's number is that of its peer on the server.
using PlayerId = std::uint16_t;
/// Each life has a new CharacterId, and none is zero.
inline constexpr CharacterId no_agent = 0;

/// The game's own state of an agent. It is in the character's block, so it rolls back and travels.
struct Vitals {
    /// The last tick in which it shot or was hit, and in which it shot.
    Tick fought_in = 0;
    Tick shot_in = 0;
    std::uint16_t health = 100;
    PlayerId player = 0;

    static const FieldTable& fields();
};

inline constexpr const char* character_names[] = {"soldier", "scout"};

/// The characters that a player may choose from.
struct Cast {
    std::vector<Character> characters;

    /// The same only for a client and a server that can play together.
    std::uint64_t identity() const;
};

Result<Cast> load_cast(const std::filesystem::path& assets);

const Vitals& vitals_of(const Character& character, ConstState state);
/// From 0 to 1.
float fuel_of(const Character& character, ConstState state);
/// Where an agent sees and shoots from.
Vector3f eye_of(const Vector3f& feet, float height);

}  // namespace lope::network
