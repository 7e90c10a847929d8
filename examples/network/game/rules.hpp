#pragma once

#include <lope/simulation/history.hpp>

#include "cast.hpp"

namespace lope::network {

/// The first three are bound in the agents' motion graph.
inline constexpr Buttons jump_button = 1;
inline constexpr Buttons run_button = 2;
inline constexpr Buttons jet_button = 4;
inline constexpr Buttons fire_button = 8;

// The game's fields of a Command.
/// `tag_of` the agent that the client knew it had. One for any other agent is not obeyed, so a client and the
/// server agree on the ticks in which the news of a spawn was on its way.
inline constexpr std::size_t agent_field = 0;
/// While it fires, how many ticks in the past the client saw the others.
inline constexpr std::size_t rewind_field = 1;
inline constexpr std::int16_t longest_rewind = 32;

std::int16_t tag_of(CharacterId agent);

inline constexpr std::uint16_t shot_damage = 25;
inline constexpr Tick ticks_to_reload = 15;
/// Health below this comes back up to it, 10 a second, once an agent has been out of combat for a while.
inline constexpr std::uint16_t recovery_threshold = 70;
inline constexpr Tick ticks_to_calm = 4 * tick_rate;
/// Every can comes back this often, each at its own moment.
inline constexpr Tick can_period = 16 * tick_rate;

/// The agent `character` has killed the agent `subject`.
inline constexpr Key kill_event = "kill";

/// The game. Clients run it too, and so predict all of it but the wounds.
class Rules final : public TickPhases {
public:
    /// Shots hit only with a history to look back into, which only the server gives.
    Rules(World& world, const History* history) : world_(world), history_(history) {}

    void before_move(Simulation& simulation) override;
    void act(Simulation& simulation, CharacterId id, const Command& command) override;

private:
    void refuel(Simulation& simulation, CharacterId id);
    void shoot(Simulation& simulation, CharacterId id, Tick rewind) const;

    World& world_;
    const History* history_;
};

Vitals& vitals_in(Simulation& simulation, CharacterId id);

}  // namespace lope::network
