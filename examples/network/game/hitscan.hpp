#pragma once

#include <lope/simulation/history.hpp>

#include <optional>

namespace lope::network {

struct Shot {
    CharacterId shooter = 0;
    Vector3f from = Vector3f::Zero();
    /// Of unit length.
    Vector3f direction = Vector3f::UnitZ();
    /// m.
    float range = 0;
};

struct Wound {
    CharacterId victim = 0;
    bool head = false;
};

/// The first ragdoll capsule that a shot meets, with every agent placed and posed as it was in a past tick.
std::optional<Wound> trace_shot(const Shot& shot, const History& history, Tick tick);

}  // namespace lope::network
