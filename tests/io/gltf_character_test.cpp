#include <lope/io/animation.hpp>
#include <lope/io/import.hpp>

#include "support/test.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#ifdef LOPE_HAS_TINYGLTF

namespace lope::test {
namespace {

constexpr float root_half = 0.70710678F;

std::string joined(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
    return "[" + text + "]";
}

/// Writes a glTF file. To begin with it is an arm: a shoulder 1 m up, and a hand 1 m along +X from it.
struct GltfArm {
    std::string buffer;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
    std::vector<std::string> samplers;
    std::vector<std::string> channels;
    std::string stage;
    std::string shoulder = R"("translation": [0, 1, 0])";
    std::string more_nodes;
    std::map<std::string, std::string> top{{"asset", R"({"version": "2.0"})"},
                                           {"skins", R"([{"joints": [1, 2]}])"}};
    TempFolder folder;

    template <typename T>
    std::size_t view(const std::vector<T>& numbers, int stride = 0) {
        views.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", buffer.size(),
                                    numbers.size() * sizeof(T),
                                    stride > 0 ? fmt::format(R"(, "byteStride": {})", stride) : ""));
        buffer.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
        buffer.append((4 - buffer.size() % 4) % 4, '\0');
        return views.size() - 1;
    }

    std::size_t accessor(const std::string& members) {
        accessors.push_back("{" + members + "}");
        return accessors.size() - 1;
    }

    template <typename T = float>
    std::size_t data(std::size_t width, const std::vector<T>& numbers, int type = 5126, bool scaled = false) {
        const std::string shape = width == 16 ? "MAT4" : fmt::format("VEC{}", width);
        return accessor(fmt::format(
            R"("bufferView": {}, "componentType": {}, "normalized": {}, "type": "{}", "count": {})",
            view(numbers), type, scaled, width == 1 ? "SCALAR" : shape, numbers.size() / width));
    }

    void animate(int node, const char* path, const char* shape, const std::vector<float>& times,
                 std::size_t values) {
        channels.push_back(fmt::format(R"({{"sampler": {}, "target": {{"node": {}, "path": "{}"}}}})",
                                       samplers.size(), node, path));
        samplers.push_back(fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})",
                                       data(1, times), values, shape));
    }

    /// A mesh of one triangle that faces +Z, with more attributes.
    std::string triangle(const std::string& attributes = "", const std::string& members = "") {
        return fmt::format(R"({{"primitives": [{{"attributes": {{"POSITION": {}{}}}{}}}]}})",
                           data(3, {0, 1, 0, 1, 1, 0, 1, 2, 0}), attributes, members);
    }

    std::string json(const char* uri) const {
        std::map<std::string, std::string> members = top;
        members.emplace(
            "nodes",
            fmt::format(
                R"([{{{}"name": "stage", "children": [1]}}, {{"name": "shoulder", "children": [2], {}}},
                                                 {{"name": "hand", "translation": [1, 0, 0]}}{}])",
                stage, shoulder, more_nodes));
        if (!buffer.empty()) {
            members.emplace("buffers", fmt::format(R"([{{"byteLength": {}{}}}])", buffer.size(), uri));
            members.emplace("bufferViews", joined(views));
            members.emplace("accessors", joined(accessors));
        }
        if (!channels.empty()) {
            members.emplace("animations",
                            fmt::format(R"([{{"name": "wave", "channels": {}, "samplers": {}}}])",
                                        joined(channels), joined(samplers)));
        }
        std::string text;
        for (const auto& [key, value] : members)
            text += fmt::format(R"({}"{}": {})", text.empty() ? "{" : ",\n", key, value);
        return text + "}";
    }

    std::string glb() const {
        std::string text = json("");
        text.append((4 - text.size() % 4) % 4, ' ');
        const auto word = [](std::size_t value) {
            return std::string{static_cast<char>(value), static_cast<char>(value >> 8U), 0, 0};
        };
        return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
               word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    }

    std::filesystem::path save(const std::string& name = "arm") const {
        folder.write(name + ".bin", buffer);
        return folder.write(name + ".gltf", json(fmt::format(R"(, "uri": "{}.bin")", name).c_str()));
    }

    Result<Imported> load(const ImportSettings& options = {}) const { return import_file(save(), options); }

    Result<Model> model(const std::string& members) const {
        save();
        return load_model(folder.write("arm.json", R"({"model": {"file": "arm.gltf")" + members + "}}"));
    }
};

std::vector<JointMatrix> matrices_at(const Skeleton& skeleton, const Clip& clip, float time) {
    std::vector<JointTransform> pose(skeleton.size());
    std::vector<JointMatrix> model(skeleton.size());
    clip.sample(time, pose);
    local_to_matrices(skeleton, pose, model);
    return model;
}

/// The first clip, packed, or else the rest pose.
Clip packed_clip(const Imported& file) {
    const RawClip rest{.keys = {{0, file.reference_pose}}};
    return must(Clip::create(file.clips.empty() ? rest : file.clips[0], file.skeleton, file.packing));
}

Vector3f hand_at(const Skeleton& skeleton, const Clip& clip, float time) {
    return transform_point(matrices_at(skeleton, clip, time)[skeleton.find("hand").value()],
                           Vector3f::Zero());
}

bool hand_is(const Imported& file, float time, const Vector3f& due) {
    const Vector3f found = hand_at(file.skeleton, packed_clip(file), time);
    UNSCOPED_INFO(fmt::format("at {} s it is at {} {} {}", time, found.x(), found.y(), found.z()));
    return distance(found, due) < 0.001F;
}

struct Skinned {
    std::vector<Vector3f> positions{3};
    std::vector<Vector3f> normals{3};
};

Skinned skinned_at(const Imported& file, std::size_t part, float time) {
    std::vector<JointMatrix> matrices(file.mesh.joints.size());
    skinning_matrices(matrices_at(file.skeleton, packed_clip(file), time), file.mesh.inverse_binds, matrices,
                      file.mesh.joints);
    REQUIRE(file.mesh.parts.at(part).vertices.size() == 3);
    Skinned skinned;
    skin_part(file.mesh.parts[part], matrices, skinned.positions, skinned.normals);
    return skinned;
}

}  // namespace

TEST_CASE_METHOD(GltfArm, "a linear glTF rotation turns at an even rate, the short way, between far keys") {
    const float sign = GENERATE(1.0F, -1.0F);
    const float half = 85 * degree;
    animate(1, "rotation", "LINEAR", {0, 1},
            data(4, {0, 0, 0, 1, 0, 0, sign * std::sin(half), sign * std::cos(half)}));
    const Imported file = must(load());
    const Clip clip = packed_clip(file);
    for (int step = 0; step <= 97; ++step) {
        const float time = static_cast<float>(step) / 97;
        const float angle = 2 * half * time;
        CHECK(distance(hand_at(file.skeleton, clip, time), {std::cos(angle), 1 + std::sin(angle), 0}) <
              0.001F);
    }
    CHECK(file.clips[0].keys.size() < 40);
}

TEST_CASE_METHOD(GltfArm, "a glTF step holds until its key, while another channel goes on") {
    animate(1, "translation", "STEP", {0.25F, 0.5F, 1}, data(3, {0, 1, 0, 0, 3, 0, 0, 7, 0}));
    animate(2, "translation", "LINEAR", {0, 2}, data(3, {0, 0, 0, 2, 0, 0}));
    const Imported file = must(load());
    CHECK(hand_is(file, 0, {0, 1, 0}));
    CHECK(hand_is(file, 0.499F, {0.499F, 1, 0}));
    CHECK(hand_is(file, 0.5F, {0.5F, 3, 0}));
    CHECK(hand_is(file, 1.5F, {1.5F, 7, 0}));
    CHECK(file.clips[0].keys.back().time == 2);
}

TEST_CASE_METHOD(GltfArm, "a glTF spline follows its slopes, which are by the second") {
    // y = t (t - 1) (t - 2) has a slope of 2 at both ends, and crosses the straight line in the middle.
    animate(1, "translation", "CUBICSPLINE", {0, 2},
            data(3, {9, 9, 9, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 9, 9, 9}));
    const Imported file = must(load());
    const Clip clip = packed_clip(file);
    for (int step = 0; step <= 97; ++step) {
        const float t = static_cast<float>(step) * 2 / 97;
        CHECK(distance(hand_at(file.skeleton, clip, t), {1, t * (t - 1) * (t - 2), 0}) < 0.001F);
    }
}

TEST_CASE_METHOD(GltfArm, "a glTF spline of rotations is normalised") {
    animate(1, "rotation", "CUBICSPLINE", {0, 1},
            data(4, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}));
    // A quarter of the way, the two keys weigh 27/32 and 5/32.
    const float angle = 2 * std::atan2(5.0F, 27.0F);
    CHECK(hand_is(must(load()), 0.25F, {std::cos(angle), 1 + std::sin(angle), 0}));
}

TEST_CASE_METHOD(GltfArm, "glTF keys may be integers, sparse or interleaved") {
    // Each way, the shoulder ends a quarter turn about Z.
    std::size_t keys = 0;
    SECTION("bytes") {
        keys = data<std::int8_t>(4, {0, 0, 0, 127, 0, 0, -128, -127}, 5120, true);
    }
    SECTION("unsigned bytes") {
        keys = data<std::uint8_t>(4, {0, 0, 0, 255, 0, 0, 180, 180}, 5121, true);
    }
    SECTION("shorts") {
        keys = data<std::int16_t>(4, {0, 0, 0, 32767, 0, 0, -23170, -23170}, 5122, true);
    }
    SECTION("unsigned shorts") {
        keys = data<std::uint16_t>(4, {0, 0, 0, 65535, 0, 0, 46340, 46340}, 5123, true);
    }
    SECTION("interleaved") {
        keys = accessor(fmt::format(
            R"("bufferView": {}, "byteOffset": 4, "componentType": 5126, "type": "VEC4", "count": 2)",
            view<float>({9, 0, 0, 0, 1, 9, 0, 0, root_half, root_half}, 20)));
    }
    SECTION("sparse") {
        const std::size_t base = view<float>({0, 0, 0, 1, 0, 0, 0, 1});
        const std::size_t places = view<std::uint8_t>({1});
        keys = accessor(fmt::format(
            R"("bufferView": {}, "componentType": 5126, "type": "VEC4", "count": 2, "sparse": {{"count": 1,
                                       "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}})",
            base, places, view<float>({0, 0, root_half, root_half})));
    }
    animate(1, "rotation", "LINEAR", {0, 1}, keys);
    for (const Imported& file : {must(load()), must(import_file(folder.write("ARM.GLB", glb())))}) {
        CHECK(hand_is(file, 0.5F, {root_half, 1 + root_half, 0}));
        CHECK(hand_is(file, 1, {0, 2, 0}));
    }
}

TEST_CASE_METHOD(GltfArm, "what is above a glTF skeleton places it") {
    const auto [above, joints, hand] = GENERATE(table<const char*, std::size_t, Vector3f>({
        {R"("translation": [0, 0, 3], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2])", 2, {-1.2F, 3.6F, 3}},
        {R"("matrix": [0, 2, 0, 0, 0, 0, 2, 0, 2, 0, 0, 0, 5, 6, 7, 1])", 2, {5, 7.2F, 10.6F}},
        {R"("matrix": [0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1])", 2, {0, -1.8F, 0.6F}},
        {R"("matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 4, 1])", 3, {0.6F, 1.8F, 4}},
        {R"("scale": [3, 1, 1])", 3, {1.8F, 1.8F, 0}},
    }));
    stage = std::string(above) + ", ";
    shoulder = R"("matrix": [0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1])";
    const Result<Imported> file = load();
    CHECK(hand_is(must(file), 0, hand));
    CHECK(file->skeleton.size() == joints);
    CHECK(contains(to_string(file.warnings()), "\"stage\" is scaled unevenly") == (joints == 3));
    CHECK(distance(file->reference_pose[joints - 2].scale, Vector3f::Ones()) < 1e-6F);
}

TEST_CASE_METHOD(GltfArm,
                 "a node above a glTF skeleton that moves is a joint, and its scale goes into the bones") {
    stage = R"("scale": [0.5, 0.5, 0.5], )";
    animate(0, "translation", "LINEAR", {0, 1}, data(3, {0, 0, 0, 0, 0, 4}));
    const Imported file = must(load());
    CHECK(hand_is(file, 0.5F, {0.5F, 0.5F, 2}));
    CHECK(file.reference_pose.at(0).scale == Vector3f::Ones());
}

TEST_CASE_METHOD(GltfArm, "with no glTF skin the nodes are the skeleton, each with a name of its own") {
    top.erase("skins");
    more_nodes = R"(, {}, {"name": "hand"})";
    animate(1, "scale", "LINEAR", {0}, data(3, {2, 2, 2}));
    const Result<Imported> file = load();
    CHECK(hand_is(must(file), 5, {2, 1, 0}));
    CHECK(file->skeleton.find("node_3") == 3);
    CHECK(file->skeleton.find("hand_2") == 4);
    CHECK(contains(to_string(file.warnings()), R"(nodes[4]: another joint is named "hand")"));
    CHECK(file->clips.at(0).keys.size() == 1);
}

TEST_CASE_METHOD(GltfArm, "a glTF mesh follows its skins, and a rigid one its joint") {
    const std::size_t binds = data(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1,  //
                                        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  -1, 0, 1});
    const std::size_t joints = data<std::uint8_t>(4, {1, 9, 9, 9, 0, 0, 0, 0, 1, 0, 0, 0}, 5121);
    const std::size_t weights =
        data<std::uint8_t>(4, {255, 0, 0, 0, 255, 0, 0, 0, 50, 150, 0, 0}, 5121, true);
    const std::string skin = fmt::format(R"(, "JOINTS_0": {}, "WEIGHTS_0": {})", joints, weights);
    top["meshes"] = joined({triangle(skin, R"(, "material": 0)"), triangle()});
    top["materials"] =
        R"([{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1], "baseColorTexture": {"index": 0}}}])";
    top["textures"] = R"([{"source": 0}])";
    top["images"] = R"([{"uri": "absent.png"}, {"uri": "data:image/png;base64,"}, {}])";
    top["skins"] =
        fmt::format(R"([{{"joints": [2, 1], "inverseBindMatrices": {}}}, {{"joints": [1, 2]}}])", binds);
    // The place of a skinned mesh's own node does not count.
    top["nodes"] = R"([{"scale": [2, 2, 2], "children": [1]}, {"translation": [0, 1, 0], "children": [2]},
                       {"name": "hand", "translation": [1, 0, 0], "children": [5]},
                       {"name": "sleeve", "mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"mesh": 0, "skin": 1},
                       {"name": "sword", "mesh": 1, "translation": [0, 0, 1], "scale": [1, 1, -1]}, {"mesh": 1}])";
    animate(2, "translation", "LINEAR", {0, 1}, data(3, {1, 0, 0, 1, 0, 4}));
    // Halving the unit undoes the scale above the skeleton.
    const Result<Imported> file = load({.unit = 0.5F});
    REQUIRE(must(file).mesh.parts.size() == 3);
    CHECK(file->skeleton.size() == 2);
    CHECK(contains(to_string(file.warnings()),
                   "meshes[1].primitives[0]: it has no skin and hangs from no joint"));

    const Skinned sword = skinned_at(*file, 0, 1);
    CHECK(distance(sword.positions[2], {2, 3, 5}) < 0.002F);
    CHECK(distance(sword.normals[2], {0, 0, -1}) < 0.002F);
    const auto [a, b, c] = file->mesh.parts[0].triangles.at(0);
    CHECK(cross(sword.positions[b] - sword.positions[a], sword.positions[c] - sword.positions[a]).z() < 0);

    const Skinned sleeve = skinned_at(*file, 1, 1);
    CHECK(distance(sleeve.positions[0], {0, 1, 0}) < 0.002F);
    CHECK(distance(sleeve.positions[1], {1, 1, 4}) < 0.002F);
    CHECK(distance(sleeve.positions[2], {1, 2, 3}) < 0.002F);
    CHECK(file->mesh.parts[1].base_colour[1] == 0.25F);
    CHECK(distance(skinned_at(*file, 2, 1).positions[0], {1, 2, 4}) < 0.002F);
    CHECK(file->height == within(2, 1e-5));

    const Model hidden = must(model(R"(, "hidden_parts": ["sword"])"));
    CHECK(hidden.mesh->parts.at(0).name == "sleeve");
    CHECK(contains(refusal(model(R"(, "hidden_parts": ["swrd"])")), R"(did you mean "sword"?)"));
}

TEST_CASE_METHOD(GltfArm, "a glTF vertex keeps its normal and its four heaviest joints") {
    top["skins"] = R"([{"joints": [0, 1, 2, 3, 4]}])";
    more_nodes = R"(, {}, {}, {"mesh": 0, "skin": 0})";
    std::string attributes = fmt::format(R"(, "NORMAL": {})", data(3, {1, 0, 0, 1, 0, 0, 1, 0, 0}));
    attributes += fmt::format(R"(, "JOINTS_0": {})",
                              data<std::uint16_t>(4, {0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0}, 5123));
    attributes += fmt::format(R"(, "JOINTS_1": {})",
                              data<std::uint16_t>(4, {4, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0}, 5123));
    attributes +=
        fmt::format(R"(, "WEIGHTS_0": {})", data(4, {0.2F, 0.04F, 0.16F, 0.12F, 1, 0, 0, 0, 1, 0, 0, 0}));
    const float stray = GENERATE(0.0F, 0.1F);
    attributes += fmt::format(R"(, "WEIGHTS_1": {})", data(4, {0.48F, 0, 0, 0, 0, 0, 0, 0, stray, 0, 0, 0}));
    top["meshes"] = joined({triangle(attributes)});
    const Result<Imported> file = load();
    if (stray > 0) {
        CHECK(contains(refusal(file), "meshes[0].primitives[0]: vertex 2 names joint 7 of a skin of 5"));
        return;
    }
    const MeshVertex vertex = must(file).mesh.parts.at(0).vertices.at(0);
    CHECK(vertex.bindings == std::array<std::uint16_t, 4>{4, 0, 2, 3});
    CHECK(vertex.weights[0] == within(0.5, 1e-6));
    CHECK(vertex.normal == Vector3f::UnitX());
    CHECK(contains(to_string(file.warnings()), "over 4 joints"));
}

TEST_CASE_METHOD(GltfArm, "a glTF part has its base colour's texture, or a warning says why not") {
    std::string image = R"({"uri": "a%20b.png"})";
    std::string texture = R"({"index": 0, "texCoord": 1})";
    std::string warning;
    folder.write("a b.png", "image");
    SECTION("in a file") {}
    SECTION("in a view") {
        image = fmt::format(R"({{"bufferView": {}}})", view<char>({'i', 'm', 'a', 'g', 'e'}));
    }
    SECTION("in a URI") {
        image = R"({"uri": "data:image/png;base64,aW1hZ2U="})";
    }
    SECTION("that is missing or faulty") {
        std::tie(image, warning) = GENERATE(table<std::string, std::string>(
            {{R"({"uri": "absent.png"})", "absent.png"},
             {R"({"uri": "../a%20b.png"})", "is not a file in this file's folder"},
             {R"({"uri": "data:image/png;base64,a?"})", "is not base64"},
             {R"({"bufferView": 99})", "names no view"},
             {R"({"uri": 7})", "has no URI"},
             {"7", "has no URI"}}));
    }
    SECTION("that is named wrongly") {
        std::tie(texture, warning) = GENERATE(
            table<std::string, std::string>({{R"({"index": 0})", "it has no TEXCOORD_0"},
                                             {R"({"index": 1, "texCoord": 1})", "texture 1 names no image"},
                                             {R"({"index": 2, "texCoord": 1})", "there is no texture 2"}}));
    }
    top["images"] = joined({"{}", image});
    top["textures"] = R"([{"source": 1}, {}])";
    top["materials"] = R"([{"pbrMetallicRoughness": {"baseColorTexture": )" + texture + "}}]";
    // With no normals it is shaded flat, which puts the vertices in the order of these indices.
    top["meshes"] = joined({triangle(
        fmt::format(R"(, "TEXCOORD_1": {})", data(2, {0, 0, 1, 0, 1, 0.5F})),
        fmt::format(R"(, "material": 0, "indices": {})", data<std::uint16_t>(1, {2, 0, 1}, 5123)))});
    top["nodes"] =
        R"([{"children": [1]}, {"translation": [0, 1, 0], "children": [2], "mesh": 0}, {"mesh": 0}])";

    const Result<Imported> file = load();
    const SkinnedMesh mesh = must(file).mesh;
    REQUIRE(mesh.parts.size() == 2);
    if (warning.empty()) {
        CHECK(mesh.images == std::vector<std::string>{"image"});
        CHECK(mesh.parts[1].image == 0);
        CHECK(mesh.parts[1].uvs == std::vector<Vector2f>{{1, 0.5F}, {0, 0}, {1, 0}});
    } else {
        CHECK((mesh.images.empty() && mesh.parts[1].uvs.empty()));
        CHECK(contains(to_string(file.warnings()), "meshes[0].primitives[0]: its texture is left out: "));
        CHECK(contains(to_string(file.warnings()), warning));
    }
}

TEST_CASE_METHOD(GltfArm, "a glTF file takes the unit and the axes as options") {
    CHECK(hand_is(must(load({2, Axis::z})), 0, {2, 0, -2}));
    CHECK(hand_is(must(load({1, Axis::x, Axis::y})), 0, {0, 1, 1}));
    CHECK(contains(to_string(load({100, Axis::x}).warnings()), "rest pose: the figure is 100 m tall"));
}

TEST_CASE_METHOD(GltfArm, "a faulty glTF character gives the place and the cause") {
    const auto refused = [&](const std::string& text) {
        return contains(refusal(load()), "arm.gltf: " + text);
    };
    const auto keys_refused = [&](const char* path, const char* shape, const std::vector<float>& times,
                                  const char* text) {
        channels.clear();
        samplers.clear();
        animate(1, path, shape, times, data(4, {0, 0, 0, 1, 0, 0, 0, 0}));
        return refused(text);
    };
    CHECK(keys_refused("rotation", "LINEAR", {1, 0.5F},
                       "animations[0].samplers[0]: expected rising times, found 0.5 after 1"));
    CHECK(keys_refused("rotation", "LINEAR", {-1, 0}, "animations[0].samplers[0]: expected times from 0 on"));
    CHECK(keys_refused("rotation", "CUBICSPLINE", {0, 1},
                       "animations[0].samplers[0]: expected 6 values for its 2 times, found 2"));
    CHECK(keys_refused("rotation", "LINEAR", {0, 1}, "animations[0].samplers[0]: key 1 is not a rotation"));
    CHECK(keys_refused("rotation", "BEZIER", {0, 1},
                       "animations[0].samplers[0].interpolation: expected one of"));
    CHECK(keys_refused("scale", "STEP", {0, 1}, "accessors[10]: expected 3 components"));
    channels.clear();
    const auto usual = top;
    for (const auto& [key, value, text] : std::vector<std::array<const char*, 3>>{
             {"extensionsRequired", R"(["KHR_draco_mesh_compression"])",
              "extensionsRequired[0]: Lope cannot read KHR_draco"},
             {"skins", R"([{"joints": [3]}])", "skins[0].joints[0]: 3 is beyond the 3 nodes"},
             {"nodes", R"([{"skin": 1}, {}, {}])", "nodes[0].skin: 1 is beyond the 1 skins"},
             {"nodes", R"([{}, {"children": [2]}, {"children": [1]}])", "nodes[1]: its parents form a cycle"},
             {"nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "nodes[2]: it has two parents"},
             {"buffers", R"([{"byteLength": 4, "uri": "../arm.bin"}])",
              R"(buffers[0].uri: "../arm.bin" is not a file in)"},
             {"animations",
              R"([{"samplers": [], "channels": [{"sampler": 0, "target": {"path": "scale"}}]}])",
              "animations[0].channels[0].sampler: 0 is beyond the 0 samplers"}}) {
        top = usual;
        top[key] = value;
        CHECK(refused(text));
    }
}

TEST_CASE_METHOD(GltfArm, "a glTF character that is cut off says where, and what was expected") {
    animate(1, "scale", "LINEAR", {0}, data(3, {2, 2, 2}));
    const std::string whole = glb();
    for (std::size_t size = 1; size < whole.size(); size += size < 24 ? 1 : 29) {
        const std::string message = refusal(import_file(folder.write("cut.glb", whole.substr(0, size))));
        CHECK(contains(message, fmt::format("cut.glb: byte {}: expected ", size)));
        CHECK(message.ends_with("found the end of the file"));
    }
    CHECK(contains(refusal(import_file(folder.write("cut.gltf", "{\n\"nodes\": [{}"))),
                   "line 2, column 13: unexpected end of input; expected ']'"));
}

TEST_CASE_METHOD(GltfArm, "a model chooses, renames and trims the clips of a glTF file") {
    animate(1, "translation", "LINEAR", {0, 2}, data(3, {0, 1, 0, 0, 1, 4}));
    CHECK(must(model("")).clips.at(0).name() == "wave");
    const Model made = must(model(R"(, "reference": {"clip": "wave", "time": 0.25}, "clips": {
        "middle": {"clip": "wave", "seconds": [0.5, 1.5]},
        "step": {"clip": 0, "seconds": [0.5, 2.0004], "root_motion": {"axes": ["z"], "recentre": false}}})"));
    CHECK(distance(made.reference_pose[0].position, {0, 1, 0.5F}) < 1e-6F);
    CHECK(made.clips.at(0).timing().duration == 1);
    CHECK(distance(hand_at(made.skeleton, made.clips[0], 0.25F), {1, 1, 1.5F}) < 0.001F);
    CHECK(distance(made.clips.at(1).timing().tracks.root.back().motion.translation, {0, 0, 3}) < 1e-5F);
    CHECK(distance(hand_at(made.skeleton, made.clips[1], 1.2F), {1, 1, 1}) < 0.001F);
    CHECK(contains(refusal(model(R"(, "clips": {"a": {"clip": "wav"}})")),
                   R"(a.clip: unknown clip "wav"; did you mean "wave"?)"));
    CHECK(contains(refusal(model(R"(, "clips": {"a": {"frames": [0, 1]}})")),
                   "a.frames[0]: only BVH has frames"));
    CHECK(contains(refusal(model(R"(, "clips": {"a": {"seconds": [1, 3]}})")),
                   "a.seconds[1]: expected seconds from 1 to 2, found 3"));
}

TEST_CASE_METHOD(GltfArm, "a model takes clips from a file that has no skin") {
    stage = R"("scale": [0.5, 0.5, 0.5], "rotation": [0, 1, 0, 0], )";
    const std::string skins = top.extract("skins").mapped();
    animate(1, "translation", "LINEAR", {0, 1}, data(3, {0, 1, 0, 0, 1, 4}));
    save("moves");
    channels.clear();
    top["skins"] = skins;
    const Model made = must(model(R"(, "clips": {"go": {"file": "moves.gltf"}})"));
    CHECK(made.skeleton.size() == 2);
    CHECK(distance(hand_at(made.skeleton, made.clips.at(0), 1), {-0.5F, 0.5F, -2}) < 0.001F);
}

TEST_CASE("Published glTF characters have their known joints, clips and height", "[data]") {
    const auto [name, joints, clips, height] = GENERATE(table<const char*, std::size_t, std::size_t, double>({
        {"quaternius-ual/AnimationLibrary_Godot_Standard.gltf", 53, 46, 1.83},
        {"kenney/character-soldier.glb", 7, 32, 0.84},
        {"khronos/Fox/Fox.gltf", 24, 3, 79},
        {"khronos/CesiumMan.glb", 19, 1, 1.51},
        {"khronos/RiggedSimple.glb", 2, 1, 9.2},
        {"khronos/SimpleSkin.gltf", 2, 1, 2},
    }));
    CAPTURE(name);
    const Imported file = must(import_file(data_path("data/characters") / name));
    CHECK(file.skeleton.size() == joints);
    CHECK(file.clips.size() == clips);
    CHECK(file.height == within(height, height * 0.01));
}

TEST_CASE("The shipped glTF characters load, with all that their animation file plays", "[data]") {
    for (const auto& [name, folder] :
         {std::pair{"quaternius.json", "quaternius-ual"}, {"kaykit.json", "kaykit"}}) {
        const Model model =
            must(load_model(source_path("examples/assets") / name, data_path("data/characters") / folder));
        CHECK(model.mesh);
        CHECK(model.find_clip("run")->timing().speed > 2 * model.find_clip("walk")->timing().speed);
        must(load_state_machine(source_path("examples/assets/locomotion.animation.json"), model));
    }
}

}  // namespace lope::test

#endif
