#pragma once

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

/// A rotation, then a translation.
struct Transform {
    Vector3f position = Vector3f::Zero();
    Quaternionf rotation = Quaternionf::Identity();
};

// Each is within one unit in the last place, for angles up to 1,000 radians. NaN gives NaN.
float sin(float angle);
float cos(float angle);
float tan(float angle);
/// Clamps its argument to [-1, 1], as does `acos`.
float asin(float value);
float acos(float value);
float atan2(float y, float x);
/// Zero below -80, so that nothing decays into the denormal range.
float exp(float value);
float log(float value);

/// The same angle in [-pi, pi].
float wrap_angle(float angle);
/// The share of a decaying value that is left after `seconds`. A half-life of zero leaves none.
float decay(float half_life, float seconds);

/// The rotation by `angle` about a unit `axis`.
Quaternionf axis_angle(const Vector3f& axis, float angle);
/// The rotation about the direction of `vector` by its length.
Quaternionf from_rotation_vector(const Vector3f& vector);
/// Axis times angle, the short way round.
Vector3f to_rotation_vector(const Quaternionf& rotation);
/// The least rotation that takes one unit vector to another.
Quaternionf rotation_between(const Vector3f& from, const Vector3f& to);
/// Turns at an even rate, the short way round.
Quaternionf slerp(const Quaternionf& from, const Quaternionf& to, float fraction);

}  // namespace lope

#ifdef LOPE_INLINE_MATH
// Lope's own sources, whose flags are known, inline private copies of the functions below.
#include "core/vector_math.hpp"
#else
namespace lope {

float dot(const Vector2f& a, const Vector2f& b);
float dot(const Vector3f& a, const Vector3f& b);
float dot(const Quaternionf& a, const Quaternionf& b);
Vector3f cross(const Vector3f& a, const Vector3f& b);
float length(const Vector2f& vector);
float length(const Vector3f& vector);
float length_squared(const Vector3f& vector);
/// The unit vector, or `fallback` if the vector is too short to have a direction.
Vector3f normalized(const Vector3f& vector, const Vector3f& fallback = Vector3f::Zero());
/// The unit quaternion, or the identity if there is none.
Quaternionf normalized(const Quaternionf& rotation);
/// What is left of a vector without its part along a unit `normal`.
Vector3f flatten(const Vector3f& vector, const Vector3f& normal);
/// Goes from `from` towards `to` by at most `distance`.
Vector3f move_towards(const Vector3f& from, const Vector3f& to, float distance);

Vector3f rotate(const Quaternionf& rotation, const Vector3f& vector);
/// The rotation `inner`, then `outer`.
Quaternionf compose(const Quaternionf& outer, const Quaternionf& inner);
/// For unit quaternions.
Quaternionf inverse(const Quaternionf& rotation);
/// Blends the short way round: cheaper than `slerp`, at an uneven rate.
Quaternionf nlerp(const Quaternionf& from, const Quaternionf& to, float fraction);

Vector3f transform_point(const Transform& transform, const Vector3f& point);
/// The transform `inner`, then `outer`.
Transform compose(const Transform& outer, const Transform& inner);
Transform inverse(const Transform& transform);

bool is_finite(const Vector3f& vector);
bool is_finite(const Quaternionf& rotation);

}  // namespace lope
#endif
