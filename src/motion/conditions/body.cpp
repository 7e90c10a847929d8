#include <lope/motion/conditions/body.hpp>

#include "motion/senses.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

constexpr const char* collision_names[] = {"anything", "floor", "wall", "ceiling", "crusher"};
constexpr const char* velocity_part_names[] = {"level", "whole", "up", "forward", "right"};
constexpr const char* stick_part_names[] = {"size", "forward", "right"};

float slope_under(const ControllerState& body, bool along_travel) {
    const Vector3f normal = rotate(inverse(body.frame), body.ground.surface_normal);
    if (!along_travel) return atan2(length(Vector2f(normal.x(), normal.z())), normal.y());
    const float yaw = yaw_towards(body, own_velocity(body), body.facing);
    return atan2(-(normal.x() * sin(yaw) + normal.z() * cos(yaw)), normal.y());
}

bool collided(const ControllerState& body, CollisionCondition::With with) {
    const bool flags[] = {body.grounded || body.hit_wall || body.hit_ceiling, body.grounded, body.hit_wall,
                          body.hit_ceiling, body.crushed};
    return flags[static_cast<std::size_t>(with)];
}

float velocity_part(const ControllerState& body, VelocityCondition::Part part) {
    using Part = VelocityCondition::Part;
    const Vector3f velocity = own_velocity(body);
    if (part == Part::level) return length(flatten(velocity, up_direction(body)));
    if (part == Part::whole) return length(velocity);
    if (part == Part::up) return dot(velocity, up_direction(body));
    const Vector3f local = in_body_axes(body, velocity);
    return part == Part::forward ? local.z() : -local.x();
}

float stick_part(const Command& command, StickCondition::Part part) {
    const Vector2f stick = get_move(command);
    if (part == StickCondition::Part::size) return length(stick);
    return part == StickCondition::Part::forward ? stick.y() : stick.x();
}

/// rad between the stick and the way that is asked for.
float stick_error(const StickDirectionCondition& self, const MotionTick& tick) {
    const Vector2f stick = get_move(tick.command());
    const float look = self.from_body ? look_yaw_now(tick) - tick.body().facing : 0;
    return std::abs(wrap_angle(atan2(-stick.x(), stick.y()) + look - tick.value(self.direction)));
}

}  // namespace

const FieldTable& GroundSlopeCondition::fields() {
    using S = GroundSlopeCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(S, value, .unit = "rad", .min = -pi / 2, .max = pi / 2,
                   .help = "What it is compared with"),
        LOPE_FIELD(S, along_travel, .help = "Measures along the way of travel, so downhill is below zero"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

bool GroundSlopeCondition::holds(const MotionTick& tick) const {
    return tick.body().grounded && compare(slope_under(tick.body(), along_travel), is, tick.value(value));
}

std::string GroundSlopeCondition::explain(const MotionTick& tick) const {
    if (!tick.body().grounded) return "there is no ground to have a slope";
    return lope::explain("slope in degrees", slope_under(tick.body(), along_travel) / degree, is,
                         tick.value(value) / degree);
}

const FieldTable& CollisionCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(CollisionCondition, with, .help = "What it touched", .choices = collision_names),
        LOPE_FIELD(CollisionCondition, is, .help = "False asks the opposite"),
    };
    static constexpr auto table = make_table<CollisionCondition>(list);
    return table;
}

bool CollisionCondition::holds(const MotionTick& tick) const {
    return collided(tick.body(), with) == is;
}

std::string CollisionCondition::explain(const MotionTick& /*tick*/) const {
    if (with == With::anything) return is ? "it touches nothing" : "it touches something";
    return fmt::format("it touches {} {}", is ? "no" : "a", collision_names[static_cast<std::size_t>(with)]);
}

const FieldTable& VelocityCondition::fields() {
    using S = VelocityCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(S, value, .unit = "m/s", .help = "What it is compared with"),
        LOPE_FIELD(S, part, .help = "Which part of the velocity. Forward and right are the body's",
                   .choices = velocity_part_names),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

bool VelocityCondition::holds(const MotionTick& tick) const {
    return compare(velocity_part(tick.body(), part), is, tick.value(value));
}

std::string VelocityCondition::explain(const MotionTick& tick) const {
    constexpr const char* subjects[] = {"speed", "whole speed", "upward speed", "forward speed",
                                        "rightward speed"};
    return lope::explain(subjects[static_cast<std::size_t>(part)], velocity_part(tick.body(), part), is,
                         tick.value(value));
}

const FieldTable& StickCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(StickCondition, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(StickCondition, value, .min = -1, .max = 1, .help = "What it is compared with"),
        LOPE_FIELD(StickCondition, part, .help = "Which part of the stick", .choices = stick_part_names),
    };
    static constexpr auto table = make_table<StickCondition>(list);
    return table;
}

bool StickCondition::holds(const MotionTick& tick) const {
    return compare(stick_part(tick.command(), part), is, tick.value(value));
}

std::string StickCondition::explain(const MotionTick& tick) const {
    return lope::explain(fmt::format("stick {}", stick_part_names[static_cast<std::size_t>(part)]),
                         stick_part(tick.command(), part), is, tick.value(value));
}

const FieldTable& StickDirectionCondition::fields() {
    using S = StickDirectionCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, direction, .unit = "rad", .min = -pi, .max = pi,
                   .help = "The direction, to the left of the look"),
        LOPE_FIELD(S, within, .unit = "rad", .min = 0, .max = pi,
                   .help = "How far to either side of it the stick may point"),
        LOPE_FIELD(S, min_size, .min = 0, .max = 1,
                   .help = "A stick that is pushed no further than this points nowhere"),
        LOPE_FIELD(S, from_body, .help = "Takes the body's facing for forward, and not the look"),
        LOPE_FIELD(S, is, .help = "False asks the opposite"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

bool StickDirectionCondition::holds(const MotionTick& tick) const {
    // The margin keeps a keyboard's diagonal within 45° on both sides.
    const bool points = length(get_move(tick.command())) > tick.value(min_size) &&
                        stick_error(*this, tick) <= tick.value(within) + 1e-5F;
    return points == is;
}

std::string StickDirectionCondition::explain(const MotionTick& tick) const {
    const float size = length(get_move(tick.command()));
    if (size <= tick.value(min_size))
        return lope::explain("stick size", size, Compare::greater, tick.value(min_size));
    return lope::explain("stick's offset in degrees", stick_error(*this, tick) / degree,
                         is ? Compare::less_or_equal : Compare::greater, tick.value(within) / degree);
}

const FieldTable& LookPitchCondition::fields() {
    using S = LookPitchCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(S, value, .unit = "rad", .min = -pi / 2, .max = pi / 2,
                   .help = "What it is compared with"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

bool LookPitchCondition::holds(const MotionTick& tick) const {
    return compare(look_pitch_now(tick), is, tick.value(value));
}

std::string LookPitchCondition::explain(const MotionTick& tick) const {
    return lope::explain("look pitch in degrees", look_pitch_now(tick) / degree, is,
                         tick.value(value) / degree);
}

}  // namespace lope
