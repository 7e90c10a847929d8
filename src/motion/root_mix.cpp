#include "motion/root_mix.hpp"

#include "controller/velocity.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// 1/s. It is over in far less than a tick.
constexpr float at_once = 1e12F;

float fade_rate(float strength, float seconds) {
    return seconds > 1e-6F && strength > 0 ? strength / seconds : at_once;
}

/// The mean velocity of the state's own move over the tick, as the controller would have steered it.
Vector3f steer_own(Vector3f& velocity, const ControllerInput& input, const MotionContext& context) {
    const ControllerState& body = context.body;
    const Vector3f up = up_direction(body);
    Vector3f wished = is_finite(input.velocity) ? input.velocity : Vector3f::Zero();
    if (input.teleport) velocity.setZero();
    const Vector3f level = flatten(velocity, up);
    velocity = level * input.keep_level + (velocity - level) * input.keep_vertical + input.kinematic_change;
    if (!is_finite(velocity) || length_squared(velocity) < 1e-12F) velocity.setZero();
    if (!input.fly) {
        wished = flatten(wished, up);
        velocity = flatten(velocity, up);
    }
    if (input.instant) return velocity = wished;
    const Traction& usual = body.grounded ? context.settings.ground : context.settings.air;
    const Traction& traction = input.own_traction ? input.traction : usual;
    return steer_velocity(velocity, wished, traction, context.scene.dt) / context.scene.dt;
}

}  // namespace

const FieldTable& RootMix::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(RootMix, own_velocity, .unit = "m/s"),
        LOPE_FIELD(RootMix, strength),
        LOPE_FIELD(RootMix, fall_rate, .unit = "1/s"),
        LOPE_FIELD(RootMix, weight),
        LOPE_FIELD(RootMix, mixes_turn),
        LOPE_FIELD(RootMix, moves_wholly),
        LOPE_FIELD(RootMix, turns_wholly),
    };
    static constexpr auto table = make_table<RootMix>(list);
    return table;
}

void fade(RootMix& mix, const std::optional<MotionTick::RootMotionShare>& share,
          const MotionContext& context) {
    const float goal = share && share->strength > 0 ? std::min(share->strength, 1.0F) : 0;
    float rate = mix.fall_rate;
    // On the way down, the rate is that of whoever took it up.
    if (share && goal > 0 && goal >= mix.strength) {
        rate = fade_rate(goal, share->fade_in);
        mix.fall_rate = fade_rate(goal, share->fade_out);
        mix.mixes_turn = share->turn;
    }
    if (mix.weight == 0) mix.own_velocity = context.body.kinematic_velocity;

    const float start = mix.strength;
    const float most = rate * context.scene.dt;
    const float gap = std::abs(goal - start);
    if (gap > most) {
        mix.strength += std::copysign(most, goal - start);
        mix.weight = (start + mix.strength) / 2;
    } else {
        mix.strength = goal;
        mix.weight = rate == at_once || gap == 0 ? goal : goal + (start - goal) * (gap / most / 2);
    }
    if (mix.weight == 0) mix = {.moves_wholly = mix.moves_wholly, .turns_wholly = mix.turns_wholly};
}

void mix_in(RootMix& mix, const Vector3f& velocity, float yaw, const MotionContext& context,
            ControllerInput& input) {
    // A body that followed the clip's own travel would spin for as long as the clip strafed.
    if (input.face == ControllerFacing::travel && (mix.moves_wholly || mix.weight > 0)) {
        input.face = ControllerFacing::direction;
        input.face_direction = input.velocity;
    }
    if (mix.moves_wholly) {
        input.velocity = velocity;
        input.instant = true;
    }
    if (mix.weight > 0) {
        const Vector3f own = steer_own(mix.own_velocity, input, context);
        input.velocity = own * (1 - mix.weight) + velocity * mix.weight;
        input.instant = true;
    }

    const float turn_weight = mix.turns_wholly ? 1 : mix.weight * (mix.mixes_turn ? 1.0F : 0.0F);
    input.turn += yaw * turn_weight;
    input.turn_speed *= 1 - turn_weight;
    if (turn_weight == 1) input.face = ControllerFacing::keep;
}

}  // namespace lope
