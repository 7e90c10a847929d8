#pragma once

#include "world/mesh.hpp"

#include <initializer_list>

/// Meshes to build a level from.
namespace lope::sandbox {

struct Paint {
    Colour colour = 0;
    Finish finish = Finish::grid;
};

/// Its corners go anticlockwise, as seen from its front.
Mesh make_quad(const Vector3f& a, const Vector3f& b, const Vector3f& c, const Vector3f& d, Paint paint);
/// A level rectangle that faces up, from its lowest corner.
Mesh make_tile(const Vector3f& corner, float width, float depth, Paint paint);
/// A box from its lowest corner, whose top goes along +Z from `near_height` to the box's own.
Mesh make_wedge(const Vector3f& corner, const Vector3f& size, float near_height, Paint paint);
Mesh make_block(const Vector3f& corner, const Vector3f& size, Paint paint);

/// How much of a turn a lathe makes, and in how many steps.
struct Arc {
    int steps = 16;
    float from = 0;
    float to = 2 * pi;
};

/// Turns an outline of (radius, height) points about Y. Its outside is on the right of the outline's way, so
/// a solid's goes from the bottom to the top. It is smooth around, and creased at each point.
Mesh make_lathed(std::span<const Vector2f> outline, Paint paint, Arc arc = {});
Mesh make_lathed(std::initializer_list<Vector2f> outline, Paint paint, Arc arc = {});
/// A closed cylinder.
Mesh make_rod(const Vector3f& from, const Vector3f& to, float radius, Paint paint, int steps = 10);
/// A flat ring that faces up. With no inner radius, it is a disc.
Mesh make_ring(const Vector3f& centre, float inner, float outer, Paint paint);
Mesh make_ball(const Vector3f& centre, float radius, Paint paint, int steps = 16);

Mesh placed(Mesh mesh, const Transform& place);
void append(Mesh& mesh, const Mesh& more);
void append(TriangleMesh& mesh, const Mesh& more);
Mesh joined(std::initializer_list<Mesh> parts);

}  // namespace lope::sandbox
