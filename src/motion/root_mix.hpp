#pragma once

#include <lope/motion/tick.hpp>

#include <optional>

namespace lope {

/// How one character's root motion is being mixed with its state's own move.
struct RootMix {
    /// m/s. The kinematic velocity that the state's own move alone would have. Were the state to accelerate
    /// from the mixed one, the mix would feed on itself, by an amount that depends on the tick rate.
    Vector3f own_velocity = Vector3f::Zero();
    float strength = 0;
    /// 1/s.
    float fall_rate = 0;
    /// The mean strength over this tick.
    float weight = 0;
    bool mixes_turn = false;
    /// What the state asked for in this tick.
    bool moves_wholly = false;
    bool turns_wholly = false;

    static const FieldTable& fields();
    bool is_idle() const { return weight == 0 && !moves_wholly && !turns_wholly; }
};

/// Takes the strength one tick towards what is asked for, or towards none.
void fade(RootMix& mix, const std::optional<MotionTick::RootMotionShare>& share,
          const MotionContext& context);
/// `velocity` and `yaw` are the root motion's.
void mix_in(RootMix& mix, const Vector3f& velocity, float yaw, const MotionContext& context,
            ControllerInput& input);

}  // namespace lope
