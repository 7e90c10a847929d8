#include <lope/controller/processor.hpp>

#include "controller/limits.hpp"

namespace lope {
namespace {

constexpr const char* anchor_names[] = {"feet", "head"};
constexpr const char* support_names[] = {"none", "face", "edge", "wedge"};

}  // namespace

// A quantity that may be as large as an input can be, either way or upwards from zero.
#define LOPE_SIGNED(Struct, member, units) \
    LOPE_FIELD(Struct, member, .unit = (units), .min = -largest_input, .max = largest_input)
#define LOPE_POSITIVE(Struct, member, units, text) \
    LOPE_FIELD(Struct, member, .unit = (units), .min = 0, .max = largest_input, .help = (text))

const FieldTable& Traction::fields() {
    static constexpr Field list[] = {
        LOPE_POSITIVE(Traction, acceleration, "m/s²", "How fast the input's velocity is taken up"),
        LOPE_POSITIVE(Traction, friction, "m/s²", "How fast it is lost when less is wished"),
        LOPE_POSITIVE(Traction, dynamic_friction, "m/s²", "How fast a push dies away"),
        LOPE_POSITIVE(Traction, drag, "1/s", "The share of the dynamic velocity lost a second"),
    };
    static constexpr auto table = make_table<Traction>(list);
    return table;
}

const FieldTable& ControllerSettings::fields() {
    using S = ControllerSettings;
    static constexpr Field list[] = {
        LOPE_FIELD(S, radius, .unit = "m", .min = smallest_radius, .max = largest_size / 2,
                   .help = "Of the capsule"),
        LOPE_FIELD(S, height, .unit = "m", .min = 2 * smallest_radius, .max = largest_size,
                   .help = "From the feet to the top"),
        LOPE_FIELD(S, step_height, .unit = "m", .min = 0, .max = largest_size,
                   .help = "The highest step climbed, and the deepest drop snapped to"),
        LOPE_FIELD(S, max_slope, .unit = "rad", .min = 1 * degree, .max = 85 * degree,
                   .help = "The steepest ground that can be stood on"),
        LOPE_FIELD(S, skin, .unit = "m", .min = 0.002F, .max = 1, .help = "The gap kept to every surface"),
        LOPE_FIELD(S, mass, .unit = "kg", .min = 0.001F, .max = largest_input,
                   .help = "For impulses, forces and pushes"),
        LOPE_POSITIVE(S, gravity, "m/s²", "The pull against the up direction"),
        LOPE_FIELD(S, ground, .help = "Traction while grounded"),
        LOPE_FIELD(S, air, .help = "Traction in the air"),
        LOPE_FIELD(S, min_pitch, .unit = "rad", .min = -90 * degree, .max = 90 * degree,
                   .help = "The lowest look"),
        LOPE_FIELD(S, max_pitch, .unit = "rad", .min = -90 * degree, .max = 90 * degree,
                   .help = "The highest look"),
        LOPE_FIELD(S, stair_half_life, .unit = "s", .min = 0, .max = 1,
                   .help = "How quickly the visual height catches up after a stair"),
        LOPE_POSITIVE(S, push_force, "N", "The most that it pushes a dynamic body with"),
        LOPE_FIELD(S, collides_with, .help = "A bit for each layer that blocks it"),
        LOPE_FIELD(S, layers, .help = "A bit for each layer that it is on"),
        LOPE_FIELD(S, turn_with_platform, .help = "Whether turning ground turns it"),
        LOPE_FIELD(S, push_characters, .help = "Whether it shoves other characters"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

const FieldTable& Ground::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Ground, normal),
        LOPE_FIELD(Ground, surface_normal),
        LOPE_FIELD(Ground, point, .unit = "m"),
        LOPE_FIELD(Ground, velocity, .unit = "m/s"),
        LOPE_FIELD(Ground, collider),
        LOPE_FIELD(Ground, surface),
        LOPE_FIELD(Ground, air_time, .unit = "s", .min = 0),
    };
    static constexpr auto table = make_table<Ground>(list);
    return table;
}

const FieldTable& ColliderList::fields() {
    static constexpr Field list[] = {LOPE_FIELD(ColliderList, size, .max = capacity),
                                     LOPE_FIELD(ColliderList, ids)};
    static constexpr auto table = make_table<ColliderList>(list);
    return table;
}

const FieldTable& ControllerState::fields() {
    using S = ControllerState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, frame),
        LOPE_FIELD(S, position, .unit = "m"),
        LOPE_FIELD(S, position_remainder, .unit = "m"),
        LOPE_FIELD(S, kinematic_velocity, .unit = "m/s"),
        LOPE_FIELD(S, dynamic_velocity, .unit = "m/s"),
        LOPE_FIELD(S, velocity, .unit = "m/s"),
        LOPE_FIELD(S, look_yaw, .unit = "rad"),
        LOPE_FIELD(S, look_pitch, .unit = "rad"),
        LOPE_FIELD(S, facing, .unit = "rad"),
        LOPE_FIELD(S, radius, .unit = "m", .min = 0),
        LOPE_FIELD(S, height, .unit = "m", .min = 0),
        LOPE_FIELD(S, wished_radius, .unit = "m", .min = 0),
        LOPE_FIELD(S, wished_height, .unit = "m", .min = 0),
        LOPE_FIELD(S, visual_offset, .unit = "m"),
        LOPE_FIELD(S, step_base, .unit = "m"),
        LOPE_FIELD(S, ground),
        LOPE_FIELD(S, support, .choices = support_names),
        LOPE_FIELD(S, anchor, .choices = anchor_names),
        LOPE_FIELD(S, grounded),
        LOPE_FIELD(S, hit_wall),
        LOPE_FIELD(S, hit_ceiling),
        LOPE_FIELD(S, crushed),
        LOPE_FIELD(S, contacts),
        LOPE_FIELD(S, triggers),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

const FieldTable& ControllerInput::fields() {
    using S = ControllerInput;
    static constexpr Field list[] = {
        LOPE_SIGNED(S, velocity, "m/s"),
        LOPE_POSITIVE(S, jump, "m/s", ""),
        LOPE_SIGNED(S, add_velocity, "m/s"),
        LOPE_SIGNED(S, impulse, "N·s"),
        LOPE_SIGNED(S, force, "N"),
        LOPE_SIGNED(S, gravity_scale, ""),
        LOPE_SIGNED(S, kinematic_change, "m/s"),
        LOPE_SIGNED(S, dynamic_change, "m/s"),
        LOPE_SIGNED(S, thrust, "m/s²"),
        LOPE_FIELD(S, traction),
        LOPE_FIELD(S, keep_level, .min = 0, .max = 1),
        LOPE_FIELD(S, keep_vertical, .min = 0, .max = 1),
        LOPE_SIGNED(S, look_yaw, "rad"),
        LOPE_SIGNED(S, look_pitch, "rad"),
        LOPE_SIGNED(S, turn, "rad"),
        LOPE_POSITIVE(S, turn_speed, "rad/s", ""),
        LOPE_SIGNED(S, face_direction, ""),
        LOPE_SIGNED(S, up, ""),
        LOPE_FIELD(S, height, .unit = "m", .min = 0, .max = largest_size),
        LOPE_FIELD(S, radius, .unit = "m", .min = 0, .max = largest_size / 2),
        LOPE_SIGNED(S, destination, "m"),
        LOPE_FIELD(S, face, .choices = controller_facing_names),
        LOPE_FIELD(S, anchor, .choices = anchor_names),
        LOPE_FIELD(S, teleport),
        LOPE_FIELD(S, instant),
        LOPE_FIELD(S, fly),
        LOPE_FIELD(S, clear_dynamic),
        LOPE_FIELD(S, snap),
        LOPE_FIELD(S, ride),
        LOPE_FIELD(S, external),
        LOPE_FIELD(S, own_traction),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

const FieldTable& MovePlan::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(MovePlan, input),
        LOPE_FIELD(MovePlan, traction),
        LOPE_SIGNED(MovePlan, gravity, "m/s²"),
        LOPE_SIGNED(MovePlan, surface_velocity, "m/s"),
        LOPE_SIGNED(MovePlan, wind, "m/s"),
        LOPE_FIELD(MovePlan, blocked),
    };
    static constexpr auto table = make_table<MovePlan>(list);
    return table;
}

#undef LOPE_SIGNED
#undef LOPE_POSITIVE

}  // namespace lope
