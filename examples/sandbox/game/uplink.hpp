#pragma once

#include <lope/simulation/history.hpp>

#include "game/people.hpp"

#include <deque>

namespace lope::sandbox {

/// Plays as a client would, a round trip away from its server. The crowd's commands and the server's own
/// doings arrive that late, so they are guessed, and then corrected by a rollback. With no lag it just ticks.
class Uplink {
public:
    /// Whatever was on its way is lost.
    void reset(std::uint32_t lag_ticks);
    std::uint32_t lag() const { return lag_; }

    /// What the server would be acting on now, for a client that does not predict.
    Command delay(const Command& command);
    /// Has the server do this to a character in a coming tick. Only with lag.
    void send(Tick tick, CharacterId id, const Change& change) { news_.push_back({tick, id, change}); }

    void tick(Simulation& simulation, const CollisionWorld& world);
    /// Takes in the news of the tick that the server has just confirmed. `guesses` are the crowd's commands,
    /// which it brings up to date. The result's spans last until the next call.
    Rollback receive(Simulation& simulation, const CollisionWorld& world, const People* people,
                     std::span<Command> guesses);
    /// Where the server has a character.
    std::optional<Transform> confirmed_place(const Simulation& simulation, CharacterId id) const;

private:
    struct News {
        Tick tick = 0;
        CharacterId id = 0;
        Change change;
    };

    const Snapshot* before_confirmed(const Simulation& simulation) const;

    std::uint32_t lag_ = 0;
    std::optional<History> history_;
    std::deque<Command> commands_;
    std::deque<News> news_;
    bool amended_ = false;
};

}  // namespace lope::sandbox
