#pragma once

#include <lope/core/api.hpp>
#include <lope/trajectory/generator.hpp>

namespace lope {

struct PathSettings {
    /// m/s, on the straight.
    float speed = 1.4F;
    /// m/s², in speeding up and in turning. A character whose own is less runs wide.
    float acceleration = 6;
    /// m/s², ahead of a corner or the end. More than `acceleration` counts as that.
    float braking = 3;
    /// m. The furthest from a corner that its turn may begin. It slows down to keep within that.
    float corner = 0.5F;
    /// m. How near to a waypoint counts as there.
    float tolerance = 0.02F;
    /// s in which the predicted facing closes half its gap.
    float turn_half_life = 0.1F;
    /// How many waypoints a character can have ahead of it.
    std::uint32_t capacity = 16;
    TrajectoryFacing face = TrajectoryFacing::travel;

    LOPE_API static const FieldTable& fields();
};

/// Steers through waypoints, and predicts that it will: it rounds corners, and brakes to stop at the last. A
/// character's waypoints are in its state, so they roll back. Their heights are ignored. With none, it is a
/// spring.
class LOPE_API PathFollower final : public TrajectoryGenerator {
public:
    /// Appends a point in the world. False, and nothing changes, if it is not finite or there is no room.
    bool add_waypoint(State state, const Vector3f& point) const;
    void clear_path(State state) const;
    /// Keeps the waypoints, and sets out for them anew from the character's next place and velocity. Call it
    /// after a teleport.
    void restart(State state) const;
    /// Those that are still ahead, nearest first. Each makes room as it is passed.
    std::span<const Vector3f> waypoints(ConstState state) const;

    Record settings() const override { return settings_; }
    bool steers() const override { return true; }
    const PathFollower* path_follower() const override { return this; }

private:
    friend LOPE_API GeneratorResult make_path_follower(const PathSettings& settings,
                                                       TrajectorySampling sampling, InputProfile profile);
    PathFollower(const PathSettings& settings, TrajectorySampling sampling, InputProfile profile);
    /// Passes the waypoints that have been reached.
    std::optional<Vector3f> guide(State state, const TrajectoryInput& input, float dt) const override;
    void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const override;

    PathSettings settings_;
    std::uint32_t progress_offset_ = 0;
    std::uint32_t waypoints_offset_ = 0;
};

/// The result's `path_follower()` is the PathFollower. The profile is for the stick, while there is no path.
LOPE_API GeneratorResult make_path_follower(const PathSettings& settings = {},
                                            TrajectorySampling sampling = {}, InputProfile profile = {});

}  // namespace lope
