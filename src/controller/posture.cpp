#include "controller/posture.hpp"

#include "controller/limits.hpp"

namespace lope {
namespace {

/// As after a spawn: it has no footing, and looks for overlaps before it moves.
void forget_ground(ControllerState& state) {
    state.ground = {};
    state.support = Support::none;
    state.grounded = false;
    state.step_base = 0;
}

std::optional<float> yaw_of(const ControllerState& state, const Vector3f& direction) {
    const Vector3f level = level_part(rotate(inverse(state.frame), direction));
    if (length_squared(level) < 1e-6F) return std::nullopt;
    return atan2(level.x(), level.z());
}

Upright sized(const Vector3f& feet, float radius, float height, float skin) {
    return {feet + Vector3f(0, radius, 0), height - 2 * radius, radius + skin};
}

}  // namespace

void teleport(ControllerState& state, const Vector3f& destination) {
    state.position = destination;
    state.position_remainder = state.kinematic_velocity = state.dynamic_velocity = Vector3f::Zero();
    state.visual_offset = 0;
    state.crushed = false;
    forget_ground(state);
}

void turn_up(ControllerState& state, const Vector3f& up) {
    const Vector3f was = up_direction(state);
    const Vector3f now = normalized(up, was);
    if (length_squared(now - was) < 1e-12F) return;
    const Quaternionf turn = rotation_between(was, now);
    // A small turn rolls about the bottom sphere, which keeps the footing. A large one is about the middle.
    const bool large = dot(was, now) < 0.9F;
    displace(state, (was - now) * (large ? state.height / 2 : state.radius));
    state.frame = normalized(compose(turn, state.frame));
    state.frame.coeffs() =
        state.frame.coeffs().unaryExpr([](float part) { return std::abs(part) < 1e-9F ? 0.0F : part; });
    if (large) {
        state.dynamic_velocity += state.ground.velocity;
        forget_ground(state);
    } else {
        state.kinematic_velocity = rotate(turn, state.kinematic_velocity);
        if (state.grounded) state.dynamic_velocity = flatten(rotate(turn, state.dynamic_velocity), now);
    }
}

void turn_body(ControllerState& state, const ControllerSettings& settings, const ControllerInput& input,
               float platform_yaw, float dt) {
    const auto wrapped = [](float angle) { return std::abs(angle) <= pi ? angle : wrap_angle(angle); };
    state.look_yaw = wrapped(state.look_yaw + input.look_yaw + platform_yaw);
    state.look_pitch =
        std::clamp(state.look_pitch + input.look_pitch, settings.min_pitch, settings.max_pitch);
    state.facing = wrapped(state.facing + input.turn + platform_yaw);

    std::optional<float> goal;
    if (input.face == ControllerFacing::look) goal = state.look_yaw;
    if (input.face == ControllerFacing::travel) goal = yaw_of(state, input.velocity);
    if (input.face == ControllerFacing::direction) goal = yaw_of(state, input.face_direction);
    if (!goal) return;
    const float turn = wrapped(*goal - state.facing);
    const float most = input.turn_speed * dt;
    const bool arrives = input.turn_speed == 0 || std::abs(turn) <= most;
    state.facing = arrives ? *goal : wrapped(state.facing + std::copysign(most, turn));
}

void shrink(ControllerState& state, const ControllerInput& input) {
    if (input.radius > 0) state.wished_radius = std::max(input.radius, smallest_radius);
    if (input.height > 0) {
        state.wished_height = input.height;
        state.anchor = input.anchor;
    }
    state.radius = std::min(state.radius, state.wished_radius);
    const float height = std::max(state.wished_height, 2 * state.wished_radius);
    if (height >= state.height) return;
    if (state.anchor == Anchor::head) {
        displace(state, up_direction(state) * (state.height - height));
        if (state.grounded) {
            state.dynamic_velocity += state.ground.velocity;
            forget_ground(state);
        }
    }
    state.height = height;
}

Vector3f grow(ControllerState& state, const ControllerSettings& settings, Solver& solver) {
    const Vector3f start = solver.capsule.centre - Vector3f(0, state.radius, 0);
    Vector3f feet = start;
    if (const float radius = state.wished_radius; radius > state.radius) {
        // Widening may push it off a wall, but no further than a corner would.
        const float height = std::max(state.height, 2 * radius);
        const Upright wider = sized(feet, radius, height, settings.skin);
        if (const std::optional<Vector3f> move = find_room(solver, wider, 3 * (radius - state.radius))) {
            feet += *move;
            state.radius = radius;
            state.height = height;
        }
    }
    if (const float height = state.wished_height; height > state.height) {
        const bool downwards = state.anchor == Anchor::head && !solver.grounded();
        const Vector3f lower = feet - Vector3f(0, downwards ? height - state.height : 0, 0);
        if (!solver.world.deepest(sized(lower, state.radius, height, solver.skin * 0.9F))) {
            feet = lower;
            state.height = height;
        }
    }
    solver.capsule = sized(feet, state.radius, state.height, solver.skin);
    return feet - start;
}

}  // namespace lope
