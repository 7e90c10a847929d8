#include <lope/io/import.hpp>
#include <lope/io/level.hpp>
#include <lope/io/reload.hpp>

#include "samples/samples.hpp"
#include "support/test.hpp"

#include <cstring>

#ifdef LOPE_HAS_TINYGLTF

// What a glTF file may not make its reader do, and what it may get away with.
namespace lope::test {
namespace {

/// The figure is in a folder "in", with the folders "in/sub" and "in too".
struct GltfFigure {
    GltfFigure() {
        for (const char* name : {"in", "in/sub", "in too"})
            std::filesystem::create_directory(folder.path() / name);
    }

    void change(const std::string& from, const std::string& to) {
        const std::size_t at = figure.json.find(from);
        REQUIRE(at != std::string::npos);
        figure.json.replace(at, from.size(), to);
    }

    std::filesystem::path save() const {
        folder.write("in/figure.bin", figure.buffer);
        return folder.write("in/figure.gltf", figure.json);
    }

    samples::Gltf figure = samples::figure_gltf();
    TempFolder folder;
};

const std::string figure_image = "data:image/png;base64,UE5H";

}  // namespace

TEST_CASE_METHOD(GltfFigure, "neither a buffer nor an image is read from outside a glTF's folder") {
    const std::filesystem::path outside = folder.write("in too/b.bin", figure.buffer);
    std::filesystem::create_symlink(outside, folder.path() / "in/link.bin");
    std::filesystem::create_directory_symlink(outside.parent_path(), folder.path() / "in/door");
    const std::string whole = outside.generic_string();
    const std::string uri =
        GENERATE_COPY(as<std::string>(), whole, "%2F" + whole.substr(1), "file://" + whole, "../in too/b.bin",
                      "sub/../../in too/b.bin", "%2e%2e%2Fin%20too%2Fb.bin", R"(..\\in too\\b.bin)",
                      "..%5Cin too%5Cb.bin", R"(\u002E./in too/b.bin)", "link.bin", R"(link.bin\u0000)",
                      "door/b.bin", "absent/../door/b.bin", "C%3Ab.bin");
    const bool is_image = GENERATE(false, true);
    change(is_image ? figure_image : "figure.bin", uri);
    // This spelling of the key is no way past the check.
    change(R"("images")", R"("imag\u0065s")");

    std::string said;
    const std::filesystem::path path = save();
    const std::vector<FileStamp> read = files_read_by([&] {
        const Result<Imported> file = import_file(path);
        said = is_image ? to_string(file.warnings()) : refusal(file);
        if (is_image) CHECK(must(file).mesh.images.empty());
    });
    CHECK(contains(said, "is not a file in this file's folder"));
    CHECK(read.size() == (is_image ? 2 : 1));
}

TEST_CASE_METHOD(GltfFigure, "a glTF's files may be below it, with spaces, accents and either slash") {
    folder.write("in/sub/caf\xC3\xA9 1.png", "image");
    change(figure_image, GENERATE(as<std::string>(), "sub/caf%C3%A9%201.png", "./sub\\\\caf\xC3\xA9 1.png"));
    CHECK(must(import_file(save())).mesh.images == std::vector<std::string>{"image"});
}

TEST_CASE_METHOD(GltfFigure, "a glTF may have a byte-order mark and comments") {
    change(R"("scene":0)", "/* The \"only one */\r\n\"scene\": 0.0 // of them\r\n");
    figure.json.insert(0, "\xEF\xBB\xBF");
    CHECK(must(load_level(save())).triangles.size() == 8);
}

TEST_CASE_METHOD(GltfFigure, "each glTF buffer gets its own bytes, whatever type its data URI gives") {
    const std::vector<Vector3f> clean = must(load_level(save())).vertices;
    change(R"(figure.bin"}])", R"(figure.bin"},{"byteLength":3,"uri":"data:model/x;base64,AAAA"}])");
    CHECK(must(load_level(save())).vertices == clean);
    change(R"("byteLength":3,)", R"("byteLength":4,)");
    CHECK(contains(refusal(load_level(save())), "buffers[1].uri: expected 4 bytes"));
    change(R"(,"uri":"data:model/x;base64,AAAA")", "");
    CHECK(contains(refusal(load_level(save())), "buffers[1].uri: is missing"));
}

TEST_CASE_METHOD(GltfFigure, "a level is not refused for what only a character reads") {
    change(R"("animations":[)", R"("cameras":[7],"animations":[{"channels":[{}]},)");
    CHECK(load_level(save()));
    CHECK(contains(refusal(import_file(save())), "animations[0].samplers: is missing"));
}

TEST_CASE_METHOD(GltfFigure, "a channel with a misspelt path is refused, and not passed over") {
    change(R"("path":"rotation")", R"("path":"Rotation")");
    CHECK(contains(refusal(import_file(save())), "animations[0].channels[1].target.path: expected one of"));
}

TEST_CASE_METHOD(GltfFigure, "a glTF that needs a later version is refused") {
    change(R"("version":"2.0")", R"("version":"2.1")");
    CHECK(load_level(save()));
    change(R"("version")", R"("minVersion":"2.1","version")");
    CHECK(contains(refusal(load_level(save())), "asset.minVersion: Lope reads only glTF 2.0"));
}

TEST_CASE_METHOD(GltfFigure, "an accessor with no bytes behind it is not believed") {
    change(R"("bufferView":2,"componentType":5126,"type":"VEC3","count":6)",
           R"("componentType":5126,"type":"VEC3","count":8000000)");
    const std::string cause =
        "accessors[2]: it has no view, and more elements, 8000000, than the file has bytes";
    CHECK(contains(refusal(load_level(save())), cause));
    change(R"({"mesh":0,"matrix")", R"({"matrix")");
    CHECK(contains(refusal(import_file(save())), cause));
}

// Reading would meet the value that is not finite, and say so instead.
TEST_CASE_METHOD(GltfFigure, "what a glTF repeats is counted before any of it is read") {
    const auto spoil = [&] { figure.buffer.assign(figure.buffer.size(), '\xFF'); };
    SECTION("a mesh") {
        figure = samples::figure_gltf({.quads = 5000, .props = 2000});
        spoil();
        CHECK(contains(refusal(load_level(save())), "the scene has over 67108864 vertices and indices"));
        change(R"("animations")", R"("unread")");
        CHECK(contains(refusal(import_file(save())), "the scene has over 16777216 vertices and indices"));
    }
    SECTION("keys") {
        figure = samples::figure_gltf({.joints = 1000, .clips = 2, .keys = 9000});
        spoil();
        CHECK(contains(refusal(import_file(save())),
                       "animations[1]: the channels have over 33554432 keys and times"));
    }
}

TEST_CASE_METHOD(GltfFigure, "a glTF curve that would need keys without end is refused") {
    // Its keys are far apart, and their slopes throw the joint out a great way and back.
    figure = samples::figure_gltf({.joints = 2, .keys = 200, .props = 0});
    std::vector<float> times(200);
    std::vector<float> path;
    for (std::size_t key = 0; key < times.size(); ++key) {
        times[key] = 1000 * static_cast<float>(key);
        path.insert(path.end(), {1e4F, 0, 0, 0, 0, 0, 1e4F, 0, 0});
    }
    char* end = figure.buffer.data() + figure.buffer.size();
    std::memcpy(end - 4 * path.size(), path.data(), 4 * path.size());
    std::memcpy(end - 4 * (path.size() + 5 * times.size()), times.data(), 4 * times.size());
    CHECK(contains(refusal(import_file(save())), "animations[0]: its curves bend too much between its keys"));
}

}  // namespace lope::test

#endif
