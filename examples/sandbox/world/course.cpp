#include "world/course.hpp"

#include <lope/motion/places.hpp>

#include <array>

namespace lope::sandbox {
namespace {

constexpr Colour paving = 0x9AA3AD;
constexpr Colour plaster = 0xD9D2C4;
constexpr Colour teal = 0x4FA3A5;
constexpr Colour blue = 0x5B84C4;
constexpr Colour yellow = 0xE3B655;
constexpr Colour too_steep = 0xC9605A;
constexpr Colour water_blue = 0x3F9BE0;
constexpr Colour rust = 0xB8703C;

/// A box with its lowest corner at `corner`, whose top rises along +Z from `near_height` to the box's own.
void add_wedge(Painted& course, const Vector3f& corner, const Vector3f& size, float near_height,
               Colour colour) {
    const auto first = static_cast<std::uint32_t>(course.triangles.vertices.size());
    // Bits 0, 1 and 2 of a corner's number choose its x, y and z.
    for (const float z : {0.0F, size.z()}) {
        for (const float y : {0.0F, z > 0 ? size.y() : near_height}) {
            for (const float x : {0.0F, size.x()})
                course.triangles.vertices.emplace_back(corner + Vector3f(x, y, z));
        }
    }
    constexpr std::array<std::uint32_t, 4> faces[] = {{2, 6, 7, 3}, {0, 1, 5, 4}, {0, 4, 6, 2},
                                                      {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (const auto& [a, b, c, d] : faces) {
        course.triangles.triangles.push_back({first + a, first + b, first + c});
        course.triangles.triangles.push_back({first + a, first + c, first + d});
    }
    course.colours.resize(course.triangles.triangles.size(), colour);
}

void add_block(Painted& course, const Vector3f& corner, const Vector3f& size, Colour colour) {
    add_wedge(course, corner, size, size.y(), colour);
}

void add_yard(Painted& course) {
    constexpr float half = 24;
    add_block(course, {-half, -1, -half}, {2 * half, 1, 2 * half}, paving);
    for (const float edge : {-half - 1, half}) {
        add_block(course, {edge, -1, -half - 1}, {1, 2.5F, 2 * half + 2}, plaster);
    }
    add_block(course, {-half, -1, half}, {2 * half, 2.5F, 1}, plaster);
    // The gate to the stations.
    add_block(course, {-4, -1, -half - 1}, {8, 1, 1}, paving);
    for (const float x : {-half, 4.0F}) add_block(course, {x, -1, -half - 1}, {half - 4, 2.5F, 1}, plaster);
}

/// Ramps and stairs side by side, all up to one terrace.
void add_terrace(Painted& course) {
    constexpr float height = 2;
    constexpr float front = 18;
    add_block(course, {-14, 0, front}, {28, height, 4}, plaster);

    float x = 11;
    for (const float angle : {10.0F, 20.0F, 30.0F, 40.0F, 55.0F}) {
        const float run = height / tan(angle * degree);
        add_wedge(course, {x, 0, front - run}, {3, height, run}, 0, angle > 45 ? too_steep : teal);
        x -= 3.5F;
    }
    for (const int steps : {12, 8, 6}) {
        const float rise = height / static_cast<float>(steps);
        const float tread = 2 * rise;
        for (int step = 1; step <= steps; ++step) {
            const float z = front - tread * static_cast<float>(steps - step + 1);
            add_block(course, {x, 0, z}, {3, rise * static_cast<float>(step), tread}, blue);
        }
        x -= 3.75F;
    }
}

/// Each is a jump higher than the last.
void add_platforms(Painted& course) {
    float z = -6;
    for (const float height : {0.3F, 0.9F, 1.5F, 2.1F, 2.7F}) {
        add_block(course, {-14, 0, z}, {3, height, 2.5F}, yellow);
        z += 3.5F;
    }
}

void add_walls(Painted& course) {
    // A corner, and a corridor with a roof.
    add_block(course, {10, 0, -12}, {0.5F, 3, 10}, plaster);
    add_block(course, {4, 0, -12}, {6, 3, 0.5F}, plaster);
    add_block(course, {13, 0, -12}, {0.5F, 3, 10}, plaster);
    add_block(course, {10, 3, -9}, {3.5F, 0.3F, 4}, teal);
    for (const float x : {-10.0F, -6.0F, -2.0F}) add_block(course, {x, 0, -14}, {1, 4, 1}, plaster);
    add_block(course, {-10.5F, 4, -14.25F}, {10, 0.5F, 1.5F}, blue);
}

/// The stations are lanes along +Z, which start here.
constexpr float lane_start = -66;

void add_trigger(Course& course, const Vector3f& corner, const Vector3f& size, std::uint32_t surface,
                 float yaw = 0) {
    const auto id = static_cast<ColliderId>(course.triggers.size() + 1);
    const Transform pose{corner + size / 2, axis_angle(Vector3f::UnitY(), yaw)};
    course.triggers.push_back({size, {.id = id, .surface = surface, .pose = pose, .trigger = true}});
}

/// Its floor leaves a hole for the pool.
void add_field(Painted& course) {
    add_block(course, {-17, -6, -72}, {41, 6, 47}, paving);
    add_block(course, {-24, -6, -72}, {7, 6, 10}, paving);
    add_block(course, {-24, -6, -48}, {7, 6, 23}, paving);
    for (const float x : {-25.0F, 24.0F}) add_block(course, {x, -6, -73}, {1, 7.5F, 48}, plaster);
    add_block(course, {-24, -6, -73}, {48, 7.5F, 1}, plaster);
}

/// Open floor, under a beam to grapple.
void add_runway(Course& course) {
    add_block(course.solid, {17, 9, -55}, {7, 1, 1}, yellow);
    for (const float x : {17.0F, 23.5F}) add_block(course.solid, {x, 0, -54.75F}, {0.5F, 9, 0.5F}, plaster);
    course.stations.push_back({"runway", "", {{20.5F, 0, lane_start}}});
}

void add_climbs(Course& course) {
    add_block(course.solid, {13.5F, 0, -61}, {0.5F, 5, 18}, teal);
    course.stations.push_back({"wall", "", {{14.5F, 0, lane_start}}});

    add_block(course.solid, {8.5F, 0, -63}, {3, 1, 2}, yellow);
    add_block(course.solid, {8.5F, 0, -61}, {3, 3.6F, 4}, yellow);
    course.stations.push_back({"ledges", "", {{10, 0, lane_start}}});

    add_block(course.solid, {3.5F, 0, -62}, {3, 5, 4}, plaster);
    add_trigger(course, {4.6F, 0, -62.3F}, {0.8F, 5, 0.6F}, ladder_surface, pi);
    for (const float x : {4.65F, 5.3F}) add_block(course.marks, {x, 0, -62.08F}, {0.05F, 5, 0.08F}, rust);
    for (int rung = 1; rung < 17; ++rung) {
        add_block(course.marks, {4.7F, 0.3F * static_cast<float>(rung), -62.07F}, {0.6F, 0.04F, 0.04F}, rust);
    }
    course.stations.push_back({"ladder", "", {{5, 0, lane_start}}});

    add_trigger(course, {-0.75F, 0, -63}, {1.5F, 0.2F, 1.5F}, pad_surface);
    add_block(course.marks, {-0.75F, 0, -63}, {1.5F, 0.03F, 1.5F}, too_steep);
    add_block(course.solid, {-1.5F, 0, -60}, {3, 4, 6}, blue);
    course.stations.push_back({"pad", "", {{0, 0, lane_start}}});
}

/// A tunnel 1.2 m high, and a hill with one side to ski down and one too steep to stand on.
void add_slides(Course& course) {
    for (const float x : {-5.75F, -3.0F}) add_block(course.solid, {x, 0, -59}, {0.25F, 1.2F, 7}, plaster);
    add_block(course.solid, {-5.75F, 1.2F, -59}, {3, 0.3F, 7}, teal);
    course.stations.push_back({"tunnel", "", {{-4.25F, 0, lane_start}}});

    constexpr float height = 5;
    add_block(course.solid, {-15.5F, 0, -70}, {8.5F, height, 5}, plaster);
    add_wedge(course.solid, {-12, 0, -65}, {5, 0, height / tan(15 * degree)}, height, teal);
    add_wedge(course.solid, {-15.5F, 0, -65}, {3.5F, 0, height / tan(55 * degree)}, height, too_steep);
    course.stations.push_back({"slope", "", {{-9.5F, height, lane_start}}});
    course.stations.push_back({"steep", "", {{-14, height, lane_start}}});
}

/// A beach, a shelf to wade on, and a deep end.
void add_pool(Course& course) {
    constexpr float surface = -0.2F;
    add_wedge(course.solid, {-24, -6, -62}, {7, 5, 4}, 6, yellow);
    add_block(course.solid, {-24, -6, -58}, {7, 5, 3}, yellow);
    add_block(course.solid, {-24, -6, -55}, {7, 1, 7}, blue);
    add_trigger(course, {-24, -5, -62}, {7, 5 + surface, 14}, water_surface);
    // A net of strips, so that a diver can be seen.
    for (int strip = 0; strip < 28; ++strip) {
        const float offset = 0.5F * static_cast<float>(strip);
        add_block(course.marks, {-24, surface - 0.01F, -62 + offset}, {7, 0.01F, 0.1F}, water_blue);
        if (offset < 7)
            add_block(course.marks, {-24 + offset, surface - 0.01F, -62}, {0.1F, 0.01F, 14}, water_blue);
    }
    course.stations.push_back({"pool", "", {{-20.5F, 0, lane_start}}});
}

}  // namespace

Course make_course() {
    Course course{.start = {{5, 0, 5}, -110 * degree}};
    add_yard(course.solid);
    add_terrace(course.solid);
    add_platforms(course.solid);
    add_walls(course.solid);

    add_field(course.solid);
    add_runway(course);
    add_climbs(course);
    add_slides(course);
    add_pool(course);
    return course;
}

}  // namespace lope::sandbox
