#include "io/gltf_level.hpp"

#include "io/gltf_document.hpp"
#include "io/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace lope {
namespace {

constexpr std::size_t deepest_node = 256;

/// The vertices and indices that each use of a mesh adds, and one for each primitive.
std::uint64_t mesh_elements(const GltfDocument& document, const tinygltf::Mesh& mesh) {
    std::uint64_t sum = mesh.primitives.size();
    std::set<int> positions;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        if (!has_triangles(primitive)) continue;
        const int accessor = primitive.attributes.at("POSITION");
        if (positions.insert(accessor).second) sum += gltf_count(document, accessor);
        sum += gltf_corners(document, primitive);
    }
    return sum;
}

/// A small file can repeat a large mesh any number of times, so every use is counted before any is read.
class SceneFlattener {
public:
    explicit SceneFlattener(const GltfDocument& document)
        : document_(document), model_(document.model), seen_(model_.nodes.size()) {
        for (const tinygltf::Mesh& mesh : model_.meshes) costs_.push_back(mesh_elements(document, mesh));
    }

    Result<TriangleMesh> run() {
        for (const int node : gltf_scene_roots(model_)) {
            if (const Status added = add_node(static_cast<std::size_t>(node), {}, 0); !added)
                return added.errors();
        }
        // With no scenes every node counts, so one that no root leads to is in a cycle, or hangs from one.
        const auto unseen = std::find(seen_.begin(), seen_.end(), false);
        if (model_.scenes.empty() && unseen != seen_.end()) {
            return node_error(static_cast<std::size_t>(unseen - seen_.begin()), "its parents form a cycle");
        }
        for (const auto& [node, matrix] : uses_) {
            if (const Status added = add_mesh(node, matrix); !added) return added.errors();
        }
        if (mesh_.triangles.empty()) return Error{document_.name, "scene", "it has no triangles"};
        return std::move(mesh_);
    }

private:
    Error node_error(std::size_t node, std::string cause) const {
        return {document_.name, fmt::format("nodes[{}]", node), std::move(cause)};
    }

    Status add_node(std::size_t index, const Affine& parent, std::size_t depth) {
        if (seen_[index]) return node_error(index, "it is in a cycle, or has two parents");
        if (depth == deepest_node) return node_error(index, fmt::format("nested over {} deep", deepest_node));
        seen_[index] = true;
        const tinygltf::Node& node = model_.nodes[index];
        if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
            return node_error(index, "Lope cannot read EXT_mesh_gpu_instancing; export without it");
        }
        const Affine matrix = parent.after(gltf_node_matrix(node));
        if (node.mesh >= 0) {
            uses_.emplace_back(index, matrix);
            spent_ += costs_[static_cast<std::size_t>(node.mesh)];
        }
        if (spent_ > most_level_elements)
            return node_error(index,
                              fmt::format("the scene has over {} vertices and indices", most_level_elements));
        for (const int child : node.children) {
            if (Status added = add_node(static_cast<std::size_t>(child), matrix, depth + 1); !added)
                return added;
        }
        return success;
    }

    Status add_mesh(std::size_t node, const Affine& matrix) {
        // A mesh's primitives often share their vertices. This says where each accessor's went.
        std::map<int, std::size_t> starts;
        const auto mesh = static_cast<std::size_t>(model_.nodes[node].mesh);
        for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
            if (!has_triangles(primitive)) continue;
            const int accessor = primitive.attributes.at("POSITION");
            const auto [start, is_new] = starts.try_emplace(accessor, mesh_.vertices.size());
            Status added = is_new ? add_vertices(node, accessor, matrix) : success;
            if (added) added = add_triangles(primitive, start->second, matrix.mirrors());
            if (!added) return added;
        }
        return success;
    }

    Status add_vertices(std::size_t node, int accessor, const Affine& matrix) {
        const Result<std::vector<float>> xyz = read_gltf_floats(document_, accessor, TINYGLTF_TYPE_VEC3);
        if (!xyz) return xyz.errors();
        for (std::size_t i = 0; i < xyz->size(); i += 3) {
            mesh_.vertices.push_back(matrix.point({(*xyz)[i], (*xyz)[i + 1], (*xyz)[i + 2]}));
            if (!is_finite(mesh_.vertices.back())) return node_error(node, "its transform overflows a float");
        }
        return success;
    }

    /// The primitive's vertices begin at `start` in the level.
    Status add_triangles(const tinygltf::Primitive& primitive, std::size_t start, bool mirrored) {
        const auto triangles = read_gltf_triangles(document_, primitive);
        if (!triangles) return triangles.errors();
        const auto first = static_cast<std::uint32_t>(start);
        for (const auto& [a, b, c] : *triangles) {
            mesh_.triangles.push_back({first + a, first + (mirrored ? c : b), first + (mirrored ? b : c)});
        }
        return success;
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    std::vector<bool> seen_;
    std::vector<std::uint64_t> costs_;  ///< For each mesh.
    std::uint64_t spent_ = 0;
    /// The nodes that have a mesh, and where they are.
    std::vector<std::pair<std::size_t, Affine>> uses_;
    TriangleMesh mesh_;
};

}  // namespace

Result<TriangleMesh> load_gltf_level(const std::filesystem::path& path) {
    const Result<GltfDocument> document = load_gltf(path, GltfUse::level);
    if (!document) return document.errors();
    return SceneFlattener(*document).run();
}

}  // namespace lope
