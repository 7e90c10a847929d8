#include <lope/io/level.hpp>

#include "samples/samples.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

using namespace lope;
using namespace lope::test;

namespace {

const std::string obj_square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// Overlaps and triangles outside a face add to this, so it equals the face's area only if they tile it.
double obj_area(const TriangleMesh& mesh) {
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
    }
    return area;
}

std::string obj_face(const std::vector<Vector2f>& outline, const Quaternionf& tilt) {
    std::string text;
    std::string face = "f";
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vector3f point = rotate(tilt, {outline[i].x(), outline[i].y(), 0});
        text += fmt::format("v {} {} {}\n", point.x(), point.y(), point.z());
        face += fmt::format(" {}", i + 1);
    }
    return text + face;
}

}  // namespace

TEST_CASE("every spelling of an OBJ square gives the same two triangles") {
    const std::string text = GENERATE(
        obj_square + "f 1 2 3 4", obj_square + "f -4 -3 -2 -1\n", obj_square + "f 1/1 2//2 3/3/3 4/-1/\n",
        obj_square + "f 1 2 \\ \r\n 3\\\n4 # a comment \\\n", "f 1 2 3 4\n" + obj_square,
        "\xEF\xBB\xBF" + obj_square + "mtllib a b.mtl\ng\ns off\nvt 0 0\nvn 0 0 1\nl 1 2\n\tf  1 2 3 4",
        std::string("v 0 0 0 1\rv +1. 0 0 .5 .5 .5\r\nv 1e0 1 -0 1 1 1 1\rv 0 1 0\rf 1 2 3 4\r"));
    CAPTURE(text);
    const TriangleMesh mesh = must(parse_obj(text, "a.obj"));
    CHECK(mesh.vertices == std::vector<Vector3f>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}});
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("a convex face is the fan from its first corner, though warped or with corners in a line") {
    const TriangleMesh mesh =
        must(parse_obj("v 0 0 0\nv 1 0.333334 0\nv 3 1 0\nv 3 3 0.4\nv 0 3 -0.3\nf 1 2 3 4 5", "a.obj"));
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
}

TEST_CASE("a concave face is tiled exactly, from any corner, either way round and at any tilt") {
    using Case = std::pair<std::vector<Vector2f>, double>;
    const Case stairs{{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 2}, {1, 2}, {1, 1}, {0, 1}}, 6};
    const Case comb{{{0, 0},
                     {2, 0},
                     {5, 0},
                     {5, 3},
                     {4, 3},
                     {4, 1},
                     {3, 1},
                     {3, 3},
                     {2, 3},
                     {2, 1},
                     {1, 1},
                     {1, 3},
                     {0, 3}},
                    11};
    const Case window{{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 12};
    Case face = GENERATE_COPY(stairs, comb, window);
    std::vector<Vector2f>& outline = face.first;
    if (GENERATE(false, true)) std::reverse(outline.begin(), outline.end());
    const Quaternionf tilt =
        from_rotation_vector(Vector3f(0.3F, 0.5F, 0.2F) * GENERATE(0.0F, 1.0F, 2.3F, 4.0F));
    for (std::size_t start = 0; start < outline.size(); ++start) {
        std::rotate(outline.begin(), outline.begin() + 1, outline.end());
        const Result<TriangleMesh> mesh = parse_obj(obj_face(outline, tilt), "a.obj");
        CHECK(obj_area(must(mesh)) == within(face.second, 1e-4));
        CHECK(mesh.warnings().empty());
    }
}

TEST_CASE("a face of up to 1,024 corners is covered once, whatever its shape") {
    CHECK(obj_area(must(parse_obj(samples::comb_obj(256), "a.obj"))) == within(3 * 256, 1e-3));

    // A star's corners are at random distances from its middle, and its area is that of the wedges between.
    std::mt19937 random(7);
    for (const int count : {5, 6, 9, 17, 40, 100, 333, 1024}) {
        std::vector<Vector2f> outline;
        for (int i = 0; i < count; ++i) {
            const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(count);
            outline.emplace_back(Vector2f(std::cos(angle), std::sin(angle)) *
                                 (1 + static_cast<float>(random() % 900) / 100));
        }
        double area = 0;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vector2f& next = outline[(i + 1) % outline.size()];
            area += (outline[i].x() * next.y() - outline[i].y() * next.x()) / 2;
        }
        const Result<TriangleMesh> mesh = parse_obj(obj_face(outline, Quaternionf::Identity()), "a.obj");
        CHECK(obj_area(must(mesh)) == within(area, 2e-3));
        CHECK(mesh.warnings().empty());
    }
}

TEST_CASE("an OBJ index may be written as a real, and a space may be a no-break one") {
    const TriangleMesh mesh = must(parse_obj(obj_square + "f\xC2\xA0"
                                                          "1.0 2.00/1 -2.",
                                             "a.obj"));
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}});
}

TEST_CASE("a face that crosses itself loads with a warning") {
    const Result<TriangleMesh> mesh = parse_obj("v 0 0 0\nv 4 0 0\nv 1 2 0\nv 2 2 0\nf 1 2 3 4", "a.obj");
    REQUIRE(mesh);
    CHECK(contains(to_string(mesh.warnings()), "a.obj: line 5: the face crosses itself"));
}

TEST_CASE("a bad OBJ statement is refused with its line and cause") {
    std::string long_face = "f";
    for (int i = 0; i < 1025; ++i) long_face += " 1";
    using Case = std::pair<std::string, std::string>;
    for (const auto& [statement, cause] :
         std::vector<Case>{{"v 1,5 0 0", R"("1,5" has a decimal comma; write "1.5")"},
                           {"v 0 nan 0", R"("nan" is not a finite number)"},
                           {"v 0 1e39 0", R"("1e39" is not a finite number)"},
                           {"v 0 0", "a vertex has 3 numbers"},
                           {"v1 0 0", R"("v1" is not an OBJ statement)"},
                           {"\x01\xFF", R"("\x01\xFF" is not an OBJ statement)"},
                           {"f 0 1 2", "vertex indices count from 1"},
                           {"f 1 2 \\\n 5", "index 5 is beyond the file's 4 vertices"},
                           {"f 1 2 -5", "index -5 reaches back past the 4 vertices"},
                           {"f 1 2 3.5", R"("3.5" is not a vertex index)"},
                           {"f 1 2 99999999999", R"("99999999999" is not a vertex index)"},
                           {"f 1 2", "a face has 3 to 1024 corners, not 2"},
                           {long_face, "a face has 3 to 1024 corners, not 1025"},
                           {"surf 0 1 0 1 1 2 3 4", "free-form surfaces"}}) {
        CHECK(contains(refusal(parse_obj(obj_square + statement, "a.obj")), "a.obj: line 5: " + cause));
    }
    CHECK(refusal(parse_obj(obj_square, "a.obj")) == "a.obj: faces: none, with 4 vertices");
}

TEST_CASE("a level is known by its extension, in either case") {
    const TempFolder folder;
    CHECK(must(load_level(folder.write("A.OBJ", obj_square + "f 1 2 3"))).triangles.size() == 1);
    CHECK(contains(refusal(load_level(folder.write("a.fbx", ""))), "a.fbx: extension"));
    CHECK(contains(refusal(load_level(folder.path() / "gone.obj")), "gone.obj: cannot read"));
}

TEST_CASE("published OBJ levels have the triangles that their sources list", "[data]") {
    using Case = std::pair<const char*, std::size_t>;
    for (const auto& [file, count] : {Case{"recast/dungeon.obj", 10133}, Case{"recast/nav_test.obj", 1612},
                                      Case{"recast/undulating.obj", 5202}, Case{"box3d/test_map01.obj", 276},
                                      Case{"box3d/stairs.obj", 44}}) {
        const Result<TriangleMesh> mesh = load_level(data_path("data/levels") / file);
        CHECK(must(mesh).triangles.size() == count);
        CHECK(to_string(mesh.warnings()).empty());
    }
}
