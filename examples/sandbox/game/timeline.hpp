#pragma once

#include <lope/simulation/replay.hpp>

#include "game/doll.hpp"
#include "game/props.hpp"
#include "game/report.hpp"

#include <deque>

namespace lope::sandbox {

inline constexpr CharacterId player = 1;

/// One frame's look movement, in radians left and up.
struct LookSample {
    float seconds = 0;
    Vector2f raw = Vector2f::Zero();
    Vector2f smoothed = Vector2f::Zero();
};

/// All that it takes to show a tick again, or to go on from it.
struct TickRecord {
    /// As the characters were about to move. The same inputs then give the same tick.
    Snapshot before;
    Command command;
    std::vector<Change> changes;
    /// By id, from `People::first_id`.
    std::vector<Command> crowd_commands;

    // What the host did after the move.
    std::vector<std::byte> ragdoll_memory;
    DollState doll;
    PropsState props;

    // For the views.
    Report report;
    /// The frames since the tick before.
    std::vector<LookSample> looks;
    /// m/s, over the ground and upwards.
    float speed = 0;
    float vertical_speed = 0;
    bool grounded = false;
    std::string graph_state;
    /// How many ticks were run again just after it, and the metres by which that moved the player.
    std::uint32_t rolled_back = 0;
    float correction = 0;
    std::optional<Transform> confirmed_place;

    Tick tick() const { return before.tick() + 1; }
};

/// The last ticks, oldest first, and which of them is shown.
class Timeline {
public:
    static constexpr float seconds = 10;

    /// Forgets all that came after the shown tick, and all that is too old. The new tick is then shown.
    TickRecord& add(float dt);
    /// Leaves the last tick alone, for a past that no longer fits.
    void keep_only_shown();

    std::size_t size() const { return records_.size(); }
    const TickRecord& operator[](std::size_t index) const { return records_[index]; }
    std::size_t cursor() const { return cursor_; }
    bool at_end() const { return cursor_ + 1 >= size(); }
    void set_cursor(std::size_t index) { cursor_ = std::min(index, size() - 1); }
    const TickRecord& shown() const { return records_[cursor_]; }

private:
    std::deque<TickRecord> records_;
    std::size_t cursor_ = 0;
};

/// Gives a simulation that is at `record.before` that tick's commands and changes.
void give_inputs(Simulation& simulation, const TickRecord& record);

/// A replay of the ticks up to the shown one, from the last change of the player's definition. It leaves the
/// world's colliders where that tick had them.
Result<std::vector<std::byte>> make_replay(const Timeline& timeline, const SimulationSettings& settings,
                                           World& world, const std::vector<ReplayNote>& notes);

}  // namespace lope::sandbox
