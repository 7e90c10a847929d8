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

}  // namespace

void keep_better(Contact& best, const Contact& other) {
    if (other.rank < best.rank) return;
    if (other.rank == best.rank) {
        if (other.collider > best.collider) return;
        if (other.collider == best.collider && geometry_of(other) <= geometry_of(best)) return;
    }
    best = other;
}

}  // namespace lope
