#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/types.hpp>

#include <cstdint>

/// How states and conditions tell water, ladders, pads, walls and ledges from the rest of the world.
namespace lope {

/// The `Collider::surface` that marks each, unless a Selector says otherwise.
inline constexpr std::int32_t water_surface = 100;
inline constexpr std::int32_t ladder_surface = 101;
inline constexpr std::int32_t pad_surface = 102;

/// Picks, of the colliders that the character collides with, those that pass each test that is set. With
/// neither set, it picks water, ladders and pads by their surfaces above, and any wall or volume.
struct Selector {
    /// A bit for each layer, of which it must be on one. Zero is not set.
    std::uint32_t layers = 0;
    /// Below zero is not set.
    std::int32_t surface = -1;

    LOPE_API static const FieldTable& fields();
};

/// A ledge is a wall ahead of the look, with a walkable top that the character has room to get onto.
struct LedgeProbe {
    /// m above the feet.
    Number min_height = 0.5F;
    Number max_height = 2.0F;
    /// m from the capsule to the wall.
    Number reach = 0.4F;
    /// rad between the look and straight at the wall.
    Number max_angle = 50 * degree;
    /// m of room needed on top. Zero is the character's present height.
    Number clearance{};
    Selector walls{};

    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
