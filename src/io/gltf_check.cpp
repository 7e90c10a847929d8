#include "io/gltf_check.hpp"

#include "io/gltf_uri.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr auto most_gltf_bytes = static_cast<std::int64_t>(most_file_bytes);
/// In a list of nodes, meshes, primitives, accessors or views.
constexpr std::size_t most_gltf_items = std::size_t{1} << 20U;

/// Lope reads the first of these, and the rest change only how a surface looks.
bool is_harmless_extension(std::string_view name) {
    constexpr std::array<std::string_view, 6> starts = {"KHR_mesh_quantization", "KHR_materials_",
                                                        "KHR_texture_",          "EXT_texture_",
                                                        "MSFT_texture_",         "KHR_lights_"};
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return name.starts_with(start); });
}

class GltfCheck {
public:
    GltfCheck(const JsonFile& file, const std::filesystem::path& path, std::string_view chunk)
        : file_(file), root_(file.root()), path_(path), chunk_(chunk) {}

    std::vector<std::string> run(GltfUse use) {
        check_asset();
        // What a missing extension would have explained is not worth listing.
        if (!file_.ok()) return {};
        const std::vector<JsonNode> buffers = objects(root_["buffers"]);
        for (const JsonNode& buffer : buffers) check_buffer(buffer);
        std::vector<std::string> bytes;
        for (std::size_t i = 0; i < buffers.size() && file_.ok(); ++i)
            bytes.push_back(read_buffer(buffers[i], i));
        const std::vector<JsonNode> views = objects(root_["bufferViews"], most_gltf_items);
        const std::vector<JsonNode> accessors = objects(root_["accessors"], most_gltf_items);
        const std::vector<JsonNode> meshes = objects(root_["meshes"], most_gltf_items);
        const std::vector<JsonNode> nodes = objects(root_["nodes"], most_gltf_items);
        const std::vector<JsonNode> scenes = objects(root_["scenes"]);
        for (const JsonNode& view : views) check_view(view);
        for (const JsonNode& accessor : accessors) check_accessor(accessor, views.size());
        for (const JsonNode& mesh : meshes) check_mesh(mesh, accessors.size());
        for (const JsonNode& node : nodes) check_node(node, nodes.size(), meshes.size());
        for (const JsonNode& scene : scenes) {
            for (const JsonNode& node : scene["nodes"].items(most_gltf_items))
                index(node, nodes.size(), "nodes");
        }
        index(root_["scene"], scenes.size(), "scenes");
        if (use == GltfUse::character) check_character(nodes, meshes, accessors.size());
        return bytes;
    }

private:
    static std::vector<JsonNode> objects(const JsonNode& array, std::size_t most = JsonNode::most_items) {
        std::vector<JsonNode> items = array.items(most);
        for (const JsonNode& item : items) item.allow_any_key();
        return items;
    }

    static JsonNode object(JsonNode node) {
        node.allow_any_key();
        return node;
    }

    /// Zero if it is absent or at fault.
    static std::int64_t whole(const JsonNode& node, std::int64_t least = 0,
                              std::int64_t most = most_gltf_bytes) {
        std::int64_t value = 0;
        node.read(value, least, most);
        return value;
    }

    static std::size_t index(const JsonNode& node, std::size_t count, std::string_view of) {
        const auto value = static_cast<std::size_t>(whole(node));
        if (node.is_number() && value >= count)
            node.fail(fmt::format("{} is beyond the {} {}", value, count, of));
        return value;
    }

    void check_asset() {
        root_.allow_any_key();
        std::string text;
        const JsonNode version = object(root_.required("asset")).required("version");
        if (version.read(text) && !text.starts_with("2.")) version.fail("Lope reads only glTF 2");
        const JsonNode least = root_["asset"]["minVersion"];
        if (least.read(text) && text != "2.0") least.fail("Lope reads only glTF 2.0");
        for (const JsonNode& extension : root_["extensionsRequired"].items()) {
            if (!extension.read(text) || is_harmless_extension(text)) continue;
            extension.fail(fmt::format("Lope cannot read {:.64}; export without it", text));
        }
    }

    void check_buffer(const JsonNode& buffer) {
        const std::int64_t size = whole(buffer.required("byteLength"), 1);
        buffer_sizes_.push_back(size);
        total_size_ += size;
        if (total_size_ > most_gltf_bytes) buffer.fail("the buffers come to over 1 GiB");
    }

    std::string read_buffer(const JsonNode& buffer, std::size_t index) {
        const JsonNode source = buffer["uri"];
        const auto size = static_cast<std::size_t>(buffer_sizes_[index]);
        std::string uri;
        if (!source.read(uri)) {
            if (!source.exists() && (index > 0 || chunk_.empty())) {
                source.fail("is missing, and only the first buffer of a GLB file can do without");
            } else if (!source.exists() && chunk_.size() < size) {
                buffer.fail(fmt::format("expected {} bytes, found a chunk of {}", size, chunk_.size()));
            }
            return std::string(chunk_.substr(0, size));
        }
        Result<std::string> bytes = read_gltf_uri(path_, uri, most_file_bytes);
        source.fail(bytes.errors());
        if (!bytes) return {};
        if (bytes->size() < size) {
            source.fail(fmt::format("expected {} bytes in \"{:.200}\", found its end at byte {}", size, uri,
                                    bytes->size()));
            return {};
        }
        // Many short buffers may name one long file.
        total_size_ += std::ssize(*bytes) - buffer_sizes_[index];
        if (total_size_ > most_gltf_bytes) buffer.fail("the buffers come to over 1 GiB");
        return *std::move(bytes);
    }

    void check_view(const JsonNode& view) const {
        const std::size_t buffer = index(view.required("buffer"), buffer_sizes_.size(), "buffers");
        const std::int64_t end = whole(view["byteOffset"]) + whole(view.required("byteLength"));
        whole(view["byteStride"], 0, 252);
        if (file_.ok() && end > buffer_sizes_[buffer]) {
            view.fail(fmt::format("it ends at byte {} of a buffer of {}", end, buffer_sizes_[buffer]));
        }
    }

    static void check_accessor(const JsonNode& accessor, std::size_t views) {
        bool normalized = false;
        accessor["normalized"].read(normalized);
        index(accessor["bufferView"], views, "views");
        whole(accessor["byteOffset"]);
        const std::int64_t count = whole(accessor.required("count"), 0, GltfDocument::most_elements);
        const JsonNode sparse = object(accessor["sparse"]);
        whole(sparse.required("count"), 0, count);
        for (const JsonNode& part : {object(sparse.required("indices")), object(sparse.required("values"))}) {
            index(part.required("bufferView"), views, "views");
            whole(part["byteOffset"]);
        }
    }

    static void check_mesh(const JsonNode& mesh, std::size_t accessors) {
        for (const JsonNode& primitive : objects(mesh["primitives"], most_gltf_items)) {
            whole(primitive["mode"], TINYGLTF_MODE_POINTS, TINYGLTF_MODE_TRIANGLE_FAN);
            index(primitive["indices"], accessors, "accessors");
            for (const auto& attribute : primitive.required("attributes").members()) {
                index(attribute.second, accessors, "accessors");
            }
        }
    }

    static void check_node(const JsonNode& node, std::size_t nodes, std::size_t meshes) {
        std::array<double, 16> numbers{};
        if (const JsonNode matrix = node["matrix"]; matrix.read(std::span(numbers))) {
            // One that was written row by row has its translation here, where it would be lost.
            const double stray = std::abs(numbers[3]) + std::abs(numbers[7]) + std::abs(numbers[11]) +
                                 std::abs(numbers[15] - 1);
            if (stray > 1e-4)
                matrix.fail("its last row is not 0, 0, 0, 1; glTF lists a matrix column by column");
        }
        node["translation"].read(std::span(numbers).first(3));
        node["scale"].read(std::span(numbers).first(3));
        Quaternionf rotation;
        node["rotation"].read(rotation);
        index(node["mesh"], meshes, "meshes");
        for (const JsonNode& child : node["children"].items(most_gltf_items)) index(child, nodes, "nodes");
    }

    void check_character(const std::vector<JsonNode>& nodes, const std::vector<JsonNode>& meshes,
                         std::size_t accessors) const {
        const std::vector<JsonNode> skins = objects(root_["skins"]);
        const std::vector<JsonNode> materials = objects(root_["materials"]);
        for (const JsonNode& skin : skins) {
            index(skin["inverseBindMatrices"], accessors, "accessors");
            const JsonNode joints = skin.required("joints");
            for (const JsonNode& joint : joints.items()) index(joint, nodes.size(), "nodes");
            if (joints.is_empty_array()) joints.fail("is empty");
        }
        for (const JsonNode& node : nodes) {
            index(node["skin"], skins.size(), "skins");
            check_name(node);
        }
        for (const JsonNode& mesh : meshes) {
            check_name(mesh);
            for (const JsonNode& primitive : objects(mesh["primitives"], most_gltf_items)) {
                index(primitive["material"], materials.size(), "materials");
            }
        }
        objects(root_["textures"]);
        if (root_["images"].is_array()) objects(root_["images"]);
        std::array<double, 4> colour{};
        for (const JsonNode& material : materials) {
            object(material["pbrMetallicRoughness"])["baseColorFactor"].read(std::span(colour));
        }
        for (const JsonNode& animation : objects(root_["animations"])) {
            check_animation(animation, nodes.size(), accessors);
        }
    }

    static void check_name(const JsonNode& owner) {
        if (std::string name; owner["name"].read(name) && name.size() > most_name_bytes)
            owner["name"].fail(fmt::format("it has over {} bytes", most_name_bytes));
    }

    static void check_animation(const JsonNode& animation, std::size_t nodes, std::size_t accessors) {
        static constexpr const char* shapes[] = {"LINEAR", "STEP", "CUBICSPLINE"};
        static constexpr const char* parts[] = {"translation", "rotation", "scale", "weights"};
        check_name(animation);
        const std::vector<JsonNode> samplers = objects(animation.required("samplers"));
        for (const JsonNode& sampler : samplers) {
            index(sampler.required("input"), accessors, "accessors");
            index(sampler.required("output"), accessors, "accessors");
            std::size_t shape = 0;
            sampler["interpolation"].read(shape, shapes);
        }
        for (const JsonNode& channel : objects(animation.required("channels"))) {
            index(channel.required("sampler"), samplers.size(), "samplers");
            const JsonNode target = object(channel.required("target"));
            index(target["node"], nodes, "nodes");
            // An extension may have other paths, for targets that are not nodes.
            std::string path;
            std::size_t part = 0;
            if (target.required("path").read(path) && target["node"].exists())
                target["path"].read(part, parts);
        }
    }

    const JsonFile& file_;
    JsonNode root_;
    const std::filesystem::path& path_;
    std::string_view chunk_;
    std::vector<std::int64_t> buffer_sizes_;
    std::int64_t total_size_ = 0;
};

}  // namespace

std::vector<std::string> check_gltf_json(const JsonFile& file, GltfUse use, const std::filesystem::path& path,
                                         std::string_view chunk) {
    return GltfCheck(file, path, chunk).run(use);
}

}  // namespace lope
