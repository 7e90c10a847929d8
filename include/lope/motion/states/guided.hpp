#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/states/handling.hpp>

/// States in which something other than the stick decides the way.
namespace lope {

/// A pendulum on a rope that may go slack, tied to the middle of the capsule. The rope starts just taut. It
/// completes once reeled in, and at once if the anchor is out of range.
struct GrappleState {
    static constexpr std::string_view type_name = "grapple";
    static constexpr std::string_view help = "Swings on a rope from a point";

    /// A vector or a transform. If it lies on a collider that moves, the state moves it along.
    ParameterName anchor{};
    /// m.
    Number min_length = 1.5F;
    Number max_length = 40.0F;
    /// m/s that the rope is wound in.
    Number reel{};
    /// m/s, relative to the anchor. It gains no speed beyond this, but keeps more that it came with.
    Number max_speed = 25.0F;
    /// m/s² from the stick.
    Number control = 4.0F;
    /// 1/s. The share of the speed lost a second.
    Number drag = 0.05F;
    Handling handling{.turn_speed = 360 * degree, .snap = false};

    struct Memory {
        /// m. Zero with no rope.
        float length = 0;
        ColliderId collider = no_collider;

        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, Memory& memory) const;
};

/// With no gravity it flies there in a straight line. With any, it walks, and ignores the target's height.
struct MoveToState {
    static constexpr std::string_view type_name = "move_to";
    static constexpr std::string_view help = "Brings the feet to rest at a point, and completes";

    /// A vector or a transform, read in each tick.
    ParameterName target{};
    /// Faces as the target does, if that is a transform.
    bool align = false;
    /// m/s, and m/s² both up to it and down.
    Number speed = 4.0F;
    Number acceleration = 20.0F;
    /// m from the target that count as there.
    Number tolerance = 0.02F;
    Handling handling{.gravity_scale = 0.0F, .external = false};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

struct KeepVelocityState {
    static constexpr std::string_view type_name = "keep_velocity";
    static constexpr std::string_view help = "Carries on as it was going, with no friction";

    Handling handling{.face = Facing::keep, .gravity_scale = 0.0F};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

struct NullState {
    static constexpr std::string_view type_name = "null";
    static constexpr std::string_view help = "Stops dead, and makes no move of its own";

    Handling handling{.face = Facing::keep, .gravity_scale = 0.0F, .external = false};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API static void enter(MotionTick& tick);
    LOPE_API void steer(MotionTick& tick) const;
};

}  // namespace lope
