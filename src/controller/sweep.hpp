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

/// All that the capsule may test in one step from where it is.
static inline Aabb standing_reach(const Solver& solver) {
    const float side = solver.capsule.radius + solver.stride + 0.01F;
    const float step = solver.step_height + solver.capsule.radius;
    return {solver.capsule.centre - Vector3f(side, side + step, side),
            solver.capsule.centre + Vector3f(side, side + step + solver.capsule.span, side)};
}

/// Whether `take_step` alone does all that `sweep` would, among still meshes.
static inline bool is_one_step(const Solver& solver, const Way& way) {
    return !solver.placed && !solver.was_crushed && solver.scene.debug == nullptr &&
           length_squared(way.steer + way.rest + way.carry) <= solver.stride * solver.stride * 0.999F;
}

static inline void take_step(Solver& solver, const Way& way) {
    solver.anchor += way.carry;
    if (solver.grounded()) {
        walk(solver, way.carry, level_part(way.steer + way.rest));
    } else {
        fly(solver, way.carry, way.steer, way.rest);
    }
}

/// Finds the triggers that `sweep` would have, for a tick's only step.
void sense_step(Solver& solver, const Vector3f& from, TriggerSense& triggers);

/// Makes a whole tick's move, step by step.
void sweep(Solver& solver, const Way& way, const Pipeline& pipeline, TriggerSense& triggers,
           MoveReport& report);

}  // namespace lope
