#include <lope/controller/state.hpp>

#include "controller/position.hpp"

#include <algorithm>

namespace lope {

static_assert(sizeof(ControllerState) - 2 * sizeof(ColliderList) <= 192);

bool ColliderList::contains(ColliderId id) const {
    return std::find(begin(), end(), id) != end();
}

Vector3f up_direction(const ControllerState& state) {
    // A motion graph asks several times in each tick, and most frames are upright.
    if (state.frame.x() == 0 && state.frame.z() == 0) return {0, 1, 0};
    return rotate(state.frame, Vector3f(0, 1, 0));
}

Quaternionf look_rotation(const ControllerState& state) {
    const Quaternionf yaw = axis_angle(Vector3f(0, 1, 0), state.look_yaw);
    return compose(state.frame, compose(yaw, axis_angle(Vector3f(1, 0, 0), -state.look_pitch)));
}

Quaternionf body_rotation(const ControllerState& state) {
    return compose(state.frame, axis_angle(Vector3f(0, 1, 0), state.facing));
}

Vector3f visual_position(const ControllerState& state) {
    return state.position + up_direction(state) * state.visual_offset;
}

void shift_origin(ControllerState& state, const Vector3f& offset) {
    if (!in_range(offset)) return;
    const Vector3d exact = widen(state.position) + widen(state.position_remainder) + widen(offset);
    state.position = narrow(exact);
    state.position_remainder = narrow(exact - widen(state.position));
    state.ground.point += offset;
}

}  // namespace lope
