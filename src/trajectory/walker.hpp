#pragma once

#include <lope/trajectory/path.hpp>

namespace lope {

/// A point that goes along a path with a bounded acceleration. Steering takes one step of it from where the
/// character is, and predicting takes many, so the two agree.
struct PathWalker {
    const PathSettings& settings;
    /// Those still ahead.
    std::span<const Vector3f> waypoints;
    Vector3f up;
    /// m/s.
    float cruise = 0;
    /// Where the present leg began.
    Vector3f from;
    Vector3f position;
    Vector3f velocity;

    /// Drops the waypoints that it has reached, and changes the velocity to that of the next `dt` seconds.
    void steer(float dt);

private:
    /// At a waypoint that is not the last.
    struct Corner {
        /// The sine of half the angle turned.
        float sharpness = 0;
        /// m before the waypoint.
        float room = 0;
    };

    Vector3f level(const Vector3f& start, const Vector3f& end) const { return flatten(end - start, up); }
    Corner corner(std::size_t index, const Vector3f& approach) const;
    bool has_reached(float dt) const;
    float safe_speed(float dt) const;
};

}  // namespace lope
