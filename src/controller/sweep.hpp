#pragma once

#include "controller/contacts.hpp"
#include "controller/pipeline.hpp"

namespace lope {

/// A tick's displacement, by what causes it.
struct Way {
    /// What the ground does.
    Vector3f carry = Vector3f::Zero();
    /// The level part that input drives.
    Vector3f steer = Vector3f::Zero();
    Vector3f rest = Vector3f::Zero();
};

/// The touches in world space, for processors.
struct WorldTouches {
    Touch list[Touches::capacity];

    std::span<const Touch> of(const Solver& solver);
};

/// All that the capsule may test while it stands where it is.
Aabb standing_reach(const Solver& solver);

/// Makes a whole tick's move, step by step.
void sweep(Solver& solver, Way way, const Pipeline& pipeline, TriggerSense& triggers, MoveReport& report);

}  // namespace lope
