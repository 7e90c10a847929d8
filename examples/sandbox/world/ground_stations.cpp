// The stations that are only ground to walk on.
#include <lope/controller/surfaces.hpp>

#include "world/stations.hpp"

namespace lope::sandbox {
namespace {

constexpr float terrace_height = 2;

}  // namespace

void add_slopes(Row& row) {
    constexpr float front = 14;
    Bay bay = row.next({-8, 8, front + 4});
    bay.solid(make_block({-7.5F, 0, front}, {15, terrace_height, 3}, paints::plaster));
    float x = -7.5F;
    // The steeper, the darker, up to one that cannot be walked on.
    constexpr std::pair<float, Colour> ramps[] = {
        {10, 0x9AD4C8}, {20, 0x62B8B0}, {30, 0x3E949C}, {40, 0x2F6F88}, {55, paints::red.colour}};
    for (const auto& [angle, colour] : ramps) {
        const float run = terrace_height / tan(angle * degree);
        bay.solid(make_wedge({x, 0, front - run}, {3, terrace_height, run}, 0, {colour}));
        x += 3;
    }
    bay.station({.name = "Slopes",
                 .hint = "W walks up 10, 20, 30 and 40 degrees at one speed. The red 55 is too steep",
                 .label = {0, 4.6F, front - 2}});
}

void add_stairs(Row& row) {
    constexpr float front = 7;
    Bay bay = row.next({-5, 5, front + 4});
    bay.solid(make_block({-4.5F, 0, front}, {9, terrace_height, 3}, paints::plaster));
    float x = -4.25F;
    for (const int steps : {8, 12, 6}) {
        const float rise = terrace_height / static_cast<float>(steps);
        const float tread = 2 * rise;
        for (int step = 1; step <= steps; ++step) {
            const float z = front - tread * static_cast<float>(steps - step + 1);
            bay.solid(make_block({x, 0, z}, {2.5F, rise * static_cast<float>(step), tread}, paints::teal));
            bay.decor(make_tile({x, rise * static_cast<float>(step) + paint_height, z}, 2.5F, 0.05F,
                                paints::white_line));
        }
        x += 3;
    }
    bay.station({.name = "Stairs",
                 .hint = "W climbs steps of 17, 25 and 33 cm, and Shift runs. Watch the feet find each tread",
                 .label = {0, 4.6F, front}});
}

void add_ice(Row& row) {
    constexpr float front = 6;
    const Vector3f size(9, 1, 16);
    Bay bay = row.next({-4.5F, 4.5F, front, size.z()});
    auto ice = std::make_unique<Ice>();
    ice->grip = 0.08F;
    const Vector3f corner(-4.5F, 0, front);
    bay.solid(make_tile(corner, size.x(), size.z(), {0xB4E0F4, Finish::ice}), Shape::box(size),
              {.pose = {{0, -size.y() / 2, front + size.z() / 2}}, .processor = bay.keep(std::move(ice))});

    const auto add_board = [&](const Vector3f& at, float width, float depth) {
        bay.solid(make_block(at, {width, 0.6F, depth}, paints::white_line));
        bay.solid(make_block(at + Vector3f(0, 0.6F, 0), {width, 0.08F, depth}, paints::red_line));
    };
    for (const float x : {-4.7F, 4.5F}) add_board({x, 0, front}, 0.2F, size.z());
    add_board({-4.7F, 0, front + size.z()}, size.x() + 0.4F, 0.2F);
    bay.decor(make_ring({0, paint_height, front + size.z() / 2}, 1.9F, 2.02F, {0x5F8ACB, Finish::plain}));
    bay.station({.name = "Ice",
                 .hint = "Run onto it with Shift and W, let go, and try to stop",
                 .label = {0, 3.2F, front + 3}});
}

void add_crowd(Bay bay) {
    for (const float radius : {4.0F, 9.0F, plaza_half_width})
        bay.decor(make_ring({0, paint_height, 0}, radius - 0.3F, radius, {0x8FB5B8, Finish::plain}));
    bay.level().plaza = {.centre = bay.to_world(Vector3f::Zero()), .half_width = plaza_half_width};
    bay.station({.name = "Crowd",
                 .hint = "200 characters, each with its own graph and animation. W walks in among them",
                 .start = {{0, 0, -plaza_half_width - 2}},
                 .label = {0, 3.2F, -plaza_half_width + 10}});
}

}  // namespace lope::sandbox
