#include "simulation/event_sorter.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace lope {
namespace {

auto likeness(const Event& event, bool with_tick) {
    return std::tuple(event.character, event.type.hash, event.subject, with_tick ? event.tick : 0);
}

}  // namespace

void EventSorter::Side::arrange(const std::vector<Event>& events) {
    paired.assign(events.size(), 0);
    order.resize(events.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {},
                      [&](std::uint32_t index) { return std::pair(likeness(events[index], true), index); });
}

void EventSorter::clear() {
    for (std::vector<Event>* list : {&seen, &rerun, &fresh, &replayed, &cancelled}) list->clear();
}

void EventSorter::pair(bool within_tick) {
    auto old = seen_.order.begin();
    for (const std::uint32_t index : rerun_.order) {
        if (rerun_.paired[index] != 0) continue;
        const auto wanted = likeness(rerun[index], within_tick);
        while (old != seen_.order.end() &&
               (seen_.paired[*old] != 0 || likeness(seen[*old], within_tick) < wanted))
            ++old;
        if (old == seen_.order.end()) return;
        if (likeness(seen[*old], within_tick) == wanted) seen_.paired[*old] = rerun_.paired[index] = 1;
    }
}

void EventSorter::sort() {
    seen_.arrange(seen);
    rerun_.arrange(rerun);
    pair(true);
    pair(false);
    for (std::size_t i = 0; i < rerun.size(); ++i)
        (rerun_.paired[i] != 0 ? replayed : fresh).push_back(rerun[i]);
    for (std::size_t i = 0; i < seen.size(); ++i) {
        if (seen_.paired[i] == 0) cancelled.push_back(seen[i]);
    }
}

}  // namespace lope
