#include "character/change.hpp"

#include "controller/limits.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr const char* change_type_names[] = {
    "impulse",    "add_velocity",   "teleport",     "face",       "set_float",    "set_int",
    "set_vector", "set_transform",  "block",        "unblock",    "add_override", "remove_override",
    "play",       "set_controller", "add_waypoint", "clear_path", "set_up"};

const char* first_not_finite(const Change& change) {
    if (!is_finite(change.rotation)) return "change.rotation";
    if (!is_finite(change.vector)) return "change.vector";
    return std::isfinite(change.real) ? nullptr : "change.real";
}

bool controller_takes(const Vector3f& vector) {
    return std::max({std::abs(vector.x()), std::abs(vector.y()), std::abs(vector.z())}) <= largest_input;
}

bool fits(ChangeType change, ParameterType parameter) {
    const bool is_flag = parameter == ParameterType::toggle || parameter == ParameterType::trigger;
    switch (change) {
        case ChangeType::set_float:
        case ChangeType::set_int:
            return is_flag || parameter == ParameterType::real || parameter == ParameterType::integer;
        case ChangeType::set_vector:
            return parameter == ParameterType::vector;
        case ChangeType::set_transform:
            return parameter == ParameterType::transform;
        case ChangeType::block:
        case ChangeType::unblock:
            return is_flag;
        default:
            return false;
    }
}

}  // namespace

Change Change::impulse(const Vector3f& impulse) {
    return {.vector = impulse, .type = ChangeType::impulse};
}

Change Change::add_velocity(const Vector3f& velocity) {
    return {.vector = velocity, .type = ChangeType::add_velocity};
}

Change Change::teleport(const Vector3f& position) {
    return {.vector = position, .type = ChangeType::teleport};
}

Change Change::set_up(const Vector3f& up) {
    return {.vector = up, .type = ChangeType::set_up};
}

Change Change::face(float yaw) {
    return {.real = yaw, .type = ChangeType::face};
}

Change Change::face_body(float yaw) {
    return {.real = yaw, .integer = 1, .type = ChangeType::face};
}

Change Change::set_float(Key parameter, float value) {
    return {.real = value, .name = parameter, .type = ChangeType::set_float};
}

Change Change::set_int(Key parameter, std::int32_t value) {
    return {.integer = value, .name = parameter, .type = ChangeType::set_int};
}

Change Change::set_bool(Key parameter, bool value) {
    return set_int(parameter, value ? 1 : 0);
}

Change Change::set_vector(Key parameter, const Vector3f& value) {
    return {.vector = value, .name = parameter, .type = ChangeType::set_vector};
}

Change Change::set_transform(Key parameter, const Transform& value) {
    return {.rotation = value.rotation,
            .vector = value.position,
            .name = parameter,
            .type = ChangeType::set_transform};
}

Change Change::block(Key parameter) {
    return {.name = parameter, .type = ChangeType::block};
}

Change Change::unblock(Key parameter) {
    return {.name = parameter, .type = ChangeType::unblock};
}

Change Change::add_override(Key set) {
    return {.name = set, .type = ChangeType::add_override};
}

Change Change::remove_override(Key set) {
    return {.name = set, .type = ChangeType::remove_override};
}

Change Change::play(Key state, Key layer, float duration, float offset, bool inertial) {
    return {.vector = {offset, inertial ? 1.0F : 0.0F, 0},
            .real = duration,
            .integer = static_cast<std::int32_t>(layer.hash),
            .name = state,
            .type = ChangeType::play};
}

Change Change::set_controller(Key setting, double value) {
    // A mask of layers has more bits than a float.
    const std::uint32_t bits = value >= 0 && value <= 0xFFFFFFFFU ? static_cast<std::uint32_t>(value) : 0;
    const bool fits_float = std::abs(value) <= std::numeric_limits<float>::max();
    return {.real = fits_float ? static_cast<float>(value) : std::numeric_limits<float>::infinity(),
            .integer = static_cast<std::int32_t>(bits),
            .name = setting,
            .type = ChangeType::set_controller};
}

Change Change::add_waypoint(const Vector3f& point) {
    return {.vector = point, .type = ChangeType::add_waypoint};
}

Change Change::clear_path() {
    return {.type = ChangeType::clear_path};
}

const FieldTable& Change::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Change, rotation), LOPE_FIELD(Change, vector),
        LOPE_FIELD(Change, real),     LOPE_FIELD(Change, integer),
        LOPE_FIELD(Change, name),     LOPE_FIELD(Change, type, .choices = change_type_names),
    };
    static constexpr auto table = make_table<Change>(list);
    return table;
}

const char* change_body(const Change& change, const ControllerState& body, ControllerInput& input) {
    if (const char* fault = first_not_finite(change)) return fault;
    // Left to the controller, it would be refused together with the changes that it had joined or replaced.
    if (!controller_takes(change.vector)) return "change.vector";
    if (change.type == ChangeType::impulse) {
        input.impulse += change.vector;
    } else if (change.type == ChangeType::add_velocity) {
        input.add_velocity += change.vector;
    } else if (change.type == ChangeType::teleport) {
        // It arrives at rest, so only the pushes that come after count.
        input.impulse = input.add_velocity = Vector3f::Zero();
        input.teleport = true;
        input.destination = change.vector;
    } else if (change.type == ChangeType::set_up) {
        if (length_squared(change.vector) == 0) return "change.vector";
        input.up = change.vector;
    } else {
        if (change.integer == 0) input.look_yaw = wrap_angle(change.real - body.look_yaw);
        input.turn = wrap_angle(change.real - body.facing);
    }
    return nullptr;
}

const char* change_parameter(const Change& change, const Parameters& parameters, State values) {
    if (const char* fault = first_not_finite(change)) return fault;
    const Parameter parameter = parameters.find(change.name);
    if (!parameter) return "change.name";
    if (!fits(change.type, parameter.type)) return "change.type";

    if (change.type == ChangeType::set_float) set_float(values, parameter, change.real);
    if (change.type == ChangeType::set_int) set_int(values, parameter, change.integer);
    if (change.type == ChangeType::set_vector) set_vector(values, parameter, change.vector);
    if (change.type == ChangeType::set_transform) {
        set_transform(values, parameter, {change.vector, normalized(change.rotation)});
    }
    if (change.type == ChangeType::block) block(values, parameter);
    if (change.type == ChangeType::unblock) unblock(values, parameter);
    return nullptr;
}

const char* change_animation(const Change& change, const StateMachine& machine, State state,
                             const AnimationContext& context) {
    if (const char* fault = first_not_finite(change)) return fault;
    Key layer;
    layer.hash = static_cast<std::uint32_t>(change.integer);
    const Crossfade fade{
        .duration = change.real, .offset = change.vector.x(), .inertial = change.vector.y() != 0};
    return machine.play(state, change.name, fade, layer, context) ? nullptr : "change.play";
}

}  // namespace lope
