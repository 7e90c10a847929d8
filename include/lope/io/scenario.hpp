#pragma once

#include <lope/controller/controller.hpp>
#include <lope/controller/crowd.hpp>
#include <lope/core/api.hpp>
#include <lope/io/character.hpp>
#include <lope/kit/stage.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lope {

/// A world and scripted controllers or whole characters in it: a test case or a bug report, as data.
/// It comes from a file, and goes to a ScenarioPlayer. Its members are Lope's own.
struct Scenario {
    /// From `tick` on, in place of the motion before it.
    struct Motion {
        Tick tick = 1;
        Eigen::Vector3d velocity = Eigen::Vector3d::Zero();  ///< m/s.
        Eigen::Vector3d spin = Eigen::Vector3d::Zero();  ///< rad/s, about a world axis through its position.
    };

    /// Its index is its collider id.
    struct Object {
        Geometry shape{};
        Transform pose{};
        std::vector<Motion> motion{};  ///< By rising tick.
        // As a Collider's.
        std::uint32_t layers = 1;
        std::uint32_t surface = 0;
        bool trigger = false;
    };

    struct Cue {
        Tick tick = 1;
        std::optional<Vector3f> velocity{};  ///< Lasts until the next, and applies at once.
        std::optional<float> jump{};
        std::optional<float> height{};
        std::optional<Vector3f> teleport{};
    };

    /// What a whole character's player, and the game, do in one tick.
    struct Act {
        Tick tick = 1;
        std::optional<Vector2f> move{};  ///< The stick, right and forward, until the next.
        std::optional<Vector2f> look{};  ///< rad. The yaw and the pitch to turn to at once.
        std::optional<Vector2f> turn{};  ///< rad/s of the look, left and up, until the next.
        Buttons tap = 0;
        Buttons hold = 0;
        Buttons release = 0;
        std::vector<Change> changes{};
        /// To the graph's `host` conditions, from now on.
        std::vector<std::pair<std::string, float>> answers{};
    };

    struct Role {
        Character character;
        float yaw = 0;  ///< rad.
        std::vector<std::pair<std::string, float>> answers{};
        std::vector<Act> script{};  ///< By rising tick.
    };

    /// Its index is its character id.
    struct Actor {
        Vector3f position = Vector3f::Zero();
        ControllerSettings settings{};
        std::vector<Cue> script{};  ///< By rising tick.
        /// If it has one, that takes the place of `settings` and `script`.
        std::optional<Role> role{};
    };

    double tick_rate = 60;
    Tick ticks = 0;
    bool characters_collide = true;
    std::vector<Object> world{};
    std::vector<Actor> characters{};
};

/// docs/command-line.md gives the format. `sources` serve the character and graph files that it names.
LOPE_IO_API Result<Scenario> load_scenario(const std::filesystem::path& path,
                                           const CharacterSources& sources = {});

class RolePlayer;

/// Plays a scenario tick by tick, on one thread at a time.
class ScenarioPlayer {
public:
    /// The scenario's world is built on `stage`, which must be empty.
    LOPE_IO_API static Result<ScenarioPlayer> create(const Scenario& scenario,
                                                     std::unique_ptr<Stage> stage = make_builtin_stage());

    LOPE_IO_API ScenarioPlayer(ScenarioPlayer&& other) noexcept;
    LOPE_IO_API ScenarioPlayer& operator=(ScenarioPlayer&& other) noexcept;
    LOPE_IO_API ~ScenarioPlayer();

    /// Tells `trace`, which the caller owns, why a whole character does what it does. Null stops it.
    LOPE_IO_API void set_trace(std::size_t character, Trace* trace);

    /// Moves the colliders and then every character. Returns the first refusal, and whether any overflowed.
    LOPE_IO_API MoveReport step(EventBuffer* events = nullptr, DebugDraw* debug = nullptr);

    /// The last tick that was played.
    Tick last_tick() const { return tick_; }
    /// How many characters there are. Each `character` below is an index under this.
    std::size_t size() const { return actors_.size(); }
    const ControllerState& body(std::size_t character) const { return actors_[character].state; }
    /// A whole character's definition and block. For a bare controller, null and empty.
    LOPE_IO_API const Character* character(std::size_t character) const;
    LOPE_IO_API ConstState state(std::size_t character) const;

    /// What the last tick gave a whole character, and what its host now answers.
    LOPE_IO_API Command command(std::size_t character) const;
    LOPE_IO_API std::span<const Change> changes(std::size_t character) const;
    LOPE_IO_API std::optional<float> answer(std::size_t character, Key name) const;
    /// Lope's own: where the last tick took a collider that has a motion.
    LOPE_IO_API std::optional<Transform> moved_pose(ColliderId id) const;

private:
    struct Actor {
        ControllerState state;
        Controller controller;
        ControllerCache cache;
        Vector3f velocity;
        std::vector<Scenario::Cue> script;
        std::size_t next_cue = 0;
        Tick next_tick = 0;
        std::unique_ptr<RolePlayer> role;
    };

    struct Mover {
        ColliderId id = 0;
        std::vector<Scenario::Motion> motion;
        std::size_t next = 0;
        /// Where it was when the current motion began.
        Eigen::Vector3d position;
        Quaternionf rotation;
        /// Where it is now.
        Transform pose;
    };

    ScenarioPlayer();
    void move_collider(Mover& mover);
    void take_cues(Actor& actor, ControllerInput& input) const;

    double tick_rate_ = 60;
    Tick tick_ = 0;
    std::unique_ptr<Stage> stage_;
    std::optional<Crowd> crowd_;
    std::vector<Actor> actors_;
    std::vector<Mover> movers_;
};

}  // namespace lope
