#include "controller/solver.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

constexpr Colour wish_colour = 0xFFD040;
constexpr Colour move_colour = 0x40C0FF;
constexpr Colour contact_colour = 0xFF5040;
constexpr Colour ground_colour = 0x50E070;

template <typename... Arguments>
void write_note(const TickScene& scene, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    char text[200];
    char* end = fmt::format_to(text, "character {}: ", scene.character);
    const auto room = static_cast<std::size_t>(std::end(text) - end);
    end = fmt::format_to_n(end, room, format, std::forward<Arguments>(arguments)...).out;
    scene.debug->note({text, end});
}

}  // namespace

void explain(const Solver& solver, const char* what, const Contact& contact) {
    constexpr const char* features[] = {"a face", "an edge", "the curve", "the inside"};
    const LocalFrame& frame = solver.world.frame();
    const Vector3f point = world_point(frame, contact.point);
    const Vector3f normal = out_of(frame, contact.normal);
    draw_arrow(*solver.scene.debug, point, normal * 0.3F, contact_colour);
    write_note(solver.scene,
               "{} {} of collider {} at ({:.3f}, {:.3f}, {:.3f}), normal ({:.3f}, {:.3f}, {:.3f})", what,
               features[static_cast<std::size_t>(contact.feature)], contact.collider, point.x(), point.y(),
               point.z(), normal.x(), normal.y(), normal.z());
}

void explain_step(const Solver& solver, const Vector3f& from, const Vector3f& wished) {
    constexpr const char* supports[] = {"in the air", "on a face", "on an edge", "wedged"};
    DebugDraw& debug = *solver.scene.debug;
    const LocalFrame& frame = solver.world.frame();
    const Upright& capsule = solver.capsule;
    const Vector3f start = world_point(frame, from);
    const Vector3f wish = out_of(frame, wished);
    const Vector3f move = out_of(frame, capsule.centre - from);
    debug.line(start, start + wish, wish_colour);
    debug.line(start, start + move, move_colour);
    draw_capsule(debug, start + move, start + move + out_of(frame, Vector3f(0, capsule.span, 0)),
                 capsule.radius - solver.skin, move_colour);
    if (solver.grounded()) {
        draw_arrow(debug, world_point(frame, solver.footing.point),
                   out_of(frame, solver.footing.normal) * 0.3F, ground_colour);
    }
    write_note(solver.scene, "swept ({:.4f}, {:.4f}, {:.4f}), moved ({:.4f}, {:.4f}, {:.4f}), {}", wish.x(),
               wish.y(), wish.z(), move.x(), move.y(), move.z(),
               supports[static_cast<std::size_t>(solver.footing.support)]);
}

}  // namespace lope
