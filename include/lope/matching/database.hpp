#pragma once

#include <lope/core/api.hpp>
#include <lope/matching/description.hpp>
#include <lope/trajectory/trajectory.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// docs/matching-data.md explains the features and the costs.
namespace lope {

/// One take, at one rate, mirrored or not. It has root motion, and the curves "left_contact" and
/// "right_contact", which are 1 while that foot is planted.
struct MatchingClip {
    Clip clip;
    std::uint32_t first_frame = 0;
    /// Frame `first_frame + i` is at `i / frame_rate` seconds.
    std::uint32_t frame_count = 0;
};

struct MatchingFrame {
    std::uint32_t clip = 0;
    /// s into the clip.
    float time = 0;
    /// s that can be played from here, before the clip ends or an excluded range starts. It is below zero
    /// inside such a range, and infinite in a loop that has none.
    float remaining = 0;
    /// Bits, as `MatchingDatabase::tag` gives them.
    std::uint32_t tags = 0;
    /// Added to its cost.
    float bias = 0;
};

enum class FeatureKind : std::uint8_t {
    joint_position,
    joint_velocity,
    trajectory_position,
    trajectory_facing
};

/// A vector that frames are compared by: x, y and z of a joint, or x and z of the trajectory.
struct MatchingFeature {
    /// Such as "LeftFoot velocity" or "facing at 0.33 s".
    std::string name{};
    FeatureKind kind = FeatureKind::joint_position;
    std::uint32_t joint = 0;  ///< For a joint's.
    float time = 0;           ///< s, for the trajectory's.
    /// Its place among a frame's values.
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    /// A value is `(measured - mean) * scale`, which holds the normalisation and the weight.
    Vector3f mean = Vector3f::Zero();
    float scale = 0;
};

/// The values that a search looks for, laid out as a frame's are.
struct MatchingQuery {
    static constexpr std::size_t capacity = 256;

    std::array<float, capacity> values{};
};

struct Match {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t frame = none;
    /// As `MatchingDatabase::cost` gives it.
    float cost = std::numeric_limits<float>::infinity();
};

/// Which frames a search may return.
struct MatchingFilter {
    /// A frame has all of the first, and none of the second.
    std::uint32_t required_tags = 0;
    std::uint32_t forbidden_tags = 0;
    /// s that must remain of a frame's clip.
    float remaining = 0;
    /// The frame that is playing. If it passes the tests above, it wins unless another costs less by more
    /// than `continuing`, which also makes the search faster.
    std::uint32_t playing = Match::none;
    float continuing = 0;
    /// s. No other frame that is this near to `playing`, in its clip, is returned.
    float nearby = 0;
};

struct MatchingData;

/// Constant frames to search, and the clips that they come from. Copies share them. Any number of threads may
/// use one at once, and no const function but `without_keys` allocates. Frames are numbered from zero, clip
/// after clip.
class MatchingDatabase {
public:
    static constexpr std::uint32_t frame_capacity = 1U << 22U;
    static constexpr std::uint32_t tag_capacity = 32;

    /// The same description gives the same bits on every machine.
    LOPE_API static Result<MatchingDatabase> create(const MatchingDescription& description,
                                                    const MatchingProgress& progress = {});

    /// The same, but its clips have no joint keys. It searches alike, so it suits a server.
    LOPE_API MatchingDatabase without_keys() const;

    LOPE_API const Skeleton& skeleton() const;
    LOPE_API std::span<const JointTransform> reference_pose() const;
    LOPE_API std::span<const MatchingClip> clips() const;
    LOPE_API std::span<const MatchingFrame> frames() const;
    /// Frames a second.
    LOPE_API float frame_rate() const;
    /// The frame nearest to a time in a clip. A loop's times wrap.
    LOPE_API std::uint32_t frame_at(std::uint32_t clip, float time) const;

    LOPE_API std::span<const std::string> tags() const;
    /// A tag's bit, or zero if no frame has it.
    LOPE_API std::uint32_t tag(Key name) const;

    /// The joints' come first.
    LOPE_API std::span<const MatchingFeature> features() const;
    /// A frame's normalised, weighted values.
    LOPE_API std::span<const float> values(std::uint32_t frame) const;
    /// What the root did and will do around a frame, at the features' times.
    LOPE_API Trajectory trajectory(std::uint32_t frame) const;

    /// The pose of `frame`, going along `trajectory`. That is read at the features' times: straight between
    /// its points and the origin at time zero, and at a steady velocity beyond them. With `Match::none`, the
    /// pose is the mean of all frames.
    LOPE_API MatchingQuery query(std::uint32_t frame, const Trajectory& trajectory) const;
    /// The squared distance between the values, plus the frame's bias. Two frames picked at random are 2
    /// apart on average, whatever the features and the units.
    LOPE_API float cost(const MatchingQuery& query, std::uint32_t frame) const;
    /// Writes each feature's part of that distance, in their order, as far as `costs` has room.
    LOPE_API void feature_costs(const MatchingQuery& query, std::uint32_t frame,
                                std::span<float> costs) const;

    /// Exactly the frame of least cost that the filter allows, and of equals the first. It is `Match::none`
    /// if the filter allows none, or a value of the query is not finite or is over 1e9.
    LOPE_API Match search(const MatchingQuery& query, const MatchingFilter& filter = {}) const;
    /// The best after `winner`, leaving out the frames within `filter.nearby` of that. It is a second search.
    LOPE_API Match runner_up(const MatchingQuery& query, const MatchingFilter& filter,
                             std::uint32_t winner) const;

private:
    friend struct MatchingData;

    MatchingDatabase() = default;

    std::shared_ptr<const MatchingData> data_;
};

/// Lets the model's animation states name the database. It refuses a name that is taken, and another
/// skeleton.
LOPE_API Status attach(Model& model, std::string name, const MatchingDatabase& database);
/// The one attached under that name. An empty name finds the only one.
LOPE_API Result<MatchingDatabase> find_database(const Model& model, std::string_view name);

}  // namespace lope
