#pragma once

#include <lope/core/error.hpp>
#include <lope/core/state.hpp>
#include <lope/trajectory/trajectory.hpp>

#include <span>
#include <vector>

namespace lope {

/// The times at which a trajectory is sampled, and the space that it is given in. It is always valid.
class TrajectorySampling {
public:
    /// Thirds of a second, from one second ago to one second on.
    TrajectorySampling();
    /// `times` are seconds from now, rising, within a minute of it, and at most Trajectory::capacity.
    /// `model_yaw` is the angle in radians by which the model's axes are turned left of the character's.
    static Result<TrajectorySampling> create(std::span<const float> times, float model_yaw = 0);

private:
    friend class TrajectoryGenerator;

    std::vector<float> past_;  ///< Up to and including zero.
    std::vector<float> future_;
    float model_yaw_ = 0;
};

/// What a prediction starts from. All is in world space, and must be finite.
struct TrajectoryInput {
    /// The feet, and the rotation that takes +Z to the facing and +Y to up.
    Transform character;
    /// m/s.
    Vector3f velocity = Vector3f::Zero();
    Vector3f wished_velocity = Vector3f::Zero();
    /// Zero keeps the facing.
    Vector3f wished_facing = Vector3f::Zero();
};

/// Records the past and extracts trajectories. A derived class supplies the future, by overriding `predict`.
/// It is constant; each character's history is in a State that `layout()` describes. Nothing here allocates
/// after construction.
class TrajectoryGenerator {
public:
    explicit TrajectoryGenerator(TrajectorySampling sampling = {});
    virtual ~TrajectoryGenerator() = default;

    const StateLayout& layout() const { return layout_; }

    /// Makes the trajectory that of a character that has always stood there. Call it on spawning, and after
    /// a teleport.
    void reset(State state, const Transform& character) const;
    /// Records where the character is, `dt` seconds after the last call, and predicts from there.
    void update(State state, const TrajectoryInput& input, float dt) const;
    /// The trajectory as the model of a character at that place sees it. The past stays where it happened;
    /// the future starts from the character, and keeps its direction in the world.
    Trajectory extract(ConstState state, const Transform& character) const;

protected:
    /// Fills in each point's position and facing, at the time that it holds. Positions are from the origin,
    /// in the world's axes. It must depend on its arguments and on constants alone.
    virtual void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const = 0;

private:
    std::span<TrajectoryPoint> future(State state) const;

    TrajectorySampling sampling_;
    StateLayout layout_;
    std::uint32_t future_offset_ = 0;
    float interval_ = 0;  ///< s between the places in the history.
};

}  // namespace lope
