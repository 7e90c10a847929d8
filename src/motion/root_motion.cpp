#include <lope/core/origin.hpp>
#include <lope/motion/root_motion.hpp>

namespace lope {

const FieldTable& RootMotionState::fields() {
    using S = RootMotionState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, input_x, .help = "The float that takes the stick, to the body's right"),
        LOPE_FIELD(S, input_y, .help = "The float that takes the stick, ahead of the body"),
        LOPE_FIELD(S, input_size, .help = "The float that takes how far the stick is pushed"),
        LOPE_FIELD(S, input_angle, .help = "The float that takes the stick's degrees to the body's left"),
        LOPE_FIELD(S, speed, .unit = "m/s", .min = 0, .max = 1000,
                   .help = "What the predicted trajectory expects at full stick"),
        LOPE_FIELD(S, face, .help = "What the body turns towards", .choices = facing_names),
        LOPE_FIELD(S, face_target, .unit = world_place, .help = "The vector or transform to face"),
        LOPE_FIELD(S, turn_speed, .unit = "rad/s", .min = 0, .max = fastest_turn,
                   .help = "The fastest that the body turns. Zero is at once"),
        LOPE_FIELD(S, fly, .help = "Follows the animation up and down too, with no gravity"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors RootMotionState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = check_facing(face, face_target);
    expect_type(input_x, ParameterType::real, "input_x", errors);
    expect_type(input_y, ParameterType::real, "input_y", errors);
    expect_type(input_size, ParameterType::real, "input_size", errors);
    expect_type(input_angle, ParameterType::real, "input_angle", errors);
    return errors;
}

void RootMotionState::steer(MotionTick& tick) const {
    const Vector3f stick = tick.stick();
    const Vector3f seen = rotate(inverse(body_rotation(tick.body())), stick);
    const float size = length(get_move(tick.command()));
    // The body's +X is its left.
    set_float(tick.parameter_state(), input_x.handle, -seen.x());
    set_float(tick.parameter_state(), input_y.handle, seen.z());
    set_float(tick.parameter_state(), input_size.handle, size);
    if (input_angle.handle) {
        set_float(tick.parameter_state(), input_angle.handle,
                  size > 0 ? atan2(seen.x(), seen.z()) / degree : 0);
    }

    ControllerInput& input = tick.input();
    input.velocity = stick * tick.value(speed);
    steer_facing(tick, face, face_target, tick.value(turn_speed));
    tick.move_by_root_motion();
    if (!fly) return;
    input.fly = input.clear_dynamic = true;
    input.snap = false;
    input.gravity_scale = 0;
}

const FieldTable& RootMotionBehaviour::fields() {
    using S = RootMotionBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, strength, .min = 0, .max = 1,
                   .help = "0 is the state's own move, and 1 the animation's"),
        LOPE_FIELD(S, fade_in, .unit = "s", .min = 0, .max = 1000,
                   .help = "The time from none to its strength"),
        LOPE_FIELD(S, fade_out, .unit = "s", .min = 0, .max = 1000,
                   .help = "The time back to none. It goes on in whatever state comes next"),
        LOPE_FIELD(S, turn, .help = "Whether the turn is mixed too"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

void RootMotionBehaviour::update(MotionTick& tick) const {
    tick.mix_root_motion({tick.value(strength), tick.value(fade_in), tick.value(fade_out), turn});
}

}  // namespace lope
