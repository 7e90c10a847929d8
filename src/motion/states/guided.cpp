#include <lope/core/origin.hpp>
#include <lope/motion/states/guided.hpp>

#include "motion/probes.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// A bob, relative to its anchor.
struct Pendulum {
    Vector3f arm;
    Vector3f velocity;
    float rope;

    /// Velocity Verlet, with the rope's pull along where the rope was (RATTLE), which keeps the energy.
    void step(const Vector3f& acceleration, float wound, float dt) {
        rope -= wound;
        velocity += acceleration * (dt / 2);
        const Vector3f outwards = normalized(arm);
        arm += velocity * dt;
        const float along = dot(arm, outwards);
        const float aside = length_squared(arm - outwards * along);
        const float pull = std::max(along - std::sqrt(std::max(rope * rope - aside, 0.0F)), 0.0F);
        arm -= outwards * pull;
        velocity += acceleration * (dt / 2) - outwards * (pull / dt);
        if (pull == 0) return;
        const Vector3f taut = normalized(arm);
        velocity -= taut * std::max(dot(velocity, taut) + wound / dt, 0.0F);
    }
};

void move_point(MotionTick& tick, const ParameterName& setting, const Vector3f& point) {
    if (setting.handle.type == ParameterType::vector)
        return set_vector(tick.parameter_state(), setting.handle, point);
    const Quaternionf rotation = get_transform(tick.parameter_state(), setting.handle).rotation;
    set_transform(tick.parameter_state(), setting.handle, {point, rotation});
}

}  // namespace

const FieldTable& GrappleState::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, length, .unit = "m"), LOPE_FIELD(Memory, collider)};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& GrappleState::fields() {
    using S = GrappleState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, anchor, .unit = world_place,
                   .help = "The vector or transform that it hangs from, which a cast can set"),
        LOPE_DIVISOR(S, min_length, "m", "The shortest that the rope gets"),
        LOPE_AMOUNT(S, max_length, "m", "The furthest anchor that it reaches"),
        LOPE_AMOUNT(S, reel, "m/s", "How fast the rope is wound in"),
        LOPE_AMOUNT(S, max_speed, "m/s", "Beyond this, it gains no more speed"),
        LOPE_AMOUNT(S, control, "m/s²", "The acceleration that the stick gives"),
        LOPE_AMOUNT(S, drag, "1/s", "The share of the speed lost a second"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors GrappleState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_point(anchor, "anchor", errors);
    return errors;
}

// The range is judged here and not in `can_enter`, since a cast stores its hit only once its connection is
// taken.
void GrappleState::enter(MotionTick& tick, Memory& memory) const {
    const Vector3f point = get_point(tick, anchor);
    const float distance = length(Vector3f(middle_of(tick.body()) - point));
    memory = {};
    if (!(distance <= tick.value(max_length))) return;
    memory.length = std::max(distance, tick.value(min_length));
    Hit hit;
    if (handling.ride) overlap(tick.world(), {point, point, 0.05F}, {&hit, 1}, tick.query());
    memory.collider = hit.collider;
}

void GrappleState::steer(MotionTick& tick, Memory& memory) const {
    handling.apply(tick);
    const ControllerState& body = tick.body();
    const Vector3f point = get_point(tick, anchor);
    const Vector3f arm = middle_of(body) - point;
    const float distance = length(arm);
    if (tick.input().teleport || !(distance <= tick.value(max_length) + body.height)) memory.length = 0;
    if (memory.length == 0) {
        stop_flying(tick);
        tick.input().velocity = kinematic_of(tick);
        return tick.complete();
    }
    const float dt = tick.dt();
    const Vector3f carry = locate(tick, memory.collider, point, 1).carry(point);
    if (length_squared(carry) > 0) move_point(tick, anchor, point + carry);

    // A winch takes up slack. Where something holds the character back, the rope pays out.
    const float shortest = tick.value(min_length);
    const float winding = tick.value(reel);
    if (winding > 0) memory.length = std::clamp(distance, std::min(shortest, memory.length), memory.length);
    if (distance > memory.length + 0.005F) memory.length = distance;

    Vector3f velocity = kinematic_of(tick) + dynamic_of(tick);
    Vector3f acceleration = tick.stick() * tick.value(control);
    if (body.grounded) {
        velocity = move_towards(velocity, Vector3f::Zero(), tick.settings().ground.dynamic_friction * dt);
    } else {
        acceleration -= up_direction(body) * (tick.settings().gravity * tick.input().gravity_scale);
    }
    Pendulum bob{arm, velocity - carry / dt, memory.length};
    const int steps = static_cast<int>(std::min(dt, 1.0F) * 240) + 1;
    const float step = dt / static_cast<float>(steps);
    const float kept = exp(-tick.value(drag) * step);
    // An orbit that is reeled in keeps its angular momentum, and would whirl ever faster.
    const float most = std::max(tick.value(max_speed), length(bob.velocity));
    for (int i = 0; i < steps; ++i) {
        bob.step(acceleration, std::clamp(bob.rope - shortest, 0.0F, winding * step), step);
        bob.velocity = move_towards(Vector3f::Zero(), bob.velocity * kept, most);
    }
    memory.length = bob.rope;
    const Vector3f end = bob.velocity + carry / dt;
    set_dynamic(tick, Vector3f::Zero());
    glide(tick, start_for(tick, bob.arm - arm + carry, end), end);
    tick.input().gravity_scale = 0;
    if (winding > 0 && bob.rope < shortest + 1e-3F) tick.complete();
}

const FieldTable& MoveToState::fields() {
    using S = MoveToState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, target, .unit = world_place, .help = "The vector or transform that it goes to"),
        LOPE_FIELD(S, align, .help = "Whether it faces as the target does"),
        LOPE_AMOUNT(S, speed, "m/s", "The fastest that it goes"),
        LOPE_DIVISOR(S, acceleration, "m/s²", "How fast it speeds up and slows down"),
        LOPE_FIELD(S, tolerance, .unit = "m", .min = 0.001F, .max = 1000, .help = "How near counts as there"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors MoveToState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_point(target, "target", errors);
    if (align && errors.empty()) expect_type(target, ParameterType::transform, "target", errors);
    return errors;
}

void MoveToState::steer(MotionTick& tick) const {
    handling.apply(tick);
    const float dt = tick.dt();
    const Vector3f up = up_direction(tick.body());
    const bool walks = tick.value(handling.gravity_scale) != 0;
    Vector3f line = get_point(tick, target) - tick.body().position;
    if (walks) line = flatten(line, up);
    const Vector3f way = normalized(line);
    const float distance = length(line);

    const float rate = tick.value(acceleration);
    const float was =
        std::clamp(dot(Vector3f(kinematic_of(tick) + dynamic_of(tick)), way), 0.0F, tick.value(speed));
    float end = std::min(was + rate * dt, tick.value(speed));
    float step = end * dt - (end - was) * (end - was) / (2 * rate);
    if (end * end > 2 * rate * (distance - step)) {
        // It is on the curve that brakes to a stop at the target.
        const float time_left = std::max(std::sqrt(2 * distance / rate) - dt, 0.0F);
        step = std::min(step, distance - rate * time_left * time_left / 2);
        end = std::min(end, std::sqrt(2 * rate * std::max(distance - step, 0.0F)));
    }
    set_dynamic(tick, walks ? Vector3f(up * dot(dynamic_of(tick), up)) : Vector3f::Zero());
    glide(tick, start_for(tick, way * step, way * end), way * end);
    if (align) {
        tick.input().face = ControllerFacing::direction;
        tick.input().face_direction =
            rotate(get_transform(tick.parameter_state(), target.handle).rotation, Vector3f(0, 0, 1));
    }
    if (distance <= tick.value(tolerance)) tick.complete();
}

const FieldTable& KeepVelocityState::fields() {
    return LOPE_FLAT_TABLE(KeepVelocityState, {}, handling);
}

Errors KeepVelocityState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

void KeepVelocityState::steer(MotionTick& tick) const {
    handling.apply(tick);
    stop_flying(tick);
    const Vector3f velocity = flatten(kinematic_of(tick), up_direction(tick.body()));
    glide(tick, velocity, velocity);
}

const FieldTable& NullState::fields() {
    return LOPE_FLAT_TABLE(NullState, {}, handling);
}

Errors NullState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

void NullState::enter(MotionTick& tick) {
    set_dynamic(tick, Vector3f::Zero());
}

void NullState::steer(MotionTick& tick) const {
    handling.apply(tick);
    tick.input().velocity = Vector3f::Zero();
    tick.input().instant = true;
}

}  // namespace lope
