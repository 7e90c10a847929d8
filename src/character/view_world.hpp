#pragma once

#include <lope/collision/collision_world.hpp>

namespace lope {

/// A world at another time than the end of its last tick. Whatever moved in that tick is put along the same
/// motion: 0 is where it began, 1 where it ended, and 2 where another such tick would take it.
class RetimedWorld final : public CollisionWorld {
public:
    /// Its colliders move from `time - 1` to `time`, whatever tick is asked about.
    RetimedWorld(const CollisionWorld& world, Tick tick, float time)
        : world_(world), tick_(tick), time_(time) {}

    void gather(const Region& region, Tick tick, ShapeSink& sink) const override;
    std::uint64_t revision(const Aabb& bounds, Tick tick) const override;

private:
    const CollisionWorld& world_;
    Tick tick_;
    float time_;
};

}  // namespace lope
