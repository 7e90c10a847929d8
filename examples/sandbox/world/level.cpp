#include "world/level.hpp"

#include <lope/io/level.hpp>

#include "world/course.hpp"
#include "world/open_space.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lope::sandbox {
namespace {

/// Gives each triangle corners of its own, so that it is shaded flat. It is coloured by whether it can be
/// walked on.
void add_facets(Mesh& mesh, const TriangleMesh& source, float max_slope) {
    constexpr Colour floor_colour = 0x9AA3AD;
    constexpr Colour wall_colour = 0xCDBFA8;
    for (const Triangle& corners : source.triangles) {
        const Vector3f normal = normalized(area_vector(source, corners), Vector3f::UnitY());
        const Colour by_slope = std::abs(normal.y()) >= cos(max_slope) ? floor_colour : wall_colour;
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (const std::uint32_t corner : corners) {
            mesh.vertices.push_back({source.vertices[corner], normal, by_slope});
        }
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
}

Result<Level> make_level(TriangleMesh triangles, float max_slope) {
    Level level{.triangles = std::move(triangles)};
    const Result<Shape> shape = Shape::mesh(level.triangles);
    if (const Status added = level.world.add(shape); !added) return added.errors();
    level.lowest = shape->bounds().min.y();
    add_facets(level.mesh, level.triangles, max_slope);
    return level;
}

}  // namespace

Result<Level> open_level(const std::filesystem::path& path, const ControllerSettings& character) {
    if (path.empty()) return make_course();
    const Result<TriangleMesh> triangles = load_level(path);
    if (!triangles) return triangles.errors();
    Result<Level> level = make_level(*triangles, character.max_slope);
    if (!level) return located(level.errors(), path.string());
    for (const Error& warning : triangles.warnings()) level.warn(warning);

    const std::optional<Start> start = find_start(level->triangles, OpenSpace(level->world, character));
    if (!start) {
        return Error{path.string(), "",
                     fmt::format("there is no place to stand: no floor under {:.0f} degrees has room for a "
                                 "capsule {:.2f} m tall and {:.2f} m wide. Levels are in metres, with +Y up",
                                 character.max_slope / degree, character.height, 2 * character.radius)};
    }
    level->file = path;
    level->start = *start;
    return level;
}

}  // namespace lope::sandbox
