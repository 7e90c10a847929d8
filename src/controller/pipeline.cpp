#include "controller/pipeline.hpp"

#include "controller/contacts.hpp"

namespace lope {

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
    for (const Processor* processor : scene_.processors) {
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
        // It may have been put somewhere else since.
        const Upright around{solver.capsule.centre, solver.capsule.span, solver.capsule.radius + 0.02F};
        if (!moves_near(nearby, solver.world.frame(), box) &&
            !meets_collider(solver, id, around, Vector3f::Zero()))
            return;
        Entry entry{nearby.collider.processor, id};
        for (Entry& kept : std::span(found, count)) {
            if (entry.collider < kept.collider) std::swap(entry, kept);
        }
        found[count++] = entry;
    });
    for (const Entry& entry : std::span(found, count)) add(entry);
}

}  // namespace lope
