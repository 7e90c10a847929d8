#pragma once

#include <lope/collision/shape.hpp>

#include "collision/mesh_tree.hpp"

namespace lope {

struct ShapeData {
    enum class Kind : std::uint8_t { box, capsule, hull, mesh, height_field };

    Kind kind = Kind::box;
    /// For a box or a capsule, this says all.
    Aabb bounds;
    TriangleMesh hull;
    MeshTree tree;
    HeightField field;
    /// Of the geometry, for World::revision.
    std::uint64_t hash = 0;
};

}  // namespace lope
