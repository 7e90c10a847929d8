#pragma once

#include <lope/core/api.hpp>
#include <lope/core/events.hpp>

#include <functional>
#include <list>
#include <optional>

namespace lope {

/// Game code that wants events. After a tick, hand it the tick's: `subscribers.deliver(simulation.events())`.
/// Leave that out for ticks that a rollback plays again, and nothing is heard twice. One thread uses it at
/// a time, and handlers run on that one.
class Subscribers {
public:
    using Handler = std::function<void(const Event&)>;
    using Id = std::uint64_t;

    /// `type` is the name of an event parameter, or a constant in `lope::events`. With no `character`, it
    /// hears them all. A handler may subscribe and unsubscribe; that counts from the next call of a handler
    /// for those that go, and from the next event for those that come.
    LOPE_API Id subscribe(Key type, Handler handler, std::optional<CharacterId> character = {});
    /// False if there is no such subscription.
    LOPE_API bool unsubscribe(Id id);

    /// Each event in turn goes to its handlers, in the order they subscribed. It allocates nothing.
    LOPE_API void deliver(std::span<const Event> events);

private:
    struct Entry {
        Id id = 0;  ///< Zero once it has gone.
        Key type;
        std::optional<CharacterId> character;
        Handler handler;
    };

    void sweep();

    std::list<Entry> entries_;  ///< A handler must stay where it is while it runs.
    Id last_id_ = 0;
    int deliveries_ = 0;
};

}  // namespace lope
