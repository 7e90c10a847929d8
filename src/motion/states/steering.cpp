#include "motion/states/steering.hpp"

#include <lope/core/origin.hpp>

#include "core/sin_cos.hpp"
#include "motion/senses.hpp"
#include "motion/states/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

Vector3f kept_part(const MotionTick& tick, const Vector3f& velocity) {
    const ControllerInput& input = tick.input();
    if (input.teleport) return Vector3f::Zero();
    if (input.keep_level == 1 && input.keep_vertical == 1) return velocity;
    const Vector3f level = flatten(velocity, up_direction(tick.body()));
    return level * input.keep_level + (velocity - level) * input.keep_vertical;
}

}  // namespace

std::span<const Field> join_fields(std::span<Field> room, std::span<const Field> own, const FieldTable& last,
                                   std::size_t offset) {
    assert(own.size() + last.fields.size() <= room.size());
    std::size_t count = 0;
    for (const Field& field : own) room[count++] = field;
    for (const Field& field : last.fields) {
        room[count] = field;
        room[count++].offset += static_cast<std::uint32_t>(offset);
    }
    return room.first(count);
}

const FieldTable& Handling::fields() {
    using S = Handling;
    static constexpr Field list[] = {
        LOPE_FIELD(S, face, .help = "What the body turns towards", .choices = facing_names),
        LOPE_FIELD(S, face_target, .unit = world_place,
                   .help = "The vector or transform that it faces, if `face` is `target`"),
        LOPE_FIELD(S, turn_speed, .unit = "rad/s", .min = 0, .max = fastest_turn,
                   .help = "The fastest that the body turns. Zero is at once"),
        LOPE_FIELD(S, gravity_scale, .min = -100, .max = 100,
                   .help = "Multiplies the controller's gravity. Below zero it lifts"),
        LOPE_FIELD(S, snap, .help = "Whether it keeps to the ground down slopes and stairs"),
        LOPE_FIELD(S, ride,
                   .help = "Whether it moves with the ground, or with the wall, ledge, ladder, water or "
                           "anchor that it uses"),
        LOPE_FIELD(S, external, .help = "Whether pushes from game code and behaviours act on it"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors Handling::check_settings() const {
    return check_facing(face, face_target);
}

void Handling::apply(MotionTick& tick) const {
    steer_facing(tick, face, face_target, tick.value(turn_speed));
    ControllerInput& input = tick.input();
    input.gravity_scale *= tick.value(gravity_scale);
    input.snap = input.snap && snap;
    input.ride = input.ride && ride;
    input.external = input.external && external;
}

Vector3f kinematic_of(const MotionTick& tick) {
    return kept_part(tick, tick.body().kinematic_velocity) + tick.input().kinematic_change;
}

Vector3f dynamic_of(const MotionTick& tick) {
    if (tick.input().clear_dynamic) return tick.input().dynamic_change;
    return kept_part(tick, tick.body().dynamic_velocity) + tick.input().dynamic_change;
}

void set_kinematic(MotionTick& tick, const Vector3f& velocity) {
    ControllerInput& input = tick.input();
    input.dynamic_change = dynamic_of(tick);
    input.kinematic_change = velocity;
    input.keep_level = input.keep_vertical = 0;
}

void set_dynamic(MotionTick& tick, const Vector3f& velocity) {
    tick.input().clear_dynamic = true;
    tick.input().dynamic_change = velocity;
}

void stop_flying(MotionTick& tick) {
    if (tick.elapsed() > 0) return;
    const Vector3f up = up_direction(tick.body());
    const float rise = dot(kinematic_of(tick), up);
    if (std::abs(rise) < 1e-3F) return;
    tick.input().kinematic_change -= up * rise;
    tick.input().dynamic_change += up * rise;
}

void glide(MotionTick& tick, Vector3f start, Vector3f end) {
    const Vector3f up = up_direction(tick.body());
    const float rise = dot(end, up);
    // Rounding must not lift it off the ground.
    const bool stays_down = tick.body().grounded && rise < 1e-3F;
    if (stays_down) {
        start = flatten(start, up);
        end = flatten(end, up);
    } else if (tick.body().grounded) {
        // The ground would take the dynamic velocity that a slower start needs.
        start += up * std::max(rise - dot(start, up), 0.0F);
    }
    ControllerInput& input = tick.input();
    input.velocity = end;
    input.instant = true;
    input.fly = !stays_down && std::abs(rise) > 1e-5F;
    // The difference is a dynamic velocity that the thrust brings to nothing just as the tick ends.
    const Vector3f change = end - start;
    const float most = 1e5F * tick.dt();
    const Vector3f bounded = change * (most / std::max(length(change), most));
    input.dynamic_change -= bounded;
    input.thrust += bounded / tick.dt();
    input.traction = {.dynamic_friction = 0};
    input.own_traction = true;
}

Vector3f start_for(const MotionTick& tick, const Vector3f& way, const Vector3f& end) {
    return way * (2 / tick.dt()) - end;
}

float gravity_of(const MotionTick& tick, const Handling& handling) {
    return tick.settings().gravity * tick.value(handling.gravity_scale);
}

float launch_speed(const MotionTick& tick, const Handling& handling, float height) {
    return std::sqrt(2 * std::max(gravity_of(tick, handling), 0.0F) * height);
}

void complete_at_apex(MotionTick& tick) {
    const ControllerState& body = tick.body();
    const bool has_left = tick.elapsed() > 0;
    if (has_left && (body.grounded || dot(body.dynamic_velocity, up_direction(body)) <= 0)) tick.complete();
}

void face_travel_as(MotionTick& tick, const Vector3f& direction) {
    ControllerInput& input = tick.input();
    if (input.face != ControllerFacing::travel) return;
    input.face = ControllerFacing::direction;
    input.face_direction = direction;
}

Vector3f heading_of(const MotionTick& tick) {
    const SinCos yaw = sin_cos(look_yaw_now(tick));
    return rotate(tick.body().frame, Vector3f(yaw.sin, 0, yaw.cos));
}

Vector3f middle_of(const ControllerState& body) {
    return body.position + up_direction(body) * (body.height / 2);
}

void expect_point(const ParameterName& setting, const char* place, Errors& errors) {
    const ParameterType type = setting.handle.type;
    if (setting.name.empty()) {
        errors.push_back({"", place, "is missing"});
    } else if (type != ParameterType::vector && type != ParameterType::transform) {
        errors.push_back(
            {"", place,
             fmt::format(R"(expected a parameter of type vector or transform, but "{}" is of type {})",
                         setting.name, parameter_type_names[static_cast<std::size_t>(type)])});
    }
}

Vector3f get_point(const MotionTick& tick, const ParameterName& setting) {
    if (setting.handle.type == ParameterType::vector)
        return get_vector(tick.parameter_state(), setting.handle);
    return get_transform(tick.parameter_state(), setting.handle).position;
}

}  // namespace lope
