#pragma once

#include <lope/core/math.hpp>

#include <LinearMath/btTransform.h>

namespace lope {

inline btVector3 to_bullet(const Vector3f& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

inline btQuaternion to_bullet(const Quaternionf& rotation) {
    return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

inline btTransform to_bullet(const Transform& transform) {
    return btTransform(to_bullet(transform.rotation), to_bullet(transform.position));
}

inline Vector3f from_bullet(const btVector3& vector) {
    return {static_cast<float>(vector.x()), static_cast<float>(vector.y()), static_cast<float>(vector.z())};
}

inline Transform from_bullet(const btTransform& transform) {
    const btQuaternion rotation = transform.getRotation();
    return {from_bullet(transform.getOrigin()),
            Quaternionf(static_cast<float>(rotation.w()), static_cast<float>(rotation.x()),
                        static_cast<float>(rotation.y()), static_cast<float>(rotation.z()))};
}

}  // namespace lope
