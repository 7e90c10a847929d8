#include <lope/collision/collision_world.hpp>

#include "collision/boxes.hpp"

namespace lope {

Aabb transformed(const Transform& transform, const Aabb& box) {
    Aabb turned = box;
    if (!is_identity(transform.rotation)) {
        const Vector3f half = half_size_of(box);
        const Vector3f centre = rotate(transform.rotation, centre_of(box));
        const Vector3f reach = rotate(transform.rotation, Vector3f(half.x(), 0, 0)).cwiseAbs() +
                               rotate(transform.rotation, Vector3f(0, half.y(), 0)).cwiseAbs() +
                               rotate(transform.rotation, Vector3f(0, 0, half.z())).cwiseAbs();
        turned = {centre - reach, centre + reach};
    }
    const Vector3f size =
        transform.position.cwiseAbs() + turned.min.cwiseAbs().cwiseMax(turned.max.cwiseAbs());
    const float rounding = 1e-6F * (size.x() + size.y() + size.z());
    return grown({turned.min + transform.position, turned.max + transform.position}, rounding);
}

Aabb convert(const AxisConverter& converter, const Aabb& box) {
    const Vector3f one = converter.vector(box.min);
    const Vector3f other = converter.vector(box.max);
    return {one.cwiseMin(other), one.cwiseMax(other)};
}

Aabb bounds_of(const Region& region) {
    return swept(region.box, region.sweep);
}

Aabb bounds_of(const Collider& collider, const ColliderMotion& motion) {
    // Queries take a quaternion that is a little off unit length for the exact rotation, and so must this.
    const Transform from{motion.from.position, normalized(motion.from.rotation)};
    const Transform to{collider.pose.position, normalized(collider.pose.rotation)};
    const Aabb ends = merged(transformed(from, motion.bounds), transformed(to, motion.bounds));
    // A point's arc leaves the line between its ends by at most its radius times 1 - cos(angle / 2).
    const float radius =
        length(Vector3f(motion.bounds.min.cwiseAbs().cwiseMax(motion.bounds.max.cwiseAbs())));
    return grown(ends, radius * std::max(0.0F, 1 - std::abs(dot(from.rotation, to.rotation))));
}

bool Filter::accepts(const Collider& collider) const {
    if ((layers & collider.layers) == 0) return false;
    if (std::find(ignore.begin(), ignore.end(), collider.id) != ignore.end()) return false;
    return custom == nullptr || custom->accepts(collider);
}

}  // namespace lope
