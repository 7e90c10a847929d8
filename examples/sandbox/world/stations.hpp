#pragma once

#include "world/bay.hpp"

/// Each builds one of the course's stations. The tour holds the character to their sizes.
namespace lope::sandbox {

// ground_stations.cpp
void add_slopes(Row& row);
void add_stairs(Row& row);
void add_ice(Row& row);
/// Its plaza reaches this many metres from the bay's origin, each way.
inline constexpr float plaza_half_width = 14;
void add_crowd(Bay bay);

// moving_stations.cpp
void add_lifts(Row& row);
void add_turntable(Row& row);
void add_crusher(Row& row);

// physics_stations.cpp
void add_crates(Row& row);
void add_cannon(Row& row);

// parkour_stations.cpp
void add_runway(Row& row);
void add_wall_run(Row& row);
void add_mantle(Row& row);
void add_ladder(Row& row);
void add_pad(Row& row);
void add_tunnel(Row& row);
void add_hill(Row& row);
void add_water(Row& row);
void add_jetpack(Row& row);
void add_grapple(Row& row);

// planet.cpp
/// It hangs over the bay's origin.
void add_planet(Bay bay);

}  // namespace lope::sandbox
