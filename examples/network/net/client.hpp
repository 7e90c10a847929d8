#pragma once

#include <lope/input/accumulator.hpp>

#include "bad_line.hpp"
#include "pacing.hpp"
#include "protocol.hpp"
#include "sight.hpp"

#include <deque>

namespace lope::network {

struct ClientSettings {
    std::string name = "player";
    std::uint8_t character = 0;
    Conditions conditions;
    /// Of the conditions' chances.
    std::uint32_t seed = 1;
    /// Whether it keeps a Sight. Bots need none.
    bool draws = false;
};

/// What a player does in one frame.
struct Controls {
    Vector2f move = Vector2f::Zero();
    /// rad.
    Vector2f look = Vector2f::Zero();
    Buttons held = 0;
    /// Those that went down in the frame, though they be up again.
    Buttons tapped = 0;
};

/// One player's end. It predicts its own agent, reconciles that with the server's, and keeps the latest
/// states of the others. It never reads the time: `advance` is told how much has passed.
class Client {
public:
    Client(Link link, const Cast& cast, ClientSettings settings);

    /// One frame.
    void advance(double seconds, const Controls& controls);

    /// Why it can go on no longer; null while it can.
    const char* failure() const { return failure_; }
    Link& link() { return link_; }
    const Game& game() const { return game_; }
    const Sight& sight() const { return sight_; }

    /// Its own, if it has one, and otherwise the one that it watches.
    CharacterId agent() const;
    CharacterId watched() const { return watched_; }
    const Player& player() const { return player_; }
    const std::map<PlayerId, Player>& players() const { return players_; }

    /// The first state of the others after `seen_time`, or the last that has come. Null before the first.
    const Snapshot* others() const { return others_.empty() ? nullptr : &others_.front(); }
    double seen_time() const { return pacing_.seen_time(); }
    Vector2f pending_look() const { return input_.pending_look(); }

    std::uint64_t updates() const { return updates_; }
    /// How many of those differed, in any bit of a living agent, from what it had predicted.
    std::uint64_t corrections() const { return corrections_; }

private:
    void receive();
    void accept(const Update& update);
    void reconcile(const Snapshot& authority);
    void keep_pace();
    void tick(Command command);
    void send(bool ticked);

    Link link_;
    ClientSettings settings_;
    std::uint64_t game_identity_;
    BadLine inward_;
    BadLine outward_;
    PacketReader own_reader_;
    PacketReader others_reader_;

    Game game_;
    Clock clock_;
    Pacing pacing_;
    InputAccumulator input_;
    /// Of the last few ticks.
    std::vector<Command> commands_;
    std::deque<Snapshot> others_;
    Sight sight_;

    Player player_;
    std::map<PlayerId, Player> players_;
    CharacterId watched_ = no_agent;

    /// s.
    double now_ = 0;
    double heard_at_ = 0;
    double speaks_at_ = 0;
    float fraction_ = 0;
    Tick acknowledged_ = 0;
    std::uint64_t updates_ = 0;
    std::uint64_t corrections_ = 0;
    const char* failure_ = nullptr;
};

}  // namespace lope::network
