#pragma once

#include "world/level.hpp"

#include <vector>

namespace lope::sandbox {

struct Painted {
    TriangleMesh triangles;
    std::vector<Colour> colours;  ///< One for each triangle.
};

struct Volume {
    Vector3f size;
    Collider collider;
};

struct Course {
    Painted solid;
    /// Drawn, but not collided with: it shows where the triggers are.
    Painted marks;
    std::vector<Volume> triggers;
    Start start;
    std::vector<Station> stations;
};

/// The built-in level: a walled yard of ramps, stairs, platforms and walls, and through a gate, a row of
/// stations for the motion graph's states.
Course make_course();

}  // namespace lope::sandbox
