#include "world/shapes.hpp"

#include <array>

namespace lope::sandbox {
namespace {

/// Leaves out a triangle that has no area, as at a wedge's edge or a lathe's axis.
void add_triangle(Mesh& mesh, const Triangle& corners) {
    const Vector3f& first = mesh.vertices[corners[0]].position;
    const Vector3f area =
        cross(mesh.vertices[corners[1]].position - first, mesh.vertices[corners[2]].position - first);
    if (length(area) > 1e-7F) mesh.triangles.push_back(corners);
}

void append_triangles(std::vector<Triangle>& triangles, const Mesh& more, std::size_t first_vertex) {
    const auto first = static_cast<std::uint32_t>(first_vertex);
    for (const auto& [a, b, c] : more.triangles) triangles.push_back({first + a, first + b, first + c});
}

}  // namespace

Mesh make_quad(const Vector3f& a, const Vector3f& b, const Vector3f& c, const Vector3f& d, Paint paint) {
    const Vector3f normal = normalized(cross(c - a, d - b), Vector3f::UnitY());
    Mesh mesh;
    for (const Vector3f& corner : {a, b, c, d})
        mesh.vertices.push_back({corner, normal, paint.colour, paint.finish});
    add_triangle(mesh, {0, 1, 2});
    add_triangle(mesh, {0, 2, 3});
    return mesh;
}

Mesh make_tile(const Vector3f& corner, float width, float depth, Paint paint) {
    return make_quad(corner, corner + Vector3f(0, 0, depth), corner + Vector3f(width, 0, depth),
                     corner + Vector3f(width, 0, 0), paint);
}

Mesh make_wedge(const Vector3f& corner, const Vector3f& size, float near_height, Paint paint) {
    // Bits 0, 1 and 2 of a corner's number choose its x, y and z.
    std::vector<Vector3f> corners;
    for (const float z : {0.0F, size.z()}) {
        for (const float y : {0.0F, z > 0 ? size.y() : near_height}) {
            for (const float x : {0.0F, size.x()}) corners.emplace_back(corner + Vector3f(x, y, z));
        }
    }
    constexpr std::array<std::size_t, 4> faces[] = {{2, 6, 7, 3}, {0, 1, 5, 4}, {0, 4, 6, 2},
                                                    {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    Mesh mesh;
    for (const auto& [a, b, c, d] : faces)
        append(mesh, make_quad(corners[a], corners[b], corners[c], corners[d], paint));
    return mesh;
}

Mesh make_block(const Vector3f& corner, const Vector3f& size, Paint paint) {
    return make_wedge(corner, size, size.y(), paint);
}

Mesh make_lathed(std::span<const Vector2f> outline, Paint paint, Arc arc) {
    Mesh mesh;
    for (std::size_t band = 0; band + 1 < outline.size(); ++band) {
        const Vector2f along = outline[band + 1] - outline[band];
        for (int step = 0; step <= arc.steps; ++step) {
            // A whole turn ends on the very points that it began with.
            const int wrapped = arc.to - arc.from >= 2 * pi && step == arc.steps ? 0 : step;
            const float angle =
                arc.from + (arc.to - arc.from) * static_cast<float>(wrapped) / static_cast<float>(arc.steps);
            const Vector3f out(sin(angle), 0, cos(angle));
            const Vector3f normal = normalized(along.y() * out - along.x() * Vector3f::UnitY());
            const auto low = static_cast<std::uint32_t>(mesh.vertices.size());
            for (const Vector2f& point : outline.subspan(band, 2)) {
                mesh.vertices.push_back(
                    {point.x() * out + point.y() * Vector3f::UnitY(), normal, paint.colour, paint.finish});
            }
            if (step == 0) continue;
            add_triangle(mesh, {low - 2, low, low + 1});
            add_triangle(mesh, {low - 2, low + 1, low - 1});
        }
    }
    return mesh;
}

Mesh make_lathed(std::initializer_list<Vector2f> outline, Paint paint, Arc arc) {
    return make_lathed(std::span(outline.begin(), outline.size()), paint, arc);
}

Mesh make_rod(const Vector3f& from, const Vector3f& to, float radius, Paint paint, int steps) {
    const float span = length(Vector3f(to - from));
    return placed(make_lathed({{0, 0}, {radius, 0}, {radius, span}, {0, span}}, paint, {steps}),
                  {from, rotation_between(Vector3f::UnitY(), (to - from) / span)});
}

Mesh make_ring(const Vector3f& centre, float inner, float outer, Paint paint) {
    return placed(make_lathed({{outer, 0}, {inner, 0}}, paint, {outer > 2 ? 64 : 24}), {centre});
}

Mesh make_ball(const Vector3f& centre, float radius, Paint paint, int steps) {
    const int bands = steps / 2;
    std::vector<Vector2f> outline{{0, -radius}};
    for (int band = 1; band < bands; ++band) {
        const float angle = pi * static_cast<float>(band) / static_cast<float>(bands);
        outline.emplace_back(radius * sin(angle), -radius * cos(angle));
    }
    outline.emplace_back(0, radius);
    Mesh mesh = make_lathed(outline, paint, {steps});
    for (Vertex& vertex : mesh.vertices) vertex.normal = normalized(vertex.position);
    return placed(std::move(mesh), {centre});
}

Mesh placed(Mesh mesh, const Transform& place) {
    for (Vertex& vertex : mesh.vertices) {
        vertex.position = transform_point(place, vertex.position);
        vertex.normal = rotate(place.rotation, vertex.normal);
    }
    return mesh;
}

void append(Mesh& mesh, const Mesh& more) {
    append_triangles(mesh.triangles, more, mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
}

void append(TriangleMesh& mesh, const Mesh& more) {
    append_triangles(mesh.triangles, more, mesh.vertices.size());
    for (const Vertex& vertex : more.vertices) mesh.vertices.push_back(vertex.position);
}

Mesh joined(std::initializer_list<Mesh> parts) {
    Mesh mesh;
    for (const Mesh& part : parts) append(mesh, part);
    return mesh;
}

}  // namespace lope::sandbox
