#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/handling.hpp>

/// In these states, `Facing::travel` faces what is climbed.
namespace lope {

/// It refuses entry without a ledge, and completes on top, or where something stops it.
struct MantleState {
    static constexpr std::string_view type_name = "mantle";
    static constexpr std::string_view help = "Climbs onto a ledge";

    /// m/s. Its path takes as long as going straight up, and then straight on, would at this speed.
    Number speed = 3.5F;
    /// m/s that it leaves at, with the stick held onwards.
    Number exit_speed = 2.5F;
    /// A transform that it keeps set to where the feet will end up, facing on from the wall.
    ParameterName target{};
    /// Follows the animation, in each tick in which that has root motion, for up to `timeout` seconds.
    bool root_motion = false;
    Number timeout = 3.0F;
    LedgeProbe ledge{};
    Handling handling{.gravity_scale = 0.0F, .external = false};

    struct Memory {
        /// In the collider's own space.
        Vector3f target = Vector3f::Zero();
        /// From the target to where the path begins.
        Vector3f start = Vector3f::Zero();
        /// s along the path. Below zero after a tick of root motion.
        float time = 0;
        ColliderId collider = no_collider;

        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, Memory& memory) const;
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
    LOPE_API void exit(MotionTick& tick, const Memory& memory) const;
};

/// A ladder is a collider of its own, solid or a trigger. It runs along its own Y axis, through its origin,
/// and is climbed from its +Z side. The state completes at either end.
struct LadderState {
    static constexpr std::string_view type_name = "ladder";
    static constexpr std::string_view help = "Climbs while the stick points at a ladder, and else descends";

    Selector ladder{};
    /// m/s.
    Number speed = 2.5F;
    Number down_speed = 3.5F;
    /// rad. With the look further down than this, the stick works the other way round.
    Number look_down = 50 * degree;
    Handling handling{.gravity_scale = 0.0F, .external = false};

    struct Memory {
        ColliderId collider = no_collider;
        /// m along the ladder, from its origin.
        float bottom = 0;
        float top = 0;

        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, const Memory& memory) const;
    LOPE_API static void exit(MotionTick& tick);
};

}  // namespace lope
