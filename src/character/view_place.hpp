#pragma once

#include <lope/controller/controller.hpp>
#include <lope/input/command.hpp>

// Where a CharacterView draws a body, as plain functions of the states on either side.
namespace lope {

/// How a body is placed, or the difference between two such.
struct ViewPlace {
    Vector3f position = Vector3f::Zero();
    Quaternionf frame = Quaternionf::Identity();
    float facing = 0;
    float look_yaw = 0;
    float look_pitch = 0;
    float height = 0;
};

/// What moving ground did to its rider in the last tick, and would do in the next.
struct Ride {
    ColliderId ground = no_collider;
    Vector3f carry = Vector3f::Zero();
    Vector3f next_carry = Vector3f::Zero();
    float yaw = 0;
};

ViewPlace place_of(const ControllerState& body);
/// What takes `from` to `to`, the short way round.
ViewPlace gap_between(const ViewPlace& from, const ViewPlace& to);
ViewPlace moved_by(const ViewPlace& place, const ViewPlace& gap, float share = 1);

Ride ride_of(const ControllerState& body, const ControllerSettings& settings, const TickScene& scene);

/// `fraction` of the way from `now` to `ahead`, which is a tick of `command` later. The command's look counts
/// in full, and the ride is a tick behind, since moving ground is drawn between its last two places.
ViewPlace predicted_place(const ControllerState& now, const ControllerState& ahead, const Command& command,
                          const Ride& ride, float fraction);

}  // namespace lope
