#include "io/gltf_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lope {
namespace {

/// Of vertices and indices together. A small file can repeat a large mesh any number of times.
constexpr std::size_t most_mesh_elements = std::size_t{1} << 24U;
constexpr std::size_t most_mesh_parts = 4096;
constexpr std::size_t most_mesh_bindings = std::size_t{1} << 16U;
constexpr std::size_t most_bind_matrices = std::size_t{1} << 20U;
constexpr std::size_t most_image_bytes = std::size_t{1} << 28U;

/// Keeps the four heaviest. Returns the weight that is lost by that.
float add_influence(MeshVertex& vertex, std::uint16_t binding, float weight) {
    for (std::size_t k = 0; k < vertex.weights.size(); ++k) {
        if (weight <= vertex.weights[k]) continue;
        std::swap(weight, vertex.weights[k]);
        std::swap(binding, vertex.bindings[k]);
    }
    return weight;
}

/// Gives each triangle corners of its own, as the specification asks of a mesh with no normals.
void shade_flat(MeshPart& part) {
    std::vector<MeshVertex> corners;
    std::vector<Vector2f> uvs;
    corners.reserve(3 * part.triangles.size());
    if (!part.uvs.empty()) uvs.reserve(3 * part.triangles.size());
    for (auto& triangle : part.triangles) {
        const auto at = [&](std::size_t k) { return part.vertices[triangle[k]].position; };
        const Vector3f normal =
            normalized(cross(normalized(at(1) - at(0)), normalized(at(2) - at(0))), Vector3f::UnitY());
        for (std::uint32_t& corner : triangle) {
            corners.push_back(part.vertices[corner]);
            corners.back().normal = normal;
            if (!part.uvs.empty()) uvs.push_back(part.uvs[corner]);
            corner = static_cast<std::uint32_t>(corners.size() - 1);
        }
    }
    part.vertices = std::move(corners);
    part.uvs = std::move(uvs);
}

class MeshReader {
public:
    MeshReader(const GltfDocument& document, const GltfRig& rig)
        : document_(document), model_(document.model), rig_(rig), rest_(rig.skeleton().size()) {
        std::vector<JointTransform> pose;
        for (const Joint& joint : rig.skeleton().joints()) pose.push_back(joint.rest);
        local_to_matrices(rig.skeleton(), pose, rest_);
    }

    Result<SkinnedMesh> run() {
        if (const Status fits = check_size(); !fits) return fits.errors();
        for (const std::size_t node : rig_.scene()) {
            if (model_.nodes[node].mesh < 0) continue;
            if (const Status added = add_node(node); !added) return added.errors();
        }
        Result<SkinnedMesh> mesh = std::move(mesh_);
        for (Error& warning : warnings_) mesh.warn(std::move(warning));
        return mesh;
    }

private:
    Error fault(std::string cause) const { return {document_.name, place_, std::move(cause)}; }

    /// Before anything is read.
    Status check_size() const {
        std::size_t primitives = 0;
        std::size_t elements = 0;
        for (const std::size_t node : rig_.scene()) {
            const int mesh = model_.nodes[node].mesh;
            if (mesh < 0) continue;
            const auto over = [&](std::size_t most, const char* what) {
                return Error{document_.name, fmt::format("nodes[{}]", node),
                             fmt::format("the scene has over {} {}", most, what)};
            };
            for (const tinygltf::Primitive& primitive :
                 model_.meshes[static_cast<std::size_t>(mesh)].primitives) {
                if (++primitives > most_mesh_parts) return over(most_mesh_parts, "primitives");
                if (!has_triangles(primitive)) continue;
                elements += gltf_count(document_, primitive.attributes.at("POSITION")) +
                            gltf_corners(document_, primitive);
                if (elements > most_mesh_elements) return over(most_mesh_elements, "vertices and indices");
            }
        }
        return success;
    }

    Status add_node(std::size_t index) {
        const tinygltf::Node& node = model_.nodes[index];
        const tinygltf::Mesh& mesh = model_.meshes[static_cast<std::size_t>(node.mesh)];
        for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
            const tinygltf::Primitive& primitive = mesh.primitives[i];
            place_ = fmt::format("meshes[{}].primitives[{}]", node.mesh, i);
            if (!has_triangles(primitive)) continue;
            const bool skinned = node.skin >= 0 && primitive.attributes.contains("JOINTS_0");
            if (!skinned && rig_.anchor(index).joint == GltfRig::none) {
                warnings_.push_back(fault("it has no skin and hangs from no joint, so it is left out"));
                continue;
            }
            MeshPart part{.name = node.name.empty() ? mesh.name : node.name};
            Status read = read_shape(primitive, part);
            if (read) read = skinned ? bind_to_skin(primitive, node.skin, part) : bind_rigidly(index, part);
            if (!read) return read;
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.Move): each turn of the loop makes a new one.
            if (!part.triangles.empty()) finish(primitive, std::move(part));
        }
        return success;
    }

    /// One element for each of `count` vertices.
    Result<std::vector<float>> read_attribute(const tinygltf::Primitive& primitive, const std::string& name,
                                              int type, std::size_t count) const {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return fault(fmt::format("it has no {}", name));
        if (const std::size_t size = gltf_count(document_, found->second); size != count) {
            return fault(fmt::format("expected {} for {} vertices, found {}", name, count, size));
        }
        return read_gltf_floats(document_, found->second, type);
    }

    Status read_shape(const tinygltf::Primitive& primitive, MeshPart& part) {
        const std::size_t count = gltf_count(document_, primitive.attributes.at("POSITION"));
        const auto positions = read_attribute(primitive, "POSITION", TINYGLTF_TYPE_VEC3, count);
        if (!positions) return positions.errors();
        auto triangles = read_gltf_triangles(document_, primitive);
        if (!triangles) return triangles.errors();
        part.triangles = *std::move(triangles);
        const auto vector_at = [](const std::vector<float>& xyz, std::size_t i) {
            return Vector3f(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]);
        };
        part.vertices.reserve(count);
        for (std::size_t i = 0; i < count; ++i) part.vertices.push_back({vector_at(*positions, i)});
        if (!primitive.attributes.contains("NORMAL")) return success;
        const auto normals = read_attribute(primitive, "NORMAL", TINYGLTF_TYPE_VEC3, count);
        if (!normals) return normals.errors();
        for (std::size_t i = 0; i < count; ++i) {
            part.vertices[i].normal = normalized(vector_at(*normals, i), Vector3f::UnitY());
        }
        return success;
    }

    Status add_binding(std::size_t node, const Affine& inverse_bind) {
        if (mesh_.joints.size() == most_mesh_bindings) {
            return fault(fmt::format("the skins have over {} joints in all", most_mesh_bindings));
        }
        const GltfRig::Anchor& anchor = rig_.anchor(node);
        mesh_.joints.push_back(static_cast<std::uint16_t>(anchor.joint));
        mesh_.inverse_binds.push_back({anchor.matrix.after(inverse_bind).columns()});
        for (const float number : mesh_.inverse_binds.back().values) {
            if (!std::isfinite(number)) return fault("its transform overflows a float");
        }
        return success;
    }

    Status bind_rigidly(std::size_t node, MeshPart& part) {
        for (MeshVertex& vertex : part.vertices) {
            vertex.bindings.fill(static_cast<std::uint16_t>(mesh_.joints.size()));
        }
        return add_binding(node, {});
    }

    /// Where a skin's bindings begin. They are added when it is first used.
    Result<std::size_t> first_binding(int index) {
        const auto [entry, is_new] = skin_starts_.try_emplace(index, mesh_.joints.size());
        if (!is_new) return entry->second;
        const tinygltf::Skin& skin = model_.skins[static_cast<std::size_t>(index)];
        Result<std::vector<float>> numbers = std::vector<float>();
        if (skin.inverseBindMatrices >= 0) {
            const std::size_t count = gltf_count(document_, skin.inverseBindMatrices);
            // Any number of skins may name one long accessor.
            matrices_ += count;
            if (matrices_ > most_bind_matrices)
                return fault(fmt::format("the skins have over {} inverse bind matrices", most_bind_matrices));
            if (count < skin.joints.size()) {
                return Error{document_.name, fmt::format("skins[{}]", index),
                             fmt::format("expected an inverse bind matrix for each of {} joints, found {}",
                                         skin.joints.size(), count)};
            }
            numbers = read_gltf_floats(document_, skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4);
            if (!numbers) return numbers.errors();
        }
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            const Affine matrix =
                numbers->empty() ? Affine() : Affine::of(std::span(*numbers).subspan(16 * i).first<16>());
            const Status added = add_binding(static_cast<std::size_t>(skin.joints[i]), matrix);
            if (!added) return added.errors();
        }
        return entry->second;
    }

    /// Adds one set of four joints to each vertex. Returns the largest weight that found no room.
    Result<float> add_weights(const tinygltf::Primitive& primitive, int set, std::size_t first,
                              std::size_t joint_count, std::span<MeshVertex> vertices) const {
        const auto joints =
            read_attribute(primitive, fmt::format("JOINTS_{}", set), TINYGLTF_TYPE_VEC4, vertices.size());
        if (!joints) return joints.errors();
        const auto weights =
            read_attribute(primitive, fmt::format("WEIGHTS_{}", set), TINYGLTF_TYPE_VEC4, vertices.size());
        if (!weights) return weights.errors();
        float lost = 0;
        for (std::size_t i = 0; i < joints->size(); ++i) {
            const float joint = (*joints)[i];
            const float weight = (*weights)[i];
            if (weight <= 0) continue;
            if (joint < 0 || joint >= static_cast<float>(joint_count) || joint != std::floor(joint)) {
                return fault(
                    fmt::format("vertex {} names joint {} of a skin of {}", i / 4, joint, joint_count));
            }
            const auto binding = static_cast<std::uint16_t>(first + static_cast<std::size_t>(joint));
            lost = std::max(lost, add_influence(vertices[i / 4], binding, weight));
        }
        return lost;
    }

    Status bind_to_skin(const tinygltf::Primitive& primitive, int skin, MeshPart& part) {
        constexpr int most_sets = 8;
        const Result<std::size_t> first = first_binding(skin);
        if (!first) return first.errors();
        for (MeshVertex& vertex : part.vertices) {
            vertex.bindings.fill(static_cast<std::uint16_t>(*first));
            vertex.weights = {};
        }
        const std::size_t joint_count = model_.skins[static_cast<std::size_t>(skin)].joints.size();
        float lost = 0;
        for (int set = 0; set < most_sets && primitive.attributes.contains(fmt::format("JOINTS_{}", set));
             ++set) {
            const Result<float> dropped = add_weights(primitive, set, *first, joint_count, part.vertices);
            if (!dropped) return dropped.errors();
            lost = std::max(lost, *dropped);
        }
        if (lost > 0) warnings_.push_back(fault("some vertices have over 4 joints; the heaviest are kept"));
        bool weightless = false;
        for (MeshVertex& vertex : part.vertices) {
            auto& w = vertex.weights;
            weightless = weightless || w[0] == 0;
            if (w[0] == 0) w[0] = 1;
            const double sum = static_cast<double>(w[0]) + w[1] + w[2] + w[3];
            for (float& weight : w) weight = static_cast<float>(weight / sum);
        }
        if (weightless) {
            warnings_.push_back(fault("some vertices have no weight; they follow the skin's first joint"));
        }
        return success;
    }

    /// Its place in the mesh's images. Each is read once.
    Result<std::size_t> add_image(int texture) {
        const auto index = static_cast<std::size_t>(texture);
        if (index >= model_.textures.size()) return fault(fmt::format("there is no texture {}", texture));
        const auto source = static_cast<std::size_t>(model_.textures[index].source);
        if (source >= document_.images.size())
            return fault(fmt::format("texture {} names no image", texture));
        const auto known = images_.find(source);
        if (known != images_.end()) return known->second;
        return images_.emplace(source, read_image(document_.images[source])).first->second;
    }

    Result<std::size_t> read_image(const GltfImage& image) {
        if (image_bytes_ > most_image_bytes) return fault("the images come to over 256 MiB");
        Result<std::string> bytes = read_gltf_image(document_, image, most_image_bytes);
        if (!bytes) return bytes.errors();
        image_bytes_ += bytes->size();
        mesh_.images.push_back(*std::move(bytes));
        return mesh_.images.size() - 1;
    }

    Status add_texture(const tinygltf::Primitive& primitive, const tinygltf::TextureInfo& texture,
                       MeshPart& part) {
        if (texture.index < 0) return success;
        const auto uvs = read_attribute(primitive, fmt::format("TEXCOORD_{}", texture.texCoord),
                                        TINYGLTF_TYPE_VEC2, part.vertices.size());
        if (!uvs) return uvs.errors();
        const Result<std::size_t> image = add_image(texture.index);
        if (!image) return image.errors();
        part.image = *image;
        part.uvs.reserve(part.vertices.size());
        for (std::size_t i = 0; i < uvs->size(); i += 2) part.uvs.emplace_back((*uvs)[i], (*uvs)[i + 1]);
        return success;
    }

    void finish(const tinygltf::Primitive& primitive, MeshPart part) {
        if (primitive.material >= 0) {
            const tinygltf::Material& material =
                model_.materials[static_cast<std::size_t>(primitive.material)];
            const std::vector<double>& colour = material.pbrMetallicRoughness.baseColorFactor;
            for (std::size_t k = 0; k < std::min(colour.size(), part.base_colour.size()); ++k) {
                part.base_colour[k] = static_cast<float>(colour[k]);
            }
            const Status added = add_texture(primitive, material.pbrMetallicRoughness.baseColorTexture, part);
            if (!added)
                warnings_.push_back(fault("its texture is left out: " + added.errors().front().cause));
        }
        if (!primitive.attributes.contains("NORMAL")) shade_flat(part);
        const std::size_t binding = part.vertices[0].bindings[0];
        const Affine joint = Affine::of(rest_[mesh_.joints[binding]].values);
        if (joint.after(Affine::of(mesh_.inverse_binds[binding].values)).mirrors()) {
            for (auto& triangle : part.triangles) std::swap(triangle[1], triangle[2]);
        }
        mesh_.parts.push_back(std::move(part));
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    const GltfRig& rig_;
    /// In model space.
    std::vector<JointMatrix> rest_;
    std::map<int, std::size_t> skin_starts_;
    std::map<std::size_t, Result<std::size_t>> images_;
    std::size_t image_bytes_ = 0;
    std::size_t matrices_ = 0;
    std::string place_;
    SkinnedMesh mesh_;
    Errors warnings_;
};

}  // namespace

Result<SkinnedMesh> read_gltf_mesh(const GltfDocument& document, const GltfRig& rig) {
    return MeshReader(document, rig).run();
}

}  // namespace lope
