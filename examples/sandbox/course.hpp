#pragma once

#include "level.hpp"

#include <vector>

namespace lope::sandbox {

struct Course {
    TriangleMesh triangles;
    std::vector<Colour> colours;  ///< One for each triangle.
    Start start;
};

/// The built-in level: a walled yard of ramps, stairs, platforms and walls.
Course make_course();

}  // namespace lope::sandbox
