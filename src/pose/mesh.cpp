#include <lope/pose/mesh.hpp>

#include "pose/affine.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace lope {

void skin_part(const MeshPart& part, std::span<const JointMatrix> matrices, std::span<Vector3f> positions,
               std::span<Vector3f> normals) {
    assert(positions.size() >= part.vertices.size());
    assert(normals.empty() || normals.size() >= part.vertices.size());
    for (std::size_t i = 0; i < part.vertices.size(); ++i) {
        const MeshVertex& vertex = part.vertices[i];
        JointMatrix mixed{{}};
        for (std::size_t k = 0; k < vertex.weights.size() && vertex.weights[k] > 0; ++k) {
            const JointMatrix& matrix = matrices[vertex.bindings[k]];
            for (std::size_t n = 0; n < mixed.values.size(); ++n) {
                mixed.values[n] += matrix.values[n] * vertex.weights[k];
            }
        }
        const Affine move = Affine::of(mixed.values);
        positions[i] = move.point(vertex.position);
        if (!normals.empty()) normals[i] = normalized(move.normal(vertex.normal), Vector3f::UnitY());
    }
}

float figure_height(const Skeleton& skeleton, std::span<const JointTransform> local,
                    const SkinnedMesh* mesh) {
    std::vector<JointMatrix> model(skeleton.size());
    local_to_matrices(skeleton, local, model);
    float lowest = std::numeric_limits<float>::max();
    float highest = -lowest;
    const auto include = [&](const Vector3f& point) {
        lowest = std::min(lowest, point.y());
        highest = std::max(highest, point.y());
    };
    if (mesh && !mesh->parts.empty()) {
        std::vector<JointMatrix> matrices(mesh->inverse_binds.size());
        skinning_matrices(model, mesh->inverse_binds, matrices, mesh->joints);
        for (const MeshPart& part : mesh->parts) {
            std::vector<Vector3f> positions(part.vertices.size());
            skin_part(part, matrices, positions);
            for (const Vector3f& position : positions) include(position);
        }
    } else {
        for (const JointMatrix& joint : model) include(Affine::of(joint.values).origin);
    }
    return highest < lowest ? 0 : highest - lowest;
}

}  // namespace lope
