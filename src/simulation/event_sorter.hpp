#pragma once

#include <lope/core/events.hpp>

#include <cstdint>
#include <vector>

namespace lope {

/// Pairs the events of ticks that were run again with those that the game has already seen.
class EventSorter {
public:
    /// Fill these, by rising tick, and then call `sort`.
    std::vector<Event> seen;
    std::vector<Event> rerun;

    /// Each keeps its order.
    std::vector<Event> fresh;
    std::vector<Event> replayed;
    std::vector<Event> cancelled;

    void clear();
    /// Events pair if they agree in type, character and subject: first within a tick, and then in order,
    /// since a correction often moves a landing or a push by a tick or two.
    void sort();

private:
    struct Side {
        std::vector<std::uint32_t> order;
        std::vector<std::uint8_t> paired;

        void arrange(const std::vector<Event>& events);
    };

    void pair(bool within_tick);

    Side seen_;
    Side rerun_;
};

}  // namespace lope
