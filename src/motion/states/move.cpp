#include <lope/motion/states/move.hpp>

#include "motion/probes.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>

namespace lope {
namespace {

/// The multipliers blend smoothly round the stick, and leave its direction alone.
float share_of_speed(const Vector2f& stick, float strafe, float reverse) {
    if (strafe == 1 && reverse == 1) return 1;
    const float size = length(stick);
    if (size == 0) return 1;
    return length(Vector2f(stick.x() * strafe, stick.y() * (stick.y() < 0 ? reverse : 1.0F))) / size;
}

}  // namespace

const FieldTable& MoveState::fields() {
    using S = MoveState;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, speed, "m/s", "The speed at full stick"),
        LOPE_AMOUNT(S, run_speed, "m/s", "The speed at full stick, while running"),
        LOPE_FIELD(S, run, .help = "The switch that makes it run"),
        LOPE_FIELD(S, strafe, .min = 0, .max = 10, .help = "The share of the speed to the side"),
        LOPE_FIELD(S, reverse, .min = 0, .max = 10, .help = "The share of the speed backwards"),
        LOPE_AMOUNT(S, acceleration, "m/s²",
                    "How fast the stick's velocity is taken up. Zero takes the controller's"),
        LOPE_AMOUNT(S, friction, "m/s²", "How fast it is lost. Zero takes the controller's"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors MoveState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_type(run, ParameterType::toggle, "run", errors);
    return errors;
}

void MoveState::steer(MotionTick& tick) const {
    handling.apply(tick);
    stop_flying(tick);
    const float share = share_of_speed(get_move(tick.command()), tick.value(strafe), tick.value(reverse));
    ControllerInput& input = tick.input();
    input.velocity =
        tick.stick() * (share * tick.value(get_bool(tick.parameter_state(), run.handle) ? run_speed : speed));
    const float gain = tick.value(acceleration);
    const float loss = tick.value(friction);
    if (!tick.body().grounded || gain + loss == 0) return;
    input.own_traction = true;
    input.traction = tick.settings().ground;
    if (gain > 0) input.traction.acceleration = gain;
    if (loss > 0) input.traction.friction = loss;
}

const FieldTable& WadeState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(WadeState, water, .help = "Which triggers are water"),
        LOPE_DIVISOR(WadeState, deep, "m", "The depth at which it is slowest"),
        LOPE_SHARE(WadeState, slowest, "The share of the speed that is left there"),
    };
    return LOPE_FLAT_TABLE(WadeState, list, move);
}

Errors WadeState::prepare(const Parameters& parameters) const {
    return move.prepare(parameters);
}

bool WadeState::can_enter(const MotionTick& tick) const {
    return water_depth(tick, water) > 0;
}

std::string WadeState::explain(const MotionTick& /*tick*/) {
    return "it is not in water";
}

void WadeState::steer(MotionTick& tick) const {
    move.steer(tick);
    const float depth = water_depth(tick, water);
    tick.input().velocity *= 1 - (1 - tick.value(slowest)) * std::min(depth / tick.value(deep), 1.0F);
    if (depth == 0) tick.complete();
}

}  // namespace lope
