#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/types.hpp>

/// Behaviours that tell the animation and the game what the body did in the last tick.
namespace lope {

/// Each setting names the parameter that takes a value, or is empty. All are floats but `grounded`.
/// Angles are in degrees, since files compare them with numbers and lay out blend spaces by them.
struct FeedBehaviour {
    static constexpr std::string_view type_name = "feed";
    static constexpr std::string_view help = "Sets parameters from what the controller did in the last tick";

    /// m/s, relative to the ground that it stands on: level, upwards, and along the body's axes.
    ParameterName speed{};
    ParameterName vertical_speed{};
    ParameterName forward_speed{};
    ParameterName right_speed{};
    /// A switch. It is on before the first move too, so that no one starts with a falling animation.
    ParameterName grounded{};
    /// s.
    ParameterName air_time{};
    /// Upwards, and left of where the body faces.
    ParameterName look_pitch{};
    ParameterName look_turn{};
    /// How fast the body turns left, per second.
    ParameterName turn_rate{};

    struct Memory {
        float facing = 0;
        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API static void enter(MotionTick& tick, Memory& memory);
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
};

/// Put it on what is active in the air, or on the root. It reports in the tick after the landing.
struct LandingBehaviour {
    static constexpr std::string_view type_name = "landing";
    static constexpr std::string_view help = "Reports how hard the character landed, and how far it fell";

    /// m/s. A softer landing is not reported.
    Number min_impact{};
    /// A float: m/s at which it met the ground.
    ParameterName impact{};
    /// A float: m from where it last began to fall. Climbing, flying and teleporting down are no fall.
    ParameterName fall_distance{};
    /// An event, whose value is the impact, and whose vector is the fall.
    ParameterName event{};

    struct Memory {
        float fallen = 0;
        float speed = 0;
        /// m/s² downwards: in the last tick, and the lesser of the last two.
        float gain = 0;
        float acceleration = 0;
        bool airborne = false;
        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API static void enter(MotionTick& tick, Memory& memory);
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
    LOPE_API void exit(MotionTick& tick, Memory& memory) const;
};

/// For a character with no animation events, such as a first-person one.
struct FootstepsBehaviour {
    static constexpr std::string_view type_name = "footsteps";
    static constexpr std::string_view help = "Raises a footstep for each stride over the ground";

    /// m from one foot's step to the other's.
    Number stride = 0.75F;
    /// m/s. Slower than this it makes none.
    Number min_speed = 0.1F;
    /// An int that takes the surface id of each step.
    ParameterName surface{};

    struct Memory {
        /// The share of a stride since the last step.
        float phase = 0;
        bool left = false;
        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
};

}  // namespace lope
