#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <array>
#include <cstdint>

namespace lope {

struct TrajectoryPoint {
    /// s from now. Below zero is the past.
    float time = 0;
    /// m.
    Vector3f position = Vector3f::Zero();
    /// A unit vector.
    Vector3f facing = Vector3f(0, 0, 1);

    LOPE_API static const FieldTable& fields();
};

/// Where a character was and will be, earliest first, in its model's space. Anything may fill one.
struct Trajectory {
    static constexpr std::uint32_t capacity = 16;

    std::uint32_t size = 0;
    std::array<TrajectoryPoint, capacity> points{};

    const TrajectoryPoint* begin() const { return points.data(); }
    const TrajectoryPoint* end() const { return points.data() + size; }

    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
