#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/states/handling.hpp>

namespace lope {

/// A body on a slope, under gravity and friction. It leaves a ramp at the ramp's angle, and turns a landing
/// on a slope into speed down it. Without `snap` it also flies off crests.
struct SlideState {
    static constexpr std::string_view type_name = "slide";
    static constexpr std::string_view help = "Slides on its momentum, and completes when that is spent";

    /// The coefficient: it speeds up on slopes whose tangent is more.
    Number friction = 0.45F;
    /// 1/s. The share of the speed lost a second.
    Number drag{};
    /// m/s gained on entry on the ground, as far as that stays under `boost_limit`.
    Number boost = 2.0F;
    Number boost_limit = 9.0F;
    /// rad/s that a stick held across its way turns it.
    Number steering = 60 * degree;
    /// m/s² from a stick held against its way.
    Number brake = 6.0F;
    /// m/s. It completes below this, unless it is speeding up.
    Number stop_speed = 2.0F;
    Handling handling{};

    struct Memory {
        /// Of the ground in the last tick. Zero in the air.
        Vector3f normal = Vector3f::Zero();
        /// m/s upwards, in the air.
        float rise = 0;

        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, Memory& memory) const;
    LOPE_API static void exit(MotionTick& tick, Memory& memory);
};

/// A slide with next to no friction, which can skate along at low speed.
struct SkiState {
    static constexpr std::string_view type_name = "ski";
    static constexpr std::string_view help = "Glides down slopes and flies off crests";

    /// m/s² that the stick gives, while it is slower than `push_speed` m/s that way.
    Number push = 4.0F;
    Number push_speed = 4.0F;
    SlideState slide{.friction = 0.02F,
                     .drag = 0.02F,
                     .boost = 0.0F,
                     .steering = 90 * degree,
                     .stop_speed = 0.0F,
                     .handling = {.snap = false}};

    using Memory = SlideState::Memory;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, Memory& memory) const;
    LOPE_API static void exit(MotionTick& tick, Memory& memory);
};

/// It refuses entry, and completes, unless it rests on a face that is too steep to stand on.
struct SteepSlideState {
    static constexpr std::string_view type_name = "steep_slide";
    static constexpr std::string_view help = "Slides down a face that is too steep to stand on";

    /// The coefficient. However large, it leaves a tenth of the pull downhill.
    Number friction = 0.3F;
    /// m/s and m/s² across the face, by the stick.
    Number speed = 2.0F;
    Number acceleration = 10.0F;
    /// `travel` faces downhill.
    Handling handling{.turn_speed = 360 * degree};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API static bool can_enter(const MotionTick& tick);
    LOPE_API static std::string explain(const MotionTick& tick);
    LOPE_API void steer(MotionTick& tick) const;
};

}  // namespace lope
