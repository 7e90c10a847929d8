#include <lope/motion/behaviours/body.hpp>

#include "motion/senses.hpp"

namespace lope {
namespace {

constexpr const char* height_anchor_names[] = {"feet", "head"};
constexpr const char* around_names[] = {"body", "entry"};

float kept_over(float kept_a_second, float dt) {
    return kept_a_second <= 0 ? 0 : std::min(exp(log(kept_a_second) * dt), 1.0F);
}

/// Where an angle that was at `from` and wishes to be at `to` may go. Outside its limits it comes `pull`
/// closer.
float constrained(float from, float to, float least, float most, float pull) {
    return std::min(std::max(to, std::min(least, from + pull)), std::max(most, from - pull));
}

}  // namespace

const FieldTable& SetHeightBehaviour::fields() {
    using S = SetHeightBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, height, .unit = "m", .min = 0.02F, .max = 100, .help = "From the feet to the top"),
        LOPE_FIELD(S, anchor,
                   .help = "The end that stays put in the air: the head tucks the legs up. On the ground "
                           "it is the feet",
                   .choices = height_anchor_names),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

void SetHeightBehaviour::update(MotionTick& tick) const {
    tick.input().height = tick.value(height);
    tick.input().anchor = tick.body().grounded ? Anchor::feet : anchor;
}

void SetHeightBehaviour::exit(MotionTick& tick) const {
    update(tick);
    tick.input().height = tick.settings().height;
}

const FieldTable& AddForceBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(AddForceBehaviour, force, .unit = "N", .min = -1e5F, .max = 1e5F,
                   .help = "How hard it pushes"),
        LOPE_FIELD(AddForceBehaviour, aim, .help = "Which way it pushes"),
    };
    static constexpr auto table = make_table<AddForceBehaviour>(list);
    return table;
}

Errors AddForceBehaviour::prepare(const Parameters& /*parameters*/) const {
    return aim.check_settings();
}

void AddForceBehaviour::update(MotionTick& tick) const {
    tick.input().force += aim.in_world(tick) * tick.value(force);
}

const FieldTable& ChangeVelocityBehaviour::fields() {
    using S = ChangeVelocityBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, keep_level, .min = 0, .max = 1, .help = "The share of the level velocity that is kept"),
        LOPE_FIELD(S, keep_vertical, .min = 0, .max = 1,
                   .help = "The share of the vertical velocity that is kept"),
        LOPE_FIELD(S, add, .unit = "m/s", .min = -1000, .max = 1000, .help = "The speed that is then added"),
        LOPE_FIELD(S, aim, .help = "Which way it is added"),
        LOPE_FIELD(S, when, .help = "When it acts. On each update, the numbers are per second",
                   .choices = when_names),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors ChangeVelocityBehaviour::prepare(const Parameters& /*parameters*/) const {
    return aim.check_settings();
}

void ChangeVelocityBehaviour::act(MotionTick& tick) const {
    ControllerInput& input = tick.input();
    const bool lasts = when == When::update;
    input.keep_level *= lasts ? kept_over(tick.value(keep_level), tick.dt()) : tick.value(keep_level);
    input.keep_vertical *=
        lasts ? kept_over(tick.value(keep_vertical), tick.dt()) : tick.value(keep_vertical);
    const Vector3f added = aim.in_world(tick) * tick.value(add);
    // The controller integrates a force exactly, whatever the tick rate.
    if (lasts) {
        input.force += added * tick.settings().mass;
    } else {
        input.add_velocity += added;
    }
}

const FieldTable& ConstrainLookBehaviour::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, entry_yaw, .unit = "rad")};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& ConstrainLookBehaviour::fields() {
    using S = ConstrainLookBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, yaw, .unit = "rad", .min = 0, .max = pi,
                   .help = "How far the look may turn to either side"),
        LOPE_FIELD(S, around,
                   .help = "What the yaw is measured from: the body, or the look as it was on entry",
                   .choices = around_names),
        LOPE_FIELD(S, direction, .help = "A vector to measure the yaw from instead"),
        LOPE_FIELD(S, min_pitch, .unit = "rad", .min = -pi / 2, .max = pi / 2, .help = "The lowest look"),
        LOPE_FIELD(S, max_pitch, .unit = "rad", .min = -pi / 2, .max = pi / 2, .help = "The highest look"),
        LOPE_FIELD(S, speed, .unit = "rad/s", .min = 0, .max = 1e4F,
                   .help = "How fast a look outside the limits is drawn in; zero is at once"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors ConstrainLookBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(direction, ParameterType::vector, "direction", errors);
    if (min_pitch.data.empty() && max_pitch.data.empty() && min_pitch.value > max_pitch.value) {
        errors.push_back({"", "min_pitch_degrees", "is above max_pitch_degrees"});
    }
    return errors;
}

void ConstrainLookBehaviour::enter(MotionTick& tick, Memory& memory) {
    memory.entry_yaw = tick.body().look_yaw;
}

void ConstrainLookBehaviour::update(MotionTick& tick, Memory& memory) const {
    const ControllerState& body = tick.body();
    ControllerInput& input = tick.input();
    const float pull = tick.value(speed) > 0 ? tick.value(speed) * tick.dt() : 2 * pi;
    input.look_pitch = constrained(body.look_pitch, body.look_pitch + input.look_pitch, tick.value(min_pitch),
                                   tick.value(max_pitch), pull) -
                       body.look_pitch;

    const float limit = tick.value(yaw);
    if (limit > pi - 1e-4F) return;
    const float middle = yaw_towards(body, get_vector(tick.parameter_state(), direction.handle),
                                     around == Around::body ? body.facing : memory.entry_yaw);
    const float from = wrap_angle(body.look_yaw - middle);
    // The limits go round with a body that game code turns.
    const float turn = around == Around::body && !direction.handle ? input.turn : 0;
    const float to = turn == 0 ? from + input.look_yaw : wrap_angle(from + input.look_yaw - turn);
    input.look_yaw = constrained(from, to, -limit, limit, pull) - from + turn;
}

}  // namespace lope
