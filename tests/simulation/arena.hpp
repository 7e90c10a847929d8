#pragma once

#include <lope/simulation/history.hpp>

#include "character/fixtures.hpp"

#include <vector>

// Shooters in the yard, with a lift and a crate.
namespace lope::test {

struct Vitals {
    float fuel = 1;
    std::int16_t health = 100;
    std::uint16_t shots = 0;

    static const FieldTable& fields();
};

/// The shipped shooter, with Vitals and its own "gravity" and "layers".
const Character& shooter();
std::span<const Character> shooters();
Vitals& vitals_of(Simulation& simulation, CharacterId id);

inline constexpr ColliderId lift = 1;
inline constexpr ColliderId crate = 2;
inline constexpr Key shot = "shot";
inline constexpr Buttons shoot_button = 1U << 4U;

/// The lift's top, which goes between the floor and 1.5 m.
Vector3f lift_top(Tick tick);
World arena_world(bool backwards = false);

/// It wanders, runs, crouches, jumps and shoots.
Command arena_command(CharacterId id, Tick tick);

/// A shot costs fuel, and hurts and shoves the next character.
class Rules : public TickPhases {
public:
    void act(Simulation& simulation, CharacterId id, const Command& command) override;
};

/// A simulation with its world, rules and history. It must stay where it is.
struct Arena {
    explicit Arena(CharacterId count = 4, const HistorySettings& settings = {}, bool backwards = false);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    /// Moves the lift, and gives the script's commands and changes for the next tick.
    void give_inputs();
    TickReport tick() { return history.tick(simulation, world); }
    void play(Tick ticks);
    const ControllerState& body(CharacterId id) const { return shooter().body(simulation.state(id)); }
    Snapshot snapshot() const;

    World world;
    Rules rules;
    Simulation simulation;
    History history;
};

/// Of every field of each, in order.
std::uint64_t hash_events(std::span<const Event> events, std::uint64_t hash = 0);

}  // namespace lope::test
