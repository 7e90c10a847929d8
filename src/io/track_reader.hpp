#pragma once

#include <lope/pose/tracks.hpp>

#include "io/json.hpp"

namespace lope {

/// Reads "events", "markers", "curves" and "root" from a clip's entry in a "model" section. Each that is
/// present takes the place of that track. Events and markers may be listed in any order.
void read_tracks(const JsonNode& clip, float duration, ClipTracks& tracks);

/// Seconds from `least` to `most`. Up to a millisecond outside is taken for the end, since people round.
bool read_seconds(const JsonNode& node, float least, float most, float& out);

/// The two items of an array, or none if it is absent or at fault. `what` describes them.
std::vector<JsonNode> read_pair(const JsonNode& node, std::string_view what);

}  // namespace lope
