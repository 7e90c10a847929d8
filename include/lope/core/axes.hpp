#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/math.hpp>

#include <array>
#include <cstdint>

namespace lope {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// How an engine lays out space: the axes that point to a character's right, above it and ahead of it. Its
/// handedness follows from those. The defaults are Lope's.
struct EngineAxes {
    Axis right = Axis::minus_x;
    Axis up = Axis::y;
    Axis forward = Axis::z;
    /// Metres in one unit of length: 0.01 for centimetres.
    float unit = 1;
};

inline constexpr EngineAxes unreal_axes{.right = Axis::y, .up = Axis::z, .forward = Axis::x, .unit = 0.01F};
inline constexpr EngineAxes unity_axes{.right = Axis::x, .up = Axis::y, .forward = Axis::z};
inline constexpr EngineAxes godot_axes{.right = Axis::x, .up = Axis::y, .forward = Axis::minus_z};

/// Takes quantities from one engine's space to another's. Use it on all that crosses the boundary:
///
///     const auto in = *lope::AxisConverter::create(lope::unreal_axes);
///     const auto out = in.reversed();
///     hero.spawn(in.vector(start), in.angle(yaw));
///     draw(out.transform(hero.place_of(state)));
///
/// <lope/pose/axes.hpp> does the same for poses and clips. Only the change of unit rounds, and it does so
/// alike on every machine. It is constant, so any number of threads may share one.
class AxisConverter {
public:
    /// It changes nothing.
    AxisConverter() = default;
    /// Refuses three axes that are not square to each other, and a unit that is not finite and above zero.
    LOPE_API static Result<AxisConverter> create(const EngineAxes& from, const EngineAxes& to = {});
    /// The way back.
    LOPE_API AxisConverter reversed() const;

    /// A position, or any vector whose unit has one length in it: a velocity, a force or an impulse.
    LOPE_API Vector3f vector(const Vector3f& vector) const;
    /// A vector with no unit, such as a normal.
    LOPE_API Vector3f direction(const Vector3f& direction) const;
    /// A distance, a radius or a speed.
    LOPE_API float length(float length) const;
    /// The extents of a box, which have no sign.
    LOPE_API Vector3f size(const Vector3f& size) const;
    /// Factors along each axis, which have no unit either.
    LOPE_API Vector3f scale(const Vector3f& scale) const;

    LOPE_API Quaternionf rotation(const Quaternionf& rotation) const;
    LOPE_API Transform transform(const Transform& transform) const;
    /// An angular velocity, or an axis times an angle.
    LOPE_API Vector3f spin(const Vector3f& spin) const;
    /// A turn about an axis, such as a yaw about up. It changes sign with the handedness, and keeps its unit.
    /// A pitch that counts upwards in both engines needs no converting.
    LOPE_API float angle(float angle) const;

    /// Whether the handedness changes. A hull's triangles must then have two corners swapped, if the engine
    /// takes their outward normals from the cross product of their edges.
    bool mirrors() const { return mirrors_; }

private:
    /// For each axis of the result: the one that it comes from, and whether that points the other way.
    std::array<std::uint8_t, 3> source_{0, 1, 2};
    std::array<bool, 3> negated_{};
    bool mirrors_ = false;
    float from_unit_ = 1;
    float to_unit_ = 1;
};

}  // namespace lope
