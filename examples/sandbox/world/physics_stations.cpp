// The stations whose props are rigid bodies.
#include "world/stations.hpp"

namespace lope::sandbox {
namespace {

constexpr float table_height = 0.9F;

/// A cube of panels in a frame, standing on `foot`.
Prop make_crate(const Vector3f& foot, float side, float mass, Colour panels, Paint frame) {
    const float half = side / 2;
    const float beam = 0.11F * side;
    Mesh mesh = make_block(Vector3f::Constant(beam / 4 - half), Vector3f::Constant(side - beam / 2),
                           {panels, Finish::plain});
    for (int axis = 0; axis < 3; ++axis) {
        // Only the beams along one axis reach the corners, so that no two faces coincide.
        const float inset = axis == 0 ? 0 : beam;
        Vector3f size = Vector3f::Constant(beam);
        size[axis] = side - 2 * inset;
        for (const float first : {-half, half - beam}) {
            for (const float second : {-half, half - beam}) {
                Vector3f corner;
                corner[axis] = inset - half;
                corner[(axis + 1) % 3] = first;
                corner[(axis + 2) % 3] = second;
                append(mesh, make_block(corner, size, frame));
            }
        }
    }
    return {
        .size = Vector3f::Constant(side), .mesh = mesh, .home = {foot + Vector3f(0, half, 0)}, .mass = mass};
}

/// From the middle of its near edge.
void add_table(Bay& bay, float x, float z) {
    constexpr float top = 0.08F;
    bay.solid(make_block({x - 1.2F, table_height - top, z}, {2.4F, top, 0.8F}, {0x5F8ACB, Finish::plain}));
    for (const float side : {-1.1F, 1.0F})
        bay.solid(make_block({x + side, 0, z + 0.1F}, {0.1F, table_height - top, 0.6F}, paints::steel));
}

/// It points along -Z, and its mouth is at the origin, `height` above the floor.
Mesh make_gun(float height) {
    constexpr Paint iron{0x353A44, Finish::plain};
    constexpr Paint brass{0xD2A648, Finish::plain};
    Mesh barrel = make_lathed({{0, -2.5F},
                               {0.3F, -2.42F},
                               {0.46F, -2.15F},
                               {0.34F, -0.2F},
                               {0.42F, -0.12F},
                               {0.42F, 0},
                               {0.27F, 0},
                               {0.27F, -0.8F},
                               {0, -0.8F}},
                              iron, {20});
    append(barrel, make_ball({0, -2.58F, 0}, 0.14F, brass, 10));
    for (const Vector2f& band : {Vector2f(0.48F, -2.05F), Vector2f(0.41F, -0.9F)}) {
        append(barrel, make_rod({0, band.y(), 0}, {0, band.y() + 0.1F, 0}, band.x(), brass, 20));
    }
    Mesh gun = placed(barrel, {Vector3f::Zero(), axis_angle(Vector3f::UnitX(), -78 * degree)});

    append(gun,
           make_wedge({-0.4F, 0.35F - height, 0.9F}, {0.8F, 0.12F, 2.4F}, height - 0.75F, paints::red_line));
    append(gun, make_block({-0.4F, -height, 3}, {0.8F, 0.35F, 0.3F}, paints::red_line));
    Mesh wheel =
        make_lathed({{0.56F, -0.06F}, {0.7F, -0.06F}, {0.7F, 0.06F}, {0.56F, 0.06F}, {0.56F, -0.06F}},
                    paints::wood, {20});
    append(wheel, make_rod({0, -0.25F, 0}, {0, 0.25F, 0}, 0.13F, brass));
    for (const float angle : {0.0F, 45.0F, 90.0F, 135.0F}) {
        const Vector3f spoke = 0.6F * Vector3f(sin(angle * degree), 0, cos(angle * degree));
        append(wheel, make_rod(-spoke, spoke, 0.04F, paints::wood, 6));
    }
    for (const float x : {-0.62F, 0.62F})
        append(gun, placed(wheel, {{x, 0.7F - height, 1.4F}, axis_angle(Vector3f::UnitZ(), pi / 2)}));
    return gun;
}

}  // namespace

void add_crates(Row& row) {
    Bay bay = row.next({-5, 5, 12});
    add_table(bay, 0, 2.5F);
    add_table(bay, -3.2F, 6);
    for (const float x : {-0.8F, 0.0F, 0.8F})
        bay.prop(make_crate({x, table_height, 2.72F}, 0.4F, 4, 0xE0B878, paints::wood));

    // Friction holds a crate with 0.4 of its weight, and a character pushes with up to 600 N.
    bay.prop(make_crate({3, 0, 3}, 1.1F, 40, 0xC89858, paints::wood));
    bay.prop(make_crate({3.4F, 0, 10}, 1.3F, 400, 0x7C8794, paints::steel));
    for (const Vector3f& foot : {Vector3f(-0.4F, 0, 9), Vector3f(0.4F, 0, 9), Vector3f(0, 0.7F, 9)})
        bay.prop(make_crate(foot, 0.7F, 15, 0xD4A868, paints::wood));
    bay.station({.name = "Crates",
                 .hint = "B takes a small crate, and lets it go. Walk into a large one to push it",
                 .label = {0, 3.2F, 6}});
}

void add_cannon(Row& row) {
    constexpr float target = 4;
    const Vector3f mouth(0, 1.5F, 10);
    Bay bay = row.next({-5, 5, 15});
    bay.solid(placed(make_gun(mouth.y()), {mouth}));
    for (const float radius : {0.4F, 1.2F, 2.0F}) {
        bay.decor(make_ring({0, paint_height, target}, radius - 0.4F, radius, paints::red_line));
        if (radius < 2)
            bay.decor(make_ring({0, paint_height, target}, radius, radius + 0.4F, paints::white_line));
    }

    Cannon cannon{.muzzle = bay.to_world(mouth + Vector3f(0, 0.06F, -0.3F)),
                  .trigger = bay.trigger({-1.7F, 0, target - 1.7F}, {3.4F, 2, 3.4F})};
    // At the cannon's speed they carry 28 and 168 N s, and the puppet falls at 77.
    float z = mouth.z();
    for (const bool heavy : {false, true, false, false, true}) {
        const float radius = heavy ? 0.24F : 0.16F;
        const Paint paint{heavy ? 0x30343CU : 0x58C0E8U, Finish::plain};
        cannon.balls.push_back(bay.prop({.form = Prop::Form::ball,
                                         .size = Vector3f::Constant(2 * radius),
                                         .mesh = make_ball(Vector3f::Zero(), radius, paint),
                                         .home = {{1.6F, radius, z}},
                                         .mass = heavy ? 12.0F : 2.0F,
                                         .solid = false}));
        z += 0.55F;
    }
    bay.level().cannon = std::move(cannon);
    bay.station({.name = "Cannon",
                 .hint = "W onto the target. A blue ball makes you flinch, and a black one knocks you down",
                 .label = {0, 3.4F, mouth.z()}});
}

}  // namespace lope::sandbox
