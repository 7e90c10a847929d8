#pragma once

#include "simulation/simulation_data.hpp"

#include <array>
#include <vector>

namespace lope {

/// All that a game did to a simulation between two ticks.
struct TickInputs {
    struct Spawn {
        CharacterId id = 0;
        Character character;
        StateBlock block;
    };

    struct Redefinition {
        CharacterId id = 0;
        Character character;
    };

    /// One value of the game's state.
    struct Write {
        CharacterId id = 0;
        /// Whose layout the offset is in.
        Character character;
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        std::array<std::byte, sizeof(Quaternionf)> bytes{};
    };

    struct Order {
        CharacterId id = 0;
        Command command;
    };

    std::vector<CharacterId> removals;
    std::vector<Spawn> spawns;
    std::vector<Redefinition> redefinitions;
    std::vector<Write> writes;
    /// By rising id.
    std::vector<Order> commands;
    std::vector<SnapshotParts::Queued> changes;
    /// Those that differ from `before`'s, and the ids of those that went back to where they were added.
    std::vector<Mover> moves;
    std::vector<ColliderId> returns;

    /// `before` is the snapshot of the last tick's end.
    void capture(const SimulationData& simulation, const Snapshot& before);
    /// What no longer fits, such as a command for a character that has gone, is passed over. `movers` is room
    /// to work in.
    void apply(Simulation& simulation, std::vector<Mover>& movers) const;
};

}  // namespace lope
