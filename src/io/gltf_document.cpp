#include "io/gltf_document.hpp"

#include "io/file.hpp"
#include "io/gltf_image.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

// tinygltf trusts its input. It skips a value of the wrong kind without a word, recurses as deep as the JSON
// nests, reads past a GLB chunk that is a little short, and opens any path. So all that Lope will use is
// checked first, and tinygltf is handed only bytes that were read here.
namespace lope {
namespace {

constexpr std::int64_t most_gltf_bytes = std::int64_t{1} << 30U;

struct GltfParts {
    std::string_view json;
    std::string_view other_chunks;  ///< Of a GLB file.
};

Result<GltfParts> split_glb(std::string_view bytes, const std::string& name) {
    const auto word = [&](std::size_t at) {
        std::size_t value = 0;
        for (std::size_t i = 4; i-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[at + i]);
        return value;
    };
    const auto cut_off = [&](std::size_t end, const std::string& expected) {
        return Error{name, fmt::format("byte {}", end),
                     fmt::format("expected {}, found the end of the file", expected)};
    };
    if (bytes.size() < 20) return cut_off(bytes.size(), "20 bytes of header");
    if (word(4) != 2) return Error{name, "header", fmt::format("this is glTF {}; Lope reads 2", word(4))};
    const std::size_t size = word(8);
    if (size > bytes.size()) return cut_off(bytes.size(), fmt::format("{} bytes, as the header says", size));
    if (size < 20 || bytes.substr(16, 4) != "JSON") return Error{name, "header", "no JSON chunk follows it"};
    for (std::size_t at = 12; at < size; at += 8 + word(at)) {
        if (size - at < 8) return cut_off(size, fmt::format("a chunk's header from byte {}", at));
        if (word(at) > size - at - 8) {
            return cut_off(size, fmt::format("a chunk of {} bytes from byte {}", word(at), at + 8));
        }
    }
    return GltfParts{bytes.substr(20, word(12)), bytes.substr(0, size).substr(20 + word(12))};
}

std::string join_glb(std::string json, std::string_view other_chunks) {
    const auto word = [](std::size_t value) {
        std::string bytes;
        for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 0xFFU);
        return bytes;
    };
    json.append((4 - json.size() % 4) % 4, ' ');
    return ("glTF" + word(2) + word(20 + json.size() + other_chunks.size()) + word(json.size()) + "JSON" +
            json)
        .append(other_chunks);
}

/// Valid JSON, with whole numbers spelled as such. glTF allows `2.0` for an index, and tinygltf would skip
/// it. The images are hidden under another key, since tinygltf refuses a whole file over a faulty one.
std::string json_for_tinygltf(std::string_view json) {
    std::string text;
    while (!json.empty()) {
        std::size_t size = 1;
        std::optional<double> number;
        if (json[0] == '"') {
            while (size < json.size() && json[size] != '"') size += json[size] == '\\' ? 2 : 1;
            ++size;
        } else if (json[0] >= '0' && json[0] <= '9') {
            size = json.find_first_not_of("0123456789.eE+-");
            number = parse_number(json.substr(0, size));
        }
        if (number && *number == std::floor(*number) && *number <= most_gltf_bytes) {
            text += std::to_string(static_cast<std::int64_t>(*number));
        } else if (json.starts_with("\"images\"") &&
                   json.find_first_not_of(" \t\r\n", size) == json.find(':', size)) {
            text += "\"images unread\"";
        } else {
            text += json.substr(0, size);
        }
        json.remove_prefix(std::min(size, json.size()));
    }
    return text;
}

/// Lope reads the first of these, and the rest change only how a surface looks.
bool is_harmless_extension(std::string_view name) {
    constexpr std::array<std::string_view, 6> starts = {"KHR_mesh_quantization", "KHR_materials_",
                                                        "KHR_texture_",          "EXT_texture_",
                                                        "MSFT_texture_",         "KHR_lights_"};
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return name.starts_with(start); });
}

std::string decode_uri(std::string_view uri) {
    std::string text;
    while (!uri.empty()) {
        unsigned char code = 0;
        const bool escape = uri.size() >= 3 && uri[0] == '%' &&
                            std::from_chars(uri.data() + 1, uri.data() + 3, code, 16).ptr == uri.data() + 3;
        text += escape && code != 0 ? static_cast<char>(code) : uri[0];
        uri.remove_prefix(escape && code != 0 ? 3 : 1);
    }
    return text;
}

std::filesystem::path gltf_folder(const std::filesystem::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// Where a URI leads, through any links, if that is in `folder` or below it.
std::optional<std::filesystem::path> path_inside(const std::filesystem::path& folder, std::string_view uri) {
    const std::filesystem::path relative = text_path(decode_uri(uri)).lexically_normal();
    if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
        uri.find(':') != std::string_view::npos) {
        return std::nullopt;
    }
    std::error_code fault;
    const std::filesystem::path base = std::filesystem::canonical(folder / ".", fault);
    if (fault) return std::nullopt;
    std::filesystem::path path = std::filesystem::weakly_canonical(base / relative, fault);
    if (fault || std::mismatch(base.begin(), base.end(), path.begin(), path.end()).first != base.end()) {
        return std::nullopt;
    }
    return path;
}

/// Nothing unless it is well formed.
std::optional<std::string> decode_data_uri(std::string_view uri) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) return std::nullopt;
    uri.remove_prefix(start + marker.size());
    std::string bytes;
    std::size_t bits = 0;
    unsigned count = 0;
    for (const char letter : uri.substr(0, uri.find('='))) {
        const std::size_t digit = digits.find(letter);
        if (digit == std::string_view::npos) return std::nullopt;
        bits = bits << 6U | digit;
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes += static_cast<char>(bits >> count & 0xFFU);
    }
    return bytes;
}

/// It finds no faults: a character can do without its images.
std::vector<tinygltf::Image> list_images(const JsonNode& array) {
    if (!array.is_array()) return {};
    std::vector<tinygltf::Image> images;
    for (const JsonNode& node : array.items()) {
        tinygltf::Image& image = images.emplace_back();
        if (!node.is_object()) continue;
        node.allow_any_key();
        if (node["uri"].is_string()) node["uri"].read(image.uri);
        double view = -1;
        if (node["bufferView"].is_number()) node["bufferView"].read(view);
        if (view >= 0 && view <= most_gltf_bytes) image.bufferView = static_cast<int>(view);
    }
    return images;
}

/// Checks a document's JSON, and reads the buffers that are files of their own. Faults go to the JsonFile.
class GltfCheck {
public:
    GltfCheck(const JsonFile& file, std::filesystem::path folder)
        : file_(file), root_(file.root()), folder_(std::move(folder)) {}

    /// The outside buffers, in the document's order.
    std::vector<std::string> run(GltfUse use) {
        check_asset();
        // What a missing extension would have explained is not worth listing.
        if (!file_.ok()) return {};
        for (const JsonNode& buffer : objects(root_["buffers"])) check_buffer(buffer);
        const std::vector<JsonNode> views = objects(root_["bufferViews"]);
        const std::vector<JsonNode> accessors = objects(root_["accessors"]);
        const std::vector<JsonNode> meshes = objects(root_["meshes"]);
        const std::vector<JsonNode> nodes = objects(root_["nodes"]);
        const std::vector<JsonNode> scenes = objects(root_["scenes"]);
        for (const JsonNode& view : views) check_view(view);
        for (const JsonNode& accessor : accessors) check_accessor(accessor, views.size());
        for (const JsonNode& mesh : meshes) check_mesh(mesh, accessors.size());
        for (const JsonNode& node : nodes) check_node(node, nodes.size(), meshes.size());
        for (const JsonNode& scene : scenes) {
            for (const JsonNode& node : scene["nodes"].items()) index(node, nodes.size(), "nodes");
        }
        index(root_["scene"], scenes.size(), "scenes");
        if (use == GltfUse::character) check_character(nodes, meshes, accessors.size());
        return std::move(outside_);
    }

private:
    static std::vector<JsonNode> objects(const JsonNode& array) {
        std::vector<JsonNode> items = array.items();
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
        std::string uri;
        if (!buffer["uri"].read(uri) || uri.starts_with("data:") || !file_.ok()) return;
        const std::optional<std::filesystem::path> path = path_inside(folder_, uri);
        if (!path) {
            buffer["uri"].fail(fmt::format("\"{:.200}\" is not a file in this file's folder", uri));
            return;
        }
        Result<std::string> bytes = read_file(*path);
        if (!bytes) {
            buffer["uri"].fail(bytes.errors().front().message());
        } else if (std::ssize(*bytes) < size) {
            buffer["uri"].fail(fmt::format("expected {} bytes in \"{}\", found its end at byte {}", size, uri,
                                           bytes->size()));
        } else {
            total_size_ += std::ssize(*bytes) - size;
            bytes->resize(static_cast<std::size_t>(size));
            outside_.push_back(*std::move(bytes));
        }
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
        for (const JsonNode& primitive : objects(mesh["primitives"])) {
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
        for (const JsonNode& child : node["children"].items()) index(child, nodes, "nodes");
    }

    void check_character(const std::vector<JsonNode>& nodes, const std::vector<JsonNode>& meshes,
                         std::size_t accessors) const {
        const std::vector<JsonNode> skins = objects(root_["skins"]);
        const std::vector<JsonNode> materials = objects(root_["materials"]);
        for (const JsonNode& skin : skins) {
            index(skin["inverseBindMatrices"], accessors, "accessors");
            const JsonNode joints = skin.required("joints");
            for (const JsonNode& joint : joints.items()) index(joint, nodes.size(), "nodes");
            if (joints.is_array() && joints.items().empty()) joints.fail("is empty");
        }
        std::string name;
        for (const JsonNode& node : nodes) {
            index(node["skin"], skins.size(), "skins");
            node["name"].read(name);
        }
        for (const JsonNode& mesh : meshes) {
            for (const JsonNode& primitive : objects(mesh["primitives"])) {
                index(primitive["material"], materials.size(), "materials");
            }
        }
        std::array<double, 4> colour{};
        for (const JsonNode& material : materials) {
            object(material["pbrMetallicRoughness"])["baseColorFactor"].read(std::span(colour));
        }
        for (const JsonNode& animation : objects(root_["animations"])) {
            check_animation(animation, nodes.size(), accessors);
        }
    }

    static void check_animation(const JsonNode& animation, std::size_t nodes, std::size_t accessors) {
        static constexpr const char* shapes[] = {"LINEAR", "STEP", "CUBICSPLINE"};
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
            std::string path;
            target.required("path").read(path);
        }
    }

    const JsonFile& file_;
    JsonNode root_;
    std::filesystem::path folder_;
    std::vector<std::int64_t> buffer_sizes_;
    std::int64_t total_size_ = 0;
    std::vector<std::string> outside_;
};

/// A file system that holds just these buffers, given out in order.
struct BufferQueue {
    std::vector<std::string> buffers;
    std::size_t next = 0;

    template <typename Callbacks = tinygltf::FsCallbacks>
    Callbacks callbacks() {
        Callbacks fs{};
        // Later versions of tinygltf insist on these two as well.
        fs.WriteWholeFile = [](std::string* /*error*/, const std::string& /*path*/,
                               const std::vector<unsigned char>& /*bytes*/, void* /*self*/) { return false; };
        if constexpr (requires { fs.GetFileSizeInBytes; }) {
            fs.GetFileSizeInBytes = [](std::size_t* size, std::string* /*error*/, const std::string& /*path*/,
                                       void* self) {
                const auto& queue = *static_cast<const BufferQueue*>(self);
                *size = queue.buffers[queue.next].size();
                return true;
            };
        }
        fs.user_data = this;
        fs.ExpandFilePath = [](const std::string& path, void* /*self*/) { return path; };
        fs.FileExists = [](const std::string& /*path*/, void* self) {
            const auto& queue = *static_cast<const BufferQueue*>(self);
            return queue.next < queue.buffers.size();
        };
        fs.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* /*error*/,
                              const std::string& /*path*/, void* self) {
            auto& queue = *static_cast<BufferQueue*>(self);
            const std::string bytes = std::move(queue.buffers[queue.next++]);
            out->assign(bytes.begin(), bytes.end());
            return true;
        };
        return fs;
    }
};

}  // namespace

Result<GltfDocument> load_gltf(const std::filesystem::path& path, GltfUse use) {
    GltfDocument document{path_text(path)};
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    const bool binary =
        std::string_view("glTF").starts_with(std::string_view(*bytes).substr(0, 4)) && !bytes->empty();
    const Result<GltfParts> parts = binary ? split_glb(*bytes, document.name) : GltfParts{*bytes};
    if (!parts) return parts.errors();
    const Result<std::string_view> text = plain_text(parts->json, document.name);
    if (!text) return text.errors();
    const Result<JsonFile> json = JsonFile::parse(*text, path);
    if (!json) return json.errors();
    BufferQueue queue{GltfCheck(*json, gltf_folder(path)).run(use)};
    if (!json->ok()) return json->finish().front();

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(queue.callbacks());
    loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
    std::string error;
    std::string warning;
    std::string input = json_for_tinygltf(*text);
    if (binary) input = join_glb(std::move(input), parts->other_chunks);
    const auto size = static_cast<unsigned>(input.size());
    const bool loaded =
        binary ? loader.LoadBinaryFromMemory(&document.model, &error, &warning,
                                             reinterpret_cast<const unsigned char*>(input.data()), size)
               : loader.LoadASCIIFromString(&document.model, &error, &warning, input.data(), size, "");
    if (!loaded)
        return Error{document.name, "glTF", error.substr(0, std::min<std::size_t>(error.find('\n'), 200))};
    if (use == GltfUse::character) document.model.images = list_images(json->root()["images"]);
    return document;
}

Result<std::string> read_gltf_image(const GltfDocument& document, const tinygltf::Image& image) {
    const auto refusal = [](std::string cause) { return Error{"", "", std::move(cause)}; };
    const tinygltf::Model& model = document.model;
    if (image.uri.empty()) {
        if (image.bufferView < 0 || image.bufferView >= std::ssize(model.bufferViews))
            return refusal("its image has no URI, and names no view");
        const tinygltf::BufferView& view = model.bufferViews[static_cast<std::size_t>(image.bufferView)];
        const auto bytes = std::span(model.buffers[static_cast<std::size_t>(view.buffer)].data)
                               .subspan(view.byteOffset, view.byteLength);
        return std::string(bytes.begin(), bytes.end());
    }
    if (image.uri.starts_with("data:")) {
        std::optional<std::string> bytes = decode_data_uri(image.uri);
        if (!bytes) return refusal("its image's URI is not base64");
        return *std::move(bytes);
    }
    const std::optional<std::filesystem::path> path =
        path_inside(gltf_folder(text_path(document.name)), image.uri);
    if (!path) return refusal(fmt::format("\"{:.200}\" is not a file in this file's folder", image.uri));
    Result<std::string> bytes = read_file(*path);
    if (!bytes) return refusal(bytes.errors().front().message());
    return bytes;
}

}  // namespace lope
