#include "io/gltf_document.hpp"

#include "io/file.hpp"
#include "io/gltf_check.hpp"
#include "io/gltf_uri.hpp"

#include <fmt/format.h>

#include <algorithm>

// tinygltf trusts its input. It skips a value of the wrong kind without a word, recurses as deep as the JSON
// nests, reads past a GLB chunk that is a little short, and opens any path. So all that Lope will use is
// checked first, and tinygltf is handed that alone: never a buffer or an image, and so never a URI.
namespace lope {
namespace {

constexpr JsonLimits gltf_json_limits{.bytes = most_file_bytes, .values = std::size_t{1} << 24U};

struct GltfParts {
    std::string_view json;
    std::string_view chunk;  ///< A GLB file's binary one.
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
    GltfParts parts{bytes.substr(20, word(12))};
    for (std::size_t at = 12; at < size; at += 8 + word(at)) {
        if (size - at < 8) return cut_off(size, fmt::format("a chunk's header from byte {}", at));
        if (word(at) > size - at - 8) {
            return cut_off(size, fmt::format("a chunk of {} bytes from byte {}", word(at), at + 8));
        }
        if (parts.chunk.empty() && bytes.substr(at + 4, 4) == std::string_view("BIN\0", 4))
            parts.chunk = bytes.substr(at + 8, word(at));
    }
    return parts;
}

/// It has no comments, and no `2.0` for an index, which glTF allows and tinygltf would skip.
std::string json_for_tinygltf(const JsonNode& root, GltfUse use) {
    constexpr std::string_view unread[] = {"extras", "extensions"};
    std::string text = R"({"asset":{"version":"2.0"})";
    const auto add = [&](std::string_view key) {
        if (!root[key].exists()) return;
        text += fmt::format(R"(,"{}":)", key);
        // A node's extension may repeat its mesh.
        root[key].write(text, std::span(unread, key == "nodes" ? 1 : 2));
    };
    for (const char* key : {"bufferViews", "accessors", "meshes", "nodes", "scenes", "scene"}) add(key);
    if (use == GltfUse::character) {
        for (const char* key : {"skins", "materials", "textures", "animations"}) add(key);
    }
    return text + '}';
}

/// It finds no faults: a character can do without its images.
std::vector<GltfImage> list_images(const JsonNode& array) {
    if (!array.is_array()) return {};
    std::vector<GltfImage> images;
    for (const JsonNode& node : array.items()) {
        GltfImage& image = images.emplace_back();
        if (!node.is_object()) continue;
        if (node["uri"].is_string()) node["uri"].read(image.uri);
        double view = -1;
        if (node["bufferView"].is_number()) node["bufferView"].read(view);
        if (view >= 0 && view <= most_file_bytes) image.view = static_cast<std::size_t>(view);
    }
    return images;
}

/// Fills in all of `document` but its model, and returns the JSON for that.
Result<std::string> read_around_model(const std::filesystem::path& path, GltfUse use,
                                      GltfDocument& document) {
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    const bool binary =
        std::string_view("glTF").starts_with(std::string_view(*bytes).substr(0, 4)) && !bytes->empty();
    const Result<GltfParts> parts = binary ? split_glb(*bytes, document.name) : GltfParts{*bytes};
    if (!parts) return parts.errors();
    const Result<JsonFile> json = JsonFile::parse(parts->json, path, gltf_json_limits);
    if (!json) return json.errors();
    document.buffers = check_gltf_json(*json, use, path, parts->chunk);
    if (!json->ok()) return json->finish().front();
    document.size = parts->json.size();
    for (const std::string& buffer : document.buffers) document.size += buffer.size();
    if (use == GltfUse::character) document.images = list_images(json->root()["images"]);
    return json_for_tinygltf(json->root(), use);
}

}  // namespace

Result<GltfDocument> load_gltf(const std::filesystem::path& path, GltfUse use) {
    GltfDocument document{path_text(path)};
    const Result<std::string> text = read_around_model(path, use, document);
    if (!text) return text.errors();
    std::string error;
    std::string warning;
    if (tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &error, &warning, text->data(),
                                                 static_cast<unsigned>(text->size()), "")) {
        return document;
    }
    error.resize(std::min({error.size(), error.find('\n'), std::size_t{200}}));
    return Error{document.name, "glTF", error.empty() ? "it breaks the specification" : error};
}

Result<std::string> read_gltf_image(const GltfDocument& document, const GltfImage& image, std::size_t most) {
    if (!image.uri.empty()) return read_gltf_uri(text_path(document.name), image.uri, most);
    if (!image.view || *image.view >= document.model.bufferViews.size())
        return Error{.cause = "its image has no URI, and names no view"};
    const tinygltf::BufferView& view = document.model.bufferViews[*image.view];
    return document.buffers[static_cast<std::size_t>(view.buffer)].substr(view.byteOffset, view.byteLength);
}

}  // namespace lope
