#pragma once

#include <lope/character/character.hpp>
#include <lope/controller/crowd.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace lope {

struct SimulationSettings {
    /// s. The length of a tick: `Clock::dt()`.
    float dt = 1.0F / 60;
    std::uint32_t max_characters = 256;
    /// For one character in one tick.
    std::uint32_t max_changes = 16;
    /// For all characters in one tick. Each makes one for each collider that it touches, and a few more.
    std::uint32_t max_events = 4096;
    /// Whether characters block each other.
    bool crowd = true;

    static const FieldTable& fields();
};

/// What went wrong in a tick, if anything.
struct TickReport {
    /// That of the first character with anything to report, and its id.
    MoveReport move;
    CharacterId character = 0;
    std::size_t dropped_events = 0;
};

/// Who is in a Simulation, and the state of each, between two ticks. The world is no part of it.
class Snapshot {
public:
    Tick tick() const { return tick_; }

private:
    friend class Simulation;

    struct Member {
        CharacterId id = 0;
        Character character;
        StateBlock state;
    };

    Tick tick_ = 0;
    std::vector<Member> members_;  ///< By rising id.
};

/// Many characters that tick together. Between ticks, give each its command and changes; after a tick, read
/// the events and the states. Only `add`, `remove`, a `save` or `restore` across them, and tracing allocate.
class Simulation {
public:
    static Result<Simulation> create(const SimulationSettings& settings = {});

    /// Refuses an id that is taken, a place that is not finite or is too far out, and one character too many.
    Status add(CharacterId id, const Character& character, const Vector3f& position, float yaw = 0);
    /// False if there is no such character.
    bool remove(CharacterId id);

    /// For the next tick only: a character with no command asks for nothing. False for an unknown id.
    bool set_command(CharacterId id, const Command& command);
    /// Makes a change an input of the next tick. False for an unknown id, or beyond `max_changes`.
    bool queue(CharacterId id, const Change& change);

    /// Who answers the graphs' `host` conditions. The caller owns it.
    void set_host(const MotionHost* host) { host_ = host; }
    /// Tells `trace`, which the caller owns, why the character with this id does what it does. Null stops it.
    void set_trace(CharacterId id, Trace* trace);

    /// Simulates tick `last_tick() + 1`. The order in which characters were added changes nothing.
    TickReport tick(const CollisionWorld& world, DebugDraw* debug = nullptr);
    /// Zero before the first.
    Tick last_tick() const { return now_.tick_; }
    /// The last tick's, by character and then in order. They last until the next `tick` or `restore`.
    std::span<const Event> events() const { return std::span(events_).first(event_count_); }

    /// A character's block, for its Character to read; empty for an unknown id. It lasts until the next
    /// `add`, `remove` or `restore`.
    ConstState state(CharacterId id) const;
    /// The one part of it that the host writes, through `drive_ragdoll`. It lasts as long.
    State ragdoll_state(CharacterId id);
    /// Of the tick's number and each character's id and state.
    std::uint64_t hash() const;

    /// Reuses the snapshot's memory.
    void save(Snapshot& snapshot) const;
    /// Goes back, or forward, to a snapshot and to the characters that were there then. It forgets the
    /// events, and the inputs given since the last tick. Refuses more than `max_characters`.
    Status restore(const Snapshot& snapshot);

private:
    /// What a character has here besides its state.
    struct Seat {
        Command command;
        std::vector<Change> changes;
        ControllerCache cache;
    };

    explicit Simulation(const SimulationSettings& settings);
    Seat make_seat() const;
    /// Where the character is in both lists, or their size.
    std::size_t find(CharacterId id) const;

    SimulationSettings settings_;
    Snapshot now_;
    std::vector<Seat> seats_;  ///< One for each member.
    Crowd crowd_;
    const MotionHost* host_ = nullptr;
    std::map<CharacterId, Trace*> traces_;
    std::vector<Event> events_;
    std::size_t event_count_ = 0;
};

}  // namespace lope
