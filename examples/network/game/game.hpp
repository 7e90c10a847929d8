#pragma once

#include "arena.hpp"
#include "rules.hpp"

namespace lope::network {

/// What a server and a client both run. A client's holds only its own agent.
struct Game {
    World world = make_arena();
    Simulation simulation;
    History history = *History::create();
    Rules rules;

    Game(std::uint32_t most_agents, bool is_server)
        : simulation(*Simulation::create(
              {.dt = 1.0F / tick_rate, .max_characters = most_agents, .max_events = 32 * most_agents})),
          rules(world, is_server ? &history : nullptr) {
        simulation.set_saved_world(&world);
        simulation.set_phases(&rules);
    }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() = default;
};

}  // namespace lope::network
