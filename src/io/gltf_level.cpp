#include "io/gltf_level.hpp"

#include "io/gltf_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace lope {
namespace {

constexpr std::size_t deepest_node = 256;
/// Of vertices and indices together. A small file can repeat a large mesh any number of times.
constexpr std::size_t most_level_elements = std::size_t{1} << 26U;

/// A node's transform. Scales and rotations can combine into a shear, so it is a matrix.
struct NodeMatrix {
    std::array<Vector3f, 3> axes{Vector3f::UnitX(), Vector3f::UnitY(), Vector3f::UnitZ()};
    Vector3f origin = Vector3f::Zero();

    Vector3f direction(const Vector3f& v) const {
        return axes[0] * v.x() + axes[1] * v.y() + axes[2] * v.z();
    }
    Vector3f point(const Vector3f& v) const { return origin + direction(v); }
    bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }

    NodeMatrix after(const NodeMatrix& inner) const {
        return {{direction(inner.axes[0]), direction(inner.axes[1]), direction(inner.axes[2])},
                point(inner.origin)};
    }
};

NodeMatrix local_matrix(const tinygltf::Node& node) {
    const auto vector_at = [](const std::vector<double>& numbers, std::size_t at) {
        return Vector3f(static_cast<float>(numbers[at]), static_cast<float>(numbers[at + 1]),
                        static_cast<float>(numbers[at + 2]));
    };
    if (const std::vector<double>& m = node.matrix; !m.empty()) {
        return {{vector_at(m, 0), vector_at(m, 4), vector_at(m, 8)}, vector_at(m, 12)};
    }
    NodeMatrix matrix;
    if (!node.translation.empty()) matrix.origin = vector_at(node.translation, 0);
    Quaternionf rotation = Quaternionf::Identity();
    if (!node.rotation.empty()) {
        const Vector3f v = vector_at(node.rotation, 0);
        rotation = normalized(Quaternionf(static_cast<float>(node.rotation[3]), v.x(), v.y(), v.z()));
    }
    for (std::size_t k = 0; k < 3; ++k) {
        matrix.axes[k] =
            rotate(rotation, matrix.axes[k]) * (node.scale.empty() ? 1 : static_cast<float>(node.scale[k]));
    }
    return matrix;
}

/// Which of a primitive's corners make its triangle number `i`.
std::array<std::size_t, 3> triangle_corners(int mode, std::size_t i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, i + 1, i + 2};
    return {3 * i, 3 * i + 1, 3 * i + 2};
}

class SceneFlattener {
public:
    explicit SceneFlattener(const GltfDocument& document)
        : document_(document), model_(document.model), seen_(model_.nodes.size()) {}

    Result<TriangleMesh> run() {
        for (const int node : roots()) {
            if (const Status added = add_node(static_cast<std::size_t>(node), {}, 0); !added)
                return added.errors();
        }
        // With no scenes every node counts, so one that no root leads to is in a cycle, or hangs from one.
        const auto unseen = std::find(seen_.begin(), seen_.end(), false);
        if (model_.scenes.empty() && unseen != seen_.end()) {
            return node_error(static_cast<std::size_t>(unseen - seen_.begin()), "its parents form a cycle");
        }
        if (mesh_.triangles.empty()) return Error{document_.name, "scene", "it has no triangles"};
        return std::move(mesh_);
    }

private:
    /// Of the default scene, or the first; with no scenes, every node that is no other's child.
    std::vector<int> roots() const {
        if (!model_.scenes.empty()) {
            return model_.scenes[static_cast<std::size_t>(std::max(model_.defaultScene, 0))].nodes;
        }
        std::vector<int> nodes(model_.nodes.size());
        std::iota(nodes.begin(), nodes.end(), 0);
        for (const tinygltf::Node& node : model_.nodes) {
            for (const int child : node.children) nodes[static_cast<std::size_t>(child)] = -1;
        }
        std::erase(nodes, -1);
        return nodes;
    }

    Error node_error(std::size_t node, std::string cause) const {
        return {document_.name, fmt::format("nodes[{}]", node), std::move(cause)};
    }

    Status add_node(std::size_t index, const NodeMatrix& parent, std::size_t depth) {
        if (seen_[index]) return node_error(index, "it is in a cycle, or has two parents");
        if (depth == deepest_node) return node_error(index, fmt::format("nested over {} deep", deepest_node));
        seen_[index] = true;
        const tinygltf::Node& node = model_.nodes[index];
        if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
            return node_error(index, "Lope cannot read EXT_mesh_gpu_instancing; export without it");
        }
        const NodeMatrix matrix = parent.after(local_matrix(node));
        if (node.mesh >= 0) {
            if (Status added = add_mesh(index, matrix); !added) return added;
        }
        for (const int child : node.children) {
            if (Status added = add_node(static_cast<std::size_t>(child), matrix, depth + 1); !added)
                return added;
        }
        return success;
    }

    std::size_t count_of(int accessor) const {
        return model_.accessors[static_cast<std::size_t>(accessor)].count;
    }

    Status add_mesh(std::size_t node, const NodeMatrix& matrix) {
        // A mesh's primitives often share their vertices. This says where each accessor's went.
        std::map<int, std::size_t> starts;
        const auto mesh = static_cast<std::size_t>(model_.nodes[node].mesh);
        for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
            if (Status fits = spend(node, 1); !fits) return fits;
            const auto position = primitive.attributes.find("POSITION");
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || position == primitive.attributes.end()) continue;
            const int accessor = position->second;
            const auto [start, is_new] = starts.try_emplace(accessor, mesh_.vertices.size());
            Status added = spend(node, (is_new ? count_of(accessor) : 0) +
                                           count_of(primitive.indices < 0 ? accessor : primitive.indices));
            if (added && is_new) added = add_vertices(node, accessor, matrix);
            if (added) added = add_triangles(primitive, accessor, start->second, matrix.mirrors());
            if (!added) return added;
        }
        return success;
    }

    Status spend(std::size_t node, std::size_t elements) {
        spent_ += elements;
        if (spent_ <= most_level_elements) return success;
        return node_error(node,
                          fmt::format("the scene has over {} vertices and indices", most_level_elements));
    }

    Status add_vertices(std::size_t node, int accessor, const NodeMatrix& matrix) {
        const Result<std::vector<float>> xyz = read_gltf_floats(document_, accessor, TINYGLTF_TYPE_VEC3);
        if (!xyz) return xyz.errors();
        for (std::size_t i = 0; i < xyz->size(); i += 3) {
            mesh_.vertices.push_back(matrix.point({(*xyz)[i], (*xyz)[i + 1], (*xyz)[i + 2]}));
            if (!is_finite(mesh_.vertices.back())) return node_error(node, "its transform overflows a float");
        }
        return success;
    }

    /// The primitive's vertices, those of `positions`, begin at `start` in the level.
    Status add_triangles(const tinygltf::Primitive& primitive, int positions, std::size_t start,
                         bool mirrored) {
        const bool indexed = primitive.indices >= 0;
        const std::size_t vertices = count_of(positions);
        const auto error = [&](std::string cause) {
            return Error{document_.name,
                         fmt::format("accessors[{}]", indexed ? primitive.indices : positions),
                         std::move(cause)};
        };
        Result<std::vector<std::uint32_t>> corners =
            indexed ? read_gltf_indices(document_, primitive.indices) : std::vector<std::uint32_t>(vertices);
        if (!corners) return corners.errors();
        if (!indexed) std::iota(corners->begin(), corners->end(), 0U);
        for (std::uint32_t& corner : *corners) {
            if (corner >= vertices)
                return error(fmt::format("index {} is beyond the {} vertices", corner, vertices));
            corner += static_cast<std::uint32_t>(start);
        }
        const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
        if (is_list && corners->size() % 3 != 0) {
            return error(fmt::format("{} corners are not a whole number of triangles", corners->size()));
        }
        const std::size_t count =
            is_list ? corners->size() / 3 : std::max<std::size_t>(corners->size(), 2) - 2;
        for (std::size_t i = 0; i < count; ++i) {
            const auto [a, b, c] = triangle_corners(primitive.mode, i);
            mesh_.triangles.push_back(
                {(*corners)[a], (*corners)[mirrored ? c : b], (*corners)[mirrored ? b : c]});
        }
        return success;
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    std::vector<bool> seen_;
    std::size_t spent_ = 0;
    TriangleMesh mesh_;
};

}  // namespace

Result<TriangleMesh> load_gltf_level(const std::filesystem::path& path) {
    const Result<GltfDocument> document = load_gltf(path);
    if (!document) return document.errors();
    return SceneFlattener(*document).run();
}

}  // namespace lope
