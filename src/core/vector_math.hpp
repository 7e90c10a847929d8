#pragma once

#include <lope/core/math.hpp>

#include <cmath>

// The vector functions that <lope/core/math.hpp> documents. They are `static` in Lope's own sources, so the
// linker can never swap one for a copy that a host compiled; vector_math.cpp exports one copy of each.
#ifdef LOPE_INLINE_MATH
#define LOPE_MATH static inline
#define LOPE_MATH_DEFAULT(value) = value
#else
#define LOPE_MATH
#define LOPE_MATH_DEFAULT(value)
#endif

// NOLINTBEGIN(misc-definitions-in-headers)
namespace lope {

LOPE_MATH float dot(const Vector2f& a, const Vector2f& b) {
    return a.x() * b.x() + a.y() * b.y();
}

LOPE_MATH float dot(const Vector3f& a, const Vector3f& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

LOPE_MATH float dot(const Quaternionf& a, const Quaternionf& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z() + a.w() * b.w();
}

LOPE_MATH Vector3f cross(const Vector3f& a, const Vector3f& b) {
    return {a.y() * b.z() - a.z() * b.y(), a.z() * b.x() - a.x() * b.z(), a.x() * b.y() - a.y() * b.x()};
}

LOPE_MATH float length(const Vector2f& vector) {
    return std::sqrt(dot(vector, vector));
}

LOPE_MATH float length(const Vector3f& vector) {
    return std::sqrt(dot(vector, vector));
}

LOPE_MATH float length_squared(const Vector3f& vector) {
    return dot(vector, vector);
}

LOPE_MATH Vector3f normalized(const Vector3f& vector,
                              const Vector3f& fallback LOPE_MATH_DEFAULT(Vector3f::Zero())) {
    const float size = length(vector);
    if (!(size > 1e-12F) || !std::isfinite(size)) return fallback;
    return {vector.x() / size, vector.y() / size, vector.z() / size};
}

LOPE_MATH Quaternionf normalized(const Quaternionf& rotation) {
    const float size = std::sqrt(dot(rotation, rotation));
    if (!(size > 1e-12F) || !std::isfinite(size)) return Quaternionf::Identity();
    return {rotation.w() / size, rotation.x() / size, rotation.y() / size, rotation.z() / size};
}

LOPE_MATH Vector3f flatten(const Vector3f& vector, const Vector3f& normal) {
    return vector - normal * dot(vector, normal);
}

LOPE_MATH Vector3f move_towards(const Vector3f& from, const Vector3f& to, float distance) {
    const Vector3f gap = to - from;
    const float size = length(gap);
    if (size <= distance) return to;
    return from + gap * (distance / size);
}

LOPE_MATH Vector3f rotate(const Quaternionf& rotation, const Vector3f& vector) {
    const Vector3f axis(rotation.x(), rotation.y(), rotation.z());
    const Vector3f twice = cross(axis, vector) * 2.0F;
    return vector + twice * rotation.w() + cross(axis, twice);
}

LOPE_MATH Quaternionf compose(const Quaternionf& outer, const Quaternionf& inner) {
    const Quaternionf& a = outer;
    const Quaternionf& b = inner;
    return {a.w() * b.w() - a.x() * b.x() - a.y() * b.y() - a.z() * b.z(),
            a.w() * b.x() + a.x() * b.w() + a.y() * b.z() - a.z() * b.y(),
            a.w() * b.y() + a.y() * b.w() + a.z() * b.x() - a.x() * b.z(),
            a.w() * b.z() + a.z() * b.w() + a.x() * b.y() - a.y() * b.x()};
}

LOPE_MATH Quaternionf inverse(const Quaternionf& rotation) {
    return {rotation.w(), -rotation.x(), -rotation.y(), -rotation.z()};
}

LOPE_MATH Quaternionf nlerp(const Quaternionf& from, const Quaternionf& to, float fraction) {
    const float keep = 1.0F - fraction;
    const float take = dot(from, to) < 0.0F ? -fraction : fraction;
    return normalized(Quaternionf(from.w() * keep + to.w() * take, from.x() * keep + to.x() * take,
                                  from.y() * keep + to.y() * take, from.z() * keep + to.z() * take));
}

LOPE_MATH Vector3f transform_point(const Transform& transform, const Vector3f& point) {
    return transform.position + rotate(transform.rotation, point);
}

LOPE_MATH Transform compose(const Transform& outer, const Transform& inner) {
    return {transform_point(outer, inner.position), compose(outer.rotation, inner.rotation)};
}

LOPE_MATH Transform inverse(const Transform& transform) {
    const Quaternionf back = inverse(transform.rotation);
    return {-rotate(back, transform.position), back};
}

LOPE_MATH bool is_finite(const Vector3f& vector) {
    return std::isfinite(vector.x()) && std::isfinite(vector.y()) && std::isfinite(vector.z());
}

LOPE_MATH bool is_finite(const Quaternionf& rotation) {
    return is_finite(Vector3f(rotation.x(), rotation.y(), rotation.z())) && std::isfinite(rotation.w());
}

}  // namespace lope
// NOLINTEND(misc-definitions-in-headers)

#undef LOPE_MATH
#undef LOPE_MATH_DEFAULT
