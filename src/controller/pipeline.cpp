#include "controller/pipeline.hpp"

#include <lope/collision/queries.hpp>

#include "controller/movers.hpp"

namespace lope {
namespace {

/// Whether a collider is still where the last tick found it, and has not been put somewhere else.
bool is_still_there(const Solver& solver, ColliderId id) {
    struct Only final : ColliderFilter {
        ColliderId id = no_collider;
        bool accepts(const Collider& collider) const override { return collider.id == id; }
    } only;
    only.id = id;
    const Frame& frame = solver.world.frame();
    const Upright& capsule = solver.capsule;
    const Capsule around{world_point(frame, capsule.centre),
                         world_point(frame, capsule.centre + Vector3f(0, capsule.span, 0)),
                         capsule.radius + 0.02F};
    return overlap(solver.context.world, around, {}, {solver.context.tick, {.custom = &only}, true}) > 0;
}

}  // namespace

void Pipeline::add(Entry entry) {
    for (Entry& kept : std::span(entries_, size_)) {
        if (kept.processor != entry.processor) continue;
        // One shared by a floor and a wall is told about the floor.
        if (kept.collider != no_collider && entry.collider == state_.ground.collider)
            kept.collider = entry.collider;
        return;
    }
    std::size_t place = size_;
    while (place > 0 && entries_[place - 1].processor->priority < entry.processor->priority) --place;
    for (; place < size_; ++place) std::swap(entry, entries_[place]);
    if (size_ < Processor::capacity) {
        entries_[size_++] = entry;
    } else {
        overflow_ = true;
    }
}

void Pipeline::collect(Solver& solver) {
    for (const Processor* processor : context_.processors) {
        if (processor) add({processor, no_collider});
    }
    if (!solver.world.is_plain(grown(reach_of(solver.capsule), 0.05F))) collect_from_colliders(solver);
}

void Pipeline::collect_from_colliders(Solver& solver) {
    const Aabb box = grown(reach_of(solver.capsule), 0.05F);
    Entry found[2 * ColliderList::capacity];
    std::size_t count = 0;
    solver.world.each_collider(box, [&](const Nearby& nearby) {
        const ColliderId id = nearby.collider.id;
        if (!nearby.collider.processor || count == std::size(found)) return;
        if (!state_.contacts.contains(id) && !state_.triggers.contains(id)) return;
        if (!moves_near(nearby, solver.world.frame(), box) && !is_still_there(solver, id)) return;
        Entry entry{nearby.collider.processor, id};
        for (Entry& kept : std::span(found, count)) {
            if (entry.collider < kept.collider) std::swap(entry, kept);
        }
        found[count++] = entry;
    });
    for (const Entry& entry : std::span(found, count)) add(entry);
}

}  // namespace lope
