#pragma once

#include <lope/collision/world.hpp>
#include <lope/controller/settings.hpp>

#include "mesh.hpp"

#include <filesystem>
#include <string_view>
#include <vector>

namespace lope::sandbox {

/// Where a character's feet are, and the yaw that it looks along.
struct Start {
    Vector3f position = Vector3f::Zero();
    float yaw = 0;
};

/// A place to try something at.
struct Station {
    std::string_view name;
    Start start;
};

/// The same triangles to collide with and to look at, with +Y up.
struct Level {
    TriangleMesh triangles;
    World world;
    Mesh mesh;
    Start start;
    /// Only the built-in course has any.
    std::vector<Station> stations;
    /// The height of its lowest point.
    float lowest = 0;
};

/// The level in a file, with a start that a character of these settings fits; or, for an empty path, the
/// built-in course.
Result<Level> open_level(const std::filesystem::path& path, const ControllerSettings& character);

}  // namespace lope::sandbox
