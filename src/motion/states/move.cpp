#include <lope/motion/states/move.hpp>

#include "motion/states/facing.hpp"

namespace lope {

const FieldTable& MoveState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(MoveState, speed, .unit = "m/s", .min = 0, .max = 1000, .help = "At full stick"),
        LOPE_FIELD(MoveState, run_speed, .unit = "m/s", .min = 0, .max = 1000,
                   .help = "At full stick, while running"),
        LOPE_FIELD(MoveState, run, .help = "The switch that makes it run"),
        LOPE_FIELD(MoveState, face, .help = "What the body turns towards", .choices = face_names),
        LOPE_FIELD(MoveState, turn_speed, .unit = "rad/s", .min = 0, .help = "Zero is at once"),
    };
    static constexpr auto table = make_table<MoveState>(list);
    return table;
}

Errors MoveState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = check_facing(face);
    expect_type(run, ParameterType::toggle, "run", errors);
    return errors;
}

void MoveState::steer(MotionTick& tick) const {
    ControllerInput& input = tick.input();
    input.velocity = tick.stick() * tick.value(get_bool(tick.parameters(), run.handle) ? run_speed : speed);
    input.face = face;
    input.turn_speed = tick.value(turn_speed);
}

}  // namespace lope
