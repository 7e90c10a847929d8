// The stations whose props follow a path.
#include "world/stations.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

/// Seconds that a prop spends on each part of its round trip.
struct Timetable {
    float wait = 0;
    float go = 0;
    float stay = 0;
    float come_back = 0;
};

float eased(float share) {
    const float clamped = std::clamp(share, 0.0F, 1.0F);
    return clamped * clamped * (3 - 2 * clamped);
}

std::function<Transform(double)> to_and_fro(const Vector3f& from, const Vector3f& to, Timetable times) {
    return [=](double seconds) {
        const float turn = times.wait + times.go + times.stay;
        const auto now = static_cast<float>(std::fmod(seconds, turn + times.come_back));
        const float share = eased((now - times.wait) / times.go) - eased((now - turn) / times.come_back);
        return Transform{from + share * (to - from)};
    };
}

/// A box about the origin, with a striped rim at its top.
Mesh make_platform(const Vector3f& size) {
    constexpr float rim = 0.25F;
    const Vector3f top(-size.x() / 2, size.y() / 2, -size.z() / 2);
    return joined({make_block(-size / 2, size - Vector3f(0, rim, 0), paints::steel),
                   make_block(top - Vector3f(0, rim, 0), {size.x(), rim, size.z()}, paints::hazard),
                   make_tile(top + Vector3f(rim, paint_height, rim), size.x() - 2 * rim, size.z() - 2 * rim,
                             paints::yellow)});
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function in an aggregate.
void add_lifts(Row& row) {
    constexpr float deck = 3;
    Bay bay = row.next({-3.5F, 3.5F, 21});
    // It is a column that sinks into the ground, so that nobody can get under it.
    const Vector3f column(3, 3.2F, 3);
    bay.prop({.size = column,
              .mesh = make_platform(column),
              .path = to_and_fro({0, 0.1F - column.y() / 2, 3.5F}, {0, deck - column.y() / 2, 3.5F},
                                 {2.5F, 2.5F, 2.5F, 2.5F})});
    const Vector3f ferry(3, 0.4F, 3);
    bay.prop({.size = ferry,
              .mesh = make_platform(ferry),
              .path = to_and_fro({0, deck - ferry.y() / 2, 9.55F}, {0, deck - ferry.y() / 2, 15.45F},
                                 {2, 3, 2, 3})});
    for (const float z : {5.05F, 17.0F}) bay.solid(make_block({-2.5F, 0, z}, {5, deck, 2.95F}, paints::blue));
    for (const float x : {-1.0F, 1.0F})
        bay.solid(make_rod({x, deck - 0.48F, 8}, {x, deck - 0.48F, 17}, 0.07F, paints::chrome));
    bay.station({.name = "Lifts",
                 .hint = "W steps onto the lift. At the top, a second one ferries you across",
                 .label = {0, deck + 2.8F, 6.5F}});
}

void add_turntable(Row& row) {
    constexpr float radius = 4;
    constexpr float half = 0.125F;
    constexpr float period = 12;
    const Vector3f centre(0, half, 6);
    Bay bay = row.next({-5, 5, 11});
    Mesh mesh = make_lathed({{radius, -half}, {radius, half}, {radius - 0.2F, half}}, paints::steel, {48});
    constexpr float sector = 2 * pi / 12;
    for (int index = 0; index < 12; ++index) {
        const float from = sector * static_cast<float>(index);
        append(mesh, make_lathed({{radius - 0.2F, half}, {0, half}},
                                 index % 2 == 0 ? paints::yellow_line : paints::white_line,
                                 {4, from, from + sector}));
    }
    bay.prop({.form = Prop::Form::disc,
              .size = {2 * radius, 2 * half, 2 * radius},
              .mesh = mesh,
              .path = [=](double seconds) {
                  const auto turns = static_cast<float>(std::fmod(seconds / period, 1));
                  return Transform{centre, axis_angle(Vector3f::UnitY(), 2 * pi * turns)};
              }});
    bay.station({.name = "Turntable",
                 .hint = "W steps on. It carries you round, and turns your look with it",
                 .label = {0, 3.4F, centre.z()}});
}

void add_crusher(Row& row) {
    constexpr float middle = 5;
    constexpr float lintel = 4.4F;
    Bay bay = row.next({-3.5F, 3.5F, 9});
    const Vector3f ram(3, 1.2F, 3);
    Mesh mesh = joined({make_block(-ram / 2, {3, 0.6F, 3}, paints::hazard),
                        make_block({-1.5F, 0, -1.5F}, {3, 0.6F, 3}, paints::red_line)});
    append(mesh, make_rod({0, 0.6F, 0}, {0, 3.9F, 0}, 0.3F, paints::chrome, 16));
    bay.prop({.size = ram,
              .mesh = mesh,
              .path = to_and_fro({0, 3.5F, middle}, {0, 0.65F, middle}, {2.5F, 0.9F, 0.6F, 2})});

    for (const float x : {-2.3F, 1.7F})
        bay.solid(make_block({x, 0, middle - 0.6F}, {0.6F, lintel, 1.2F}, paints::steel));
    bay.solid(make_block({-2.5F, lintel, middle - 0.8F}, {5, 0.8F, 1.6F}, paints::steel));
    bay.solid(make_rod({0, lintel + 0.8F, middle}, {0, 7.6F, middle}, 0.5F, paints::red_line, 16));
    bay.decor(make_tile({-1.7F, paint_height, middle - 1.7F}, 3.4F, 3.4F, paints::hazard));
    bay.station({.name = "Crusher",
                 .hint = "Dash through with Shift and W, or stand on the stripes and be crushed",
                 .label = {0, lintel + 0.4F, middle - 2.4F}});
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace lope::sandbox
