#include <lope/core/comparison.hpp>
#include <lope/motion/states/air.hpp>

#include "motion/probes.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

float rising_speed(const MotionTick& tick) {
    return dot(dynamic_of(tick), up_direction(tick.body()));
}

/// As a dynamic velocity, it is not worn down by air friction, so the arc is a true parabola.
void throw_at(MotionTick& tick, const Vector3f& velocity, bool replace) {
    if (replace) set_kinematic(tick, Vector3f::Zero());
    set_dynamic(tick, replace ? velocity : Vector3f(dynamic_of(tick) + velocity));
}

Errors check_air(const FallState& air, const Parameters& parameters) {
    return located(air.prepare(parameters), "", "air");
}

}  // namespace

const FieldTable& FallState::fields() {
    static constexpr Field list[] = {
        LOPE_AMOUNT(FallState, speed, "m/s",
                    "The level speed that the stick can build up. A faster take-off keeps its own"),
        LOPE_AMOUNT(FallState, acceleration, "m/s²",
                    "How fast the stick's velocity is taken up. Zero takes the controller's"),
        LOPE_AMOUNT(FallState, friction, "m/s²", "How fast it is lost. Zero takes the controller's"),
        LOPE_SHARE(FallState, control, "Multiplies the acceleration and the friction"),
    };
    return LOPE_FLAT_TABLE(FallState, list, handling);
}

Errors FallState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

void FallState::steer(MotionTick& tick) const {
    handling.apply(tick);
    stop_flying(tick);
    const float carried = length(flatten(kinematic_of(tick), up_direction(tick.body())));
    ControllerInput& input = tick.input();
    input.velocity = tick.stick() * std::max(tick.value(speed), carried);

    // The air's from the tick of the take-off on, so that the ground's grip does not last a tick longer.
    Traction& traction = input.traction = tick.settings().air;
    input.own_traction = true;
    if (tick.body().grounded) traction.dynamic_friction = tick.settings().ground.dynamic_friction;
    if (const float gain = tick.value(acceleration); gain > 0) traction.acceleration = gain;
    if (const float loss = tick.value(friction); loss > 0) traction.friction = loss;
    traction.acceleration *= tick.value(control);
    traction.friction *= tick.value(control);
}

const FieldTable& JumpState::fields() {
    using S = JumpState;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, height, "m", "How far the feet rise, if the air has no drag"),
        LOPE_FIELD(S, hold, .help = "The switch that must stay on for the full height"),
        LOPE_DIVISOR(S, min_height, "m", "How far they rise if it is never on"),
        LOPE_AMOUNT(S, leap, "m/s", "The least speed at which it leaves the way that the stick points"),
        LOPE_SHARE(S, redirect, "How much of the level velocity is turned to where the stick points"),
        LOPE_FIELD(S, air, .help = "How it is steered on the way up"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors JumpState::prepare(const Parameters& parameters) const {
    Errors errors = check_air(air, parameters);
    expect_type(hold, ParameterType::toggle, "hold", errors);
    return errors;
}

void JumpState::enter(MotionTick& tick) const {
    stop_flying(tick);
    const float speed = launch_speed(tick, air.handling, tick.value(height));
    if (tick.body().grounded && !tick.input().teleport) {
        tick.input().jump = std::max(speed - std::max(rising_speed(tick), 0.0F), 0.0F);
    } else {
        tick.input().dynamic_change += up_direction(tick.body()) * std::max(speed - rising_speed(tick), 0.0F);
    }

    // Only the ground wears a push down, so one that stayed dynamic would outlast any number of hops.
    if (tick.body().grounded || tick.value(redirect) > 0) {
        const Vector3f pushed = flatten(dynamic_of(tick), up_direction(tick.body()));
        tick.input().dynamic_change -= pushed;
        tick.input().kinematic_change += pushed;
    }

    const Vector3f stick = tick.stick();
    const Vector3f way = normalized(stick);
    if (length_squared(way) == 0 || tick.value(redirect) + tick.value(leap) == 0) return;
    Vector3f level = kinematic_of(tick);
    level += (way * length(level) - level) * tick.value(redirect);
    if (const float least = tick.value(leap) * length(stick); least > 0) {
        level += way * std::max(least - dot(level, way), 0.0F);
    }
    set_kinematic(tick, level);
}

void JumpState::steer(MotionTick& tick) const {
    air.steer(tick);
    if (!hold.handle || get_bool(tick.parameter_state(), hold.handle)) return;
    // More gravity shrinks what is left of the rise in proportion, with no jolt. It ends at the apex.
    const float gravity = gravity_of(tick, air.handling);
    if (gravity <= 0) return;
    const float to_apex = (rising_speed(tick) + tick.input().jump) / (gravity * tick.dt());
    tick.input().gravity_scale *=
        std::max(std::min(tick.value(height) / tick.value(min_height), to_apex), 1.0F);
}

void JumpState::update(MotionTick& tick) {
    complete_at_apex(tick);
}

const FieldTable& ImpulseState::fields() {
    using S = ImpulseState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, aim, .help = "Which way it is thrown"),
        LOPE_AMOUNT(S, speed, "m/s", "How fast it is thrown"),
        LOPE_FIELD(S, replace, .help = "Whether it loses the velocity that it had"),
        LOPE_FIELD(S, air, .help = "How it is steered on the way up"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors ImpulseState::prepare(const Parameters& parameters) const {
    Errors errors = aim.check_settings();
    for (Error& error : check_air(air, parameters)) errors.push_back(std::move(error));
    return errors;
}

void ImpulseState::enter(MotionTick& tick) const {
    throw_at(tick, aim.in_world(tick) * tick.value(speed), replace);
}

void ImpulseState::steer(MotionTick& tick) const {
    air.steer(tick);
}

void ImpulseState::update(MotionTick& tick) {
    complete_at_apex(tick);
}

const FieldTable& BoostPadState::fields() {
    using S = BoostPadState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, pad, .help = "Which colliders are pads"),
        LOPE_AMOUNT(S, up, "m/s", "The throw along the pad's own +Y"),
        LOPE_AMOUNT(S, forward, "m/s", "The throw along the pad's own +Z"),
        LOPE_FIELD(S, replace, .help = "Whether it loses the velocity that it had"),
        LOPE_FIELD(S, air, .help = "How it is steered on the way up"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors BoostPadState::prepare(const Parameters& parameters) const {
    return check_air(air, parameters);
}

bool BoostPadState::can_enter(const MotionTick& tick) const {
    return find_touched(tick, pad, pad_surface, true).has_value();
}

std::string BoostPadState::explain(const MotionTick& /*tick*/) {
    return "it touches no pad";
}

void BoostPadState::enter(MotionTick& tick) const {
    const std::optional<Placement> found = find_touched(tick, pad, pad_surface, true);
    if (!found) return;
    Vector3f velocity = rotate(found->from.rotation, Vector3f(0, tick.value(up), tick.value(forward)));
    // On the ground, the controller adds the ground's velocity.
    if (replace && air.handling.ride && !tick.body().grounded) {
        velocity += found->carry(tick.body().position) / tick.dt();
    }
    throw_at(tick, velocity, replace);
}

void BoostPadState::steer(MotionTick& tick) const {
    air.steer(tick);
}

void BoostPadState::update(MotionTick& tick) {
    complete_at_apex(tick);
}

const FieldTable& JetpackState::fields() {
    using S = JetpackState;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, thrust, "m/s²", "The upward acceleration, against which gravity still pulls"),
        LOPE_AMOUNT(S, max_rise, "m/s", "The upward speed at which the thrust eases off"),
        LOPE_FIELD(S, fire, .help = "The switch that fires it. With none, it always fires"),
        LOPE_FIELD(S, fuel, .help = "The float that holds the fuel. With none, it never runs out"),
        LOPE_AMOUNT(S, burn, "1/s", "The fuel used while it fires"),
        LOPE_AMOUNT(S, refuel, "1/s", "The fuel regained while it does not"),
        LOPE_FIELD(S, capacity, .min = 0, .max = 1e6F, .help = "The most that it refuels to"),
        LOPE_FIELD(S, min_fuel, .min = 0, .max = 1e6F,
                   .help = "It refuses entry with no more fuel than this"),
        LOPE_FIELD(S, air, .help = "How it is steered"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors JetpackState::prepare(const Parameters& parameters) const {
    Errors errors = check_air(air, parameters);
    expect_type(fire, ParameterType::toggle, "fire", errors);
    expect_type(fuel, ParameterType::real, "fuel", errors);
    return errors;
}

bool JetpackState::can_enter(const MotionTick& tick) const {
    return !fuel.handle || get_float(tick.parameter_state(), fuel.handle) > tick.value(min_fuel);
}

std::string JetpackState::explain(const MotionTick& tick) const {
    return lope::explain(fuel.name, get_float(tick.parameter_state(), fuel.handle), Compare::greater,
                         tick.value(min_fuel));
}

void JetpackState::steer(MotionTick& tick) const {
    air.steer(tick);
    const float dt = tick.dt();
    const float left = get_float(tick.parameter_state(), fuel.handle);
    if (fire.handle && !get_bool(tick.parameter_state(), fire.handle)) {
        const float filled = std::min(left + tick.value(refuel) * dt, tick.value(capacity));
        set_float(tick.parameter_state(), fuel.handle, std::max(filled, left));
        if (tick.body().grounded) tick.complete();
        return;
    }
    float push = tick.value(thrust);
    if (const float needed = tick.value(burn) * dt; fuel.handle && needed > 0) {
        set_float(tick.parameter_state(), fuel.handle, std::max(left - needed, 0.0F));
        push *= std::clamp(left / needed, 0.0F, 1.0F);
        if (left <= needed) tick.complete();
    }
    const float to_limit = (tick.value(max_rise) - rising_speed(tick)) / dt + gravity_of(tick, air.handling);
    tick.input().thrust += up_direction(tick.body()) * std::clamp(to_limit, 0.0F, push);
}

}  // namespace lope
