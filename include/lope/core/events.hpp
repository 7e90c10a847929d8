#pragma once

#include <lope/core/key.hpp>
#include <lope/core/math.hpp>

#include <cstdint>
#include <span>

namespace lope {

/// The game's number for a character. It is the same on every machine.
using CharacterId = std::uint32_t;

/// Something that happened in a tick. A tick calls no game code that has side effects: it writes these, and
/// the game reads them afterwards. Each type, a constant in `lope::events`, says what the fields mean.
struct Event {
    Key type{};
    Tick tick = 0;
    CharacterId character = 0;
    std::uint32_t subject = 0;  ///< A collider, a state, a parameter...
    float value = 0;
    Vector3f point = Vector3f::Zero();
    Vector3f vector = Vector3f::Zero();
};

/// Events in the order they happened, in the host's memory. One thread writes to it at a time.
class EventBuffer {
public:
    explicit EventBuffer(std::span<Event> storage) : storage_(storage) {}

    /// Counts the event as dropped if the storage is full.
    void push(const Event& event) {
        if (size_ < storage_.size()) {
            storage_[size_++] = event;
        } else {
            ++dropped_;
        }
    }

    void clear() { size_ = dropped_ = 0; }
    std::span<const Event> events() const { return storage_.first(size_); }
    std::size_t dropped() const { return dropped_; }

private:
    std::span<Event> storage_;
    std::size_t size_ = 0;
    std::size_t dropped_ = 0;
};

}  // namespace lope
