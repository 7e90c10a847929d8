#pragma once

#include "tour/visit.hpp"

/// The steps of the course's tour. The figures that they expect follow from the course's sizes, the graphs'
/// settings and mechanics.
namespace lope::sandbox::steps {

inline constexpr float gravity = 9.81F;
/// m/s, of the sandbox's own graph.
inline constexpr float walking_speed = 1.4F;
inline constexpr float running_speed = 4.5F;

// ground_steps.cpp
void slopes(Visit& visit);
void stairs(Visit& visit);
void ice(Visit& visit);
void crowd(Visit& visit);
void planet(Visit& visit);
void planet_and_back(Visit& visit);

// moving_steps.cpp
void lifts(Visit& visit);
void turntable(Visit& visit);
void crusher(Visit& visit);

// physics_steps.cpp
void push(Visit& visit);
void carry(Visit& visit);
void cannon(Visit& visit);
void limp(Visit& visit);

// parkour_steps.cpp
void jumps(Visit& visit);
void dashes(Visit& visit);
void animated(Visit& visit);
void flight(Visit& visit);
void wall_run(Visit& visit);
void mantle(Visit& visit);
void ladder(Visit& visit);
void pad(Visit& visit);
void slide(Visit& visit);
void ski(Visit& visit);
void steep(Visit& visit);
void swim(Visit& visit);
void jetpack(Visit& visit);
void grapple(Visit& visit);

// graph_steps.cpp
void sandbox_graph(Visit& visit);
void shooter_graph(Visit& visit);
void third_person_graph(Visit& visit);
void matching(Visit& visit);

}  // namespace lope::sandbox::steps
