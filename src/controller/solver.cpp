#include "controller/solver.hpp"

#include "controller/movers.hpp"

namespace lope {

void Touches::add(ColliderId collider, const Vector3f& point, const Vector3f& normal) {
    for (Entry& entry : std::span(list, size)) {
        if (entry.collider != collider || dot(entry.normal, normal) < 0.9F) continue;
        entry = {collider, point, normal};
        return;
    }
    if (size < capacity) {
        list[size++] = {collider, point, normal};
    } else {
        overflow = true;
    }
}

void Constraints::add(const Vector3f& normal, float offset, const Contact& contact) {
    sources[planes.size()] = {
        nullptr, {contact.collider, contact.point, contact.normal}, contact.feature != Feature::face};
    planes.add(normal, offset);
}

void add_fences(Solver& solver, const Vector3f& from, bool level, Constraints& constraints) {
    for (Fence& fence : std::span(solver.fences.list, solver.fences.size)) {
        const float share = level ? length(level_part(fence.normal)) : 1.0F;
        if (share < 0.1F) continue;
        // Staying put is always allowed, so that only the world can leave a character nowhere to go.
        const float room = std::max(fence.room + dot(fence.normal, Vector3f(from - solver.anchor)), 0.0F);
        constraints.sources[constraints.planes.size()].fence = &fence;
        constraints.planes.add((level ? level_part(fence.normal) : fence.normal) / share, -room / share);
    }
}

void meet(Solver& solver, const Constraints& constraints, const Vector3f& move, bool kinematic,
          bool dynamic) {
    Planes walls;
    Planes all;
    for (std::size_t i = 0; i < constraints.planes.size(); ++i) {
        if (!constraints.holds(i, move)) continue;
        const Vector3f& normal = constraints.planes.normal(i);
        const Constraints::Source& source = constraints.sources[i];
        // The kinematic velocity is kept against a character: it is what pushes that one.
        if (source.fence) {
            source.fence->met = source.fence->touching;
            if (source.fence->touching) all.add(normal, std::min(source.fence->receding, 0.0F));
            continue;
        }
        const Touches::Entry& touch = source.touch;
        solver.touches.add(touch.collider, touch.point, touch.normal);
        // A surface that draws away may be followed. One that comes on pushes, but adds no velocity.
        const Vector3f surface = relative_velocity(solver, touch.collider, touch.point);
        const float receding = std::min(dot(normal, surface), 0.0F);
        all.add(normal, receding);
        if (solver.flies || normal.y() == 0) {
            walls.add(normal, receding);
        } else if (std::abs(normal.y()) < solver.walkable) {
            walls.add(normalized(level_part(normal)), receding);
        }
    }
    if (kinematic) solver.kinematic = walls.nearest(solver.kinematic).value_or(Vector3f::Zero());
    if (dynamic) solver.dynamic = all.nearest(solver.dynamic).value_or(Vector3f::Zero());
}

}  // namespace lope
