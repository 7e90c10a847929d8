#pragma once

#include <lope/core/error.hpp>
#include <lope/pose/skeleton.hpp>
#include <lope/pose/tracks.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// A whole local pose at one time.
struct RawKey {
    float time = 0;  ///< In seconds.
    std::vector<JointTransform> pose;
};

/// A clip as an importer or a generator makes it.
struct RawClip {
    std::string name;
    /// The first is at time zero, and the last ends the clip. A single key is a still pose.
    std::vector<RawKey> keys;
    /// Whether it is a cycle. If so, the last key should repeat the first.
    bool loop = false;
    /// How fast the ground passes under a clip that is posed in place, in m/s.
    float speed = 0;
    ClipTracks tracks;
};

/// All that a tick needs to know of a clip. It holds no joint keys.
struct ClipTiming {
    float duration = 0;  ///< In seconds.
    bool loop = false;
    float speed = 0;  ///< As in RawClip.
    ClipTracks tracks;
};

/// Validated, constant joint keys. Copies share them, and any number of threads may sample at once.
class Clip {
public:
    static Result<Clip> create(const RawClip& raw);

    const std::string& name() const { return name_; }
    const ClipTiming& timing() const { return timing_; }
    std::size_t joint_count() const;

    /// Writes the local pose at `time` to the first `joint_count()` entries of `pose`. Times outside the
    /// clip wrap if it loops, and otherwise give the nearer end; a time that is not finite gives the start.
    /// The cost does not depend on what was sampled before.
    void sample(float time, std::span<JointTransform> pose) const;

private:
    struct Keys;

    Clip() = default;

    std::string name_;
    ClipTiming timing_;
    std::shared_ptr<const Keys> keys_;
};

}  // namespace lope
