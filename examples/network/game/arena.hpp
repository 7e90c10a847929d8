#pragma once

#include <lope/collision/world.hpp>

#include <vector>

/// The level: a closed hall, with cover, stairs and fuel cans. It is the same on every machine.
namespace lope::network {

/// m, from the centre to a wall.
inline constexpr float arena_reach = 64;
/// The cans are the colliders from 0 to one less than this.
inline constexpr ColliderId can_count = 16;

std::vector<Aabb> arena_blocks();
World make_arena();

/// Any number names one of 256 places on the floor. Those in a row are far apart.
Vector3f spawn_point(std::uint32_t number);
Vector3f can_place(ColliderId can);

// A can that has been taken is under the floor. So its whole state is its collider's pose, which Lope saves,
// sends and rolls back.
bool has_can(const World& world, ColliderId can);
void set_can(World& world, ColliderId can, bool there);

}  // namespace lope::network
