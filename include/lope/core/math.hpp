#pragma once

#include <lope/core/api.hpp>

#include <Eigen/Core>
#include <Eigen/Geometry>

/// Maths that gives the same bits on every compiler and CPU.
///
/// Simulation code, a game's own states included, uses these functions in place of Eigen's reductions
/// (`dot`, `norm`, `normalized`), its matrix products and the C library's trigonometry, which differ between
/// machines. Eigen's coefficient-wise operators and `std::sqrt` are safe. All are compiled into the library,
/// so a host's floating-point flags cannot change them.
namespace lope {

using Eigen::Quaternionf;
using Eigen::Vector2f;
using Eigen::Vector3f;

static_assert(alignof(Quaternionf) == 16, "Lope's structs are laid out for Eigen's default alignment");

inline constexpr float pi = 3.14159265358979323846F;
/// One degree in radians: `45 * degree`.
inline constexpr float degree = pi / 180.0F;

/// A rotation, then a translation in metres.
struct Transform {
    Vector3f position = Vector3f::Zero();
    Quaternionf rotation = Quaternionf::Identity();
};

// Each is within one unit in the last place, for angles up to 1,000 radians. NaN gives NaN.
LOPE_API float sin(float angle);
LOPE_API float cos(float angle);
LOPE_API float tan(float angle);
/// Clamps its argument to [-1, 1], as does `acos`.
LOPE_API float asin(float value);
LOPE_API float acos(float value);
LOPE_API float atan2(float y, float x);
/// Zero below -80, so that nothing decays into the denormal range.
LOPE_API float exp(float value);
LOPE_API float log(float value);

/// The same angle in [-pi, pi].
LOPE_API float wrap_angle(float angle);
/// The share of a decaying value that is left after `seconds`. A half-life of zero leaves none.
LOPE_API float decay(float half_life, float seconds);

/// The rotation by `angle` about a unit `axis`.
LOPE_API Quaternionf axis_angle(const Vector3f& axis, float angle);
/// The rotation about the direction of `vector` by its length.
LOPE_API Quaternionf from_rotation_vector(const Vector3f& vector);
/// Axis times angle, the short way round.
LOPE_API Vector3f to_rotation_vector(const Quaternionf& rotation);
/// The least rotation that takes one unit vector to another.
LOPE_API Quaternionf rotation_between(const Vector3f& from, const Vector3f& to);
/// Turns at an even rate, the short way round.
LOPE_API Quaternionf slerp(const Quaternionf& from, const Quaternionf& to, float fraction);

}  // namespace lope

#ifdef LOPE_INLINE_MATH
// Lope's own sources, whose flags are known, inline private copies of the functions below.
#include "core/vector_math.hpp"
#else
namespace lope {

LOPE_API float dot(const Vector2f& a, const Vector2f& b);
LOPE_API float dot(const Vector3f& a, const Vector3f& b);
LOPE_API float dot(const Quaternionf& a, const Quaternionf& b);
LOPE_API Vector3f cross(const Vector3f& a, const Vector3f& b);
LOPE_API float length(const Vector2f& vector);
LOPE_API float length(const Vector3f& vector);
LOPE_API float length_squared(const Vector3f& vector);
/// The unit vector, or `fallback` if the vector is too short to have a direction.
LOPE_API Vector3f normalized(const Vector3f& vector, const Vector3f& fallback = Vector3f::Zero());
/// The unit quaternion, or the identity if there is none.
LOPE_API Quaternionf normalized(const Quaternionf& rotation);
/// What is left of a vector without its part along a unit `normal`.
LOPE_API Vector3f flatten(const Vector3f& vector, const Vector3f& normal);
/// Goes from `from` towards `to` by at most `distance`.
LOPE_API Vector3f move_towards(const Vector3f& from, const Vector3f& to, float distance);

LOPE_API Vector3f rotate(const Quaternionf& rotation, const Vector3f& vector);
/// The rotation `inner`, then `outer`.
LOPE_API Quaternionf compose(const Quaternionf& outer, const Quaternionf& inner);
/// For unit quaternions.
LOPE_API Quaternionf inverse(const Quaternionf& rotation);
/// Blends the short way round: cheaper than `slerp`, at an uneven rate.
LOPE_API Quaternionf nlerp(const Quaternionf& from, const Quaternionf& to, float fraction);

LOPE_API Vector3f transform_point(const Transform& transform, const Vector3f& point);
/// The transform `inner`, then `outer`.
LOPE_API Transform compose(const Transform& outer, const Transform& inner);
LOPE_API Transform inverse(const Transform& transform);

LOPE_API bool is_finite(const Vector3f& vector);
LOPE_API bool is_finite(const Quaternionf& rotation);

}  // namespace lope
#endif
