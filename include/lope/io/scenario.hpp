#pragma once

#include <lope/collision/world.hpp>
#include <lope/controller/controller.hpp>
#include <lope/controller/crowd.hpp>

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

namespace lope {

/// A world and scripted controllers in it: a test case or a bug report, as data.
struct Scenario {
    struct Box {
        Vector3f size;
    };
    struct Sphere {
        float radius = 0;
    };

    /// From `tick` on, in place of the motion before it.
    struct Motion {
        Tick tick = 1;
        Eigen::Vector3d velocity = Eigen::Vector3d::Zero();  ///< m/s.
        Eigen::Vector3d spin = Eigen::Vector3d::Zero();  ///< rad/s, about a world axis through its position.
    };

    /// Its index is its collider id.
    struct Object {
        std::variant<Box, Sphere, TriangleMesh> shape;
        Transform pose;
        std::vector<Motion> motion;  ///< By rising tick.
    };

    struct Cue {
        Tick tick = 1;
        std::optional<Vector3f> velocity;  ///< Lasts until the next, and applies at once.
        std::optional<float> jump;
        std::optional<float> height;
        std::optional<Vector3f> teleport;
    };

    /// Its index is its character id.
    struct Actor {
        Vector3f position = Vector3f::Zero();
        ControllerSettings settings;
        std::vector<Cue> script;  ///< By rising tick.
    };

    double tick_rate = 60;
    Tick ticks = 0;
    bool characters_collide = true;
    std::vector<Object> world;
    std::vector<Actor> characters;
};

/// docs/command-line.md gives the format.
Result<Scenario> load_scenario(const std::filesystem::path& path);

/// Plays a scenario tick by tick.
class ScenarioPlayer {
public:
    static Result<ScenarioPlayer> create(const Scenario& scenario);

    /// Moves the colliders and then every character. Returns the first character's report of a fault, if any.
    MoveReport step(EventBuffer* events = nullptr, DebugDraw* debug = nullptr);

    /// The last tick that was played.
    Tick tick() const { return tick_; }
    std::size_t size() const { return actors_.size(); }
    const ControllerState& state(std::size_t character) const { return actors_[character].state; }

private:
    struct Actor {
        ControllerState state;
        Controller controller;
        ControllerCache cache;
        Vector3f velocity;
        std::vector<Scenario::Cue> script;
        std::size_t next_cue = 0;
        Tick next_tick = 0;
    };

    struct Mover {
        ColliderId id = 0;
        std::vector<Scenario::Motion> motion;
        std::size_t next = 0;
        /// Where it was when the current motion began.
        Eigen::Vector3d position;
        Quaternionf rotation;
    };

    ScenarioPlayer() = default;
    void move_collider(Mover& mover);
    void take_cues(Actor& actor, ControllerInput& input) const;

    double tick_rate_ = 60;
    Tick tick_ = 0;
    World world_;
    std::optional<Crowd> crowd_;
    std::vector<Actor> actors_;
    std::vector<Mover> movers_;
};

}  // namespace lope
