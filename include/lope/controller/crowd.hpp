#pragma once

#include <lope/controller/settings.hpp>
#include <lope/controller/state.hpp>
#include <lope/core/api.hpp>
#include <lope/core/events.hpp>

#include <memory>

namespace lope {

class CrowdGrid;

/// Where the characters are as a tick begins, so that they can block each other.
///
/// Each tick: `clear`, `add` every character, `build`, and then move them all, in any order and on any
/// threads. Neighbours share out the room between them from this record alone, so the result never depends
/// on who moves first. Fill it on one thread.
class Crowd {
public:
    /// Allocates room for `capacity` characters, and never again.
    LOPE_API explicit Crowd(std::size_t capacity);
    LOPE_API Crowd(Crowd&& other) noexcept;
    LOPE_API Crowd& operator=(Crowd&& other) noexcept;
    LOPE_API ~Crowd();

    LOPE_API void clear();
    /// Each id once. False if the crowd is full.
    LOPE_API bool add(CharacterId id, const ControllerSettings& settings, const ControllerState& state);
    LOPE_API void build();

private:
    friend class Controller;
    std::unique_ptr<CrowdGrid> grid_;
};

}  // namespace lope
