#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/handling.hpp>

namespace lope {

struct FlyState {
    static constexpr std::string_view type_name = "fly";
    static constexpr std::string_view help = "Flies where the stick and the look point";

    /// m/s, and m/s² towards it and back to rest.
    Number speed = 8.0F;
    Number acceleration = 25.0F;
    Number friction = 15.0F;
    /// 1/s. How quickly pushes, and the fall that it came in with, die away.
    Number drag = 3.0F;
    /// Whether forward follows the pitch of the look.
    bool pitch = true;
    /// Switches that take it straight up and down.
    ParameterName rise{};
    ParameterName sink{};
    Handling handling{.face = Facing::look, .gravity_scale = 0.0F, .snap = false};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void steer(MotionTick& tick) const;
};

/// Flight under water. It refuses entry out of the water, and completes there and at the surface.
struct DiveState {
    static constexpr std::string_view type_name = "dive";
    static constexpr std::string_view help = "Swims under water, where the stick and the look point";

    Selector water{};
    /// m. With the feet no deeper than this, it is at the surface, and swims no higher.
    Number depth = 1.35F;
    /// Gravity below zero is buoyancy.
    FlyState stroke{.speed = 3.0F,
                    .acceleration = 8.0F,
                    .friction = 4.0F,
                    .handling = {.turn_speed = 360 * degree, .gravity_scale = -0.1F, .snap = false}};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API static std::string explain(const MotionTick& tick);
    LOPE_API void steer(MotionTick& tick) const;
};

/// It refuses entry, and completes, out of the water.
struct SurfaceSwimState {
    static constexpr std::string_view type_name = "surface_swim";
    static constexpr std::string_view help = "Floats, and swims where the stick points";

    Selector water{};
    /// m that the feet float under the surface.
    Number depth = 1.35F;
    /// s. How quickly it comes to that depth, which it does without bobbing.
    Number half_life = 0.25F;
    /// m/s, and m/s² towards it and back to rest.
    Number speed = 2.5F;
    Number acceleration = 8.0F;
    Number friction = 4.0F;
    /// 1/s. How quickly level pushes die away.
    Number drag = 3.0F;
    Handling handling{.turn_speed = 360 * degree, .gravity_scale = 0.0F, .snap = false};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick) const;
    LOPE_API static std::string explain(const MotionTick& tick);
    LOPE_API void steer(MotionTick& tick) const;
};

}  // namespace lope
