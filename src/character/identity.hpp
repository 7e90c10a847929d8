#pragma once

#include <lope/character/character.hpp>

namespace lope {

/// See `Character::identity`. Stored snapshots hold it, so what it gives for a description must never change.
std::uint64_t identity_of(const CharacterDescription& parts);

}  // namespace lope
