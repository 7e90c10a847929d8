#pragma once

#include <lope/core/api.hpp>
#include <lope/simulation/simulation.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace lope {

struct HistorySettings {
    /// How far back it can go. It must cover the longest round trip.
    std::uint32_t ticks = 64;
    /// Whether `reconcile` keeps the characters that the authority does not list. Otherwise they have gone.
    bool keep_unlisted = false;
    /// Whether a rollback takes the ragdolls' memory back too. Only for a host that rewinds its physics.
    bool rewind_ragdolls = false;

    LOPE_API static const FieldTable& fields();
};

/// A character whose present state a rollback has changed, with its `place_of` before and after.
struct Correction {
    Transform from{};
    Transform to{};
    CharacterId id = 0;
};

/// What going back did. Its spans last until the History next goes back.
struct Rollback {
    /// False if the authority agreed with the prediction. Nothing was done then.
    bool happened = false;
    /// How many ticks were run again, and the first fault in them.
    std::uint32_t ticks = 0;
    TickReport report{};
    /// By rising id. Those who came or went are not listed.
    std::span<const Correction> corrections{};

    /// The events of those ticks that the game has not seen: deliver these.
    std::span<const Event> fresh{};
    /// Those that it has: they match an earlier run's in type, character and subject.
    std::span<const Event> replayed{};
    /// Those that it has seen, and that now do not happen.
    std::span<const Event> cancelled{};
};

/// A ring of a simulation's last ticks: each one's snapshot, inputs and events. Inputs are all that is done
/// between ticks: commands, changes, spawns, removals, collider moves and writes to the game's state. What
/// TickPhases do is not recorded, but done again.
///
/// Every call takes the same simulation. Once the ring is full it allocates only for a tick with more in it
/// than any before.
/// One thread changes it at a time. Between changes, any number may call its const functions.
class History {
public:
    LOPE_API static Result<History> create(const HistorySettings& settings = {});
    LOPE_API History(History&& other) noexcept;
    LOPE_API History& operator=(History&& other) noexcept;
    LOPE_API ~History();

    /// In place of `Simulation::tick`. If the simulation was ticked or restored behind its back, it starts
    /// again from there.
    LOPE_API TickReport tick(Simulation& simulation, const CollisionWorld& world, DebugDraw* debug = nullptr);

    /// The first tick whose end it holds.
    LOPE_API Tick oldest() const;
    /// As that tick ended, or null. It lasts until the ring comes round, or a rollback rewrites it.
    LOPE_API const Snapshot* at(Tick tick) const;
    /// `Character::pose` as that tick ended, to the bit. Empty for a tick or an id that it does not hold.
    LOPE_API std::span<JointTransform> pose(CharacterId id, Tick tick,
                                            std::span<JointTransform> memory) const;

    /// Replaces a past tick's command, or adds a change to it, for the next rollback. False for a tick that
    /// is not held, or is confirmed or reconciled.
    [[nodiscard]] LOPE_API bool amend(CharacterId id, Tick tick, const Command& command);
    [[nodiscard]] LOPE_API bool amend(CharacterId id, Tick tick, const Change& change);

    /// Goes back `ticks` ticks, or further for an amended one, and runs them again. Refuses to go back past
    /// what it holds, or what is confirmed or reconciled.
    LOPE_API Result<Rollback> roll_back(Simulation& simulation, const CollisionWorld& world,
                                        std::uint32_t ticks = 0);
    /// Compares the authority's snapshot with that of its tick. If they differ, it takes the authority's, and
    /// runs the ticks since again. One from the future is jumped to. A refusal changes nothing.
    LOPE_API Result<Rollback> reconcile(Simulation& simulation, const CollisionWorld& world,
                                        const Snapshot& authority);

    /// Makes all ticks up to this one final, and gives their events, each once, until the next call. From the
    /// first call on, events that leave the ring wait for it. It stops before an amended tick. After
    /// `reconcile`, the events up to the authority's tick are the predicted ones, so one that the correction
    /// moves across that tick is given twice, or never.
    LOPE_API std::span<const Event> confirm(Tick tick);

private:
    class Data;
    explicit History(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope
