#pragma once

#include <lope/matching/database.hpp>
#include <lope/matching/source.hpp>
#include <lope/matching/trace.hpp>

#include <cstdint>
#include <vector>

namespace lope {

/// A MotionMatching with its names resolved.
struct Matcher {
    using Memory = MotionMatching::Memory;

    MotionMatching settings;
    MatchingDatabase database;
    /// The bit of each of the settings' tag filters.
    std::array<std::uint32_t, std::tuple_size_v<decltype(MotionMatching::tags)>> tag_bits = {};
    /// m, in a second. A trajectory that goes less far is all but standing still.
    float least_reach = 0;

    /// A memory can come from a packet, so these two take any index and time.
    const Clip& clip(const Memory& memory) const;
    std::uint32_t frame(const Memory& memory) const;
    /// s that can be played from where the memory is.
    float remaining(const Memory& memory) const;
};

/// Searches if that is due, and jumps to the winner. `path` is as the skeleton sees it. True if it jumped.
bool choose_frame(const Matcher& matcher, Matcher::Memory& memory, const Trajectory& path,
                  const SourceTick& tick);

/// Tells the tick's trace of a search whose candidates have no costs by feature yet, nor a runner-up.
void trace_search(MatchTrace search, const SourceTick& tick);

/// Plays on for a tick, steered along `path`, and returns the skeleton's move.
RootMotion play_steered(const Matcher& matcher, Matcher::Memory& memory, const Trajectory& path,
                        const SourceTick& tick, bool jumped);

}  // namespace lope
