#include <lope/motion/states/swim.hpp>

#include "motion/probes.hpp"
#include "motion/senses.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

template <typename Swimmer>
void take_traction(MotionTick& tick, const Swimmer& state) {
    tick.input().traction = {tick.value(state.acceleration), tick.value(state.friction), 0,
                             tick.value(state.drag)};
    tick.input().own_traction = true;
}

/// Has drag pull it towards the velocity of water that moves, as a pool on a ship does.
void drift_with_water(MotionTick& tick, const Selector& water, const Handling& handling) {
    if (!handling.ride || tick.body().grounded) return;
    const std::optional<Placement> pool = find_touched(tick, water, water_surface, false);
    if (pool)
        tick.input().thrust += pool->carry(tick.body().position) * (tick.input().traction.drag / tick.dt());
}

}  // namespace

const FieldTable& FlyState::fields() {
    using S = FlyState;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, speed, "m/s", "The speed at full stick"),
        LOPE_AMOUNT(S, acceleration, "m/s²", "How fast that speed is taken up"),
        LOPE_AMOUNT(S, friction, "m/s²", "How fast it comes back to rest"),
        LOPE_AMOUNT(S, drag, "1/s", "How quickly pushes and falls die away"),
        LOPE_FIELD(S, pitch, .help = "Whether forward follows the pitch of the look"),
        LOPE_FIELD(S, rise, .help = "The switch that takes it up"),
        LOPE_FIELD(S, sink, .help = "The switch that takes it down"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors FlyState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_type(rise, ParameterType::toggle, "rise", errors);
    expect_type(sink, ParameterType::toggle, "sink", errors);
    return errors;
}

void FlyState::steer(MotionTick& tick) const {
    handling.apply(tick);
    take_traction(tick, *this);
    const Vector3f up = up_direction(tick.body());
    Vector3f wish = tick.stick();
    if (pitch) {
        const float angle = look_pitch_now(tick);
        wish += (heading_of(tick) * (cos(angle) - 1) + up * sin(angle)) * get_move(tick.command()).y();
    }
    wish += up *
            (get_float(tick.parameter_state(), rise.handle) - get_float(tick.parameter_state(), sink.handle));
    tick.input().velocity = wish * (tick.value(speed) / std::max(length(wish), 1.0F));
    tick.input().fly = true;
}

const FieldTable& DiveState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(DiveState, water, .help = "Which triggers are water"),
        LOPE_AMOUNT(DiveState, depth, "m", "With the feet no deeper than this, it is at the surface"),
    };
    return LOPE_FLAT_TABLE(DiveState, list, stroke);
}

Errors DiveState::prepare(const Parameters& parameters) const {
    return stroke.prepare(parameters);
}

bool DiveState::can_enter(const MotionTick& tick) const {
    return water_depth(tick, water) > 0;
}

std::string DiveState::explain(const MotionTick& /*tick*/) {
    return "it is not in water";
}

void DiveState::steer(MotionTick& tick) const {
    stroke.steer(tick);
    drift_with_water(tick, water, stroke.handling);
    const float now = water_depth(tick, water);
    if (now > tick.value(depth)) return;
    ControllerInput& input = tick.input();
    const Vector3f up = up_direction(tick.body());
    const float wished = dot(input.velocity, up);
    input.velocity -= up * std::max(wished, 0.0F);
    input.gravity_scale = std::max(input.gravity_scale, 0.0F);
    const bool sinks = wished < -0.01F || dot(Vector3f(kinematic_of(tick) + dynamic_of(tick)), up) < -0.5F;
    if (now == 0 || !sinks) tick.complete();
}

const FieldTable& SurfaceSwimState::fields() {
    using S = SurfaceSwimState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, water, .help = "Which triggers are water"),
        LOPE_DIVISOR(S, depth, "m", "How far under the surface the feet float"),
        LOPE_DIVISOR(S, half_life, "s", "How quickly it comes to that depth"),
        LOPE_AMOUNT(S, speed, "m/s", "The speed at full stick"),
        LOPE_AMOUNT(S, acceleration, "m/s²", "How fast that speed is taken up"),
        LOPE_AMOUNT(S, friction, "m/s²", "How fast it comes back to rest"),
        LOPE_AMOUNT(S, drag, "1/s", "How quickly level pushes die away"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors SurfaceSwimState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

bool SurfaceSwimState::can_enter(const MotionTick& tick) const {
    return water_depth(tick, water) > 0;
}

std::string SurfaceSwimState::explain(const MotionTick& /*tick*/) {
    return "it is not in water";
}

void SurfaceSwimState::steer(MotionTick& tick) const {
    handling.apply(tick);
    stop_flying(tick);
    take_traction(tick, *this);
    ControllerInput& input = tick.input();
    input.velocity = tick.stick() * tick.value(speed);
    const float now = water_depth(tick, water);
    if (now == 0 || input.teleport) return tick.complete();
    drift_with_water(tick, water, handling);

    // A critically damped spring, in closed form. From far below, it comes up at a steady speed.
    const float dt = tick.dt();
    const Vector3f up = up_direction(tick.body());
    const float rate = 1.3862944F / tick.value(half_life);
    const float offset = std::max(tick.value(depth) - now, -1.0F);
    const float rise = dot(dynamic_of(tick), up);
    const float slope = rise + rate * offset;
    const float kept = exp(-rate * dt);
    const float way = (offset + slope * dt) * kept - offset;
    const float end = (rise - rate * slope * dt) * kept;
    const float start = 2 * way / dt - end;
    input.dynamic_change += up * (start - rise);
    // The second term makes up for the drag, which is meant for the level part.
    input.thrust = flatten(input.thrust, up) + up * ((end - start + input.traction.drag * way) / dt);
    // It keeps to a bottom that slopes away, until the water lifts it.
    input.snap = input.snap || offset > 0;
}

}  // namespace lope
