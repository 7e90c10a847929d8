#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/state.hpp>
#include <lope/trajectory/profile.hpp>
#include <lope/trajectory/trajectory.hpp>

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// The times at which a trajectory is sampled, and the space that it is given in. It is always valid.
class TrajectorySampling {
public:
    /// Thirds of a second, from one second ago to one second on.
    LOPE_API TrajectorySampling();
    /// `times` are seconds from now, rising, within a minute of it, and at most Trajectory::capacity.
    /// `model_yaw` is the angle in radians by which the model's axes are turned left of the character's.
    LOPE_API static Result<TrajectorySampling> create(std::span<const float> times, float model_yaw = 0);

    std::span<const float> times() const { return times_; }
    float model_yaw() const { return model_yaw_; }

private:
    std::vector<float> times_;
    float model_yaw_ = 0;
};

/// Where a prediction has the body turn to.
enum class TrajectoryFacing : std::uint8_t {
    wish,    ///< TrajectoryInput::wished_facing. In a Character, that is as its motion state says.
    travel,  ///< The way that it goes.
    look,    ///< TrajectoryInput::look, so that it strafes.
};

inline constexpr const char* trajectory_facing_names[] = {"wish", "travel", "look"};

class PathFollower;
class Rehearsal;

/// What a prediction starts from. All is in world space.
struct TrajectoryInput {
    /// The feet, and the rotation that takes +Z to the facing and +Y to up.
    Transform place{};
    /// m/s.
    Vector3f velocity = Vector3f::Zero();
    Vector3f wished_velocity = Vector3f::Zero();
    /// Directions. Zero keeps the facing.
    Vector3f wished_facing = Vector3f::Zero();
    Vector3f look = Vector3f::Zero();
    /// Level, and no longer than 1: see `camera_relative`. Only `steer` reads it.
    Vector3f stick = Vector3f::Zero();
    /// m/s. The most that the character can do, whatever `steer` asks for.
    float top_speed = (std::numeric_limits<float>::max)();

    // `update` fills these two in for `predict`.
    /// The stick's, or null with no profile.
    const InputBand* band = nullptr;
    ConstState state{};

    /// Lope's own: a Character gives it to the simulated generator.
    Rehearsal* rehearsal = nullptr;
};

/// Records the past and extracts trajectories. A derived class supplies the future, by overriding `predict`.
/// It is constant, and shared between threads; each character's history is in a State that `layout()`
/// describes. Nothing here allocates after construction.
class TrajectoryGenerator {
public:
    // Every virtual function is inline, so that a host with RTTI can derive from it.
    LOPE_API explicit TrajectoryGenerator(TrajectorySampling sampling = {}, InputProfile profile = {});
    virtual ~TrajectoryGenerator() = default;

    const StateLayout& layout() const { return layout_; }
    const TrajectorySampling& sampling() const { return sampling_; }
    const InputProfile& profile() const { return profile_; }
    /// What else it was made from, if it says. A Character's identity covers all three.
    virtual Record settings() const { return {}; }

    /// Makes the trajectory that of a character that has always stood there. Call it on spawning, and after
    /// a teleport.
    LOPE_API void reset(State state, const Transform& place) const;
    /// Before a tick's move: the velocity that the generator asks for, if it has a say. That is `guide`'s, or
    /// failing that the stick's direction at the speed of its band.
    LOPE_API std::optional<Vector3f> steer(State state, const TrajectoryInput& input, float dt) const;
    /// Whether `steer` is worth calling. A class that overrides `guide` says yes.
    virtual bool steers() const { return !profile_.bands().empty(); }
    /// Records where the character is, `dt` seconds after the last record, and predicts from there. With a
    /// `dt` of zero it only predicts. An input that is not finite changes nothing, and a predicted point that
    /// is not finite stands still.
    LOPE_API void update(State state, const TrajectoryInput& input, float dt) const;
    /// The trajectory as the model of a character at that place sees it. The past stays where it happened;
    /// the future starts from the character, and keeps its direction in the world.
    LOPE_API Trajectory extract(ConstState state, const Transform& place) const;

    /// Adds `offset` to every stored position.
    LOPE_API void shift_origin(State state, const Vector3f& offset) const;
    /// Moves the past alone, so that ground which carries the character leaves no trail.
    LOPE_API void carry(State state, const Vector3f& offset) const;

    /// Lope's own: whether `predict` wants the input's rehearsal.
    virtual bool rehearses() const { return false; }
    /// This, if it is one.
    virtual const PathFollower* path_follower() const { return nullptr; }

protected:
    /// Fills in each point's position and facing, at the time that it holds. Positions are from the origin,
    /// in the world's axes. It must depend on its arguments and on constants alone.
    virtual void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const = 0;

    /// For a generator that moves the character too: the velocity for the next `dt` seconds, or nothing to
    /// leave that to the stick.
    virtual std::optional<Vector3f> guide(State /*state*/, const TrajectoryInput& /*input*/,
                                          float /*dt*/) const {
        return std::nullopt;
    }

    /// For a constructor: adds structs of its own to each character's state, and returns their offset.
    LOPE_API std::uint32_t add_state(std::string name, const FieldTable& table, std::uint32_t count = 1);

private:
    std::span<TrajectoryPoint> future(State state) const;

    TrajectorySampling sampling_;
    InputProfile profile_;
    StateLayout layout_;
    std::uint32_t past_count_ = 0;  ///< Of the times, up to and including zero.
    std::uint32_t future_offset_ = 0;
    std::uint32_t band_offset_ = 0;
    float interval_ = 0;  ///< s between the places in the history.
};

using GeneratorResult = Result<std::shared_ptr<const TrajectoryGenerator>>;

}  // namespace lope
