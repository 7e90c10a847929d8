#pragma once

#include <lope/matching/database.hpp>

#include "core/internal.hpp"
#include "matching/index.hpp"

#include <cmath>

namespace lope {

/// Summed in order, which is what defines a cost's last bit.
inline float squared_distance(const float* query, std::span<const float> values) {
    float sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) sum += (query[i] - values[i]) * (query[i] - values[i]);
    return sum;
}

/// What a MatchingDatabase shares.
struct MatchingData {
    Skeleton skeleton;
    std::vector<JointTransform> reference_pose;
    float frame_rate = 60;
    std::vector<MatchingClip> clips;
    std::vector<MatchingFrame> frames;
    std::vector<std::string> tags;
    std::vector<MatchingFeature> features;
    /// `width` values for each frame.
    std::vector<float> values;
    std::uint32_t width = 0;
    FrameIndex index;

    float cost(const MatchingQuery& query, std::size_t frame) const {
        return squared_distance(query.values.data(), {&values[frame * width], width}) + frames[frame].bias;
    }

    /// Makes the index of data that is otherwise whole and valid.
    static MatchingDatabase seal(MatchingData data);
    static const MatchingData& of(const MatchingDatabase& database) { return *database.data_; }
};

/// Whether a baked file is sound, and has a database's section.
LOPE_INTERNAL bool holds_database(std::span<const std::byte> bytes);

/// How many frames a clip has. A loop's end is its start, so it has no frame there.
std::uint32_t count_frames(float duration, bool loop, float frame_rate);

/// Small enough that no sum of squares can overflow.
constexpr float largest_feature_value = 1e9F;

inline bool is_sane_value(float value) {
    return std::abs(value) <= largest_feature_value;
}

inline bool is_of_joint(const MatchingFeature& feature) {
    return feature.kind == FeatureKind::joint_position || feature.kind == FeatureKind::joint_velocity;
}

}  // namespace lope
