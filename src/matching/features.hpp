#pragma once

#include "matching/body.hpp"
#include "matching/data.hpp"

namespace lope {

/// The features that a description asks for. Until they are normalised, each one's `scale` is its share of
/// the cost.
Result<std::vector<MatchingFeature>> lay_out_features(const MatchingDescription& description,
                                                      const MatchingBody& body);

/// Appends the measured values of a clip's frames to the data's.
void measure_frames(const RawClip& clip, std::uint32_t frame_count, MatchingData& data);

/// Sets the features' means and scales from the frames that can be chosen, and applies them to all.
void normalise_features(float body_size, MatchingData& data);

/// Where the root is `ahead` seconds after `time`, seen from where it is at `time`.
TrajectoryPoint root_seen_from(std::span<const RootKey> root, bool loop, float duration, float time,
                               float ahead);

}  // namespace lope
