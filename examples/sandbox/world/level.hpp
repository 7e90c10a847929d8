#pragma once

#include <lope/collision/world.hpp>
#include <lope/controller/processor.hpp>

#include "world/mesh.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lope::sandbox {

/// Where a character's feet are, and the yaw that it looks along.
struct Start {
    Vector3f position = Vector3f::Zero();
    float yaw = 0;
};

/// A place to try something at.
struct Station {
    std::string name;
    /// What to do there, in a line.
    std::string hint;
    Start start;
    /// The middle of its label, in the world.
    Vector3f label = Vector3f::Zero();
    /// The shipped character that it needs, or empty if any will do.
    std::string character;
};

/// Something that moves: along its `path`, or by physics if it has a mass.
struct Prop {
    enum class Form : std::uint8_t { box, ball, disc };

    ColliderId id = 0;
    Form form = Form::box;
    /// Of the box around it. A disc's axis is Y.
    Vector3f size = Vector3f::Ones();
    /// What it looks like, in its own space.
    Mesh mesh;
    Transform home;
    /// kg
    float mass = 0;
    /// Its pose at a time in seconds. At zero that is `home`.
    std::function<Transform(double)> path;
    /// Whether the level's World has it, under the same id. If not, only rigid bodies meet it.
    bool solid = true;
};

/// Throws its balls in turn at a character who stands in its trigger.
struct Cannon {
    Vector3f muzzle = Vector3f::Zero();
    ColliderId trigger = no_collider;
    /// Props with a mass, which are not solid.
    std::vector<ColliderId> balls;
    float period = 2;  ///< s
    float speed = 14;  ///< m/s
};

/// Level floor that a crowd walks about on, while the player is near.
struct Plaza {
    Vector3f centre = Vector3f::Zero();
    float half_width = 0;
    std::uint32_t people = 200;
};

/// What to collide with and what to look at, with +Y up.
struct Level {
    /// Empty for the built-in course.
    std::filesystem::path file;
    /// All that is solid and fixed, for the rigid bodies.
    TriangleMesh triangles;
    World world;
    /// Those of the world's colliders.
    std::vector<std::unique_ptr<Processor>> processors;
    Mesh mesh;
    /// Drawn last, and seen through.
    Mesh water;
    Start start;
    /// The height of its lowest point.
    float lowest = 0;

    // Only the built-in course has any of these.
    std::vector<Station> stations;
    std::vector<Prop> props;
    std::optional<Cannon> cannon;
    std::optional<Plaza> plaza;
};

/// The level in a file, with a start that a character of these settings fits; or, for an empty path, the
/// built-in course.
Result<Level> open_level(const std::filesystem::path& path, const ControllerSettings& character);

}  // namespace lope::sandbox
