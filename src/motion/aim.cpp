#include <lope/motion/aim.hpp>
#include <lope/motion/types.hpp>

#include "motion/senses.hpp"

namespace lope {
namespace {

float yaw_of_axes(AimAxes axes, const MotionTick& tick) {
    const ControllerState& body = tick.body();
    if (axes == AimAxes::body) return body.facing;
    if (axes == AimAxes::stick) return yaw_towards(body, tick.stick(), body.facing);
    if (axes == AimAxes::travel) return yaw_towards(body, own_velocity(body), body.facing);
    return look_yaw_now(tick);
}

}  // namespace

const FieldTable& Aim::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Aim, axes, .help = "What the direction turns with", .choices = aim_axes_names),
        LOPE_FIELD(Aim, direction, .min = -1e6F, .max = 1e6F,
                   .help = "Left, up and forward along those axes. Its length does not matter"),
        LOPE_FIELD(Aim, from, .help = "A vector parameter that takes the place of the direction"),
    };
    static constexpr auto table = make_table<Aim>(list);
    return table;
}

Errors Aim::check_settings() const {
    Errors errors;
    expect_type(from, ParameterType::vector, "aim.from", errors);
    if (from.name.empty() && length_squared(normalized(direction)) == 0) {
        errors.push_back({"", "aim.direction", "is zero"});
    }
    return errors;
}

Vector3f Aim::in_world(const MotionTick& tick) const {
    Vector3f way = normalized(from.handle ? get_vector(tick.parameter_state(), from.handle) : direction);
    if (axes == AimAxes::world) return way;
    if (axes == AimAxes::look) way = rotate(axis_angle({-1, 0, 0}, look_pitch_now(tick)), way);
    return rotate(tick.body().frame, rotate(axis_angle({0, 1, 0}, yaw_of_axes(axes, tick)), way));
}

}  // namespace lope
