// The stations for the states that only the parkour graph has all of.
#include <lope/motion/places.hpp>

#include "world/stations.hpp"

namespace lope::sandbox {
namespace {

void add_parkour_station(Bay& bay, Station station) {
    station.character = "parkour";
    bay.station(std::move(station));
}

/// A ring to land in.
Mesh make_landing_mark(const Vector3f& centre) {
    return make_ring(centre + Vector3f(0, paint_height, 0), 0.9F, 1.1F, paints::yellow_line);
}

}  // namespace

void add_runway(Row& row) {
    constexpr float length = 25;
    Bay bay = row.next({-2.5F, 2.5F, 1, length});
    bay.solid(make_tile({-2.5F, 0, 1}, 5, length, {0xC4826C}));
    for (const float x : {-2.3F, -0.85F, 0.75F, 2.2F})
        bay.decor(make_tile({x, paint_height, 1}, 0.1F, length, paints::white_line));
    for (int z = 5; z <= static_cast<int>(length); z += 5)
        bay.decor(
            make_tile({-0.75F, paint_height, static_cast<float>(z) - 0.05F}, 1.5F, 0.1F, paints::white_line));
    add_parkour_station(
        bay, {.name = "Runway",
              .hint = "Space jumps, and again in the air. Q dashes, E dodges, V flies and T recalls",
              .label = {0, 3.6F, 12}});
}

void add_wall_run(Row& row) {
    Bay bay = row.next({-6, 2, 25});
    bay.solid(make_block({0.5F, 0, 5}, {0.5F, 5, 18}, paints::blue));
    // Chevrons.
    const Vector3f stroke(0, 0, 0.4F);
    for (int z = 6; z < 22; z += 2) {
        const Vector3f tip(0.5F - paint_height, 3.6F, static_cast<float>(z) + 0.5F);
        const Vector3f low = tip + Vector3f(0, -0.5F, -0.5F);
        const Vector3f high = tip + Vector3f(0, 0.5F, -0.5F);
        bay.decor(make_quad(low, low + stroke, tip + stroke, tip, paints::white_line));
        bay.decor(make_quad(tip, tip + stroke, high + stroke, high, paints::white_line));
    }
    add_parkour_station(bay,
                        {.name = "Wall run",
                         .hint = "Run with Shift and W, and jump beside the wall. Space again pushes off",
                         .label = {-2, 5, 7}});
}

void add_mantle(Row& row) {
    Bay bay = row.next({-2.5F, 2.5F, 11});
    bay.solid(make_block({-1.5F, 0, 3}, {3, 1, 2}, paints::blue));
    bay.solid(make_block({-1.5F, 0, 5}, {3, 3.6F, 4}, paints::blue));
    for (const Vector3f& edge : {Vector3f(-1.5F, 1, 3), Vector3f(-1.5F, 3.6F, 5)}) {
        bay.decor(make_block(edge - Vector3f(paint_height, 0.12F, paint_height),
                             {3 + 2 * paint_height, 0.12F + paint_height, 0.2F}, paints::yellow_line));
    }
    add_parkour_station(bay, {.name = "Mantle",
                              .hint = "W up to a ledge, and Space. Hold Space to jump for the high one",
                              .label = {0, 6, 6}});
}

void add_ladder(Row& row) {
    constexpr float height = 5;
    Bay bay = row.next({-2.5F, 2.5F, 10});
    bay.solid(make_block({-1.5F, 0, 4}, {3, height, 4}, paints::plaster));
    bay.trigger({-0.4F, 0, 3.7F}, {0.8F, height, 0.6F}, ladder_surface, pi);
    for (const float x : {-0.33F, 0.33F})
        bay.decor(make_rod({x, 0, 3.94F}, {x, height, 3.94F}, 0.035F, {0x5F8ACB, Finish::plain}));
    for (int rung = 1; rung < 17; ++rung) {
        const float y = 0.3F * static_cast<float>(rung);
        bay.decor(make_rod({-0.33F, y, 3.94F}, {0.33F, y, 3.94F}, 0.022F, paints::steel, 6));
    }
    add_parkour_station(bay, {.name = "Ladder",
                              .hint = "W climbs, and goes over the top. Space jumps off",
                              .label = {0, height + 2.4F, 5}});
}

void add_pad(Row& row) {
    Bay bay = row.next({-2.5F, 2.5F, 14});
    bay.trigger({-0.75F, 0, 3}, {1.5F, 0.2F, 1.5F}, pad_surface);
    bay.decor(make_block({-0.75F, 0, 3}, {1.5F, 0.02F, 1.5F}, paints::steel));
    for (const float radius : {0.2F, 0.44F, 0.68F})
        bay.decor(make_ring({0, 0.02F + paint_height, 3.75F}, radius - 0.12F, radius, paints::beacon));
    bay.solid(make_block({-1.5F, 0, 6}, {3, 4, 6}, paints::teal));
    bay.decor(make_landing_mark({0, 4, 8}));
    add_parkour_station(
        bay,
        {.name = "Pad", .hint = "W onto the pad, which throws you onto the block", .label = {0, 3.2F, 5}});
}

void add_tunnel(Row& row) {
    Bay bay = row.next({-2.5F, 2.5F, 18});
    // It has posts for sides, so that the slide can be seen.
    for (const float x : {-1.5F, 1.25F}) {
        for (const float z : {7.0F, 10.375F, 13.75F})
            bay.solid(make_block({x, 0, z}, {0.25F, 1.2F, 0.25F}, paints::steel));
    }
    bay.solid(make_block({-1.5F, 1.2F, 7}, {3, 0.3F, 0.3F}, paints::hazard));
    bay.solid(make_block({-1.5F, 1.2F, 7.3F}, {3, 0.3F, 6.7F}, paints::teal));
    add_parkour_station(bay, {.name = "Tunnel",
                              .hint = "Run with Shift and W, then C slides. You stay low until there is room",
                              .label = {0, 3.2F, 8}});
}

/// Two stations, which both face the avenue from its top.
void add_hill(Row& row) {
    constexpr float height = 5;
    constexpr float brow = 22;
    Bay bay = row.next({-6, 6, brow + 5});
    bay.solid(make_block({-5, 0, brow}, {10, height, 4}, paints::plaster));
    const auto add_side = [&](float x, float width, float angle, Paint paint) {
        const float run = height / tan(angle * degree);
        bay.solid(make_wedge({x, 0, brow - run}, {width, height, run}, 0, paint));
    };
    add_side(-5, 6, 15, {0xF0F4F8});
    add_side(1, 4, 55, paints::red);
    for (int gate = 0; gate < 8; ++gate) {
        const float down = 1 + 2.2F * static_cast<float>(gate);
        const Vector3f foot(gate % 2 == 0 ? -4.5F : 0.5F, height - down * tan(15 * degree), brow - down);
        bay.decor(make_rod(foot, foot + Vector3f(0, 1.5F, 0), 0.025F, paints::steel, 6));
        bay.decor(make_block(foot + Vector3f(0, 1.1F, 0), {0.45F, 0.35F, 0.01F},
                             gate % 2 == 0 ? paints::red_line : Paint{0x5F8ACB, Finish::plain}));
    }
    add_parkour_station(bay, {.name = "Ski",
                              .hint = "W over the brow, then hold X to ski down 15 degrees",
                              .start = {{-2, height, brow + 1}, pi},
                              .label = {-2, 5, 8}});
    add_parkour_station(bay, {.name = "Steep",
                              .hint = "W over the brow: 55 degrees is too steep to stand on",
                              .start = {{3, height, brow + 1}, pi},
                              .label = {3, height + 2.8F, brow}});
}

/// A beach, a shelf to wade on, and a deep end.
void add_water(Row& row) {
    constexpr float surface = -0.2F;
    constexpr Paint sand{0xE6D3A0};
    constexpr Paint tiles{0x9CD0E0};
    Bay bay = row.next({-4.5F, 4.5F, 4, 17});
    bay.solid(make_wedge({-3.5F, -5, 4}, {7, 4, 4}, 5, sand));
    bay.solid(make_block({-3.5F, -5, 8}, {7, 4, 3}, sand));
    bay.solid(make_tile({-3.5F, -5, 11}, 7, 7, tiles));
    for (const float x : {-4.5F, 3.5F}) bay.solid(make_block({x, -5, 4}, {1, 5, 14}, tiles));
    bay.solid(make_block({-4.5F, -5, 18}, {9, 5, 3}, tiles));
    bay.trigger({-3.5F, -5, 4}, {7, 5 + surface, 14}, water_surface);
    bay.water(make_tile({-3.5F, surface, 4}, 7, 14, {0x3F9BE0, Finish::plain}));
    add_parkour_station(bay, {.name = "Water",
                              .hint = "W wades in and swims. C dives, and Space rises or climbs out",
                              .label = {0, 3, 9}});
}

void add_jetpack(Row& row) {
    Bay bay = row.next({-3.5F, 3.5F, 20});
    for (const Vector3f& top : {Vector3f(0, 6, 6), Vector3f(0, 11, 15)}) {
        bay.solid(placed(
            make_lathed({{0.9F, -top.y()}, {0.6F, -1.2F}, {2.2F, -0.3F}}, paints::white_line, {24}), {top}));
        bay.solid(placed(make_lathed({{2.2F, -0.3F}, {2.2F, 0}, {0, 0}}, paints::teal, {24}), {top}));
        bay.decor(make_landing_mark(top));
    }
    add_parkour_station(bay,
                        {.name = "Jetpack",
                         .hint = "Hold F for up to two seconds, and steer with W. It refuels on the ground",
                         .label = {0, 3.2F, 3.5F}});
}

void add_grapple(Row& row) {
    Bay bay = row.next({-4, 4, 26});
    for (const float z : {11.0F, 22.0F}) {
        bay.solid(make_block({-3.8F, 9, z}, {7.6F, 1, 1}, paints::yellow));
        for (const float x : {-3.7F, 3.2F})
            bay.solid(make_block({x, 0, z + 0.25F}, {0.5F, 9, 0.5F}, paints::steel));
        bay.decor(placed(make_ring(Vector3f::Zero(), 0.25F, 0.4F, paints::beacon),
                         {{0, 9.5F, z - paint_height}, axis_angle(Vector3f::UnitX(), -pi / 2)}));
    }
    add_parkour_station(bay, {.name = "Grapple",
                              .hint = "Look up at the beam and hold G to swing. Let go to be flung",
                              .label = {0, 4, 11.5F}});
}

}  // namespace lope::sandbox
