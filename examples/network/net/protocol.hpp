#pragma once

#include <lope/simulation/packets.hpp>

#include "link.hpp"
#include "network/game/cast.hpp"

#include <optional>
#include <span>

/// The three messages. Each says all that it needs to, so any may be lost, repeated or late.
namespace lope::network {

inline constexpr std::uint32_t ticks_per_update = 3;
/// Each input repeats this many of the latest commands.
inline constexpr std::size_t commands_per_input = 8;
inline constexpr std::size_t longest_name = 16;
/// s of silence after which either end gives up.
inline constexpr std::uint32_t patience = 10;

inline constexpr PacketSettings own_packets{.form = PacketForm::exact, .window = 16};
inline constexpr PacketSettings others_packets{.form = PacketForm::light, .window = 16};

/// Why a server drops a client.
enum class Refusal : std::uint8_t { none, other_game, bad_name, bad_character, silent };
const char* explain(std::uint32_t refusal);

/// A client says it until the first update comes.
struct Hello {
    /// `Cast::identity`.
    std::uint64_t game = 0;
    /// ms, on the client's clock.
    std::uint32_t sent_at = 0;
    std::uint8_t character = 0;
    std::string name;
};

struct Input {
    std::uint32_t sent_at = 0;
    /// The last update that it has.
    Tick acknowledged = 0;
    /// That of the last command. The others are of the ticks before.
    Tick tick = 0;
    std::vector<Command> commands;
};

/// What outlives an agent. With no name, nobody has this number.
struct Player {
    PlayerId id = 0;
    std::uint8_t character = 0;
    std::uint16_t kills = 0;
    std::uint16_t deaths = 0;
    std::string name;

    friend bool operator==(const Player&, const Player&) = default;
};

struct Update {
    /// The `sent_at` of the client's last message, and the server's last tick when that came.
    std::uint32_t echo = 0;
    Tick heard_in = 0;
    /// Whom a client with no agent watches.
    CharacterId watched = no_agent;
    /// The client's own, and others in turn.
    std::vector<Player> players;
    /// Lope's packets: every bit of the client's own agent, and the light form of those near it.
    Bytes own;
    Bytes others;
};

Bytes encode(const Hello& hello);
Bytes encode(const Input& input);
Bytes encode(const Update& update);

/// Nothing unless the bytes are exactly one such message.
std::optional<Hello> decode_hello(std::span<const std::byte> bytes);
std::optional<Input> decode_input(std::span<const std::byte> bytes);
std::optional<Update> decode_update(std::span<const std::byte> bytes);

/// From 1 to `longest_name` printable ASCII characters.
bool is_name(std::string_view name);

}  // namespace lope::network
