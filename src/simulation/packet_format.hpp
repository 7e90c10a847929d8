#pragma once

#include <lope/simulation/packets.hpp>

#include "simulation/snapshot_image.hpp"

// A packet is its version, its form, its tick, its baseline's age, a delta and a checksum.
namespace lope {

inline constexpr std::uint32_t packet_version = 1;
inline constexpr std::uint32_t version_bits = 7;

/// The kinds that both ends make from their definitions.
Result<Kinds> packet_kinds(std::span<const Character> characters, const PacketSettings& settings);

/// Seeds the checksum, so that a delta is refused against any baseline but its own.
std::uint64_t baseline_seed(std::span<const Row> rows);

}  // namespace lope
