#pragma once

#include <lope/collision/collision_world.hpp>

#include "core/internal.hpp"

#include <algorithm>
#include <cmath>

namespace lope {

/// Metres. Past this, the kernels' products would overflow.
inline constexpr float farthest = 1e7F;

static inline bool in_range(const Vector3f& point) {
    return std::abs(point.x()) <= farthest && std::abs(point.y()) <= farthest &&
           std::abs(point.z()) <= farthest;
}

static inline Aabb empty_box() {
    return {Vector3f::Constant(1e18F), Vector3f::Constant(-1e18F)};
}

static inline Aabb merged(const Aabb& a, const Aabb& b) {
    return {a.min.cwiseMin(b.min), a.max.cwiseMax(b.max)};
}

static inline Aabb merged(const Aabb& box, const Vector3f& point) {
    return {box.min.cwiseMin(point), box.max.cwiseMax(point)};
}

static inline Aabb grown(const Aabb& box, float margin) {
    return {box.min - Vector3f::Constant(margin), box.max + Vector3f::Constant(margin)};
}

static inline Aabb swept(const Aabb& box, const Vector3f& sweep) {
    return merged(box, Aabb{box.min + sweep, box.max + sweep});
}

static inline Vector3f centre_of(const Aabb& box) {
    return (box.min + box.max) * 0.5F;
}

static inline Vector3f half_size_of(const Aabb& box) {
    return (box.max - box.min) * 0.5F;
}

static inline bool overlaps(const Aabb& a, const Aabb& b) {
    return a.min.x() <= b.max.x() && b.min.x() <= a.max.x() && a.min.y() <= b.max.y() &&
           b.min.y() <= a.max.y() && a.min.z() <= b.max.z() && b.min.z() <= a.max.z();
}

static inline bool encloses(const Aabb& outer, const Aabb& inner) {
    return outer.min.x() <= inner.min.x() && inner.max.x() <= outer.max.x() &&
           outer.min.y() <= inner.min.y() && inner.max.y() <= outer.max.y() &&
           outer.min.z() <= inner.min.z() && inner.max.z() <= outer.max.z();
}

/// Half the surface area: what trees minimise.
static inline float area_of(const Aabb& box) {
    const Vector3f size = box.max - box.min;
    return size.x() * size.y() + size.y() * size.z() + size.z() * size.x();
}

static inline bool is_identity(const Quaternionf& rotation) {
    return rotation.x() == 0 && rotation.y() == 0 && rotation.z() == 0;
}

/// Around a box that has been moved, with room for rounding.
LOPE_INTERNAL Aabb transformed(const Transform& transform, const Aabb& box);

}  // namespace lope
