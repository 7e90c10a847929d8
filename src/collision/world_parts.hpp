#pragma once

#include <lope/collision/world.hpp>

#include <cstdint>

namespace lope {

/// The library's own way into a World.
struct WorldParts {
    /// Mixes into `hash` each mover that `World::save` would list. It allocates nothing.
    static std::uint64_t hash_movers(const World& world, Tick now, std::uint64_t hash);
};

}  // namespace lope
