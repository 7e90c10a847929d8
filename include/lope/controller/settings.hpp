#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

namespace lope {

/// How quickly the velocities change. A processor may replace these for a tick, as ice does.
struct Traction {
    /// m/s². How fast the kinematic velocity turns and grows towards the wished one.
    float acceleration = 40;
    /// m/s². How fast it shrinks when less is wished.
    float friction = 40;
    /// m/s². How fast the level part of the dynamic velocity dies away.
    float dynamic_friction = 20;
    /// 1/s. The share of the dynamic velocity lost a second. In the air, gravity over this is the fastest
    /// fall.
    float drag = 0;

    LOPE_API static const FieldTable& fields();
};

struct ControllerSettings {
    /// m. The size that a character starts with.
    float radius = 0.3F;
    /// m, from the feet to the top. At least twice the radius.
    float height = 1.8F;
    /// m. The highest step that is climbed, and the deepest drop that is snapped to, measured from the
    /// ground stood on. It may exceed the radius. Under 2 cm it counts as 2 cm.
    float step_height = 0.35F;
    /// rad. Anything steeper is a wall to walk into, and is slid down.
    float max_slope = 45 * degree;
    /// m. The gap kept to every surface. A thinner one makes for shorter, and so more, move steps.
    float skin = 0.01F;
    /// kg.
    float mass = 80;
    /// m/s², against the up direction.
    float gravity = 9.81F;

    Traction ground{};
    Traction air{.acceleration = 10, .friction = 1, .dynamic_friction = 0, .drag = 0};

    /// rad. How far down and up the look may pitch.
    float min_pitch = -89 * degree;
    float max_pitch = 89 * degree;
    /// s. How quickly the visual height catches up after a stair. Too long, and the model sinks into them.
    float stair_half_life = 0.06F;
    /// N. The most that it pushes a dynamic body with.
    float push_force = 600;

    /// A bit for each layer that it collides with.
    std::uint32_t collides_with = ~0U;
    /// A bit for each layer that it is on, for other characters' `collides_with`.
    std::uint32_t layers = 1;
    /// Whether a turning platform turns the look and the body.
    bool turn_with_platform = true;
    /// Whether it shoves the characters that it walks into.
    bool push_characters = false;

    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
