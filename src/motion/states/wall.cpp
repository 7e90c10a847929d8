#include <lope/motion/states/wall.hpp>

#include "motion/probes.hpp"
#include "motion/senses.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// Tells one flight from the next, which a state that is not current could not see for itself.
std::uint32_t take_off_tick(const MotionTick& tick) {
    const float ticks = std::min(tick.body().ground.air_time / tick.dt() + 0.5F, 1e9F);
    return static_cast<std::uint32_t>(tick.query().tick) - static_cast<std::uint32_t>(ticks);
}

/// The nearest wall, unless this flight has just used it.
template <typename WallState>
std::optional<Wall> fresh_wall(const MotionTick& tick, const WallState& state, const WallMemory& memory,
                               std::string* why) {
    if (tick.body().grounded) return because(why, "it stands on the ground");
    std::optional<Wall> wall = nearest_wall(tick, state.walls, tick.value(state.reach), why);
    // Rounding may put the take-off a tick either way.
    const bool same_flight = take_off_tick(tick) - memory.take_off + 1 <= 2;
    if (wall && !state.repeat && same_flight && dot(wall->normal, memory.normal) > 0.9F) {
        return because(why, "it has not landed since it used this wall");
    }
    return wall;
}

Vector3f wall_velocity(const Wall& wall, const Handling& handling) {
    return handling.ride ? wall.velocity : Vector3f::Zero();
}

Vector3f velocity_past(const MotionTick& tick, const Wall& wall, const Handling& handling) {
    return kinematic_of(tick) + dynamic_of(tick) - wall_velocity(wall, handling);
}

bool pulls_away(const MotionTick& tick, const Wall& wall) {
    return dot(tick.stick(), wall.normal) > 0.7F;
}

std::optional<Wall> runnable_wall(const MotionTick& tick, const WallRunState& run, const WallMemory& memory,
                                  std::string* why) {
    std::optional<Wall> wall = fresh_wall(tick, run, memory, why);
    if (!wall) return std::nullopt;
    const Vector3f up = up_direction(tick.body());
    const Vector3f velocity = velocity_past(tick, *wall, run.handling);
    const float along = std::abs(dot(velocity, cross(up, wall->normal)));
    if (const float least = tick.value(run.min_speed); along < least) {
        return because(why, "its speed along the wall, {:.2f}, is under {:.2f}", along, least);
    }
    if (const float most = tick.value(run.max_fall); - dot(velocity, up) > most) {
        return because(why, "it falls at {:.2f}, over {:.2f}", -dot(velocity, up), most);
    }
    if (dot(velocity, wall->normal) > 1 || pulls_away(tick, *wall))
        return because(why, "it is leaving the wall");
    return wall;
}

}  // namespace

const FieldTable& WallMemory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(WallMemory, normal), LOPE_FIELD(WallMemory, take_off)};
    static constexpr auto table = make_table<WallMemory>(list);
    return table;
}

const FieldTable& WallRunState::fields() {
    using S = WallRunState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, walls, .help = "What can be run along"),
        LOPE_AMOUNT(S, reach, "m", "The furthest that the wall may be from the capsule"),
        LOPE_AMOUNT(S, min_speed, "m/s", "The speed along the wall that it needs to enter"),
        LOPE_AMOUNT(S, max_fall, "m/s", "The fastest fall that it can catch"),
        LOPE_AMOUNT(S, speed, "m/s", "The speed that the stick brings it to"),
        LOPE_AMOUNT(S, acceleration, "m/s²", "How fast it gains speed with the stick"),
        LOPE_AMOUNT(S, friction, "m/s²", "How fast it loses speed without the stick"),
        LOPE_AMOUNT(S, lift, "m/s", "The upward speed that it starts with"),
        LOPE_AMOUNT(S, duration, "s", "The longest that it lasts"),
        LOPE_FIELD(S, repeat, .help = "Whether it may use one wall again before it lands"),
        LOPE_FIELD(S, side, .help = "The float that takes 1 for a wall on the right, and -1 on the left"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors WallRunState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    expect_type(side, ParameterType::real, "side", errors);
    return errors;
}

bool WallRunState::can_enter(const MotionTick& tick, const Memory& memory) const {
    return runnable_wall(tick, *this, memory, nullptr).has_value();
}

std::string WallRunState::explain(const MotionTick& tick, const Memory& memory) const {
    std::string why;
    runnable_wall(tick, *this, memory, &why);
    return why;
}

void WallRunState::enter(MotionTick& tick, Memory& memory) const {
    const std::optional<Wall> wall = nearest_wall(tick, walls, tick.value(reach), nullptr);
    if (!wall || tick.input().teleport) return;
    memory = {wall->normal, take_off_tick(tick)};
    const Vector3f up = up_direction(tick.body());
    tick.input().dynamic_change += up * (tick.value(lift) - dot(velocity_past(tick, *wall, handling), up));
}

void WallRunState::steer(MotionTick& tick, Memory& memory) const {
    handling.apply(tick);
    const ControllerState& body = tick.body();
    const std::optional<Wall> wall =
        find_wall(tick, walls, -memory.normal, tick.value(reach) + body.radius / 2);
    if (!wall || dot(wall->normal, memory.normal) < 0.8F || body.grounded || tick.input().teleport) {
        tick.input().velocity = kinematic_of(tick);
        tick.complete();
        return;
    }
    const float dt = tick.dt();
    const Vector3f up = up_direction(body);
    const Vector3f velocity = velocity_past(tick, *wall, handling);
    // Measured along the wall as it was, so that a bend costs no speed.
    const float signed_speed = dot(velocity, cross(up, memory.normal));
    const float hand = std::copysign(1.0F, signed_speed);
    const Vector3f along = cross(up, wall->normal) * hand;
    const float start = std::abs(signed_speed);
    const float end =
        dot(tick.stick(), along) > 0.3F
            ? std::max(start, std::min(start + tick.value(acceleration) * dt, tick.value(speed)))
            : std::max(start - tick.value(friction) * dt, 0.0F);
    const float gap = wall->gap - 2 * tick.settings().skin;
    const Vector3f closing = wall->normal * -std::min(gap * (1 - decay(0.04F, dt)) / dt, 2.0F);
    const float thrown = dot(velocity, wall->normal);
    const bool knocked_off = thrown > 2 && dot(dynamic_of(tick) - wall->velocity, wall->normal) > 2;
    const Vector3f inwards = knocked_off ? Vector3f(wall->normal * thrown) : closing;

    set_dynamic(tick, wall_velocity(*wall, handling) + up * dot(velocity, up));
    glide(tick, along * start + inwards, along * end + inwards);
    face_travel_as(tick, along);
    memory.normal = wall->normal;
    set_float(tick.parameter_state(), side.handle, -hand);
    const bool timed_out = tick.elapsed() + dt * 1.01F > tick.value(duration);
    if (timed_out || knocked_off || end < tick.value(min_speed) / 2 || pulls_away(tick, *wall))
        tick.complete();
}

void WallRunState::exit(MotionTick& tick) const {
    set_float(tick.parameter_state(), side.handle, 0);
}

const FieldTable& WallPushOffState::fields() {
    using S = WallPushOffState;
    static constexpr Field list[] = {
        LOPE_FIELD(S, walls, .help = "What can be pushed off from"),
        LOPE_AMOUNT(S, reach, "m", "The furthest that the wall may be from the capsule"),
        LOPE_AMOUNT(S, height, "m", "How far the feet rise"),
        LOPE_AMOUNT(S, away, "m/s", "The speed at which it leaves the wall"),
        LOPE_AMOUNT(S, lock, "s", "For how long the stick does nothing"),
        LOPE_FIELD(S, repeat, .help = "Whether it may use one wall again before it lands"),
        LOPE_FIELD(S, air, .help = "How it is steered on the way up"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors WallPushOffState::prepare(const Parameters& parameters) const {
    return located(air.prepare(parameters), "", "air");
}

bool WallPushOffState::can_enter(const MotionTick& tick, const Memory& memory) const {
    return fresh_wall(tick, *this, memory, nullptr).has_value();
}

std::string WallPushOffState::explain(const MotionTick& tick, const Memory& memory) const {
    std::string why;
    fresh_wall(tick, *this, memory, &why);
    return why;
}

void WallPushOffState::enter(MotionTick& tick, Memory& memory) const {
    const std::optional<Wall> wall = nearest_wall(tick, walls, tick.value(reach), nullptr);
    if (!wall || tick.input().teleport) return;
    memory = {wall->normal, take_off_tick(tick)};
    const Vector3f up = up_direction(tick.body());
    const Vector3f along = cross(up, wall->normal);
    const Vector3f velocity = velocity_past(tick, *wall, air.handling);
    const float rise = std::max(launch_speed(tick, air.handling, tick.value(height)), dot(velocity, up));
    set_kinematic(tick, along * dot(velocity, along) + wall->normal * tick.value(away));
    set_dynamic(tick, wall_velocity(*wall, air.handling) + up * rise);
}

void WallPushOffState::steer(MotionTick& tick) const {
    air.steer(tick);
    const float locked = std::clamp((tick.value(lock) - tick.elapsed()) / tick.dt(), 0.0F, 1.0F);
    ControllerInput& input = tick.input();
    input.traction.acceleration *= 1 - locked;
    input.traction.friction *= 1 - locked;
    if (locked == 1) input.velocity = kinematic_of(tick);
}

void WallPushOffState::update(MotionTick& tick) {
    complete_at_apex(tick);
}

}  // namespace lope
