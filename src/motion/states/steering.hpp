#pragma once

#include <lope/motion/states/handling.hpp>

// What states share to drive the controller. They keep the level speed that the stick may steer in the
// kinematic velocity, so that momentum passes from any state to any other.
namespace lope {

/// The velocities that the move will start with, given what the input holds so far, external pushes aside.
Vector3f kinematic_of(const MotionTick& tick);
Vector3f dynamic_of(const MotionTick& tick);
void set_kinematic(MotionTick& tick, const Vector3f& velocity);
void set_dynamic(MotionTick& tick, const Vector3f& velocity);

/// The controller drops the vertical kinematic velocity of whoever does not fly. This makes it dynamic.
void stop_flying(MotionTick& tick);
/// Has the velocity go evenly from `start` to `end` over the tick, on top of the dynamic one, whatever the
/// traction. It is left as the kinematic velocity.
void glide(MotionTick& tick, Vector3f start, Vector3f end);
/// The `start` with which a tick that ends at the velocity `end` covers `way`.
Vector3f start_for(const MotionTick& tick, const Vector3f& way, const Vector3f& end);

/// m/s².
float gravity_of(const MotionTick& tick, const Handling& handling);
/// m/s. What takes it up by `height`.
float launch_speed(const MotionTick& tick, const Handling& handling, float height);
void complete_at_apex(MotionTick& tick);
/// For a state whose `Facing::travel` means something better than its velocity.
void face_travel_as(MotionTick& tick, const Vector3f& direction);

/// The level direction of this tick's look.
Vector3f heading_of(const MotionTick& tick);
Vector3f middle_of(const ControllerState& body);

/// Adds a fault unless the setting names a vector or a transform.
void expect_point(const ParameterName& setting, const char* place, Errors& errors);
Vector3f get_point(const MotionTick& tick, const ParameterName& setting);

}  // namespace lope
