#include <lope/core/subscribers.hpp>

#include <algorithm>

namespace lope {

Subscribers::Id Subscribers::subscribe(Key type, Handler handler, std::optional<CharacterId> character) {
    entries_.push_back({++last_id_, type, character, std::move(handler)});
    return last_id_;
}

bool Subscribers::unsubscribe(Id id) {
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    if (id == 0 || found == entries_.end()) return false;
    found->id = 0;
    sweep();
    return true;
}

void Subscribers::deliver(std::span<const Event> events) {
    ++deliveries_;
    for (const Event& event : events) {
        const Id newest = last_id_;
        for (const Entry& entry : entries_) {
            if (entry.type != event.type || entry.id == 0 || entry.id > newest || !entry.handler) continue;
            if (entry.character.value_or(event.character) == event.character) entry.handler(event);
        }
    }
    --deliveries_;
    sweep();
}

void Subscribers::sweep() {
    if (deliveries_ == 0) entries_.remove_if([](const Entry& entry) { return entry.id == 0; });
}

}  // namespace lope
