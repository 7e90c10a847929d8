#pragma once

#include <lope/simulation/simulation.hpp>

#include "simulation/snapshot_parts.hpp"

#include <map>
#include <vector>

namespace lope {

/// How many characters make one piece of a Job.
inline constexpr std::size_t batch_size = 16;

inline std::size_t batch_count(std::size_t characters) {
    return (characters + batch_size - 1) / batch_size;
}

/// Calls `work(index)` for each index below `count`, through `jobs` if there is one and it is worth it.
template <typename Work>
void for_each_index(JobSystem* jobs, std::size_t count, const Work& work) {
    if (jobs == nullptr || count < 2) {
        for (std::size_t i = 0; i < count; ++i) work(i);
        return;
    }
    const auto run = [](const void* context, std::size_t index) {
        (*static_cast<const Work*>(context))(index);
    };
    jobs->parallel_for(count, {run, &work});
}

/// Keeps the first fault, and sums the dropped events.
void add_to(TickReport& total, const TickReport& part);

/// Watches the moves. It also stands between the graphs and the host, to hear the answers.
class MoveWatcher : public MotionHost {
public:
    virtual void on_shift(const Vector3f& offset) = 0;
    virtual void before_move(const SimulationData& simulation) = 0;
    virtual void after_move(const SimulationData& simulation) = 0;
};

/// What a Simulation holds, for the rest of this module.
struct SimulationData {
    /// What a character has here besides its state.
    struct Seat {
        Command command;
        /// Whether it was added since the last tick.
        bool is_new = false;
        /// How many of `changes` the last tick's phases queued. Those are in the snapshot too.
        std::uint32_t carried = 0;
        std::vector<Change> changes;
        /// The definitions that it has been given since the last tick, in order.
        std::vector<Character> redefinitions;
        ControllerCache cache;
    };

    /// What one piece of the moves gives. Pieces are the same with any number of threads, and so is what
    /// fits.
    struct alignas(64) Batch {
        std::vector<Event> events;
        std::size_t event_count = 0;
        TickReport report;
    };

    enum class Stage : std::uint8_t { between_ticks, before_move, after_move };

    explicit SimulationData(const SimulationSettings& new_settings);
    static SimulationData& of(Simulation& simulation) { return *simulation.data_; }
    static const SimulationData& of(const Simulation& simulation) { return *simulation.data_; }

    const SnapshotParts::Roster& roster() const { return SnapshotParts::roster(now); }
    /// Null for an unknown id.
    Seat* seat(CharacterId id);
    /// The id must be new, and there must be room.
    void insert(CharacterId id, const Character& character, ConstState block);
    /// Why `restore` would refuse it.
    Status admits(const Snapshot& snapshot) const;
    void restore(const Snapshot& snapshot);
    void move(const CollisionWorld& scenery, DebugDraw* debug);
    TickScene scene_in(const CollisionWorld& scenery) const;
    /// Makes a scene this character's.
    void address(TickScene& scene, CharacterId id) const;

    SimulationSettings settings;
    /// Its movers are not kept up: the world has them.
    Snapshot now;
    std::vector<Seat> seats;  ///< One for each character.
    /// Whether any seat may hold more than `now` says.
    bool has_inputs = false;
    Stage stage = Stage::between_ticks;
    bool replaying = false;
    /// Counts ticks and restores, so that a History can tell what it has missed.
    std::uint64_t revision = 0;

    std::vector<Event> events;
    std::size_t event_count = 0;
    TickReport report;

    const MotionHost* host = nullptr;
    const CollisionRules* rules = nullptr;
    TickPhases* phases = nullptr;
    JobSystem* jobs = nullptr;
    World* world = nullptr;
    MoveWatcher* watcher = nullptr;
    std::map<CharacterId, Trace*> traces;

private:
    Seat make_seat() const;
    void make_room();
    void reseat(const SnapshotParts::Roster& next);
    void move_batch(std::size_t index, TickScene scene);
    void collect(const Batch& batch);

    Crowd crowd_;
    std::vector<Batch> batches_;
};

}  // namespace lope
