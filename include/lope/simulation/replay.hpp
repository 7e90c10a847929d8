#pragma once

#include <lope/core/api.hpp>
#include <lope/simulation/simulation.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// What a replay says of itself, such as which level it needs. docs/simulation.md lists those that `lope
/// replay` reads.
struct ReplayNote {
    std::string name{};
    std::string text{};
};

/// Records the simulation that it is given to, with `set_recorder`: for each move, all that has changed since
/// the last, its commands, changes and host's answers, and hashes of its result; and the whole state before
/// every 60th. Playing it back needs the game's types, processors and CollisionRules, but not its phases or
/// its MotionHost. It must outlive its use, and is for the thread that ticks.
class Recorder {
public:
    /// At most 1,024 notes.
    LOPE_API explicit Recorder(const std::vector<ReplayNote>& notes = {});
    LOPE_API Recorder(Recorder&& other) noexcept;
    LOPE_API Recorder& operator=(Recorder&& other) noexcept;
    LOPE_API ~Recorder();

    /// The bytes since the last call. Joined, they are the replay, which is whole after each.
    LOPE_API std::vector<std::byte> take();

private:
    friend class Simulation;
    class Data;

    std::unique_ptr<Data> data_;
};

/// A replay's notes, for finding what a ReplayPlayer needs.
LOPE_API Result<std::vector<ReplayNote>> read_replay_notes(std::span<const std::byte> replay);

/// What a player does about a tick whose result is not the recorded one, as when a character has been retuned
/// or a later release has corrected a result.
enum class OnMismatch : std::uint8_t {
    play_on,  ///< Warns, and is back on the recorded path at the next whole state. For watching.
    stop,     ///< Fails. For checking: the nearest definition stands in for one that is not given.
};

/// Plays a replay in a simulation of its own, and checks each tick against the recorded hashes. The bytes
/// need no trust. It is for one thread at a time.
class ReplayPlayer {
public:
    /// `characters` holds the definitions, which are found as `read_snapshot` finds them. `world` has the
    /// recording's colliders where they were added, about the origin that it began with; the player moves and
    /// shifts them. It must outlive the player. Colliders that the game added or removed meanwhile are the
    /// caller's to add and remove, between steps.
    LOPE_API static Result<ReplayPlayer> create(std::vector<std::byte> replay,
                                                std::span<const Character> characters, World& world,
                                                OnMismatch on_mismatch = OnMismatch::play_on);
    LOPE_API ReplayPlayer(ReplayPlayer&& other) noexcept;
    LOPE_API ReplayPlayer& operator=(ReplayPlayer&& other) noexcept;
    LOPE_API ~ReplayPlayer();

    /// For a recording that had `Simulation::set_rules`: rules that answer as those did. The caller owns
    /// them.
    LOPE_API void set_rules(const CollisionRules* rules);

    /// At the end, or after a failed step.
    LOPE_API bool is_done() const;
    /// Plays one tick. A mismatch names the tick, the character and the field. Warnings come with the tick
    /// that goes astray, and with the one that first needs a definition that has changed.
    LOPE_API Status step();
    /// As the last step left it. It lasts as long as the player.
    LOPE_API const Simulation& simulation() const;

private:
    class Data;
    explicit ReplayPlayer(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope
