#pragma once

#include "controller/movers.hpp"

// What a tick touched: the lists in the state, and the events.
namespace lope {

/// The triggers that a capsule is in, and those that it has passed through in this tick.
struct TriggerSense {
    ColliderList inside;
    ColliderList crossed;
    bool overflow = false;

    /// Tests the capsule at one place on its way.
    void sample(const Solver& solver, const Vector3f& centre);
    /// Adds the moving triggers that passed over it on its way from `start`.
    void sweep_movers(Solver& solver, const Vector3f& start);
};

/// Keeps the order, and the lowest ids. False if one had to be left out.
bool insert_id(ColliderList& list, ColliderId id);

/// Whether a capsule meets one collider, a trigger or not, on a straight move.
bool meets_collider(const Solver& solver, ColliderId id, const Upright& capsule, const Vector3f& move);

/// Whether a trigger may be in the box.
bool triggers_near(Solver& solver, const Aabb& box);

/// Updates the state's contacts and flags. False if they did not all fit.
bool report_contacts(Solver& solver, ControllerState& state);
void report_triggers(const Solver& solver, const TriggerSense& sense, ControllerState& state);
/// `velocity` is what it had before anything stopped it, and `gravity` what it weighs under.
void report_pushes(Solver& solver, const ControllerSettings& settings, const Vector3f& velocity,
                   float gravity);
/// Landing, crushing and bumping.
void report_impacts(const Solver& solver, const Vector3f& ground_velocity);

}  // namespace lope
