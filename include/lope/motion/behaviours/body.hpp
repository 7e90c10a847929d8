#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/aim.hpp>
#include <lope/motion/behaviours/when.hpp>

/// Behaviours that act on the body.
namespace lope {

/// The innermost that is active wins. On the way out the standing height comes back, once there is room.
struct SetHeightBehaviour {
    static constexpr std::string_view type_name = "set_height";
    static constexpr std::string_view help = "Gives the capsule a height while it is active";

    /// m.
    Number height = 1.0F;
    /// The end that stays put in the air. On the ground it is always the feet.
    Anchor anchor = Anchor::feet;

    LOPE_API static const FieldTable& fields();
    LOPE_API void update(MotionTick& tick) const;
    LOPE_API void exit(MotionTick& tick) const;
};

/// It does nothing in a state that ignores external forces.
struct AddForceBehaviour {
    static constexpr std::string_view type_name = "add_force";
    static constexpr std::string_view help = "Pushes the character while it is active";

    /// N.
    Number force{};
    Aim aim{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void update(MotionTick& tick) const;
};

/// On each update, all three numbers are per second. A state that ignores external forces ignores `add`.
struct ChangeVelocityBehaviour : ActsWhen<ChangeVelocityBehaviour> {
    static constexpr std::string_view type_name = "change_velocity";
    static constexpr std::string_view help = "Keeps a share of the velocity, and adds to it";

    /// From 0 to 1.
    Number keep_level = 1.0F;
    Number keep_vertical = 1.0F;
    /// m/s along `aim`.
    Number add{};
    Aim aim{};
    When when = When::enter;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
};

/// A look that is outside the limits cannot go further out, and is drawn in at `speed`.
struct ConstrainLookBehaviour {
    static constexpr std::string_view type_name = "constrain_look";
    static constexpr std::string_view help = "Limits the look while it is active";

    /// What the yaw is measured from. `body` suits a state whose body does not follow the look.
    enum class Around : std::uint8_t { body, entry };

    /// rad, to either side.
    Number yaw = pi;
    Around around = Around::body;
    /// If named, a vector in world space that takes the place of `around`.
    ParameterName direction{};
    /// rad.
    Number min_pitch = -pi / 2;
    Number max_pitch = pi / 2;
    /// rad/s. Zero is at once.
    Number speed = 360 * degree;

    struct Memory {
        float entry_yaw = 0;
        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API static void enter(MotionTick& tick, Memory& memory);
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
};

}  // namespace lope
