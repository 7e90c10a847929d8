#pragma once

#include <lope/core/api.hpp>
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
    std::vector<JointTransform> pose{};
};

/// A clip as an importer or a generator makes it.
struct RawClip {
    std::string name{};
    /// The first is at time zero, and the last ends the clip. A single key is a still pose. Between keys,
    /// joints move as `blend` moves them, so a rotation that must be even needs close keys. Two keys at one
    /// time make a jump, and that time shows the second.
    std::vector<RawKey> keys{};
    /// Whether it is a cycle. If so, the last key should repeat the first.
    bool loop = false;
    /// How fast the ground passes under a clip that is posed in place, in m/s.
    float speed = 0;
    ClipTracks tracks{};
};

/// All that a tick needs to know of a clip. It holds no joint keys.
struct ClipTiming {
    float duration = 0;  ///< In seconds.
    bool loop = false;
    float speed = 0;  ///< As in RawClip.
    ClipTracks tracks{};
};

struct PackSettings {
    /// How far packing may move any joint at any time, in model space: after every scale in the skeleton. The
    /// default is 1 mm in metres; for centimetres use 0.1. Less makes larger clips, and zero loses nothing.
    float tolerance = 0.001F;
};

struct PackedKeys;

/// Validated, packed, constant joint keys. Copies share them, and any number of threads may sample at once.
class Clip {
public:
    /// Each key holds a pose of `skeleton`, which the clip does not keep.
    LOPE_API static Result<Clip> create(const RawClip& raw, const Skeleton& skeleton,
                                        const PackSettings& settings = {});
    /// A clip with no joint keys, for a server or for a host that has its own animator.
    LOPE_API static Result<Clip> create_keyless(std::string name, ClipTiming timing);

    /// The same name and timing, with no joint keys.
    LOPE_API Clip without_keys() const;

    const std::string& name() const { return name_; }
    const ClipTiming& timing() const { return timing_; }
    /// The skeleton's size, or zero for a clip with no keys.
    LOPE_API std::size_t joint_count() const;
    /// The memory that the joint keys take, in bytes.
    LOPE_API std::size_t key_bytes() const;

    /// Writes the local pose at `time` to the first `joint_count()` entries of `pose`. Times outside the
    /// clip wrap if it loops, and otherwise give the nearer end; a time that is not finite gives the start.
    /// The cost does not depend on what was sampled before.
    LOPE_API void sample(float time, std::span<JointTransform> pose) const;

private:
    friend struct PackedKeys;

    Clip() = default;

    std::shared_ptr<const PackedKeys> keys_;
    ClipTiming timing_;
    std::string name_;
};

}  // namespace lope
