#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/aim.hpp>
#include <lope/motion/types.hpp>

/// Conditions that ask the world. They cost far more than the others, so list them last.
namespace lope {

/// It agrees with the controller: while it holds, a wish for that height is granted at once.
struct HeadroomCondition {
    static constexpr std::string_view type_name = "headroom";
    static constexpr std::string_view help = "Whether there is room to grow to a height";

    /// m from the feet. Zero is the height in the controller's settings.
    Number height{};
    bool is = true;

    LOPE_API static const FieldTable& fields();
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
};

/// The parameters that it names take the hit when its connection is taken.
struct CastCondition {
    static constexpr std::string_view type_name = "cast";
    static constexpr std::string_view help =
        "Whether a ray, a sphere or the character's capsule hits something";

    enum class Form : std::uint8_t { ray, sphere, capsule };

    Form shape = Form::ray;
    Aim aim{};
    /// m.
    Number distance = 1.0F;
    /// Where a ray or a sphere starts, as a share of the character's height. A capsule ignores it.
    Number start = 0.5F;
    /// m. Zero is the character's own.
    Number radius{};
    /// rad. A hit on a face whose slope is outside these counts as a miss. A wall's is 90°.
    Number min_slope{};
    Number max_slope = pi;
    /// Of the layers that the character collides with, those that the cast sees.
    std::uint32_t layers = ~0U;
    bool triggers = false;
    bool is = true;

    /// Vectors, in world space.
    ParameterName hit_point{};
    ParameterName hit_normal{};
    /// A float, in m.
    ParameterName hit_distance{};
    /// Ints.
    ParameterName hit_collider{};
    ParameterName hit_surface{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool holds(const MotionTick& tick) const;
    LOPE_API std::string explain(const MotionTick& tick) const;
    LOPE_API void taken(MotionTick& tick) const;
};

}  // namespace lope
