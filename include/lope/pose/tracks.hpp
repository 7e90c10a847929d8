#pragma once

#include <lope/core/math.hpp>

#include <string>
#include <vector>

/// What a clip carries besides joint keys. Times are in seconds from its start, and rise within each list.
namespace lope {

/// A move of the character, in its own space as the move begins: +Y up and +Z forward.
struct RootMotion {
    Vector3f translation = Vector3f::Zero();
    /// rad, turning left.
    float yaw = 0;
};

/// Fires as playback passes it.
struct ClipEvent {
    std::string name;
    float time = 0;
    /// Above zero it is a range, which begins and ends.
    float duration = 0;
    /// The game's own.
    float value = 0;
};

/// A moment that cycles line up on, such as "left_down".
struct ClipMarker {
    std::string name;
    float time = 0;
};

struct CurveKey {
    float time = 0;
    float value = 0;
};

/// Straight between its keys, and level outside them.
struct ClipCurve {
    std::string name;
    std::vector<CurveKey> keys;
};

/// Where the clip has taken the character by a time. The joint keys are relative to that place.
struct RootKey {
    float time = 0;
    /// Since the clip's start. The yaw is not wrapped.
    RootMotion motion;
};

struct ClipTracks {
    std::vector<ClipEvent> events;
    std::vector<ClipMarker> markers;
    std::vector<ClipCurve> curves;
    /// Straight between its keys. Empty for a clip that stays where it is.
    std::vector<RootKey> root;
};

}  // namespace lope
