#include <lope/core/debug_draw.hpp>

namespace lope {
namespace {

/// From `centre + u`, through `centre + v`, to `centre - u`.
void draw_half_circle(DebugDraw& draw, const Vector3f& centre, const Vector3f& u, const Vector3f& v,
                      Colour colour) {
    constexpr int segments = 8;
    Vector3f last = centre + u;
    for (int i = 1; i <= segments; ++i) {
        const float angle = pi * static_cast<float>(i) / segments;
        const Vector3f next = centre + u * cos(angle) + v * sin(angle);
        draw.line(last, next, colour);
        last = next;
    }
}

Quaternionf aim(const Vector3f& direction) {
    return rotation_between(Vector3f(0, 1, 0), normalized(direction, Vector3f(0, 1, 0)));
}

}  // namespace

void draw_arrow(DebugDraw& draw, const Vector3f& from, const Vector3f& vector, Colour colour) {
    const Vector3f tip = from + vector;
    const Vector3f side = rotate(aim(vector), Vector3f(length(vector) * 0.08F, 0, 0));
    draw.line(from, tip, colour);
    draw.line(tip, tip - vector * 0.2F + side, colour);
    draw.line(tip, tip - vector * 0.2F - side, colour);
}

void draw_capsule(DebugDraw& draw, const Vector3f& a, const Vector3f& b, float radius, Colour colour) {
    const Quaternionf frame = aim(b - a);
    const Vector3f x = rotate(frame, Vector3f(radius, 0, 0));
    const Vector3f y = rotate(frame, Vector3f(0, radius, 0));
    const Vector3f z = rotate(frame, Vector3f(0, 0, radius));
    for (const Vector3f& side : {x, z}) {
        draw.line(a + side, b + side, colour);
        draw.line(a - side, b - side, colour);
        draw_half_circle(draw, a, side, -y, colour);
        draw_half_circle(draw, b, side, y, colour);
    }
    for (const Vector3f& centre : {a, b}) {
        draw_half_circle(draw, centre, x, z, colour);
        draw_half_circle(draw, centre, x, -z, colour);
    }
}

}  // namespace lope
