#include <lope/motion/behaviours/feed.hpp>
#include <lope/motion/graph.hpp>

#include "core/sin_cos.hpp"
#include "motion/behaviours/named.hpp"
#include "motion/probes.hpp"
#include "motion/senses.hpp"

#include <cmath>
#include <cstring>

namespace lope {
namespace {

/// rad. How far the ground under the body turns left in this tick.
float turn_by_ground(const MotionTick& tick) {
    const ControllerState& body = tick.body();
    if (!body.grounded) return 0;
    const Vector3f& point = body.ground.point;
    const Vector3f reach = Vector3f::Constant(body.radius);
    // Far cheaper than finding the collider, and nearly all ground stands still.
    if (tick.world().revision({point - reach, point + reach}, tick.query().tick) != 0) return 0;
    const Placement ground = locate(tick, body.ground.collider, point, body.radius);
    return ground.moves ? dot(to_rotation_vector(ground.turn()), up_direction(body)) : 0.0F;
}

}  // namespace

const FieldTable& FeedBehaviour::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, facing, .unit = "rad")};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& FeedBehaviour::fields() {
    using S = FeedBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, speed, .help = "The float that takes the level speed over the ground"),
        LOPE_FIELD(S, vertical_speed, .help = "The float that takes the upward speed"),
        LOPE_FIELD(S, forward_speed, .help = "The float that takes the speed along the body's facing"),
        LOPE_FIELD(S, right_speed, .help = "The float that takes the speed to the body's right"),
        LOPE_FIELD(S, grounded, .help = "The switch that says whether it stands on the ground"),
        LOPE_FIELD(S, air_time, .help = "The float that takes the seconds since it was grounded"),
        LOPE_FIELD(S, look_pitch, .help = "The float that takes the degrees that it looks up"),
        LOPE_FIELD(S, look_turn, .help = "The float that takes the degrees that it looks left of the body"),
        LOPE_FIELD(S, turn_rate,
                   .help = "The float that takes the degrees a second that the body turns left"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors FeedBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(speed, ParameterType::real, "speed", errors);
    expect_type(vertical_speed, ParameterType::real, "vertical_speed", errors);
    expect_type(forward_speed, ParameterType::real, "forward_speed", errors);
    expect_type(right_speed, ParameterType::real, "right_speed", errors);
    expect_type(grounded, ParameterType::toggle, "grounded", errors);
    expect_type(air_time, ParameterType::real, "air_time", errors);
    expect_type(look_pitch, ParameterType::real, "look_pitch", errors);
    expect_type(look_turn, ParameterType::real, "look_turn", errors);
    expect_type(turn_rate, ParameterType::real, "turn_rate", errors);
    return errors;
}

void FeedBehaviour::enter(MotionTick& tick, Memory& memory) {
    memory.facing = tick.body().facing;
}

void FeedBehaviour::update(MotionTick& tick, Memory& memory) const {
    const ControllerState& body = tick.body();
    const State values = tick.parameter_state();
    const auto feed = [&](const ParameterName& name, const auto& value) {
        // `prepare` has seen that it is a float. Eight calls to `set_float` would cost more than the sums.
        if (!name.handle) return;
        const float number = value();
        if (std::isfinite(number)) std::memcpy(values.data() + name.handle.offset, &number, sizeof(number));
    };
    const bool is_upright = body.frame.x() == 0 && body.frame.y() == 0 && body.frame.z() == 0;
    const Vector3f velocity =
        is_upright ? own_velocity(body) : rotate(inverse(body.frame), own_velocity(body));
    feed(speed, [&] { return length(Vector2f(velocity.x(), velocity.z())); });
    feed(vertical_speed, [&] { return velocity.y(); });
    if (forward_speed.handle || right_speed.handle) {
        const SinCos facing = sin_cos(body.facing);
        feed(forward_speed, [&] { return velocity.x() * facing.sin + velocity.z() * facing.cos; });
        feed(right_speed, [&] { return velocity.z() * facing.sin - velocity.x() * facing.cos; });
    }
    if (grounded.handle) set_bool(values, grounded.handle, body.grounded || body.ground.air_time == 0);
    feed(air_time, [&] { return body.ground.air_time; });
    feed(look_pitch, [&] { return look_pitch_now(tick) / degree; });
    feed(look_turn, [&] { return wrap_angle(body.look_yaw - body.facing) / degree; });
    feed(turn_rate, [&] { return wrap_angle(body.facing - memory.facing) / (degree * tick.dt()); });
    // A facing that game code gave it is no turn, and nor is keeping up with the ground.
    memory.facing = body.facing + tick.input().turn;
    if (turn_rate.handle) memory.facing += turn_by_ground(tick);
}

const FieldTable& LandingBehaviour::Memory::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Memory, fallen, .unit = "m"),
        LOPE_FIELD(Memory, speed, .unit = "m/s"),
        LOPE_FIELD(Memory, gain, .unit = "m/s²"),
        LOPE_FIELD(Memory, acceleration, .unit = "m/s²"),
        LOPE_FIELD(Memory, airborne),
    };
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& LandingBehaviour::fields() {
    using S = LandingBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, min_impact, .unit = "m/s", .min = 0, .help = "A softer landing is not reported"),
        LOPE_FIELD(S, impact, .help = "The float that takes the speed at which it met the ground"),
        LOPE_FIELD(S, fall_distance,
                   .help = "The float that takes how far it fell, from where it last began to fall"),
        LOPE_FIELD(S, event, .help = "The event to raise. Its value is the impact"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors LandingBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(impact, ParameterType::real, "impact", errors);
    expect_type(fall_distance, ParameterType::real, "fall_distance", errors);
    expect_type(event, ParameterType::event, "event", errors);
    return errors;
}

void LandingBehaviour::enter(MotionTick& /*tick*/, Memory& memory) {
    memory = {};
}

void LandingBehaviour::update(MotionTick& tick, Memory& memory) const {
    const ControllerState& body = tick.body();
    if (body.grounded) {
        exit(tick, memory);
    } else if (body.ground.air_time > 0 && !tick.input().teleport) {
        const Vector3f down = -up_direction(body);
        const float speed = dot(body.kinematic_velocity + body.dynamic_velocity, down);
        const float gain = memory.airborne ? (speed - memory.speed) / tick.dt() : tick.settings().gravity;
        // A gain that lasted for just one tick was a push, and will not go on.
        const float acceleration = memory.airborne ? std::min(gain, memory.gain) : gain;
        // Climbing, swimming and flying down are the character's own doing, and so are kinematic.
        const bool falls = dot(body.dynamic_velocity, down) > 0.01F;
        const float fallen = falls ? std::max(memory.fallen + dot(body.velocity, down) * tick.dt(), 0.0F) : 0;
        memory = {fallen, speed, gain, acceleration, true};
    } else {
        memory = {};
    }
}

/// Leaving the air is what takes a character out of an airborne state, before that state's next update.
void LandingBehaviour::exit(MotionTick& tick, Memory& memory) const {
    const ControllerState& body = tick.body();
    if (!memory.airborne || !body.grounded) return;
    const Vector3f down = -up_direction(body);
    const float drop = dot(body.velocity, down) * tick.dt();
    // It met the ground within the tick, and had sped up for only that part of it.
    const float gained = 2 * std::max(memory.acceleration, 0.0F) * std::max(drop, 0.0F);
    const float falling = std::max(memory.speed, 0.0F);
    const float speed =
        std::max(std::sqrt(falling * falling + gained) - dot(body.ground.velocity, down), 0.0F);
    const float fallen = std::max(memory.fallen + drop, 0.0F);
    memory = {};
    if (speed < tick.value(min_impact)) return;
    set_float(tick.parameter_state(), impact.handle, speed);
    set_float(tick.parameter_state(), fall_distance.handle, fallen);
    raise_parameter(tick, event, speed, down * fallen);
}

const FieldTable& FootstepsBehaviour::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, phase), LOPE_FIELD(Memory, left)};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& FootstepsBehaviour::fields() {
    using S = FootstepsBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, stride, .unit = "m", .min = 0.01F, .max = 100, .help = "From one step to the next"),
        LOPE_FIELD(S, min_speed, .unit = "m/s", .min = 0, .help = "Slower than this it makes none"),
        LOPE_FIELD(S, surface, .help = "The int that takes each step's surface id"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors FootstepsBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(surface, ParameterType::integer, "surface", errors);
    return errors;
}

void FootstepsBehaviour::update(MotionTick& tick, Memory& memory) const {
    const ControllerState& body = tick.body();
    if (!body.grounded) return;
    const float speed = length(flatten(own_velocity(body), up_direction(body)));
    if (speed < tick.value(min_speed)) return;
    memory.phase += speed * tick.dt() / tick.value(stride);
    if (memory.phase < 1) return;
    // Several in one tick would sound as one.
    memory.phase -= std::floor(memory.phase);
    memory.left = !memory.left;
    const Vector3f side = rotate(body_rotation(body), Vector3f(memory.left ? 1 : -1, 0, 0));
    set_int(tick.parameter_state(), surface.handle, static_cast<std::int32_t>(body.ground.surface));
    tick.raise({.type = events::footstep,
                .subject = body.ground.surface,
                .value = speed,
                .point = body.position + side * (body.radius / 3),
                .vector = body.ground.surface_normal});
}

}  // namespace lope
