#include "controller/movers.hpp"
#include "controller/solver.hpp"

namespace lope {
namespace {

enum class Pass : std::uint8_t {
    whole,  ///< All of a step at once, unless input drives it into a steep face.
    steer,  ///< The input's part, for which steep faces are upright: it cannot climb or cling to them.
    rest,
};

struct Slide {
    enum class End : std::uint8_t { moved, stuck, split };

    End end = End::stuck;
    Vector3f move = Vector3f::Zero();
    /// Walkable ground that it came down on.
    Contact ground;
};

bool comes_down_on(Solver& solver, ColliderId collider, const Vector3f& point) {
    return solver.dynamic.y() + solver.kinematic.y() <= relative_velocity(solver, collider, point).y();
}

Slide slide(Solver& solver, Pass pass, Vector3f wished, const Vector3f& steer, Constraints& constraints) {
    const Vector3f from = solver.capsule.centre;
    Slide result;
    add_fences(solver, from, false, constraints);
    for (int round = 0; round < most_rounds; ++round) {
        const std::optional<Vector3f> move = constraints.planes.nearest(wished);
        if (!move || length_squared(*move) > 0.8F * solver.capsule.radius * solver.capsule.radius) break;
        const Contact contact = solver.world.deepest(solver.at(from + *move));
        if (!contact) return {Slide::End::moved, *move, result.ground};
        if (contact.feature == Feature::inside) break;
        const Vector3f& normal = contact.normal;
        const bool steep = std::abs(normal.y()) > 1e-3F && std::abs(normal.y()) < solver.walkable;
        if (steep && pass == Pass::whole && dot(steer, normal) < 0) return {Slide::End::split};
        trace(solver, "hit", contact);
        if (steep && pass == Pass::steer) {
            const float share = length(level_part(normal));
            const Vector3f upright = level_part(normal) / share;
            constraints.add(upright, dot(upright, *move) + contact.value / share, contact);
            continue;
        }
        constraints.add(normal, dot(normal, *move) + contact.value, contact);
        if (pass != Pass::steer && normal.y() >= solver.walkable &&
            comes_down_on(solver, contact.collider, contact.point)) {
            // Ground stops a fall where it is, rather than turning it downhill.
            wished.y() = std::max(wished.y(), move->y() + contact.value / normal.y());
            result.ground = contact;
        }
    }
    return {};
}

/// The footing that the planes give, if the way down between them is no steeper than ground may be.
std::optional<Foothold> wedge_of(const Solver& solver, const Constraints& constraints, const Vector3f& move) {
    Planes cone;
    const Touches::Entry* flattest = nullptr;
    for (std::size_t i = 0; i < constraints.planes.size(); ++i) {
        const Constraints::Source& source = constraints.sources[i];
        if (!constraints.holds(i, move) || (source.fence && !source.fence->touching)) continue;
        cone.add(constraints.planes.normal(i), 0);
        if (!source.fence && (!flattest || source.touch.normal.y() > flattest->normal.y()))
            flattest = &source.touch;
    }
    if (!flattest || flattest->normal.y() < 0.02F) return std::nullopt;
    const Vector3f down(0, -1, 0);
    const Vector3f normal = normalized(Vector3f(cone.nearest(down).value_or(Vector3f::Zero()) - down));
    if (normal.y() < solver.walkable) return std::nullopt;
    return Foothold{Support::wedge, flattest->collider, flattest->point,
                    normal,         flattest->normal,   flattest->point.y()};
}

/// Nobody stays balanced on another's head.
void slip_off_heads(Solver& solver) {
    constexpr float slip_speed = 1.5F;
    for (const Fence& fence : std::span(solver.fences.list, solver.fences.size)) {
        if (!fence.met || fence.normal.y() < 0.5F) continue;
        const Vector3f away = normalized(level_part(fence.normal), Vector3f(1, 0, 0));
        solver.dynamic += away * std::max(slip_speed - dot(solver.dynamic, away), 0.0F);
    }
}

Slide::End try_slide(Solver& solver, Pass pass, const Vector3f& wished, const Vector3f& steer) {
    Constraints constraints;
    const Slide result = slide(solver, pass, wished, steer, constraints);
    if (result.end != Slide::End::moved) return result.end;
    solver.capsule.centre += result.move;
    if (constraints.planes.size() == 0) return result.end;

    std::optional<Foothold> wedge =
        pass == Pass::steer ? std::nullopt : wedge_of(solver, constraints, result.move);
    if (wedge && !comes_down_on(solver, wedge->collider, wedge->point)) wedge.reset();
    const bool stands = result.ground && stand_here(solver, result.ground);
    if (stands || wedge) {
        if (!stands) solver.footing = *wedge;
        solver.landed = true;
        solver.landing_speed = -solver.dynamic.y() - solver.kinematic.y();
        solver.dynamic.y() = solver.kinematic.y() = 0;
        // The next step along the ground meets the walls again.
        return result.end;
    }
    meet(solver, constraints, result.move, pass != Pass::rest || solver.flies, pass != Pass::steer);
    slip_off_heads(solver);
    return result.end;
}

bool try_fly(Solver& solver, const Vector3f& steer, const Vector3f& rest) {
    const Slide::End end = try_slide(solver, Pass::whole, steer + rest, steer);
    if (end != Slide::End::split) return end == Slide::End::moved;
    try_slide(solver, Pass::steer, steer, steer);
    return try_slide(solver, Pass::rest, rest, steer) == Slide::End::moved;
}

}  // namespace

void fly(Solver& solver, const Vector3f& carry, const Vector3f& steer, const Vector3f& rest) {
    if (try_fly(solver, steer, rest + carry)) return;
    if (recover(solver) && try_fly(solver, steer, rest + carry)) return;
    // With input left out, and from rest, the next tick's fall is short enough to find its way.
    if (!try_fly(solver, Vector3f::Zero(), (rest + carry) / 4)) solver.dynamic.setZero();
    solver.kinematic.setZero();
}

bool settle_in_wedge(Solver& solver, const Vector3f& down, float depth) {
    Constraints constraints;
    const Slide result = slide(solver, Pass::rest, down * depth, Vector3f::Zero(), constraints);
    const std::optional<Foothold> wedge =
        result.end == Slide::End::moved ? wedge_of(solver, constraints, result.move) : std::nullopt;
    if (!wedge) return false;
    solver.capsule.centre += result.move;
    solver.footing = *wedge;
    return true;
}

}  // namespace lope
