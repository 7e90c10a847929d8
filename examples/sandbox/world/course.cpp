#include "world/course.hpp"

#include "world/stations.hpp"

namespace lope::sandbox {
namespace {

/// m of ground beyond each end of the avenue.
constexpr float planet_end = 26;
constexpr float plaza_end = 42;

constexpr float park_half_depth = Row::avenue_half_width + Row::depth;
constexpr float park_min_x = -Row::half_length - planet_end;
constexpr float park_max_x = Row::half_length + plaza_end;

void add_avenue(Bay& park) {
    constexpr float half = Row::avenue_half_width;
    park.solid(make_tile({-Row::half_length, 0, -half}, 2 * Row::half_length, 2 * half, paints::avenue));
    for (const float z : {-half, half - 0.15F}) {
        park.decor(
            make_tile({-Row::half_length, paint_height, z}, 2 * Row::half_length, 0.15F, paints::white_line));
    }
}

/// A paved square between two lawns.
void add_square(Bay& park, float x, float width, float half_depth) {
    park.solid(make_tile({x, 0, -half_depth}, width, 2 * half_depth, paints::avenue));
    for (const float z : {-park_half_depth, half_depth})
        park.solid(make_tile({x, 0, z}, width, park_half_depth - half_depth, paints::lawn));
    for (int metres = 3; metres < static_cast<int>(width) - 2; metres += 5) {
        const auto along = static_cast<float>(metres);
        for (const float side : {-1.0F, 1.0F}) {
            const Vector3f foot(x + along, 0, side * (half_depth + 2.5F));
            park.solid(placed(make_tree(5 + sin(3 * along + side)), {foot}));
        }
    }
}

/// A wall round the park, and fields and woods beyond it.
void add_surroundings(Bay& park) {
    constexpr float width = park_max_x - park_min_x;
    constexpr float depth = 2 * park_half_depth;
    for (const float z : {-park_half_depth - 0.5F, park_half_depth})
        park.solid(make_block({park_min_x - 0.5F, 0, z}, {width + 1, 1.4F, 0.5F}, paints::plaster));
    for (const float x : {park_min_x - 0.5F, park_max_x})
        park.solid(make_block({x, 0, -park_half_depth}, {0.5F, 1.4F, depth}, paints::plaster));

    constexpr float fields = 150;
    for (const float z : {-park_half_depth - fields, park_half_depth})
        park.solid(make_tile({park_min_x - fields, 0, z}, width + 2 * fields, fields, paints::lawn));
    for (const float x : {park_min_x - fields, park_max_x})
        park.solid(make_tile({x, 0, -park_half_depth}, fields, depth, paints::lawn));

    for (int metres = 0; metres < static_cast<int>(width); metres += 7) {
        const float x = park_min_x + static_cast<float>(metres);
        for (const float side : {-1.0F, 1.0F}) {
            const Vector3f foot(x + 2 * sin(5 * x), 0, side * (park_half_depth + 9 + 5 * sin(x * side + 1)));
            park.solid(placed(make_tree(8 + 2 * sin(3 * x + side)), {foot}));
        }
    }
}

void add_row(Site& site, float yaw, std::initializer_list<void (*)(Row&)> stations) {
    Row row(site, yaw);
    for (const auto add_station : stations) add_station(row);
    row.finish();
}

}  // namespace

Result<Level> make_course() {
    Site site;
    Bay park(site, Vector3f::Zero(), 0);
    add_avenue(park);
    add_square(park, park_min_x, planet_end, 11);
    add_square(park, Row::half_length, plaza_end, plaza_half_width + 3);
    add_surroundings(park);

    // Those that any character can do come first.
    add_row(site, 0,
            {add_slopes, add_stairs, add_lifts, add_turntable, add_crusher, add_ice, add_crates, add_cannon});
    add_crowd({site, {park_max_x - plaza_half_width - 4, 0, 0}, pi / 2});
    add_planet({site, {park_min_x + planet_end / 2, 0, 0}, pi / 2});
    add_row(site, pi,
            {add_runway, add_wall_run, add_mantle, add_ladder, add_pad, add_tunnel, add_hill, add_water,
             add_jetpack, add_grapple});
    if (!site.errors.empty()) return site.errors;

    const Result<Shape> ground = Shape::mesh(site.ground);
    if (const Status added = site.level.world.add(ground); !added) return added.errors();
    site.level.lowest = ground->bounds().min.y();
    site.level.start = {{-2, 0, 0}, -55 * degree};
    return std::move(site.level);
}

}  // namespace lope::sandbox
