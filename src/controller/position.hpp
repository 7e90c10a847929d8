#pragma once

#include <lope/controller/state.hpp>

#include "collision/gatherer.hpp"

// A character's position is a float and its remainder. It is solved in a frame on a grid near it.
namespace lope {

/// Rounds away what is under 1e-16, long before a host that flushes denormals would see it differently.
static inline Vector3f without_dust(const Vector3f& v) {
    const Vector3f sum = v + Vector3f::Constant(1e-9F);
    return sum - Vector3f::Constant(1e-9F);
}

static inline void displace(ControllerState& state, const Vector3f& move) {
    const Vector3f sum = state.position_remainder + move;
    const Vector3f position = state.position + sum;
    if (in_range(position)) {
        state.position_remainder = without_dust(sum - (position - state.position));
        state.position = position;
    } else if (is_finite(position)) {
        // One who falls for ever stops at the edge, since no snapshot could hold a place beyond it.
        state.position_remainder = Vector3f::Zero();
        state.position =
            position.cwiseMax(Vector3f::Constant(-farthest)).cwiseMin(Vector3f::Constant(farthest));
    }
}

/// The frame depends on the state alone, and changes seldom, so geometry cached in it stays good.
static inline LocalFrame frame_of(const ControllerState& state) {
    // Adding this rounds a float to a multiple of 32.
    const Vector3f rounder = Vector3f::Constant(402653184.0F);
    const Vector3f rounded = state.position + rounder;
    return {rounded - rounder, state.frame};
}

static inline Vector3f feet_in(const LocalFrame& frame, const ControllerState& state) {
    return into(frame, (state.position - frame.place.position) + state.position_remainder);
}

static inline Vector3f level_part(const Vector3f& v) {
    return {v.x(), 0, v.z()};
}

}  // namespace lope
