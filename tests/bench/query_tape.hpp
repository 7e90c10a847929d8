#pragma once

#include <lope/collision/queries.hpp>
#include <lope/collision/world.hpp>

#include <optional>
#include <vector>

namespace lope::bench {

/// The answers to casts and overlaps, so that code which asks them can be timed without them. The linker
/// sends the library's calls here; while no tape is in use, they go straight on.
struct QueryTape {
    std::vector<std::optional<Hit>> casts;
    std::vector<std::size_t> overlaps;
    std::vector<Hit> overlap_hits;
    /// For each search for colliders alone, those that the world offered.
    std::vector<std::vector<Collider>> gathers;

    bool playing = false;
    std::size_t next_cast = 0;
    std::size_t next_overlap = 0;
    std::size_t next_hit = 0;
    std::size_t next_gather = 0;

    void rewind() {
        playing = true;
        next_cast = next_overlap = next_hit = next_gather = 0;
    }
};

/// A world that stands still, whose own `gather` goes on the tape as well.
class TapedWorld final : public CollisionWorld {
public:
    explicit TapedWorld(World world) : world_(std::move(world)) {}

    void gather(const Region& region, Tick tick, ShapeSink& sink) const override;

private:
    World world_;
};

/// Null stops recording or playing.
void use_tape(QueryTape* tape);

}  // namespace lope::bench
