#include <lope/motion/facing.hpp>

#include <fmt/format.h>

namespace lope {

Errors check_facing(Facing face, const ParameterName& face_target) {
    const auto fault = [](std::string cause) { return Errors{{"", "face_target", std::move(cause)}}; };
    if (face_target.name.empty()) return face == Facing::target ? fault("is missing") : Errors{};
    if (face != Facing::target) return fault(R"(has no effect unless "face" is "target")");
    const ParameterType type = face_target.handle.type;
    if (type == ParameterType::vector || type == ParameterType::transform) return {};
    return fault(fmt::format(R"(expected a parameter of type vector or transform, but "{}" is of type {})",
                             face_target.name, parameter_type_names[static_cast<std::size_t>(type)]));
}

void steer_facing(MotionTick& tick, Facing face, const ParameterName& face_target, float turn_speed) {
    // In the order of Facing. Root motion will replace the turn, but the trajectory must lead it somewhere.
    constexpr ControllerFacing faces[] = {ControllerFacing::look, ControllerFacing::travel,
                                          ControllerFacing::direction, ControllerFacing::travel,
                                          ControllerFacing::keep};
    ControllerInput& input = tick.input();
    input.face = faces[static_cast<std::size_t>(face)];
    input.turn_speed = turn_speed;
    if (face == Facing::root_motion) tick.turn_by_root_motion();
    if (face != Facing::target) return;
    const Parameter target = face_target.handle;
    const Vector3f point = target.type == ParameterType::vector
                               ? get_vector(tick.parameter_state(), target)
                               : get_transform(tick.parameter_state(), target).position;
    input.face_direction = normalized(Vector3f(point - tick.body().position));
}

}  // namespace lope
