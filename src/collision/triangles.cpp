#include "collision/triangles.hpp"

#include <algorithm>
#include <array>

namespace lope {
namespace {

std::array<float, 11> geometry_of(const Contact& c) {
    return {c.face.y(),
            c.face.x(),
            c.face.z(),
            c.normal.y(),
            c.normal.x(),
            c.normal.z(),
            c.point.y(),
            c.point.x(),
            c.point.z(),
            c.value,
            static_cast<float>(c.feature)};
}

/// Covers the rounding in a kernel's own tests.
constexpr float reach_margin = 1e-3F;

}  // namespace

void keep_better(Contact& best, const Contact& other) {
    if (other.rank < best.rank) return;
    if (other.rank == best.rank) {
        if (other.collider > best.collider) return;
        if (other.collider == best.collider && geometry_of(other) <= geometry_of(best)) return;
    }
    best = other;
}

Aabb reach_of(const Upright& capsule) {
    const float side = capsule.radius + reach_margin;
    return {capsule.centre - Vector3f::Constant(side),
            capsule.centre + Vector3f(side, side + capsule.span, side)};
}

Aabb reach_of(const Drop& drop) {
    Upright column = drop.capsule;
    column.span += std::max(drop.highest_contact + column.radius, drop.highest_centre) - column.centre.y();
    return reach_of(column);
}

}  // namespace lope
