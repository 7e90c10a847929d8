#pragma once

#include <lope/collision/shape.hpp>

#include <array>
#include <vector>

namespace lope {

/// The boxes of up to sixteen children, a lane each, so that a few vector instructions test them all.
struct alignas(64) MeshNode {
    static constexpr std::size_t width = 16;
    /// Marks a child that is a triangle rather than a node.
    static constexpr std::uint32_t leaf = 1U << 31U;

    float min[3][width];
    float max[3][width];
    std::uint32_t child[width];
};

/// A constant tree of boxes over a mesh. The first node is the root.
struct MeshTree {
    static constexpr std::size_t deepest = 16;

    std::vector<MeshNode> nodes;
    std::vector<std::array<Vector3f, 3>> triangles;
};

MeshTree build_mesh_tree(const TriangleMesh& mesh);

/// Gives `sink` each triangle whose box touches the region.
void gather_triangles(const MeshTree& tree, const Region& region, ShapeSink& sink);

}  // namespace lope
