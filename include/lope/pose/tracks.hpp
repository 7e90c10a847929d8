#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/math.hpp>

#include <span>
#include <string>
#include <vector>

/// What a clip carries besides joint keys. Times are in seconds from its start, and rise within each list.
namespace lope {

struct FieldTable;

/// A move of the character, in its own space as the move begins: +Y up and +Z forward.
struct RootMotion {
    /// m.
    Vector3f translation = Vector3f::Zero();
    /// rad, turning left.
    float yaw = 0;

    LOPE_API static const FieldTable& fields();
};

/// Fires as playback passes it.
struct ClipEvent {
    std::string name{};
    float time = 0;
    /// Above zero it is a range, which begins and ends. It may run over the end of a loop, into its start.
    float duration = 0;
    /// The game's own.
    float value = 0;
};

/// A moment that cycles line up on, such as "left_down".
struct ClipMarker {
    std::string name{};
    float time = 0;
};

struct CurveKey {
    float time = 0;
    float value = 0;
};

/// Straight between its keys, and level outside them.
struct ClipCurve {
    std::string name{};
    std::vector<CurveKey> keys{};
};

/// Where the clip has taken the character by a time. The joint keys are relative to that place.
struct RootKey {
    float time = 0;
    /// Since the clip's start. The yaw is not wrapped.
    RootMotion motion{};
};

struct ClipTracks {
    std::vector<ClipEvent> events{};
    std::vector<ClipMarker> markers{};
    std::vector<ClipCurve> curves{};
    /// Straight between its keys. Empty for a clip that stays where it is.
    std::vector<RootKey> root{};
};

/// Every fault in the tracks of a clip that lasts `duration` seconds.
LOPE_API Errors check_tracks(const ClipTracks& tracks, float duration);

/// Zero for a curve with no keys.
LOPE_API float sample(const ClipCurve& curve, float time);
/// Where root keys have taken the character by `time`. It stays put outside them.
LOPE_API RootMotion sample(std::span<const RootKey> root, float time);

/// The move `first`, and from where that ends, `second`.
LOPE_API RootMotion compose(const RootMotion& first, const RootMotion& second);
/// The move that undoes one.
LOPE_API RootMotion inverse(const RootMotion& motion);

}  // namespace lope
