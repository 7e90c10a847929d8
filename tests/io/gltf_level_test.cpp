#include <lope/io/level.hpp>

#include "support/test.hpp"

#include <fmt/format.h>

#include <map>

using namespace lope;
using namespace lope::test;

#ifdef LOPE_HAS_TINYGLTF

namespace {

template <typename T>
std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

const std::vector<Vector3f> gltf_square{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};

/// A square of two triangles, in parts that a test can change.
struct GltfSquare {
    std::string buffer =
        bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) + bytes_of<std::uint16_t>({0, 1, 2, 2, 1, 3});
    std::string uri = "a.bin";
    std::string positions = R"("bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4)";
    std::string indices = R"("bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6)";
    std::string primitive = R"("indices": 1)";
    /// Members of the top level, which take the place of the usual ones.
    std::map<std::string, std::string> top{
        {"asset", R"({"version": "2.0"})"}, {"nodes", R"([{"mesh": 0}])"}, {"scenes", R"([{"nodes": [0]}])"}};
    TempFolder folder;

    std::string json(bool binary = false) const {
        std::map<std::string, std::string> members = top;
        members.emplace("buffers", fmt::format(R"([{{"byteLength": {}{}}}])", buffer.size(),
                                               binary ? "" : fmt::format(R"(, "uri": "{}")", uri)));
        members.emplace("bufferViews", fmt::format(R"([{{"buffer": 0, "byteLength": {}}}])", buffer.size()));
        members.emplace("accessors",
                        fmt::format(R"([{{{}}}, {{"type": "SCALAR", {}}}])", positions, indices));
        members.emplace("meshes",
                        R"([{"primitives": [{"attributes": {"POSITION": 0}, )" + primitive + "}]}]");
        std::string text;
        for (const auto& [key, value] : members)
            text += fmt::format(R"({}"{}": {})", text.empty() ? "{" : ",\n", key, value);
        return text + "}";
    }

    std::string glb() const {
        std::string text = json(true);
        text.append((4 - text.size() % 4) % 4, ' ');
        const auto word = [](std::size_t value) { return bytes_of({static_cast<std::uint32_t>(value)}); };
        return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
               word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    }

    Result<TriangleMesh> load() const {
        folder.write("a.bin", buffer);
        return load_level(folder.write("a.gltf", json()));
    }

    bool refused(const std::string& text) const { return contains(refusal(load()), "a.gltf: " + text); }
};

}  // namespace

TEST_CASE_METHOD(GltfSquare, "every way to store a glTF square gives the same triangles") {
    SECTION("as it is") {}
    SECTION("byte indices") {
        buffer.replace(48, 6, bytes_of<std::uint8_t>({0, 1, 2, 2, 1, 3}));
        indices = R"("bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6)";
    }
    SECTION("32-bit indices") {
        buffer += bytes_of<std::uint32_t>({0, 1, 2, 2, 1, 3});
        indices = R"("bufferView": 0, "byteOffset": 60, "componentType": 5125, "count": 6)";
    }
    SECTION("interleaved and quantised") {
        buffer += bytes_of<std::uint8_t>({9, 0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9, 255, 255, 0});
        top["extensionsRequired"] = R"(["KHR_mesh_quantization", "KHR_texture_transform"])";
        top["bufferViews"] = R"([{"buffer": 0, "byteLength": 60},
                                 {"buffer": 0, "byteOffset": 60, "byteLength": 16, "byteStride": 4}])";
        positions = R"("bufferView": 1, "byteOffset": 1, "componentType": 5121, "normalized": true,
                       "type": "VEC3", "count": 4)";
    }
    SECTION("sparse, over zeros") {
        buffer += bytes_of<std::uint8_t>({1, 2, 3, 0});
        positions = R"("componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 3,
                       "indices": {"bufferView": 0, "byteOffset": 60, "componentType": 5121},
                       "values": {"bufferView": 0, "byteOffset": 12}})";
    }
    SECTION("in base 64") {
        uri =
            "data:application/octet-stream;base64,"
            "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAABAAIAAgABAAMA";
    }
    SECTION("in a file with an awkward name") {
        folder.write("b c+d.bin", buffer + "spare");
        uri = "./b%20c+d.bin";
    }
    SECTION("with textures that are missing or broken") {
        top["images"] =
            R"([{"uri": "gone.png"}, {"uri": "a.bin"}, {"bufferView": 0, "mimeType": "image/png"}])";
    }
    SECTION("with whole numbers spelled as fractions") {
        top["nodes"] = R"([{"name": "a \" 1.0", "mesh": 0.0}])";
        indices = R"("bufferView": 0, "byteOffset": 4.8e1, "componentType": 5123, "count": 6.0)";
    }
    SECTION("with no scene") {
        top.erase("scenes");
    }
    for (const TriangleMesh& mesh : {must(load()), must(load_level(folder.write("a.glb", glb())))}) {
        CHECK(mesh.vertices == gltf_square);
        CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {2, 1, 3}});
    }
}

TEST_CASE_METHOD(GltfSquare, "strips and fans become triangles that all face one way") {
    primitive = R"("mode": 5)";
    CHECK(must(load()).triangles == std::vector<Triangle>{{0, 1, 2}, {1, 3, 2}});
    buffer.replace(48, 8, bytes_of<std::uint16_t>({1, 3, 2, 0}));
    indices = R"("bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 4)";
    primitive = R"("mode": 6, "indices": 1)";
    CHECK(must(load()).triangles == std::vector<Triangle>{{1, 3, 2}, {1, 2, 0}});
    primitive = R"("mode": 1)";
    CHECK(refused("scene: it has no triangles"));
}

TEST_CASE_METHOD(GltfSquare, "the default scene's nodes place, shear and mirror their meshes") {
    top["nodes"] = R"([{"mesh": 0},
        {"matrix": [2,0,0,0, 0,1,0,0, 0,0,1,0, 10,20,30,1], "children": [2, 3]},
        {"mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [3, 5, 1]},
        {"mesh": 0, "scale": [-1, 1, 1]}])";
    top["scenes"] = R"([{"nodes": [0]}, {"nodes": [1]}])";
    top["scene"] = "1";
    const TriangleMesh mesh = must(load());
    REQUIRE(mesh.vertices.size() == 8);
    CHECK(distance(mesh.vertices[3], {10 + 2 * (1 - 5), 20 + 3, 30}) < 1e-5F);
    CHECK(distance(mesh.vertices[7], {8, 21, 30}) < 1e-5F);
    CHECK(mesh.triangles[2] == Triangle{4, 6, 5});
}

TEST_CASE("a glTF whose parts do not fit together is refused with the place and the cause") {
    using Case = std::array<std::string, 3>;
    for (const auto& [key, value, message] : std::vector<Case>{
             {"asset", R"({"version": "1.0"})", "asset.version: Lope reads only glTF 2"},
             {"extensionsRequired", R"(["EXT_meshopt_compression"])",
              "extensionsRequired[0]: Lope cannot read EXT_meshopt"},
             {"nodes", R"([{"children": [1]}, {"mesh": 0, "children": [0]}])", "nodes[0]: it is in a cycle"},
             {"nodes", R"([{"mesh": 1}])", "nodes[0].mesh: 1 is beyond the 1 meshes"},
             {"nodes", R"([{"mesh": "0"}])", "nodes[0].mesh: expected a number"},
             {"nodes", R"([{"mesh": 0, "matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}])",
              "nodes[0].matrix: its last row is not 0, 0, 0, 1"},
             {"nodes", R"([{"mesh": 0, "children": [-1]}])", "nodes[0].children[0]: expected a whole number"},
             {"nodes", R"([{"mesh": 0, "matrix": [1, 0]}])", "nodes[0].matrix: expected 16 numbers"},
             {"nodes", R"([{"scale": [1e30, 1, 1], "children": [1]}, {"mesh": 0, "scale": [1e30, 1, 1]}])",
              "nodes[1]: its transform overflows"},
             {"scene", "3", "scene: 3 is beyond the 1 scenes"},
             {"buffers", R"([{"byteLength": 0}])", "buffers[0].byteLength: expected a whole number from 1"},
             {"buffers", R"([{"byteLength": 64, "uri": "a.bin"}])",
              R"(buffers[0].uri: expected 64 bytes in "a.bin", found its end at byte 60)"},
             {"bufferViews", R"([{"buffer": 0, "byteOffset": 4, "byteLength": 60}])",
              "bufferViews[0]: it ends at byte 64"},
             {"bufferViews", R"([{"buffer": 0, "byteLength": 58}])",
              "accessors[1]: it ends at byte 60 of a view of 58"},
             {"bufferViews", R"([{"buffer": 0, "byteLength": 60, "byteStride": 8}])",
              "accessors[0]: elements of 12 bytes are 8 apart"},
             {"extras", std::string(100000, '[') + std::string(100000, ']'), "extras[0][0]"}}) {
        GltfSquare square;
        square.top[key] = value;
        CHECK(square.refused(message));
    }
}

TEST_CASE_METHOD(GltfSquare, "a glTF with bad values in its buffer is refused") {
    SECTION("an index") {
        buffer[58] = 4;
        CHECK(refused("accessors[1]: index 4 is beyond the 4 vertices"));
    }
    SECTION("a position") {
        buffer.replace(16, 4, bytes_of<float>({NAN}));
        CHECK(refused("accessors[0]: element 1 is not finite"));
    }
    SECTION("a sparse index") {
        buffer += bytes_of<std::uint32_t>({4});
        positions += R"(, "sparse": {"count": 1, "values": {"bufferView": 0},
                        "indices": {"bufferView": 0, "byteOffset": 60, "componentType": 5125}})";
        CHECK(refused("accessors[0].sparse.indices: 4 is beyond the 4 elements"));
    }
    SECTION("indices that are floats") {
        indices = R"("bufferView": 0, "componentType": 5126, "count": 6)";
        CHECK(refused("accessors[1]: component type 5126 cannot be used here"));
    }
    SECTION("a corner too many") {
        primitive = R"("mode": 4)";
        CHECK(refused("accessors[0]: 4 corners are not a whole number of triangles"));
    }
}

TEST_CASE_METHOD(GltfSquare, "with no scene, glTF nodes in a cycle are refused and not left out") {
    top.erase("scenes");
    top["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "children": [2]}, {"children": [1]}])";
    CHECK(refused("nodes[1]: its parents form a cycle"));
}

TEST_CASE_METHOD(GltfSquare, "glTF nodes nested 300 deep are refused") {
    std::string& nodes = top["nodes"] = "[";
    for (int i = 1; i < 300; ++i) nodes += fmt::format(R"({{"children": [{}]}},)", i);
    nodes += R"({"mesh": 0}])";
    CHECK(refused("nodes[256]: nested over 256 deep"));
}

TEST_CASE_METHOD(GltfSquare, "a glTF cannot read a buffer from outside its folder") {
    const TempFolder other;
    const std::filesystem::path outside = other.write("b.bin", buffer);
    std::filesystem::create_symlink(outside, folder.path() / "link.bin");
    const std::string sideways = other.path().filename().string() + "/b.bin";
    for (const std::string& path :
         {outside.generic_string(), "../" + sideways, "%2E%2E/" + sideways, std::string("link.bin")}) {
        uri = path;
        CHECK(refused("buffers[0].uri: \"" + path + "\" is not a file in this file's folder"));
    }
}

TEST_CASE_METHOD(GltfSquare, "a GLB that is cut off anywhere is refused, even if its header agrees") {
    const std::string whole = glb();
    for (std::uint32_t size = 0; size < whole.size();
         size += size < 24 || size + 72 > whole.size() ? 1 : 37) {
        std::string cut = whole.substr(0, size);
        CHECK_FALSE(load_level(folder.write("a.glb", cut)));
        if (size >= 12) CHECK_FALSE(load_level(folder.write("a.glb", cut.replace(8, 4, bytes_of({size})))));
    }
}

TEST_CASE("published glTF files load, or name the extension that they need", "[data]") {
    const std::filesystem::path data = data_path("data");
    CHECK(must(load_level(data / "levels/avian/character_controller_demo.glb")).triangles.size() == 54);
    CHECK(contains(refusal(load_level(data / "levels/ecctrl/testMap.glb")), "KHR_draco_mesh_compression"));
    // Its sparse accessor lifts vertices 8, 10 and 12 of a flat strip.
    const TriangleMesh sparse =
        must(load_level(data / "characters/khronos/SimpleSparseAccessor/SimpleSparseAccessor.gltf"));
    CHECK(sparse.vertices.at(10) == Vector3f(3, 3, 0));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data / "characters")) {
        if (entry.path().extension() != ".glb" && entry.path().extension() != ".gltf") continue;
        CHECK(to_string(load_level(entry.path()).errors()).empty());
    }
}

#else

TEST_CASE("without tinygltf, a glTF level is refused with the reason") {
    CHECK(contains(refusal(load_level("a.glb")), "built without tinygltf"));
}

#endif
