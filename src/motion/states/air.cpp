#include <lope/motion/states/air.hpp>

#include "motion/states/facing.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

float rising_speed(const ControllerState& body) {
    return dot(body.dynamic_velocity, up_direction(body));
}

}  // namespace

const FieldTable& FallState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(FallState, speed, .unit = "m/s", .min = 0, .max = 1000,
                   .help = "The level speed that the stick can build up"),
        LOPE_FIELD(FallState, face, .help = "What the body turns towards", .choices = face_names),
        LOPE_FIELD(FallState, turn_speed, .unit = "rad/s", .min = 0, .help = "Zero is at once"),
    };
    static constexpr auto table = make_table<FallState>(list);
    return table;
}

Errors FallState::prepare(const Parameters& /*parameters*/) const {
    return check_facing(face);
}

void FallState::steer(MotionTick& tick) const {
    const float carried = length(flatten(tick.body().kinematic_velocity, up_direction(tick.body())));
    ControllerInput& input = tick.input();
    input.velocity = tick.stick() * std::max(tick.value(speed), carried);
    input.face = face;
    input.turn_speed = tick.value(turn_speed);
}

const FieldTable& JumpState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(JumpState, height, .unit = "m", .min = 0, .max = 1000, .help = "How far the feet rise"),
        LOPE_FIELD(JumpState, air, .help = "How it is steered on the way up"),
    };
    static constexpr auto table = make_table<JumpState>(list);
    return table;
}

Errors JumpState::prepare(const Parameters& parameters) const {
    return located(air.prepare(parameters), "", "air");
}

void JumpState::enter(MotionTick& tick) const {
    const float speed = std::sqrt(2 * std::max(tick.settings().gravity, 0.0F) * tick.value(height));
    const ControllerState& body = tick.body();
    if (body.grounded) {
        tick.input().jump = speed;
    } else {
        tick.input().add_velocity += up_direction(body) * std::max(speed - rising_speed(body), 0.0F);
    }
}

void JumpState::steer(MotionTick& tick) const {
    air.steer(tick);
}

void JumpState::update(MotionTick& tick) {
    const ControllerState& body = tick.body();
    const bool has_left = tick.elapsed() > 0;
    if (has_left && (body.grounded || rising_speed(body) <= 0)) tick.complete();
}

}  // namespace lope
