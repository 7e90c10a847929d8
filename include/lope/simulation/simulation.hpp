#pragma once

#include <lope/character/character.hpp>
#include <lope/controller/crowd.hpp>
#include <lope/core/api.hpp>
#include <lope/simulation/jobs.hpp>
#include <lope/simulation/snapshot.hpp>

#include <cstdint>
#include <memory>
#include <span>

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

    LOPE_API static const FieldTable& fields();
};

/// What went wrong in a tick, if anything.
struct TickReport {
    /// That of the first character with anything to report, and its id.
    MoveReport move{};
    CharacterId character = 0;
    std::size_t dropped_events = 0;
};

class Recorder;
class Simulation;
struct SimulationData;

/// The game's code within a tick, in this order, on the thread that called `tick`. Each may do anything to
/// the simulation but tick it, restore it or shift its origin, and commands are taken only before the move. A
/// rollback runs them again, so they should depend only on what rolls back, and leave other effects to
/// events, or skip them while `is_replaying()`.
class TickPhases {
public:
    virtual ~TickPhases() = default;

    /// Move colliders, and give commands and changes for this tick.
    virtual void before_move(Simulation& /*simulation*/) {}
    /// Every character has moved. Drive ragdolls, and step the physics.
    virtual void after_move(Simulation& /*simulation*/) {}
    /// For each character, by rising id: shoot, use, pick up. A change queued now is for the next tick.
    virtual void act(Simulation& /*simulation*/, CharacterId /*id*/, const Command& /*command*/) {}
    /// Every character has acted. Settle deaths and scores.
    virtual void after_act(Simulation& /*simulation*/) {}

    /// Between ticks: a `restore` or a rollback has gone to the end of `last_tick()`. A host with its own
    /// collision puts its moving colliders where they then were.
    virtual void after_restore(const Simulation& /*simulation*/) {}
};

/// What a TickScene's `filter` and `processors` are for each of a Simulation's characters: its own body in
/// the host's physics to ignore, say, or a slowing curse. Like the world, it has no side effects, is called
/// from any thread, and answers alike when a tick is replayed. It may read `game_state`, but no other part of
/// a block. What it returns must last until the next tick.
class CollisionRules {
public:
    virtual ~CollisionRules() = default;
    virtual Filter filter(CharacterId /*id*/, Tick /*tick*/) const { return {}; }
    virtual std::span<const Processor* const> processors(CharacterId /*id*/, Tick /*tick*/) const {
        return {};
    }
};

/// Many characters that tick together. Between ticks, give each its command and changes; after a tick, read
/// the events and the states. A tick allocates only if it is traced or recorded; docs/engine.md lists what
/// else does. The caller owns all that the `set_` functions are given, and null turns each off.
///
/// One thread changes it at a time. Between changes, any number may call its const functions.
class Simulation {
public:
    LOPE_API static Result<Simulation> create(const SimulationSettings& settings = {});
    LOPE_API Simulation(Simulation&& other) noexcept;
    LOPE_API Simulation& operator=(Simulation&& other) noexcept;
    LOPE_API ~Simulation();

    LOPE_API const SimulationSettings& settings() const;

    /// Refuses an id that is taken, a place that is not finite or is too far out, and one character too many.
    LOPE_API Status add(CharacterId id, const Character& character, const Vector3f& position, float yaw = 0);
    /// False if there is no such character.
    LOPE_API bool remove(CharacterId id);
    /// Gives a character another definition in place, by `Character::carry_over`. Its command and changes
    /// stay. False if there is no such character.
    LOPE_API bool redefine(CharacterId id, const Character& character);

    /// For the next move only: a character with no command asks for nothing. False for an unknown id, and in
    /// the phases after the move.
    LOPE_API bool set_command(CharacterId id, const Command& command);
    /// Makes a change an input of the next move. False for an unknown id, or beyond `max_changes`.
    LOPE_API bool queue(CharacterId id, const Change& change);
    /// In a phase, adds the game's own event to this tick's, and fills in its tick. False at other times.
    LOPE_API bool raise(Event event);

    /// Adds `offset` to every stored position, those of queued changes and of its World too. A History starts
    /// again from there. False, with nothing changed, within a tick or if a character would be too far out.
    [[nodiscard]] LOPE_API bool shift_origin(const Vector3f& offset);

    /// Who answers the graphs' `host` conditions, on any thread.
    LOPE_API void set_host(const MotionHost* host);
    LOPE_API void set_rules(const CollisionRules* rules);
    LOPE_API void set_phases(TickPhases* phases);
    /// Spreads the moves over threads, which changes no result. A tick that is traced or drawn uses one.
    LOPE_API void set_jobs(JobSystem* jobs);
    /// The world whose moving colliders are saved, restored and hashed with the characters. A host with its
    /// own collision leaves this out, and poses its colliders in `TickPhases::before_move` and
    /// `after_restore`.
    LOPE_API void set_saved_world(World* world);
    LOPE_API void set_recorder(Recorder* recorder);
    /// Tells `trace` why the character with this id does what it does.
    LOPE_API void set_trace(CharacterId id, Trace* trace);

    /// Simulates tick `last_tick() + 1`. The order in which characters were added changes nothing.
    LOPE_API TickReport tick(const CollisionWorld& world, DebugDraw* debug = nullptr);
    /// Zero before the first. In a phase, the tick that is running.
    LOPE_API Tick last_tick() const;
    /// What the last move gave a character, but for its cache and events: for a CharacterView, or
    /// `place_feet`.
    LOPE_API TickScene scene(CharacterId id, const CollisionWorld& world) const;
    /// Whether a History is running this tick again.
    LOPE_API bool is_replaying() const;
    /// The last tick's, in the order of the phases; the moves' are by character. They last until the next
    /// `tick` or `restore`.
    LOPE_API std::span<const Event> events() const;

    // What these give lasts until the next `add`, `remove`, `redefine` or `restore`. For an unknown id it is
    // null or empty.
    /// Rising.
    LOPE_API std::span<const CharacterId> ids() const;
    LOPE_API const Character* character(CharacterId id) const;
    /// A character's block, for its Character to read.
    LOPE_API ConstState state(CharacterId id) const;
    /// Where it is, and how it moves: `Character::body` of its block.
    LOPE_API const ControllerState* body(CharacterId id) const;
    /// The two parts of the block that the host writes: its own, and through a `Ragdoll` the ragdoll's.
    LOPE_API State game_state(CharacterId id);
    LOPE_API State ragdoll_state(CharacterId id);

    /// That of a snapshot taken now.
    LOPE_API std::uint64_t hash() const;
    /// Reuses the snapshot's memory.
    LOPE_API void save(Snapshot& snapshot) const;
    /// Goes back, or forward, to a snapshot and to the characters that were there then. It forgets the
    /// events, and the inputs given since the last tick. Refuses more than `max_characters`.
    LOPE_API Status restore(const Snapshot& snapshot);

private:
    friend struct SimulationData;

    explicit Simulation(std::unique_ptr<SimulationData> data);

    std::unique_ptr<SimulationData> data_;
};

}  // namespace lope
