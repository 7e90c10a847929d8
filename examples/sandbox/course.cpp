#include "course.hpp"

#include <array>

namespace lope::sandbox {
namespace {

constexpr Colour paving = 0x9AA3AD;
constexpr Colour plaster = 0xD9D2C4;
constexpr Colour teal = 0x4FA3A5;
constexpr Colour blue = 0x5B84C4;
constexpr Colour yellow = 0xE3B655;
constexpr Colour too_steep = 0xC9605A;

/// A box with its lowest corner at `corner`, whose top rises along +Z from `near_height` to the box's own.
void add_wedge(Course& course, const Vector3f& corner, const Vector3f& size, float near_height,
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

void add_block(Course& course, const Vector3f& corner, const Vector3f& size, Colour colour) {
    add_wedge(course, corner, size, size.y(), colour);
}

void add_yard(Course& course) {
    constexpr float half = 24;
    add_block(course, {-half, -1, -half}, {2 * half, 1, 2 * half}, paving);
    for (const float edge : {-half - 1, half}) {
        add_block(course, {edge, -1, -half - 1}, {1, 2.5F, 2 * half + 2}, plaster);
        add_block(course, {-half, -1, edge}, {2 * half, 2.5F, 1}, plaster);
    }
}

/// Ramps and stairs side by side, all up to one terrace.
void add_terrace(Course& course) {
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
void add_platforms(Course& course) {
    float z = -6;
    for (const float height : {0.3F, 0.9F, 1.5F, 2.1F, 2.7F}) {
        add_block(course, {-14, 0, z}, {3, height, 2.5F}, yellow);
        z += 3.5F;
    }
}

void add_walls(Course& course) {
    // A corner, and a corridor with a roof.
    add_block(course, {10, 0, -12}, {0.5F, 3, 10}, plaster);
    add_block(course, {4, 0, -12}, {6, 3, 0.5F}, plaster);
    add_block(course, {13, 0, -12}, {0.5F, 3, 10}, plaster);
    add_block(course, {10, 3, -9}, {3.5F, 0.3F, 4}, teal);
    for (const float x : {-10.0F, -6.0F, -2.0F}) add_block(course, {x, 0, -14}, {1, 4, 1}, plaster);
    add_block(course, {-10.5F, 4, -14.25F}, {10, 0.5F, 1.5F}, blue);
}

}  // namespace

Course make_course() {
    Course course{.start = {{5, 0, 5}, -110 * degree}};
    add_yard(course);
    add_terrace(course);
    add_platforms(course);
    add_walls(course);
    return course;
}

}  // namespace lope::sandbox
