#pragma once

#include <lope/input/clock.hpp>

#include "command_queue.hpp"
#include "network/game/game.hpp"

namespace lope::network {

struct ServerSettings {
    /// From 1 to 4,000.
    std::uint16_t max_players = 256;
    /// Each client is told of this many others: the nearest.
    std::uint16_t visible = 32;
};

/// How long a new or a dead player watches another before it spawns.
inline constexpr Tick ticks_to_spawn = 2 * tick_rate;

/// The authority. It never reads the time: `advance` is told how much has passed.
class Server {
public:
    /// What it knows of one connection.
    struct Seat {
        /// It has no name until a hello comes.
        Player player;
        CharacterId agent = no_agent;
        CharacterId watched = no_agent;
        Tick spawns_in = 0;
        CommandQueue commands;
        std::uint32_t echo = 0;
        Tick heard_in = 0;
    };

    Server(Link link, const Cast& cast, const ServerSettings& settings);

    void advance(double seconds);

    Link& link() { return link_; }
    Game& game() { return game_; }
    /// By player.
    const std::vector<std::optional<Seat>>& seats() const { return seats_; }
    /// How many messages made no sense.
    std::uint64_t malformed() const { return malformed_; }

private:
    Tick now() const { return game_.simulation.last_tick(); }

    void receive(const Arrival& arrival);
    void greet(Seat& seat, const Hello& hello);
    void dismiss(PlayerId id, Refusal refusal);

    void tick();
    void direct(Seat& seat);
    void spawn(Seat& seat);
    void bury(CharacterId victim, CharacterId killer);

    void send_updates();
    std::vector<CharacterId> nearest(const Seat& seat) const;

    Link link_;
    Cast cast_;
    ServerSettings settings_;
    Game game_;
    Clock clock_;
    PacketWriter own_writer_;
    PacketWriter others_writer_;
    std::vector<std::optional<Seat>> seats_;
    /// Each agent and its feet, as of the updates being sent.
    std::vector<std::pair<CharacterId, Vector3f>> places_;
    CharacterId last_agent_ = no_agent;
    std::uint32_t next_point_ = 0;
    /// One more than the highest number that a player has had.
    std::size_t seats_used_ = 0;
    std::uint64_t malformed_ = 0;
};

}  // namespace lope::network
