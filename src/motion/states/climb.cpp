#include <lope/motion/states/climb.hpp>

#include "motion/probes.hpp"
#include "motion/senses.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// Moves with a collider in place of the ground, and at `velocity` relative to it.
void hold_on(MotionTick& tick, const Placement& held, const Vector3f& velocity) {
    ControllerInput& input = tick.input();
    set_dynamic(tick, held.carry(tick.body().position) / tick.dt());
    input.velocity = velocity;
    input.instant = input.fly = input.own_traction = true;
    input.traction = {.dynamic_friction = 0};
    input.ride = false;
    if (!held.moves || !tick.settings().turn_with_platform) return;
    const float yaw = dot(to_rotation_vector(held.turn()), up_direction(tick.body()));
    input.look_yaw += yaw;
    input.turn += yaw;
}

/// On the ground the controller carries it, so the velocity of what it held would count twice.
void let_go(MotionTick& tick) {
    if (tick.body().grounded) set_dynamic(tick, Vector3f::Zero());
}

void give_up(MotionTick& tick) {
    hold_on(tick, {}, Vector3f::Zero());
    tick.complete();
}

/// From the target, a share of the way through. It is all but up before it starts to go on, so that the
/// capsule clears the edge.
Vector3f mantle_path(const Vector3f& start, const Vector3f& up, float share) {
    const float climbed = std::min(share / 0.65F, 1.0F);
    const float crossed = std::clamp(2 * share - 1, 0.0F, 1.0F);
    const Vector3f level = flatten(start, up);
    return (start - level) * (1 - climbed * climbed * (3 - 2 * climbed)) + level * (1 - crossed * crossed);
}

/// s that the path from `start` takes.
float mantle_duration(const MotionTick& tick, const MantleState& mantle, const Vector3f& start) {
    const Vector3f up = up_direction(tick.body());
    return std::max((std::abs(dot(start, up)) + length(flatten(start, up))) / tick.value(mantle.speed),
                    1e-3F);
}

Placement locate_ledge(const MotionTick& tick, const MantleState& mantle, const MantleState::Memory& memory) {
    const float range =
        tick.value(mantle.ledge.max_height) + tick.value(mantle.ledge.reach) + tick.body().height;
    return locate(tick, memory.collider, tick.body().position, range);
}

/// The feet in a ladder's own space, as the tick begins.
Vector3f on_ladder(const MotionTick& tick, const Placement& ladder) {
    return rotate(inverse(ladder.from.rotation), Vector3f(tick.body().position - ladder.from.position));
}

/// The level direction from the climber to the ladder.
Vector3f towards_ladder(const MotionTick& tick, const Placement& ladder) {
    return normalized(flatten(rotate(ladder.from.rotation, Vector3f(0, 0, -1)), up_direction(tick.body())));
}

/// From -1, down, to 1. A stick that points roughly at the ladder climbs at the full speed.
float wish_to_climb(const MotionTick& tick, const LadderState& state, const Placement& ladder) {
    const float size = length(tick.stick());
    const float wish = std::clamp(1.5F * dot(tick.stick(), towards_ladder(tick, ladder)), -size, size);
    if (std::abs(wish) < 0.3F * size) return 0;
    const bool faces_it = dot(heading_of(tick), towards_ladder(tick, ladder)) > 0;
    return faces_it && look_pitch_now(tick) < -tick.value(state.look_down) ? -wish : wish;
}

/// How far the ladder reaches from its origin, up for a `sign` of 1 and down for -1.
float ladder_end(const MotionTick& tick, const Placement& ladder, float sign) {
    constexpr float longest = 200;
    const Vector3f reach = rotate(ladder.to.rotation, Vector3f(0, sign * longest, 0));
    const std::optional<Hit> hit = cast_at(tick, ladder.id, ladder.to.position + reach, -reach);
    return hit ? sign * (longest - hit->distance) : 0.0F;
}

std::optional<LadderState::Memory> grab_ladder(const MotionTick& tick, const LadderState& state,
                                               std::string* why) {
    const std::optional<Placement> ladder = find_touched(tick, state.ladder, ladder_surface, true);
    if (!ladder) return because(why, "it touches no ladder");
    const ControllerState& body = tick.body();
    const Vector3f feet = on_ladder(tick, *ladder);
    if (feet.z() <= 0) return because(why, "it is behind the ladder");
    if (body.grounded) {
        if (wish_to_climb(tick, state, *ladder) <= 0) return because(why, "the stick does not ask to climb");
    } else {
        const Vector3f velocity = body.velocity - ladder->carry(body.position) / tick.dt();
        const bool rises = dot(velocity, up_direction(body)) > 0;
        if (rises && dot(velocity, towards_ladder(tick, *ladder)) < 0.1F) {
            return because(why, "it is jumping, and not at the ladder");
        }
    }
    const LadderState::Memory grip{ladder->id, ladder_end(tick, *ladder, -1), ladder_end(tick, *ladder, 1)};
    if (feet.y() > grip.top - 0.05F || feet.y() + body.height / 2 < grip.bottom + 0.05F) {
        return because(why, "it is past the ladder's end");
    }
    return grip;
}

}  // namespace

const FieldTable& MantleState::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, target, .unit = "m"),
                                     LOPE_FIELD(Memory, start, .unit = "m"),
                                     LOPE_FIELD(Memory, time, .unit = "s"), LOPE_FIELD(Memory, collider)};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& MantleState::fields() {
    using S = MantleState;
    static constexpr Field list[] = {
        LOPE_DIVISOR(S, speed, "m/s",
                     "Its path takes as long as going straight up, and then straight on, would at "
                     "this speed"),
        LOPE_AMOUNT(S, exit_speed, "m/s", "The speed that it leaves at, with the stick held onwards"),
        LOPE_FIELD(S, target, .help = "The transform that takes where the feet will end up"),
        LOPE_FIELD(S, root_motion, .help = "Whether it follows the animation, while that has root motion"),
        LOPE_AMOUNT(S, timeout, "s", "The longest that it follows the animation"),
    };
    static std::array<Field, 11> room;
    static const auto own = join_fields(room, list, LedgeProbe::fields(), offsetof(S, ledge));
    return LOPE_FLAT_TABLE(S, own, handling);
}

Errors MantleState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_type(target, ParameterType::transform, "target", errors);
    check_ledge(ledge, errors);
    return errors;
}

bool MantleState::can_enter(const MotionTick& tick) const {
    return find_ledge(tick, ledge, nullptr).has_value();
}

std::string MantleState::explain(const MotionTick& tick) const {
    std::string why;
    find_ledge(tick, ledge, &why);
    return why;
}

void MantleState::enter(MotionTick& tick, Memory& memory) const {
    memory = {};
    const std::optional<Ledge> found = find_ledge(tick, ledge, nullptr);
    if (!found) return;
    const Vector3f& point = found->target.position;
    const Placement held = locate(tick, found->collider, point, 2 * tick.body().radius);
    memory = {transform_point(inverse(held.from), point), tick.body().position - point, 0, held.id};
    set_transform(tick.parameter_state(), target.handle, found->target);
}

void MantleState::steer(MotionTick& tick, Memory& memory) const {
    handling.apply(tick);
    const ControllerState& body = tick.body();
    const Vector3f up = up_direction(body);
    const Placement held = locate_ledge(tick, *this, memory);
    const Vector3f goal = transform_point(held.from, memory.target);
    const Vector3f here = body.position - goal;
    // Where root motion gives out, a path of its own begins.
    if (memory.time < 0) memory = {memory.target, here, 0, memory.collider};
    const Vector3f across = flatten(memory.start, up);
    const float duration = mantle_duration(tick, *this, memory.start);
    const Vector3f strayed = here - mantle_path(memory.start, up, memory.time / duration);
    if (held.id == no_collider || length(strayed) > body.radius || tick.input().teleport) {
        memory.start = Vector3f::Zero();
        return give_up(tick);
    }

    memory.time += tick.dt();
    Vector3f velocity = (mantle_path(memory.start, up, memory.time / duration) - here) / tick.dt();
    // Pressing down at the end has it stand in that very tick.
    if (memory.time >= duration) velocity -= up * 0.5F;
    hold_on(tick, handling.ride ? held : Placement{}, velocity);
    face_travel_as(tick, length(across) > 0.05F ? normalized(Vector3f(-across)) : Vector3f::Zero());
    if (memory.time >= duration && !root_motion) tick.complete();

    Transform shown{goal, get_transform(tick.parameter_state(), target.handle).rotation};
    if (held.moves) {
        shown.rotation = normalized(compose(held.turn(), shown.rotation));
        memory.start = rotate(held.turn(), memory.start);
    }
    set_transform(tick.parameter_state(), target.handle, shown);
}

void MantleState::update(MotionTick& tick, Memory& memory) const {
    if (!root_motion || tick.is_completed()) return;
    Vector3f velocity = tick.input().velocity;
    if (length_squared(tick.root_velocity()) > 0 && tick.elapsed() < tick.value(timeout)) {
        tick.move_by_root_motion();
        velocity = tick.root_velocity();
        memory.time = -1;
    }
    if (memory.time >= mantle_duration(tick, *this, memory.start)) return tick.complete();
    const Vector3f goal = transform_point(locate_ledge(tick, *this, memory).from, memory.target);
    if (length(Vector3f(tick.body().position + velocity * tick.dt() - goal)) < 0.03F) tick.complete();
}

void MantleState::exit(MotionTick& tick, const Memory& memory) const {
    let_go(tick);
    const Vector3f onwards = -normalized(flatten(memory.start, up_direction(tick.body())));
    set_kinematic(tick, onwards * (std::max(dot(tick.stick(), onwards), 0.0F) * tick.value(exit_speed)));
}

const FieldTable& LadderState::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, collider), LOPE_FIELD(Memory, bottom, .unit = "m"),
                                     LOPE_FIELD(Memory, top, .unit = "m")};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& LadderState::fields() {
    using S = LadderState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, ladder, .help = "Which colliders are ladders"),
        LOPE_AMOUNT(S, speed, "m/s", "How fast it climbs"),
        LOPE_AMOUNT(S, down_speed, "m/s", "How fast it descends"),
        LOPE_FIELD(S, look_down, .unit = "rad", .min = 0, .max = 90 * degree,
                   .help = "With the look further down, the stick works the other way round"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors LadderState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

bool LadderState::can_enter(const MotionTick& tick) const {
    return grab_ladder(tick, *this, nullptr).has_value();
}

std::string LadderState::explain(const MotionTick& tick) const {
    std::string why;
    grab_ladder(tick, *this, &why);
    return why;
}

void LadderState::enter(MotionTick& tick, Memory& memory) const {
    memory = grab_ladder(tick, *this, nullptr).value_or(Memory{});
}

void LadderState::steer(MotionTick& tick, const Memory& memory) const {
    handling.apply(tick);
    const ControllerState& body = tick.body();
    Placement held = locate(tick, memory.collider, middle_of(body), body.height);
    if (held.id == no_collider || tick.input().teleport) return give_up(tick);
    held.moves = held.moves && handling.ride;

    const float dt = tick.dt();
    const float skin = tick.settings().skin;
    const Vector3f feet = on_ladder(tick, held);
    const float wish = wish_to_climb(tick, *this, held);
    const float climb = wish * tick.value(wish > 0 ? speed : down_speed);
    const float rise = std::min(climb, std::max(memory.top + 2 * skin - feet.y(), 0.0F) / dt);
    // It is drawn to the middle of the rungs. At the top, what is left of the climb takes it over the edge.
    const Vector3f off_line(feet.x(), 0, feet.z() - body.radius - 5 * skin);
    Vector3f velocity = move_towards(Vector3f::Zero(), off_line * ((decay(0.05F, dt) - 1) / dt), 3);
    if (wish >= 0 && feet.y() + rise * dt > memory.top + skin) velocity.z() = rise - climb;
    velocity.y() = rise;
    hold_on(tick, held, rotate(held.from.rotation, velocity));
    face_travel_as(tick, towards_ladder(tick, held));

    const bool over_the_top = feet.z() < -body.radius / 2;
    const bool off_the_bottom = feet.y() + body.height / 2 < memory.bottom;
    if (over_the_top || off_the_bottom || (body.grounded && wish <= 0)) tick.complete();
}

void LadderState::exit(MotionTick& tick) {
    let_go(tick);
}

}  // namespace lope
